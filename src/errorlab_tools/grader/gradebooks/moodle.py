"""Moodle's offline grading worksheet. Its titles and statuses are in the teacher's language."""

import re
from dataclasses import replace

from errorlab_tools import Refusal
from errorlab_tools.grader import Layout
from errorlab_tools.grader.gradebooks.model import Entry, Gradebook, maximum_in
from errorlab_tools.grader.names import folded, tidy
from errorlab_tools.grader.sheets import Sheet, Table

PARTICIPANT = re.compile(r"[^\d,;\t]+?([0-9]+)")
AMOUNT = re.compile(r"[0-9][0-9.,\s]*")
GROUP_TITLE = re.compile(r"gr(oupe?|upp?[eo]?|oep)|группа|nhóm|小组")
FEEDBACK_TITLE = re.compile(r"feedback|[ck]omm?ent")
OTHER_IDS = ["id number", "email address", "username"]
ORDER = (
    "In Moodle, upload a filled fresh worksheet first, and then any feedback.zip. It skips "
    "a row that is older than the student's grade, and a feedback file makes a grade."
)
TRANSLATED = "The worksheet is not in English, so drafts, lateness and locks were not read."
NO_COMMENTS = "No comments were filled in. If a column takes them, name it with --feedback-column."


def is_worksheet(sheet: Sheet) -> bool:
    """In another language: a full row of titles, with nothing but participants below it."""
    below = (PARTICIPANT.fullmatch(row[0]) for _, row in sheet.numbered() if row[0])
    is_full = sum(map(bool, sheet.titles)) >= 4
    return is_full and (sheet.titles[0] == "identifier" or bool(next(below, None)) and all(below))


def read(sheet: Sheet, grade_title: str | None, feedback_title: str | None) -> Gradebook:
    titles = sheet.titles
    english = titles[0] == "identifier"
    rows = {
        found[1]: row for _, row in sheet.numbered() if (found := PARTICIPANT.fullmatch(row[0]))
    }
    column = grade_column(sheet, [*rows.values()], "grade" if english else grade_title)
    group = next(filter(GROUP_TITLE.fullmatch, titles), None)
    # With blind marking, the statuses stand where the names would.
    has_names = titles[1] != "status" and 2 * len({row[1] for row in rows.values()}) >= len(rows)
    entries = []
    for id, row in rows.items():
        status = folded(sheet.value(row, "status"))
        entries.append(
            Entry(
                id=id,
                name=tidy(row[1]) if has_names else "",
                cells=row,
                other_ids=[sheet.value(row, title) for title in OTHER_IDS],
                group=sheet.value(row, group),
                locked=folded(sheet.value(row, "grade can be changed")) == "no",
                draft=status.startswith("draft"),
                late="late" in status.split(),
            )
        )
    maximum = maximum_in(entries[0].cells[column + 1], sheet.name, grouped=False)
    feedback = feedback_column(sheet, column + 2, feedback_title)
    remarks = [ORDER] if english else [ORDER, TRANSLATED]
    if not feedback:
        remarks.append(NO_COMMENTS)
    returned = replace(sheet, rows=[sheet.header], start=0)
    return Gradebook(Layout.MOODLE, returned, entries, column, maximum, feedback, ".", remarks)


def grade_column(sheet: Sheet, rows: Table, named: str | None) -> int:
    """The maximum is one number in every row, and comes straight after the grade."""
    columns = [
        i
        for i, title in enumerate(sheet.titles[:-1])
        if len({row[i + 1] for row in rows}) == 1
        and AMOUNT.fullmatch(rows[0][i + 1])
        and (
            title == folded(named)
            if named
            else all(AMOUNT.fullmatch(row[i] or "0") for row in rows)
        )
    ]
    if len(columns) != 1:
        raise Refusal(
            f"Cannot tell which column of {sheet.name} is the grade. The assignment must be graded "
            "in points, and not on a scale. In a translated sheet, name the column with --column."
        )
    return columns[0]


def feedback_column(sheet: Sheet, first: int, named: str | None) -> int | None:
    titles = [*enumerate(sheet.titles)][first:]
    matches = [i for i, t in titles if (t == folded(named) if named else FEEDBACK_TITLE.search(t))]
    if named and not matches:
        raise Refusal(f"Give --feedback-column one of {sheet.header[first:]}.")
    return matches[0] if len(matches) == 1 else None
