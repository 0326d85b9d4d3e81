"""Options that more than one command takes."""

import math
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

Exercises = Annotated[
    list[str] | None,
    Option(
        metavar="N|SOLUTION.ipynb",
        help="An exercise that counts: the course's number, or your own solution. Can be repeated.",
    ),
]
Points = Annotated[
    list[str] | None, Option(metavar="NAME=N", help="Change what a task is worth. Can be repeated.")
]
TimeLimit = Annotated[
    float | None,
    Option(min=0.5, max=3600, help="CPU seconds for one cell or answer. By default 10."),
]


def exercises_named(given: list[str] | None) -> list[str] | None:
    """A solution by its whole path, as the next run may start in another folder."""
    named = {str(int(e) if e.strip().isdecimal() else Path(e).resolve()) for e in given or []}
    return sorted(named, key=lambda exercise: (not exercise.isdigit(), exercise)) or None


def points_by_name(given: list[str] | None) -> dict[str, float]:
    from errorlab.exercises import TASKS

    points = {}
    for text in given or []:
        name, _, number = map(str.strip, text.partition("="))
        name = name.lower() if name.lower() in TASKS else name
        try:
            points[name] = worth = float(number.replace(",", "."))
        except ValueError:
            worth = math.nan
        if not 0 <= worth <= 10_000:
            raise BadParameter(f"{text!r} should be like hand_mae=0.", param_hint="--points")
    return points
