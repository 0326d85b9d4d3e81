"""Looks at a student's answer, in the student's process, and describes it in plain values."""

import io
import linecache
import traceback
import warnings
from collections.abc import Iterator, Sized
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from errorlab.checking.answers import (
    BLANK,
    MOST_CHARACTERS,
    MOST_ITEMS,
    MOST_NUMBERS,
    Answer,
    Kind,
    Result,
)
from errorlab.checking.isolation import Namespace, Snapshot, is_table
from errorlab.checking.slips import Form
from errorlab.checking.tasks import Case, Function, Keywords, Personal, Task

# `check` and the grader try the same inputs, and then one that each draws for itself.
CHECK_SEED, GRADER_SEED = 1, 2


@cache
def cases_for(task: Task, seed: int) -> list[Case]:
    """The arguments of `task.right`, for each time that it is called."""
    if not isinstance(task, Function):
        return [task.inputs()]
    shared, own = (task.cases(np.random.default_rng(number)) for number in (0, seed))
    return shared[:-1] + own[-1:]


def observe(task: Task, namespace: Namespace, seed: int) -> Answer:
    answer = namespace.get(task.name, ...)
    needed = {name: result_of(namespace.get(name, ...)) for name in task.needs}
    if task.evidence and answer is not ...:
        needed["evidence"] = result_of(task.evidence(namespace))
    cases = cases_for(task, seed) if isinstance(task, Function) else []
    if isinstance(task, Personal) and task.case and callable(answer):
        cases = [task.case(student_in(needed) or "nobody")]  # Any case shows if it is a blank.
    if not (cases and callable(answer)):
        return Answer([result_of(answer)], needed=needed)
    with Snapshot(namespace).isolated(answer):
        results = [call(answer, case, namespace) for case in cases]
    return Answer(results, called=True, needed=needed)


def student_in(needed: dict[str, Result]) -> str:
    """The notebook's `student`, or nothing if it is not filled in. The blank may be in quotes."""
    student = needed.get("student", BLANK)
    return student.text.strip() if student.kind == Kind.TEXT and student.text.strip(" .") else ""


class Sink(io.TextIOBase):
    """Takes any amount of printing, and keeps none of it."""

    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quietly() -> Iterator[None]:
    with redirect_stdout(Sink()), redirect_stderr(Sink()), warnings.catch_warnings(action="ignore"):  # type: ignore[type-var]
        yield


def call(function: Form, case: Case, namespace: Namespace) -> Result:
    arguments = list(deepcopy(case))
    keywords = arguments.pop() if case and isinstance(case[-1], Keywords) else {}
    try:
        with quietly():
            result = result_of(function(*arguments, **keywords))
    except NotImplementedError:
        return BLANK
    except (Exception, SystemExit) as error:
        return failure(error, namespace)
    changed = any(map(has_changed, case, [*arguments, keywords]))
    return replace(result, changed_input=changed)


def has_changed(before: Any, after: Any) -> bool:
    """Of an array or a table. A model may be fitted."""
    if isinstance(before, Keywords):
        return any(map(has_changed, before.values(), after.values()))
    if isinstance(before, np.ndarray):
        return before.tobytes() != after.tobytes()
    return is_table(before) and not before.equals(after)


def reference(function: Form, case: Case) -> Result:
    """Calls one of our own forms, which print nothing. A slip may make a form fail."""
    try:
        with np.errstate(all="ignore"):
            return result_of(function(*case))
    except (ArithmeticError, ValueError, LookupError):
        return Result(Kind.ERROR)


def failure(error: BaseException, namespace: Namespace) -> Result:
    """The error's first line, and the last line of the student's own code that it passed."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number or 0)  # An edit has no line.
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if isinstance(error, SyntaxError):
        text, lines = error.msg, [error.text or ""]
    else:
        text = str(error).strip().partition("\n")[0]
        if isinstance(error, ImportError):  # It ends with a path on the grader's machine.
            text = text.removesuffix(f" ({error.path})")
    text = f"{type(error).__name__}: {text}".removesuffix(": ")
    line = shortened(lines[-1].strip()) if lines else ""
    return Result(Kind.ERROR, shortened(text), line=line, error_types=types_behind(error))


def types_behind(error: BaseException | None) -> list[str]:
    """The error's classes, and those of the errors that led to it."""
    names: list[str] = []
    while error is not None and len(names) < MOST_ITEMS:
        names += [kind.__name__ for kind in type(error).__mro__]
        error = error.__cause__ or error.__context__
    return list(dict.fromkeys(names))


def shortened(text: str) -> str:
    return text if len(text) <= 200 else text[:197] + "..."


def is_left_blank(value: Any) -> bool:
    """`...`, or a list of them."""
    items = value if type(value) in (list, tuple) and value else [value]
    return all(item is ... for item in items)


def result_of(value: object) -> Result:
    """Never compares `value` with anything, so an object equal to everything gains nothing."""
    if is_left_blank(value):
        return BLANK
    if isinstance(value, str):
        return Result(Kind.TEXT, str(value)[:MOST_CHARACTERS])
    try:
        array = np.squeeze(as_numbers(value))
    except (TypeError, ValueError, OverflowError, RecursionError):
        return described(value)
    numbers = array.ravel().tolist() if array.size <= MOST_NUMBERS else []
    return Result(Kind.NUMBERS, numbers=numbers, shape=list(array.shape), labels=labels_of(value))


def labels_of(table: Any) -> list[list[str]]:
    """pandas numbers the rows and columns that have no labels, with a RangeIndex."""
    axes = getattr(table, "axes", []) if is_table(table) and table.size <= MOST_NUMBERS else []
    return [[] if type(axis).__name__ == "RangeIndex" else list(map(str, axis)) for axis in axes]


def as_numbers(value: object) -> np.ndarray:
    if is_table(value):
        array = np.asarray(value)
        return array.astype(float) if array.dtype.kind in "iuf" else as_numbers(array.tolist())
    if isinstance(value, list | tuple):
        return np.array([np.squeeze(as_numbers(item)) for item in value])
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return np.array(float(value))
    raise TypeError


def described(value: Any) -> Result:
    """Something that is neither numbers nor one text."""
    if value is None:
        return Result(Kind.NOTHING, "`None`")
    if isinstance(value, bool | np.bool_):
        return Result(Kind.CELLS, f"`{value}`", texts=[str(value)])
    if callable(value):
        return Result(Kind.OTHER, "a function")
    if isinstance(value, set):
        return replace(cells_of(sorted(value, key=str)), kind=Kind.SET, text="a `set`")
    if isinstance(value, dict):
        keys = sorted(value, key=str)
        cells = cells_of([value[key] for key in keys])
        return replace(cells, kind=Kind.DICTIONARY, text="a `dict`", labels=[[*map(str, keys)]])
    if isinstance(value, list | tuple) or is_table(value):
        return replace(cells_of(value), labels=labels_of(value))
    return Result(Kind.OTHER, f"an object of type `{shortened(type(value).__name__)}`")


def cells_of(collection: Any) -> Result:
    mixed = "a collection that holds something other than single numbers"
    try:
        cells = np.asarray(collection, object)
    except ValueError:
        return Result(Kind.OTHER, mixed)
    words = [cell for cell in cells.flat if isinstance(cell, str)]
    nested = sum(isinstance(cell, Sized) for cell in cells.flat) > len(words)
    if nested or cells.size > MOST_NUMBERS or sum(map(len, words)) > 20 * MOST_NUMBERS:
        return Result(Kind.OTHER, mixed)
    # A text is in quotes, so that "3.10" is never read as a number.
    texts = [repr(str(cell)) if isinstance(cell, str) else str(cell) for cell in cells.flat]
    shape = list(cells.squeeze().shape)
    if len(words) == cells.size == 1:
        return result_of(words[0])
    return Result(Kind.CELLS, "a collection that holds more than numbers", texts=texts, shape=shape)
