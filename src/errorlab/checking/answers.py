"""A student's answer in plain values, which can leave their process."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

MOST_NUMBERS = 1_000_000  # In one result, or cells in one table. A larger one cannot pass.
MOST_CHARACTERS = 32_000
MOST_ITEMS = 40


class Kind(StrEnum):
    BLANK = "blank"
    NUMBERS = "numbers"
    TEXT = "text"
    CELLS = "cells"  # True or False, or a collection that is not all numbers.
    NOTHING = "nothing"  # None.
    DICTIONARY = "dictionary"
    SET = "set"
    OTHER = "other"
    ERROR = "error"
    # Only the grader sees these three. Their text is the limit that was reached.
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    CRASH = "crash"


@dataclass(frozen=True)
class Result:
    """What a variable held, or what one call of a function gave."""

    kind: Kind
    text: str = ""
    numbers: list[float] = field(default_factory=list)  # Empty if there are too many.
    shape: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # The entries of any other collection.
    line: str = ""  # The student's line that raised an error.
    error_types: list[str] = field(default_factory=list)  # With those of the errors behind it.
    changed_input: bool = False
    labels: list[list[str]] = field(default_factory=list)  # Of a table's rows, and its columns.

    def __post_init__(self) -> None:
        size = math.prod(self.shape[:65]) if self.kind == Kind.NUMBERS else 0
        kept = size if size <= MOST_NUMBERS else 0
        if min(self.shape, default=0) < 0 or len(self.numbers) != kept:
            raise ValueError("The numbers do not fit their shape.")

    @property
    def is_whole(self) -> bool:
        """Whether it holds all of the value, so that it can be compared with another."""
        if self.kind == Kind.TEXT:
            return len(self.text) < MOST_CHARACTERS
        return len(self.numbers or self.texts) == math.prod(self.shape[:65])


@dataclass(frozen=True)
class Answer:
    """One result for a variable, or one per case for a function that was called."""

    results: list[Result]
    called: bool = False
    needed: dict[str, Result] = field(default_factory=dict)  # See `Task.needs`.

    def __post_init__(self) -> None:
        if not self.results:
            raise ValueError("An answer has at least one result.")

    @property
    def errors(self) -> list[Result]:
        return [result for result in self.results if result.kind == Kind.ERROR]

    @property
    def is_blank(self) -> bool:
        return all(result.kind == Kind.BLANK for result in self.results)


BLANK = Result(Kind.BLANK)
