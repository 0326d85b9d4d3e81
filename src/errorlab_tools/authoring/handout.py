"""`errorlab assign`: tries a solution and its blank, and makes what is handed out."""

import ast
import re
from collections.abc import Iterator

from errorlab.checking.answers import Answer
from errorlab.checking.blanks import answered
from errorlab.checking.code import free_names, set_by, statements_in
from errorlab.checking.judge import judge
from errorlab.checking.matching import NEARLY_ZERO
from errorlab.checking.observe import GRADER_SEED, result_of
from errorlab.checking.tasks import Function, Task
from errorlab_tools import Refusal
from errorlab_tools.authoring.keys import tasks_of, verdicts_on
from errorlab_tools.authoring.solutions import NAME_LINE, Solution
from errorlab_tools.authoring.tasks import keyless, packed
from errorlab_tools.course.files import Cell, as_bytes, new_cell
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
FIRST_CELL = """\
{}
# Run this cell first. Then check("name") looks at one answer, and check() at them all.
from errorlab import check, hint, use_tasks

use_tasks("{}")"""
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
STATED_WORD = re.compile(r"""(?:=|\bis) *["'`*]+([^"'`*]+)\W*$""")  # Not one option of several.
FORMULA = re.compile(r"(?:= |return )(.{21,})")


def hand_out(
    solution: Solution, self_check: bool, limits: Limits, processes: Processes
) -> tuple[dict[str, bytes], list[str]]:
    """The files to write, and warnings."""
    refuse_missing_steps(solution)
    tasks = tasks_of(solution, limits, processes)
    blank = [cell.blank for cell in solution.code_cells]
    for name, verdict in verdicts_on(blank, tasks, solution, limits, processes).items():
        if verdict.right and tasks[name].points:
            setters = [cell for cell in solution.code_cells if answered(cell.blank, [name])]
            cell = setters[-1] if setters else solution.answers[name].cell
            raise Refusal(
                f"{cell.where}: the blank earns the points for `{name}`. Set that name only "
                "between its markers."
            )
    declared = packed(task if self_check else keyless(task) for task in tasks.values())
    files = {f"data/{name}": content for name, content in solution.data.items()}
    files[f"{solution.name}.ipynb"] = own_notebook(solution, declared)
    return files, [warning for task in tasks.values() for warning in warnings(solution, task)]


def own_notebook(solution: Solution, declared: str) -> bytes:
    """The exercise, between a cell that declares its tasks and one that checks them."""
    cells = exercise_cells(solution)
    first_code = [cell["cell_type"] for cell in cells].index("code")
    first_cell = FIRST_CELL.format(NAME_LINE.format(solution.name), declared)
    cells.insert(first_code, new_cell("code", first_cell, "errorlab-tasks"))
    if "check()" not in solution.handed_out:
        cells.append(new_cell("code", "check()", "errorlab-check"))
    return notebook_of(cells)


def exercise_cells(solution: Solution) -> list[Cell]:
    """The cells that are handed out. They keep no output, and no metadata but their tags."""
    cells = []
    for position, cell in enumerate(solution.cells):
        if cell.is_hidden:
            continue
        tags = [f"answer-{solution.name}"] if cell.is_written else cell.tags
        names = ["id"] if cell.is_written else ["id", "attachments"]  # Its pictures may answer.
        kept = {name: cell.saved[name] for name in names if name in cell.saved}
        source = solution.handed_out[position]
        cells.append(new_cell(cell.kind, source, f"cell-{position}", tags) | kept)
    return cells


def notebook_of(cells: list[Cell]) -> bytes:
    return as_bytes({"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5})


def refuse_missing_steps(solution: Solution) -> None:
    """A student cannot know that a later cell wants the solution's own name for a step.

    A cell that sets nothing, and so only shows something, can fail without costing points.
    """
    known, needed = set(solution.answers), set()
    for cell in solution.code_cells:
        if names := names_set_in(cell.blank):
            known.update(names)
            needed.update(free_names(ast.Module(statements_in(cell.blank), [])))
    for cell in solution.code_cells:
        for name in sorted(names_set_in(cell.source) & needed - known):
            raise Refusal(
                f"{cell.where} sets `{name}` where students will not see it, and code that they "
                f"get uses it. Set it in code that they get, or mark it too: `{name} (0 points)`."
            )


def names_set_in(code: str) -> set[str]:
    return {name for statement in statements_in(code) for name in set_by(statement, {})}


def warnings(solution: Solution, task: Task) -> Iterator[str]:
    """Of answers that would pass without work, and of cells that show one or a line of it."""
    key = task.key or []
    if isinstance(task, Function) and key.count(key[0]) == len(key):
        yield (
            f"Every call of `{task.name}` gives the same result, so returning that would pass. "
            "Add other calls, in a hidden cell."
        )
    if 0 < max(map(abs, key[0].numbers), default=0) < NEARLY_ZERO:
        yield (
            f"`{task.name}` is as small as a rounding error, so 0 passes for it. If its size "
            "matters, ask for its logarithm."
        )
    formulas = FORMULA.findall(solution.answers[task.name].code)
    for cell in solution.cells:
        text = cell.blank
        shown = [formula for formula in formulas if formula in text]
        shown += [value for line in text.split("\n") for value in right_values_in(line, task)]
        if shown:
            yield f"{cell.where} shows `{shown[0]}`, which may give `{task.name}` away."


def right_values_in(line: str, task: Task) -> list[object]:
    """A word or a short number counts only beside the answer's name. Many a text has a 5 in it."""
    numbers = NUMBER.findall(line)
    if re.search(rf"\b{task.name}\b", line):
        values = [*map(float, numbers), *STATED_WORD.findall(line)]
    else:
        values = [float(n) for n in numbers if len(n.replace(".", "").strip("-0")) >= 3]
    return [v for v in values if judge(task, Answer([result_of(v)]), GRADER_SEED).right]
