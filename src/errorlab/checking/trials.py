"""Tries edits on an answer, in the student's process. It needs no key, and gives plain data."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from errorlab.checking.answers import Kind, Result
from errorlab.checking.bench import Bench, compiled
from errorlab.checking.code import as_code, is_data, own_names
from errorlab.checking.edits import Edit, Editor, Swaps, changed, parsed, rebuilt
from errorlab.checking.isolation import Namespace, names_read_by
from errorlab.checking.observe import result_of
from errorlab.checking.tasks import Task
from errorlab.checking.verdicts import Cause

# Counts, and not seconds, so that a notebook and the grader say the same on any machine.
MOST_TRIALS, MOST_SLOW_TRIALS = 900, 220
MOST_PAIRS = 350
MOST_VARIABLES, MOST_NUMBERS_TRIED = 10, 25_000
SLOW_CODE = re.compile(r"\.fit\(|cross_val|rng|range\(.*\d\d|arange")


@dataclass(frozen=True)
class Trial:
    """What the answer gave on each input, after the edits that `causes` describe."""

    causes: list[Cause]
    results: list[Result]
    only_alone: bool = False  # See `Rule`.
    steps: list[dict[str, Result]] = field(default_factory=list)  # On each input.


def trials(task: Task, namespace: Namespace, seed: int) -> Iterator[Trial]:
    """First only the answer's steps. Then its results: unedited, with one edit, and with two."""
    bench = Bench(task, namespace, seed)
    yield Trial([], [], steps=[steps_of(bench, i) for i in bench.positions])
    yield from trials_on(bench)


def trials_on(
    bench: Bench, first: int = 0, promising: Callable[[Result], bool] = lambda _: True
) -> Iterator[Trial]:
    """Each is tried on the input at `first`, and is left out unless that result is promising."""
    if bench.is_typed:
        return
    code = bench.edited()
    unedited = bench.results(code)
    yield Trial([], unedited)
    if len(unedited[first].numbers) > MOST_NUMBERS_TRIED:
        return
    used = map(bench.namespace.get, names_read_by(code, bench.namespace))
    has_models_or_tables = any(hasattr(value, "fit") or hasattr(value, "iloc") for value in used)
    is_slow = has_models_or_tables or SLOW_CODE.search(bench.cell)
    useful: list[Edit] = []
    candidates = edits_to_try(Editor(bench.needed, bench.namespace, variables_for(bench)), useful)
    for edits in islice(candidates, MOST_SLOW_TRIALS if is_slow else MOST_TRIALS):
        try:
            code = bench.edited({edit.old: edit.new for edit in edits})
        except (SyntaxError, ValueError, TypeError, SystemError):
            continue
        result = bench.result(code, first)
        if result.kind == Kind.ERROR:
            continue
        if len(edits) == 1 and result != unedited[first] and not edits[0].rule.only_alone:
            useful.append(edits[0])
        if promising(result):
            causes = {edit.rule: edit.cause(bench.cell) for edit in edits}
            results = [result if i == first else bench.result(code, i) for i in bench.positions]
            yield Trial([*causes.values()], results, edits[0].rule.only_alone)


def edits_to_try(editor: Editor, useful: list[Edit]) -> Iterator[list[Edit]]:
    """Single edits, and then pairs of the `useful` ones, which ran and changed the result."""
    alike: dict[object, list[Edit]] = defaultdict(list)
    for edit in editor.edits():
        yield [edit]
        # A slip is often made twice, as in both entries of a list.
        is_a_word = isinstance(edit.old, ast.Name | ast.Constant)
        word = ast.unparse(edit.old) if is_a_word else type(edit.old)
        twins = alike[edit.rule, word, edit.bound.get("V")]
        twins.append(edit)
        if 1 < len(twins) < 4:
            yield list(twins)
    pairs = ([first, second] for end, second in enumerate(useful) for first in useful[:end])
    yield from islice(pairs, MOST_PAIRS)


def variables_for(bench: Bench) -> list[str]:
    """Those that an edit may bring in: the answer's own, the task's, and the latest arrays."""
    notebook = bench.inputs[0][0]  # Empty for a function, which has only its own variables.
    recent = [
        name
        for name in reversed(notebook)
        if name[0] != "_" and getattr(notebook[name], "ndim", 0) == 1
    ]
    names = [*own_names(ast.Module(bench.statements, [])), *bench.variables, *recent]
    # A list that is added to itself takes NumPy for ever to read.
    unusable = {bench.task.name, *re.findall(r"(\w+)\.(?:append|extend)", bench.cell)}
    return [
        name
        for name in dict.fromkeys(names)
        if name not in unusable and is_data(bench.namespace.get(name))
    ][:MOST_VARIABLES]


def steps_of(bench: Bench, position: int) -> dict[str, Result]:
    """The value of each step, on one input. In a loop, its first value."""
    steps: dict[str, Result] = {}

    def note(text: str, value: Any) -> Any:
        if text not in steps and 0 < len((result := result_of(value)).numbers) < MOST_NUMBERS_TRIED:
            steps[text] = result
        return value

    noted: Swaps = {}
    for node in ast.walk(ast.Module(bench.needed, [])):
        if isinstance(node, ast.BinOp | ast.Call):
            text = parsed(repr(as_code(node)))
            noted[node] = changed(parsed("_note()"), args=[text, node])
    bench.result(compiled(rebuilt(bench.needed, bench.loops | noted)), position, _note=note)
    return steps
