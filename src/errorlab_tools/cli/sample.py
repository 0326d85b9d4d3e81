"""`errorlab sample`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from errorlab.display.wording import count
from errorlab_tools import Refusal
from errorlab_tools.cli import terminal


def sample(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="A new folder.")] = Path("sample-class"),
    students: Annotated[int, Option(min=1, max=5000, help="How many to make up.")] = 12,
) -> None:
    """Make up a small class, to try the grader on."""
    from errorlab_tools.course.sample import make_sample_class

    with terminal.calm_errors():
        if folder.exists():
            raise Refusal(f"{folder} exists already. Grade it, or name a new folder.")
        make_sample_class(folder, students)
    terminal.say(f"Made {count(students, 'sample student')} in {folder}.")
    terminal.say(f'Next: errorlab grade "{folder}" --out sample-results')
