"""Marks for written answers, from every written*.csv in the results folder."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from errorlab.display.wording import listed, printable
from errorlab_tools import Refusal
from errorlab_tools.grader.marking.marks import Given, Mark
from errorlab_tools.grader.names import folded
from errorlab_tools.grader.scheme import Scheme, neat
from errorlab_tools.grader.sheets import Sheet, as_text, number, read_table
from errorlab_tools.grader.submissions.students import Roll

FILE = "written.csv"
SHEET = re.compile(r"written.*\.csv", re.IGNORECASE)
COLUMNS = ["student", "exercise", "points", "comment", "name", "answer"]
NUMERAL = re.compile(r"^(?:ex|exercise)? ?(\d+)(?:[.,]0+)?$")


@dataclass(frozen=True)
class Row(Given):
    answer: str  # As `text_of` gives it.
    where: str


Rows = dict[tuple[str, str], list[Row]]  # By student and exercise.


def read_rows(folder: Path, roll: Roll, scheme: Scheme) -> Rows:
    rows: Rows = defaultdict(list)
    keys, most = {folded(key): key for key in scheme.keys}, scheme.written_points
    for path in sorted(folder.iterdir()):
        if not (most and SHEET.fullmatch(path.name)):
            continue
        sheet = read_table(path, COLUMNS[:3])
        for where, cells in sheet.numbered():
            who, exercise, points, comment, name, answer = (sheet.value(cells, c) for c in COLUMNS)
            if folded(who) == "student" or not (points or len(roll.meant_by(who, name)) == 1):
                continue  # A repeated header, an empty row, or that of someone now gone.
            if sheet.delimiter == "," and points and any(cells[len(sheet.titles) :]):
                raise Refusal(f"{where} has too many cells. Put quotes around a text with commas.")
            given = neat(number(points, where)) if points else None
            if not 0 <= (given or 0) <= most:
                raise Refusal(f"{where}: {points} points is outside 0 to {most:g}.")
            typed = folded(exercise).lstrip("'")
            if not (key := keys.get(typed) or keys.get(NUMERAL.sub(r"\1", typed))):
                raise Refusal(f"{where}: the exercise is {typed!r}, and not one of {listed(keys)}.")
            row = Row(given, printable(comment.replace("\r", ""), "\n\t"), text_of(answer), where)
            rows[roll.id_of(who, where, name), key].append(row)
    return rows


def text_of(answer: str) -> str:
    """Without white space, or the apostrophe that keeps a cell from being a formula."""
    return "".join(answer.split()).lstrip("'")


def current(rows: list[Row], answer: str) -> list[Row]:
    """The rows that show this answer. One that shows none is for the first that was listed."""
    now = text_of(answer)
    first = next((row.answer for row in rows if row.answer), now)
    return [row for row in rows if (row.answer or first) == now]


def add_to(mark: Mark, rows: Rows) -> None:
    for key in mark.scheme.keys:
        own = current(rows[mark.id, key], mark.written.get(key, ""))
        given = {
            row.points: f"{row.points} in {row.where}" for row in own if row.points is not None
        }
        if len(given) > 1:
            raise Refusal(
                f"Student {mark.id} has two marks for exercise {key}: {listed(given.values())}."
            )
        if given:
            comments = dict.fromkeys(row.comment for row in own if row.comment)
            mark.written_marks[key] = Given(min(given), " ".join(comments))


def with_new_rows(folder: Path, marks: list[Mark], rows: Rows) -> dict[str, bytes]:
    """written.csv, if it needs a row for an answer that no sheet has."""
    path = folder / FILE
    sheet = read_table(path, COLUMNS[:3]) if path.exists() else Sheet(FILE, [COLUMNS])
    length = len(sheet.rows)
    for key, mark in product(marks[0].scheme.keys, marks):
        answer = mark.written.get(key)
        if answer and not current(rows[mark.id, key], answer):
            # Where the name is a number too, an apostrophe keeps Excel from rounding it.
            name = re.sub(r"^(?=\d{12,}$)", "'", mark.name)
            cells = {"student": mark.id, "exercise": key, "name": name, "answer": answer}
            sheet.rows.append([as_text(cells.get(title, "")) for title in sheet.titles])
    return {FILE: sheet.to_bytes()} if sheet.rows[length:] or not path.exists() else {}
