"""A Canvas export or a Moodle worksheet: the class list, and the column to fill."""

from errorlab_tools import Refusal
from errorlab_tools.grader.gradebooks import canvas, moodle
from errorlab_tools.grader.gradebooks.model import Gradebook
from errorlab_tools.grader.sheets import parse_sheet


def read_gradebook(name: str, text: str, column: str | None, feedback: str | None) -> Gradebook:
    """`column` and `feedback` are the titles that the instructor named, if any."""
    expected = "a Canvas export (Student, ID, ... Section) or a Moodle grading worksheet"
    sheet = parse_sheet(
        name, text, lambda s: canvas.is_export(s) or moodle.is_worksheet(s), expected
    )
    if not canvas.is_export(sheet):
        return moodle.read(sheet, column, feedback)
    if feedback:
        raise Refusal("A Canvas gradebook takes no comments. Omit --feedback-column.")
    return canvas.read(sheet, column)
