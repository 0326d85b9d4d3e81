"""The tasks of an instructor's own exercise. Nothing is declared: the solution is the test."""

import ast
import base64
import pickle
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from errorlab.checking.answers import Kind
from errorlab.checking.bench import Bench
from errorlab.checking.code import free_names
from errorlab.checking.examples import form_of
from errorlab.checking.isolation import Namespace
from errorlab.checking.observe import GRADER_SEED, observe, result_of
from errorlab.checking.tasks import Case, Fixed, Function, Task, Value
from errorlab.exercises import TASKS


def value_task(name: str, points: Any, code: str, namespace: Namespace) -> Value:
    """Its key is the solution's value, and then its values on other rows of what `code` reads."""
    value = result_of(namespace.get(name, ...))
    # A resit keeps the rounding that the course's task allows, as its text still promises that.
    decimals = getattr(TASKS.get(name), "decimals", None)
    if decimals is None and value.kind == Kind.NUMBERS and all(n % 1 == 0 for n in value.numbers):
        decimals = 0
    task = Value(name=name, points=points, wanted=form_of(value), key=[value], decimals=decimals)
    with suppress(SyntaxError):  # With a magic in it, the code cannot be run on other rows.
        task = replace(task, variables=free_names(ast.parse(code)))
        bench = Bench(task, namespace, GRADER_SEED)
        task = replace(task, key=[value, *bench.results(bench.edited())[1:]])
    return task


def function_task(
    name: str, points: Any, cases: Sequence[Case], hidden: Sequence[int], namespace: Namespace
) -> Function:
    """Its key is what the solution's function gives for each of the cases."""
    task = Function(name=name, points=points, wanted="", cases=Fixed(cases), hidden=hidden)
    key = observe(task, namespace, GRADER_SEED).results
    return replace(task, key=key, wanted=" or ".join(dict.fromkeys(map(form_of, key))))


def keyless(task: Task) -> Task:
    """The twin for the student's process. It can be observed and repaired, but not judged."""
    return replace(task, key=[])


def packed(tasks: Iterable[Task]) -> str:
    """The tasks as text for a handed-out notebook. A keyless function's cases stay behind."""
    handed_out = [
        replace(task, cases=Fixed()) if isinstance(task, Function) and not task.key else task
        for task in tasks
    ]
    return base64.b64encode(zlib.compress(pickle.dumps(handed_out, protocol=4))).decode()
