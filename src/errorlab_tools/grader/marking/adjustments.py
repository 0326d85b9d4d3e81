"""The instructor's last word: points to add or take off, each with a comment."""

import re
from collections import defaultdict
from pathlib import Path

from errorlab.display.wording import printable
from errorlab_tools import Refusal
from errorlab_tools.grader.marking.marks import Given
from errorlab_tools.grader.scheme import neat
from errorlab_tools.grader.sheets import Sheet, number, read_table
from errorlab_tools.grader.submissions.students import Roll

FILE = "adjustments.csv"
COLUMNS = ["student", "points", "comment"]
EMPTY = Sheet(FILE, [COLUMNS]).to_bytes()


def read_adjustments(folder: Path, roll: Roll, most: float) -> dict[str | None, list[Given]]:
    """By student, and under None those for everyone. A percentage is a share of the `most`."""
    found: dict[str | None, list[Given]] = defaultdict(list)
    if not (folder / FILE).exists():
        return found
    sheet = read_table(folder / FILE, COLUMNS[:2])
    place = sheet.titles.index("points")
    may_be_split = sheet.delimiter == "," and sheet.titles.index("student") != place + 1
    for where, row in sheet.numbered():
        who, points, comment = (sheet.value(row, title) for title in COLUMNS)
        if sheet.titles[-1] == "comment":
            # Typed by hand, it may hold the separator without quotes.
            comment = sheet.delimiter.join(row[len(sheet.titles) - 1 :]).strip(" ,;\t")
        pair = ",".join(row[place : place + 2])
        if may_be_split and re.fullmatch(r" *[+-]?\d+,\d+ ?%? *", pair):
            raise Refusal(
                f"{where}: {pair} could be one number or two cells. "
                "Write decimals with a point, and begin a comment with a word."
            )
        if points or comment:
            scale = most / 100 if points.endswith("%") else 1
            change = neat(scale * number(points.removesuffix("%"), where)) if points else None
            id = None if who == "*" else roll.id_of(who, where)
            found[id].append(Given(change, printable(comment.replace("\r", ""), "\n\t")))
    return found
