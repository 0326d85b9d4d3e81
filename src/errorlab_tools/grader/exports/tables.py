"""grades.csv and results.json."""

from collections import defaultdict
from itertools import permutations
from typing import Any

import msgspec

from errorlab.checking.verdicts import Status, Verdict
from errorlab_tools.grader import Layout
from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.grader.scheme import neat
from errorlab_tools.grader.sheets import Sheet, Table, as_text
from errorlab_tools.grader.similar.resemblances import Resemblance
from errorlab_tools.grader.submissions.notebooks import FOLDER

GRADES, JSON = "grades.csv", "results.json"
SOURCES = {layout: layout.title() for layout in Layout}
SOURCES |= {Layout.FOLDERS: "folder", Layout.FILES: "file"}


def grades_csv(marks: list[Mark]) -> bytes:
    columns = [f"ex{key}" if key.isdigit() else as_text(key) for key in marks[0].scheme.keys]
    rows: Table = [["id", "name", "status", *columns, "adjustment", "total", "late", "notes"]]
    for mark in marks:
        changes = [a.points for a in mark.adjustments if a.points is not None]
        notes = [*(note.sentence() for note in mark.notes), *(a.comment for a in mark.adjustments)]
        if mark.unmarked:
            notes.append("A written answer is not marked yet.")
        if mark.case:
            notes.append(f"The case is that of {mark.case!r}.")
        numbers = [*mark.by_exercise.values(), neat(sum(changes)) if changes else None, mark.points]
        late, said = "yes" if mark.late else "", as_text(" ".join(notes).strip())
        rows.append([as_text(mark.id), as_text(mark.name), mark.standing, *numbers, late, said])
    return Sheet(GRADES, rows).to_bytes()


def results_json(marks: list[Mark], links: dict[str, str], similar: list[Resemblance]) -> bytes:
    alike = defaultdict(list)
    for pair in similar:
        for one, other in permutations([pair.student, pair.to]):
            alike[one].append({"to": other, "why": pair.why})
    students = [student_json(m, links[m.id], alike[m.id]) for m in marks]
    results = msgspec.json.encode({"format": 1, "students": students})
    return msgspec.json.format(results, indent=1)


def student_json(mark: Mark, page: str, similar: list[dict[str, str]]) -> dict[str, Any]:
    automatic = neat(sum(map(mark.points_for, mark.scheme.worth)))
    return {
        "id": mark.id,
        "name": mark.name,
        "status": mark.standing,
        "held": mark.held,
        "points": mark.points,
        "max_points": mark.scheme.maximum,
        "notes": [note.sentence() for note in mark.notes],
        "tasks": {task: task_json(mark, task) for task in mark.scheme.worth},
        "late": mark.late,
        "source": SOURCES[mark.source],
        "automatic_points": automatic if mark.counted else None,
        "exercises": mark.by_exercise,
        "notebooks": {key: f"{FOLDER}/{f.notebook}.ipynb" for key, f in mark.kept.items()},
        "case": mark.case or None,
        "written": mark.written,
        "written_marks": mark.written_marks,
        "adjustments": mark.adjustments,
        "feedback": page,
        "similar": similar,
    }


def task_json(mark: Mark, name: str) -> dict[str, Any]:
    verdict = mark.verdicts.get(name, Verdict(Status.MISSING))
    return {
        "status": verdict.status,
        "points": mark.points_for(name),
        "max_points": mark.scheme.worth[name],
        "mistake": next(iter(verdict.mistakes), None),
        "mistakes": verdict.mistakes,
        "message": verdict.message,
    }
