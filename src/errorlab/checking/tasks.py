"""What a task is. Each is declared once, for `check`, the grader, the report and the tests."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from errorlab.checking.answers import Result
from errorlab.checking.slips import Form
from errorlab.checking.verdicts import Cause, Verdict

Case = tuple[Any, ...]
Needed = Mapping[str, Result]


class Keywords(dict[str, Any]):
    """As the last item of a case, the arguments that are passed by name."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """`right` gives the reference answer. Write it with steps, and their slips are named too."""

    name: str
    points: int = 0
    lesson: str = ""
    wanted: str  # Completes "It should be ..." or "It should return ...".
    right: Form = tuple
    also_right: Sequence[Form] = ()
    inputs: Callable[[], Case] = tuple  # The arguments of `right`, unless it is a function's.
    accepts: Callable[[float, Needed], bool] | None = None  # Decides where many numbers are right.
    hints: Sequence[str] = ()
    praise: str = ""
    worked: str = ""  # Practice only: the code that replaces the blank.
    working: str = ""  # One right way, as code on the notebook's variables. It confirms a repair.
    variables: Sequence[str] = ()  # The data that a value comes from, if there is no `working`.
    wrong_workings: Sequence[Sequence[str]] = ()  # Each a slip's name, its code and its message.
    decimals: int | None = None  # A value may be rounded so far. None is three significant figures.
    needs: Sequence[str] = ()  # Other variables, whose values travel with the answer.
    # What a run in the student's process shows about the answer. It travels as needed["evidence"].
    evidence: Callable[[dict[str, Any]], object] | None = None
    # An instructor's own task has its right results here, in place of `right`.
    key: Sequence[Result] | None = None
    hidden: Sequence[int] = ()  # The positions of a function's cases that no message may show.
    builds_on: Sequence["Task"] = ()  # Functions that the answer is likely to use.


class Value(Task):
    """A number or a few, computed from `inputs()`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Choice(Task):
    """One of a few options, which are all texts or all numbers."""

    wrong_options: Sequence[tuple[str, object, str]]  # Each a slip's name, the option, a message.


@dataclass(frozen=True, kw_only=True, eq=False)
class Function(Task):
    """Called on each of `cases(rng)`. The first few should be small enough to work on paper.

    Where many results are right, `fault(cases, results)` finds what is wrong with these.
    """

    cases: Callable[[Generator], list[Case]]
    fault: Callable[[list[Case], list[Any]], Cause | None] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Personal(Task):
    """Its answer depends on the notebook's `student`, so `rule(student, got, needed)` judges it.

    With a `case`, the answer is a function, and `got` is what it gives for `case(student)`.
    """

    needs: Sequence[str] = ("student",)
    rule: Callable[[str, Result, Needed], Verdict]
    case: Callable[[str], Case] | None = None


@dataclass(frozen=True)
class Exercise:
    number: int
    title: str
    file: str
    question: str
    tasks: Sequence[Task]
    only_when_named: bool = False  # Left out of a grading that names no exercise.


class Fixed(list[Case]):
    """Cases that are the same for every seed. Unlike a lambda, it can go to another process."""

    def __call__(self, _rng: object) -> list[Case]:
        return self
