"""Run the notebooks again, derive exercises/ from solutions/, and record what is published.

python scripts/refresh.py [NOTEBOOK...]

Nothing is written if a solution no longer earns full marks, or a worked answer no longer passes.
"""

import json
import random
import re
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from errorlab.exercises.practice import find_practice
from errorlab_tools import Refusal
from errorlab_tools.authoring.handout import METADATA, exercise_cells, notebook_of
from errorlab_tools.authoring.solutions import Solution, read_solution
from errorlab_tools.course.files import keep_still_pictures, notebooks, source_of
from errorlab_tools.course.sample import filled_in, sample_answers
from errorlab_tools.grader.running import Machine, grade_one_student
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits
from errorlab_tools.grader.scheme import COURSE, Scheme
from errorlab_tools.grader.similar.passages import in_all, of_code, of_text
from errorlab_tools.grader.similar.published import PUBLISHED, checksum

PARTS = {part.file: part for part in COURSE.values()}
SAMPLE_STUDENTS = 60  # Enough of them give every sample answer.


def executed(path: Path) -> bytes:
    """A lesson is run to its end, and then each practice again, with its worked answer."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata, length = nbformat.from_dict(METADATA), len(notebook.cells)
    trials = [
        (task.name, nbformat.v4.new_code_cell(with_worked_answer(cell.source, task.name)))
        for cell in notebook.cells
        if cell.cell_type == "code"
        for task in filter(None, map(find_practice, re.findall(r'check\("(\w+)"\)', cell.source)))
    ]
    notebook.cells += [cell for _, cell in trials]
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=str(path.parent))
    for (name, _), cell in zip(trials, notebook.cells[length:], strict=True):
        if f"{name}: right" not in json.dumps(cell.outputs):
            raise Refusal(f"In {path.name}, the worked answer to {name} no longer passes.")
    notebook.metadata, notebook.cells = nbformat.from_dict(METADATA), notebook.cells[:length]
    keep_still_pictures({"type": "notebook", "content": notebook})
    return f"{nbformat.writes(notebook)}\n".encode()


def with_worked_answer(cell: str, name: str) -> str:
    task = find_practice(name)
    assert task and "..." in cell, f"The practice {name} has no blank."
    return cell.replace(f'check("{name}")', f'{task.worked}\ncheck("{name}")')


def require_full_marks(solution: Solution, machine: Machine) -> None:
    part = PARTS[solution.name]
    if {name: points for name, points in solution.points.items() if points} != part.points:
        raise Refusal(f"The markers in {solution.path.name} should give {dict(part.points)}.")
    mark = grade_one_student(solution.path, Scheme([part]), Limits(confined=False), machine)
    for name, verdict in mark.verdicts.items():
        if not verdict.right:
            where = solution.answers[name].cell.where
            raise Refusal(f"{where} no longer earns the points for `{name}`. {verdict.message}")


def exercise_from(solution: Solution) -> bytes:
    # A name goes between quotes, which the blank shows.
    exercise = notebook_of(exercise_cells(replace(solution, name=PARTS[solution.name].key)))
    return exercise.replace(b'"student = ..."', rb'"student = \"...\""')


def checksums(solution: Solution, exercise: Path) -> dict[str, frozenset[int]]:
    """A right answer's code is no sign of copying, nor is a sample's. The commentary is."""
    given = [source_of(cell) for cell in json.loads(exercise.read_bytes())["cells"]]
    commentary = [cell.source for cell in solution.cells if cell.is_hidden or cell.is_written]
    samples = [
        source_of(cell)
        for seed in range(SAMPLE_STUDENTS)
        for cell in json.loads(filled_in(exercise, sample_answers(random.Random(seed))))["cells"]
        if cell["cell_type"] == "code"
    ]
    return {
        "text": in_all(of_text, commentary) - in_all(of_text, given),
        "code": in_all(of_code, {*solution.code, *samples}),
        "lines": frozenset(checksum(line) for source in given for line in source.split("\n")),
    }


def record(found: dict[str, frozenset[int]]) -> None:
    """Checksums are only ever added, as an earlier release's notebooks are still about."""
    recorded = json.loads(PUBLISHED.read_bytes())
    for kind, new in found.items():
        recorded[kind] = sorted(new.union(recorded[kind]))
    PUBLISHED.write_text(json.dumps(recorded, separators=(",", ":")) + "\n")


def main(paths: list[Path]) -> None:
    solutions = [read_solution(path) for path in notebooks("solutions")]
    with Processes() as processes:
        for solution in solutions:
            require_full_marks(solution, Machine(processes, confined=False))
    files = {}
    for path in paths or [*notebooks("notebooks"), *notebooks("solutions")]:
        print("Running", path.name, flush=True)
        files[path] = executed(path)
    for path, content in files.items():
        path.write_bytes(content)
    for solution in solutions:
        exercise = solution.path.parent.with_name("exercises") / solution.path.name
        exercise.write_bytes(exercise_from(solution))
        record(checksums(solution, exercise))


if __name__ == "__main__":
    try:
        main([Path(name) for name in sys.argv[1:]])
    except Refusal as refusal:
        sys.exit(f"Nothing was written. {refusal}")
