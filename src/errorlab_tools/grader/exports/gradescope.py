"""The autograder that is uploaded to Gradescope, and the results that it writes there."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from errorlab_tools.archives import zipped
from errorlab_tools.authoring.solutions import files_of
from errorlab_tools.course.files import PACKAGE, files_in
from errorlab_tools.course.wheel import wheel
from errorlab_tools.grader.exports.pages import feedback_text
from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.grader.record.contents import Settings
from errorlab_tools.grader.scheme import Scheme

SETTINGS = "settings.json"
MEGABYTES = 250  # For one notebook. With the grader's two processes, that fits Gradescope's 768.
UNFINISHED = (
    "Grading did not finish, so this is no mark. Look for slow code, or tell your instructor."
)


def autograder(settings: Settings, scheme: Scheme) -> bytes:
    """It carries the package, and so needs no public address for it."""
    files = files_in(PACKAGE / "data/autograder")
    for solution in scheme.solutions:
        files |= files_of(solution)
    names = [Path(exercise).name for exercise in settings.exercises or []]  # Without our folders.
    files[SETTINGS] = msgspec.json.encode(replace(settings, exercises=names))
    return zipped([*files.items(), wheel(with_tools=True)])


def settings_in(source: Path) -> Settings:
    return Settings(**json.loads((source / SETTINGS).read_bytes()))


def results_of(mark: Mark) -> dict[str, Any]:
    tests = [
        {
            "name": task,
            "score": mark.points_for(task),
            "max_score": mark.scheme.worth[task],
            "status": "passed" if verdict.right else "failed",
            "output": verdict.message,
            "output_format": "text",
        }
        for task, verdict in mark.verdicts.items()
    ]
    written = [f"Written answer to exercise {n}:\n{text}" for n, text in mark.written.items()]
    review = ["Needs review: your instructor should look at this mark."] if mark.in_doubt else []
    return message("\n\n".join([*review, feedback_text(mark, []), *written])) | {
        "score": mark.points or 0,
        "tests": tests,
    }


def message(text: str) -> dict[str, Any]:
    """Gradescope shows the top-level output as HTML, unless it is told that it is text."""
    return {"score": 0, "output": text, "output_format": "text", "tests": []}


def write_results(path: Path, results: dict[str, Any]) -> None:
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(results, indent=1))
    draft.replace(path)
