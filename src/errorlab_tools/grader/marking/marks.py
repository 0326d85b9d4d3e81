"""A student's mark: their work, what the markers gave, and the instructor's last word."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from errorlab.checking.verdicts import Verdict
from errorlab_tools.grader.marking.attempts import Attempt
from errorlab_tools.grader.notes import HOLD, Note, Say
from errorlab_tools.grader.scheme import Part, Scheme, neat
from errorlab_tools.grader.submissions.deliveries import HandIn
from errorlab_tools.grader.submissions.students import Student


class Standing(StrEnum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs-review"
    NO_SUBMISSION = "no-submission"


@dataclass(frozen=True)
class Given:
    """By a person: an adjustment, or the mark for a written answer."""

    points: float | None
    comment: str


@dataclass(frozen=True)
class Counted:
    part: Part
    file: HandIn
    attempt: Attempt
    points: float  # Before any reweighting.
    written: str


@dataclass(eq=False, kw_only=True)
class Mark(Student):
    """A student, with all that decides their points."""

    scheme: Scheme
    counted: dict[str, Counted]  # By exercise, as the next two are.
    written: dict[str, str]
    written_marks: dict[str, Given]
    noted: list[Note]
    own_lines: Sequence[Given] = ()  # In adjustments.csv.
    lines_for_everyone: Sequence[Given] = ()

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """By task, in the exercises that were handed in."""
        return {name: v for c in self.counted.values() for name, v in c.attempt.verdicts.items()}

    @property
    def kept(self) -> dict[str, HandIn]:
        """The files that count, but for those that only old results know."""
        return {key: counted.file for key, counted in self.counted.items() if counted.file.is_kept}

    @property
    def own_points(self) -> list[float]:
        return [line.points for line in self.own_lines if line.points is not None]

    @property
    def granted(self) -> list[float]:
        """The lines that can settle a mark, or make one. A deduction says nothing of the work."""
        return [points for points in self.own_points if points >= 0]

    def points_for(self, task: str) -> float:
        verdict = self.verdicts.get(task)
        return self.scheme.worth[task] if verdict and verdict.right else 0

    @cached_property
    def by_exercise(self) -> dict[str, float | None]:
        """With the written answers' marks. None where there is nothing to mark."""
        totals = dict.fromkeys(self.scheme.keys)
        for part in self.scheme.parts:
            written = self.written_marks.get(part.key)
            if written or part.key in self.counted:
                automatic = sum(map(self.points_for, part.points))
                totals[part.key] = neat(automatic + (written and written.points or 0))
        return totals

    @cached_property
    def unadjusted(self) -> float | None:
        parts = [points for points in self.by_exercise.values() if points is not None]
        return neat(sum(parts)) if parts else None

    @property
    def has_mark(self) -> bool:
        return self.unadjusted is not None or bool(self.granted)

    @property
    def adjustments(self) -> Sequence[Given]:
        return [*self.lines_for_everyone, *self.own_lines] if self.has_mark else self.own_lines

    @cached_property
    def points(self) -> float | None:
        change = sum(adjustment.points or 0 for adjustment in self.adjustments)
        return neat(max(0, (self.unadjusted or 0) + change)) if self.has_mark else None

    @property
    def notes(self) -> list[Note]:
        """Remarks come last."""
        return sorted(dict.fromkeys(self.noted), key=lambda note: not note.kind.weight)

    @property
    def notes_for_student(self) -> list[Note]:
        """Without the one that names classmates."""
        return [note for note in self.notes if note.kind != Say.CASE_SHARED_WITH]

    @property
    def doubts(self) -> list[str]:
        return [note.kind for note in self.noted if note.kind.weight == HOLD]

    @property
    def standing(self) -> Standing:
        if any(note.kind.weight for note in self.noted):
            return Standing.NEEDS_REVIEW
        return Standing.GRADED if self.counted else Standing.NO_SUBMISSION

    @property
    def settled(self) -> bool:
        return bool(self.granted) and Say.LINES_OUTDATED not in self.doubts

    @property
    def in_doubt(self) -> bool:
        return bool(self.doubts) and not self.settled

    @property
    def unmarked(self) -> list[str]:
        """The exercises whose written answers wait for a marker."""
        waiting = [key for key in self.written if key not in self.written_marks]
        return waiting if self.scheme.written_points else []

    @property
    def held(self) -> bool:
        """Kept out of the gradebook."""
        return self.in_doubt or bool(self.unmarked)

    @property
    def case(self) -> str:
        """The `student` of their case study."""
        return "".join(counted.attempt.case for counted in self.counted.values())

    @property
    def late(self) -> bool:
        """An emailed notebook has no time of its own, and is no earlier than the platform's."""
        uploads = [file.owner.late for file in self.files if file.owner.layout.is_platform]
        counted = [counted.file.owner.late for counted in self.counted.values()]
        return self.entry.late or any(counted) or {*uploads} == {True}


Lists = dict[str, dict[Mark, str]]  # Under each heading, students with a few words on each.
