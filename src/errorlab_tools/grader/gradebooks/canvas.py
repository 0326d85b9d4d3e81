"""Canvas's gradebook export."""

import re
from dataclasses import replace

from errorlab_tools import Refusal
from errorlab_tools.grader import Layout
from errorlab_tools.grader.gradebooks.model import Entry, Gradebook, maximum_in
from errorlab_tools.grader.names import folded, tidy
from errorlab_tools.grader.sheets import Sheet

ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)$")
DECIMAL_COMMA = re.compile(r"[\d.]*\d,\d\d?")
TOTAL = re.compile(r"(current|final|override) (score|points|grade|status)$|^$")


def is_export(sheet: Sheet) -> bool:
    return "section" in sheet.titles and "id" in sheet.titles[1:4]


def read(sheet: Sheet, title: str | None) -> Gradebook:
    """Only our column goes back. Canvas would take an old mark in any other for a change."""
    ids, first = sheet.titles.index("id"), sheet.titles.index("section") + 1
    column = assignment_column(sheet, first, title)
    top = [[*sheet.header[:first], sheet.header[column]]]
    maximum, entries, decimal_mark = None, [], "."
    for where, row in sheet.numbered():
        id, name, mark = row[ids].strip(), ", ".join(row[:ids]).strip(" ,"), row[column].strip()
        cells = [*row[:first], mark]
        if any(map(DECIMAL_COMMA.fullmatch, row[first:])):
            decimal_mark = ","
        if folded(name) == "points possible":
            maximum = maximum_in(mark, where, grouped=True) if mark else None
            top.append(cells)
        elif id.isdecimal():
            logins = [sheet.value(row, title) for title in ("sis user id", "sis login id")]
            entries.append(Entry(id, tidy(name), cells, logins))
        elif id:
            raise Refusal(
                f"{where}: the ID {id!r} is not a whole number. "
                "A spreadsheet may have changed it. Export the gradebook again."
            )
    returned = replace(sheet, rows=top, start=0)
    return Gradebook(Layout.CANVAS, returned, entries, first, maximum, None, decimal_mark)


def assignment_column(sheet: Sheet, first: int, named: str | None) -> int:
    columns = {i: t for i, t in enumerate(sheet.titles) if i >= first and not TOTAL.search(t)}
    assignments = [i for i in columns if ASSIGNMENT_ID.search(columns[i])] or list(columns)
    matches = assignments
    if named:
        matches = [i for i, t in columns.items() if folded(named) in (t, ASSIGNMENT_ID.sub("", t))]
    if len(matches) == 1:
        return matches[0]
    choices = [sheet.header[i] for i in matches or assignments]
    raise Refusal(
        f"Cannot tell which assignment of {sheet.name} to fill. Give --column one of {choices}. "
        "If yours is not there, create it in Canvas, and export again."
    )
