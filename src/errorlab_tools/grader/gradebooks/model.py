"""A gradebook, whichever platform it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from errorlab_tools import Refusal
from errorlab_tools.grader import Layout
from errorlab_tools.grader.sheets import Sheet, number


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    id: str = ""
    name: str = ""
    cells: Sequence[str] = ()  # Those that go back to the platform.
    other_ids: Sequence[str] = ()  # Such as a login or an email address.
    group: str = ""
    locked: bool = False
    draft: bool = False
    late: bool = False


@dataclass(frozen=True)
class Gradebook:
    platform: Layout
    sheet: Sheet  # What goes back whatever is filled in, such as the header.
    entries: list[Entry]
    column: int
    maximum: float | None
    feedback_column: int | None
    decimal_mark: str  # Moodle reads a point in every language.
    remarks: Sequence[str] = ()  # For the instructor.


def maximum_in(text: str, where: str, grouped: bool) -> float:
    """`grouped` says whether the platform writes thousands separators."""
    if (maximum := number(text, where, grouped)) <= 0:
        raise Refusal(f"{where}: the assignment is worth no points. Give it some first.")
    return maximum
