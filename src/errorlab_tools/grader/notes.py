"""All that the grader may have to say about a hand-in. It stays data until a page is written."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from errorlab.display.wording import listed, printable

REMARK = 0
REVIEW = 1  # The mark is right, but the instructor should see this.
HOLD = 2  # The mark may be wrong. It stays out of the gradebook until it is settled.
RENAME = "Put it in a folder named with the student's id, and grade that path again."


class Say(StrEnum):
    """The kinds of note: the name under which records keep each, its weight and its sentence."""

    weight: int
    template: str

    def __new__(cls, name: str, weight: int, template: str) -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.weight, kind.template = name, weight, template
        return kind

    def note(self, **values: Any) -> "Note":
        return Note(self, values)

    UNREADABLE = "file-unreadable", REVIEW, "{file} {why}."

    # Whose work this is.
    NOBODY = (
        "who-nobody",
        HOLD,
        "{file} is from {owner!r}, which is no whole id or name in the class. "
        + RENAME
        + " If they have left the class, nothing needs doing.",
    )
    SEVERAL = (
        "who-several",
        HOLD,
        "The name or folder of {file} fits more than one student. " + RENAME,
    )
    NAMELESS = "who-nameless", HOLD, "The name of {file} does not say whose it is. " + RENAME
    OTHER_NAME = (
        "who-other-name",
        HOLD,
        "{file} has the id {owner}, but not that student's name. If the id is right, give the "
        "path again with --layout {layout}. Or else: " + RENAME,
    )
    BY_A_PART = (
        "who-by-a-part",
        HOLD,
        "An earlier version of errorlab put {file} here for a number in its name. It may be "
        "another student's.",
    )
    PERHAPS_MOVED = (
        "who-perhaps-moved",
        HOLD,
        "{file} has gone, and its notebook is now under another name. If you moved it, give that "
        "path again, and give it as --forget too.",
    )
    PERHAPS_SPLIT = (
        "who-perhaps-split",
        REVIEW,
        "Nothing under this name answers {exercises}. If a file under another name does, name the "
        "two alike, and grade that path again.",
    )
    PERHAPS_JOINED = (
        "who-perhaps-joined",
        HOLD,
        "{files} count as one student's. If they are not, each student needs a folder of their "
        "own, directly in the path that is graded.",
    )
    GROUP_DIFFERS = (
        "who-group-differs",
        HOLD,
        "Different work counts for the members of this group. To count a notebook for them all, "
        "put a copy in a folder for each.",
    )
    DRAFT = "who-draft", HOLD, "Moodle has this as a draft that was never submitted."

    # The run of a notebook.
    ERROR = "run-error", REMARK, "In {file}, `{line}` raised `{error}`."
    NO_ANSWERS = "run-no-answers", REMARK, "{file} has no answers filled in."
    SECOND_TRY = (
        "run-second-try",
        REMARK,
        "In {file}, {names} had no value until a cell that failed was tried again at the end. "
        "To see why, restart the kernel and run all cells.",
    )
    OUT_OF_TIME = (
        "run-out-of-time",
        REVIEW,
        "In {file}, a cell took more than {seconds:g} seconds, and was stopped at `{line}`.",
    )
    OUT_OF_MEMORY = (
        "run-out-of-memory",
        REVIEW,
        "In {file}, a cell needed more than {megabytes:,} MB of memory, and was stopped at "
        "`{line}`.",
    )
    CRASHED = "run-crashed", REVIEW, "In {file}, `{line}` ended the Python process."
    PEEKING = "run-peeking", HOLD, "{file} uses the checker's own code."
    LOST_AFTER_STOP = (
        "run-lost-after-stop",
        HOLD,
        "{file} lost points on {names} after the grader stopped some of its code, "
        "which may only have been slow.",
    )
    LOST_AFTER_LACK = (
        "run-lost-after-grading-error",
        HOLD,
        "{file} needs a package, a file, a network or an input that the grader lacks: `{line}` "
        "raised `{error}`. That may be why it lost points on {names}.",
    )
    SHORTFALL = (
        "run-shortfall",
        HOLD,
        "Going by its saved checks, {file} earns {saved:g} points on exercise {number}. "
        "A fresh run gives {fresh:g}, and falls short on {names}.",
    )
    NOT_IN_CODE = (
        "run-not-in-code",
        HOLD,
        "{file} defines {names} in a Markdown or Raw cell, and only code cells are run.",
    )
    NOT_THE_RESIT = (
        "run-not-the-resit",
        HOLD,
        "{file} lacks the first cell of {number}, so it may be the course's own exercise.",
    )

    # What counts, and what may be missing.
    NO_NOTEBOOK = "mark-no-notebook", REMARK, "No notebook for {exercises}."
    ONLY_OTHERS = "mark-only-others", REVIEW, "No notebook for {exercises}, only {files}."
    UNREAD = (
        "mark-unread",
        HOLD,
        "No answers to {exercises} were found. They may be in {files}, which could not be graded.",
    )
    PERHAPS_TOO_LOW = (
        "mark-perhaps-too-low",
        HOLD,
        "Points are missing that the unreadable file might have earned.",
    )
    TOO_MANY_NOTEBOOKS = "mark-too-many", HOLD, "No more than {most} notebooks were run."
    BETTER_COUNTS = (
        "mark-better-counts",
        HOLD,
        "Exercise {number} has different attempts, in no known order. The better counts: "
        "{file} ({points:g} points), not {other} ({its:g}). If they are different students', each "
        "needs a folder of their own, directly in the path that is graded.",
    )
    LATER_COUNTS = (
        "mark-later-counts",
        REMARK,
        "Exercise {number} has more than one attempt. The later counts: {file}.",
    )
    LATER_EARNS_LESS = (
        "mark-later-answers-fewer",
        HOLD,
        "The later attempt at exercise {number} counts: {file} ({points:g} points). It earns less "
        "than {other} ({its:g}).",
    )
    EARNED_MORE_BEFORE = (
        "mark-earlier-results",
        HOLD,
        "An earlier run gave exercise {number} {before:g} points. {file} now earns {points:g}.",
    )
    UNMARKED_PROSE = (
        "mark-unmarked-prose",
        HOLD,
        "The written answer to exercise {number} is empty, but elsewhere {file} says: {text}",
    )
    UNSCORED_PROSE = "mark-unscored-prose", REVIEW, UNMARKED_PROSE[2]
    SAMPLE_CASE = (
        "mark-sample-case",
        HOLD,
        "The case study answers the published sample case, and not a case of the student's own.",
    )
    BORROWED_CASE = (
        "mark-shared-case",
        HOLD,
        "The line `student = ...` does not give a case that is this student's alone.",
    )
    CASE_SHARED_WITH = "mark-case-shared-with", REMARK, "The case {case!r} also leads to {others}."
    LINES_OUTDATED = (
        "mark-lines-outdated",
        HOLD,
        "This work has changed since its points were adjusted. It is settled when that adjustment "
        "is changed, or another is added.",
    )
    # What older results said, as finished sentences.
    OLD_REMARK = "mark-old-remark", REMARK, "{text}"
    OLD_DOUBT = "mark-old-doubt", HOLD, "{text}"


@dataclass(frozen=True)
class Note:
    """`values` holds text, numbers and lists of them, so that the record can keep it as JSON."""

    kind: Say
    values: dict[str, Any] = field(default_factory=dict, hash=False)

    def about(self, file: str, exercise: str) -> "Note":
        return Note(self.kind, self.values | {"file": file, "number": exercise})

    def sentence(self) -> str:
        """A list reads "a, b and c"."""
        values = {k: listed(v) if isinstance(v, list) else v for k, v in self.values.items()}
        return printable(self.kind.template.format_map(values))
