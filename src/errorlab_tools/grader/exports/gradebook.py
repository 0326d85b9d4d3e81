"""The sheet that goes back to Canvas or Moodle. It holds only the rows that we fill."""

import re
from dataclasses import replace

from errorlab_tools.grader import Layout
from errorlab_tools.grader.exports.pages import moodle_comment
from errorlab_tools.grader.gradebooks.model import Gradebook
from errorlab_tools.grader.marking.marks import Lists, Mark
from errorlab_tools.grader.names import folded
from errorlab_tools.grader.scheme import neat

# Only what lies between these is ever replaced, so the instructor's own comments stay.
OUR_FEEDBACK = re.compile(r"(<p>)?Automatic feedback:.*End of automatic feedback\.(</p>)?", re.S)
LAST_ZEROS = re.compile(r"\.0*$|(\.\d*?[1-9])0+$")
NOTHING = "Handed in nothing"
UNMARKED = "Kept out of the gradebook until their written answers are marked"
CHANGED = "Marks in the gradebook that this copy changes (was one of them an appeal?)"
LOWERED = "Lowered to the maximum, as Moodle skips anything higher"
ZERO = "Given 0, which some versions of Moodle drop: look at these after the upload"


def fill(book: Gradebook, marks: list[Mark], lists: Lists) -> bytes:
    """Those whose rows need a word are added to the `lists`."""
    rows = {}
    for mark in marks:
        row = list(mark.entry.cells)
        before = row[book.column].strip() if row else ""
        if reason := why_left(mark, folded(before)):
            lists[reason].setdefault(mark, "")
            continue
        share = (mark.points or 0) / mark.scheme.maximum
        if book.platform == Layout.MOODLE and not 0 < share <= 1:
            lists[LOWERED if share else ZERO][mark] = ""
            share = min(share, 1)
        after = str(neat(share * (book.maximum or mark.scheme.maximum)))
        if before and LAST_ZEROS.sub(r"\1", before.replace(",", ".")) != after:
            lists[CHANGED][mark] = f"from {before} to {after}"
        row[book.column] = after.replace(".", book.decimal_mark)
        if place := book.feedback_column:
            row[place] = OUR_FEEDBACK.sub("", row[place]) + moodle_comment(mark)
        rows[mark.entry.id] = row
    filled = [rows[entry.id] for entry in book.entries if entry.id in rows]
    return replace(book.sheet, rows=book.sheet.rows + filled).to_bytes()


def why_left(mark: Mark, before: str) -> str:
    reasons = {
        "Not on the list": not mark.entry.id,
        "Excused or not assigned, and left so": before in ("ex", "excused", "n/a"),
        "Locked in Moodle, and left unchanged": mark.entry.locked,
        NOTHING: not (mark.has_mark or mark.files),
        "No mark yet, and left unchanged in the gradebook": not mark.has_mark,
        "Kept out of the gradebook until settled in adjustments.csv (0 will do)": mark.in_doubt,
        UNMARKED: mark.unmarked,
    }
    return next(filter(reasons.get, reasons), "")
