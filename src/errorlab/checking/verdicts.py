"""What an answer earned and why, and how to read that back from a notebook's saved outputs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum


class Status(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MISSING = "missing"


@dataclass(frozen=True)
class Cause:
    """Why an answer is wrong. A name is a claim, so general advice has none."""

    name: str | None
    message: str
    inherited: bool = False  # It lies in another answer of theirs, which this one uses.


@dataclass(frozen=True)
class Verdict:
    status: Status
    seen: str = ""  # What the answer was or gave.
    causes: list[Cause] = field(default_factory=list)

    @property
    def right(self) -> bool:
        return self.status == Status.CORRECT

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(cause.name for cause in self.causes if cause.name))

    @property
    def message(self) -> str:
        return " ".join([self.seen, *(cause.message for cause in self.causes)]).strip()

    def explained_by(self, causes: list[Cause]) -> "Verdict":
        """An explanation replaces the general advice, and can change nothing else."""
        return replace(self, causes=causes) if causes else self


# How `check` begins a line about a task with points. Students' notebooks hold it, so it is fixed.
SAVED_LINE = re.compile(r"^(\w{1,60}): [a-z ]{1,30} \((\d{1,3})/\d{1,3}\)", re.MULTILINE)


def saved_points(outputs: Iterable[str]) -> dict[str, int]:
    """The most points that `check` showed for each answer, given the outputs' `text/plain`.

    Practice shows no points, so it is left out.
    """
    shown = [(name, int(points)) for text in outputs for name, points in SAVED_LINE.findall(text)]
    return dict(sorted(shown))
