"""A small made-up class, so that an instructor can see a real report before having a real one."""

import json
import random
import re
import textwrap
import tomllib
from collections.abc import Mapping
from pathlib import Path

from errorlab.checking.blanks import BLANK_CODE
from errorlab.exercises import EXERCISES
from errorlab_tools.archives import write_files
from errorlab_tools.authoring.markers import PLACEHOLDER
from errorlab_tools.course import files as course

SAMPLES = course.PACKAGE / "data/samples.toml"


def filled_in(exercise: Path, answers: Mapping[str, str]) -> str:
    """The exercise's file, with a function's body or a variable's value in place of each blank."""

    def fill(blank: re.Match[str]) -> str:
        if blank["function"] in answers:
            head = blank[0].partition("\n")[0]
            return f"{head}\n{textwrap.indent(answers[blank['function']].strip(), '    ')}"
        if blank["value"] in answers:
            return f"{blank['value']} = {answers[blank['value']]}"
        return blank[0]

    notebook = json.loads(exercise.read_bytes())
    for cell in notebook["cells"]:
        source = course.source_of(cell)
        for tag in answers.keys() & cell["metadata"].get("tags", []):
            source = source.replace(PLACEHOLDER, answers[tag])
        cell["source"] = BLANK_CODE.sub(fill, source) if cell["cell_type"] == "code" else source
    return json.dumps(notebook, indent=1)


def sample_answers(rng: random.Random, skill: float | None = None) -> dict[str, str]:
    """One student's answers. `skill` is the chance of each task's first, right sample."""
    samples = tomllib.loads(SAMPLES.read_text(encoding="utf-8"))
    skill = skill or rng.uniform(0.55, 1)
    return {
        name: first if rng.random() < skill else rng.choice(others)
        for name, (first, *others) in samples.items()
    }


def make_sample_class(folder: Path, students: int) -> None:
    folder.mkdir(parents=True)
    for number in range(1, students + 1):
        answers = sample_answers(random.Random(number))
        for exercise in (e for e in EXERCISES.values() if not e.only_when_named):
            name = f"{exercise.file}.ipynb"
            data = filled_in(course.HOME / "exercises" / name, answers).encode()
            if (number, exercise.number) == (3, 4):
                data = data[: len(data) // 2]  # An upload that broke off, to show a review note.
            write_files(folder, {f"Sample student {number:02}/{name}": data})
