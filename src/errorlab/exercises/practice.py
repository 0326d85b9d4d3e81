"""The lessons' practice, which is worth no points. data/practice/ has a file for each lesson.

docs/checks.md describes the files.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from errorlab.checking.tasks import Choice, Function, Task, Value
from errorlab.exercises import formulas

FOLDER = Path(__file__).parents[1] / "data/practice"


@cache
def practice_tasks() -> dict[str, Task]:
    return {
        name: task_from(name, file.stem, declared)
        for file in sorted(FOLDER.glob("*.toml"))
        for name, declared in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def find_practice(name: str) -> Task | None:
    return practice_tasks().get(name)


def task_from(name: str, lesson: str, declared: dict[str, Any]) -> Task:
    worked = declared["worked"]
    parts = {
        "name": name,
        "lesson": lesson,
        "wanted": declared.get("wanted", "one number"),
        "hints": declared["hints"],
        "praise": declared.get("praise", ""),
        "worked": worked,
        "working": worked,
        "wrong_workings": declared.get("slips", ()),
        "right": lambda *_: declared["right"],
        "also_right": [lambda *_, other=other: other for other in declared.get("also", ())],
    }
    if "options" in declared:
        return Choice(**parts, wrong_options=declared["options"])
    if "calls" in declared:
        defined: dict[str, Any] = {"np": np}
        exec(worked, defined)
        cases = [as_case(call) for call in declared["calls"]]
        return Function(**parts | {"right": defined[name]}, cases=lambda _: cases)
    if "metric" in declared:
        parts["right"] = getattr(formulas, declared["metric"])
    rows = as_case(declared.get("rows", ()))
    return Value(**parts, inputs=lambda: rows)


def as_case(values: list[Any]) -> tuple[Any, ...]:
    return tuple(np.array(value, float) if isinstance(value, list) else value for value in values)
