"""`errorlab start`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from errorlab.display.wording import count
from errorlab_tools.cli import terminal
from errorlab_tools.course.files import dead_links, place_of
from errorlab_tools.course.student_copy import Outcome, copy_course, left_off

MY_COURSE = Path("my-course")
NEWER = """\
These have a newer version. You have worked in yours, so they are unchanged:
  {}
To get a newer version, rename your own notebook and run this command again."""


def start(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where your copy lives.")] = MY_COURSE,
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
    port: Annotated[int | None, Option(min=1, max=65535, help="JupyterLab's port.")] = None,
) -> None:
    """Open your own copy of the course, where you left off. Your work is never overwritten."""
    with terminal.calm_errors():
        outcomes = copy_course(folder)
    show_outcomes(folder, outcomes)
    for sentence in dead_links():
        terminal.say(sentence, "yellow")
    if launch:
        from errorlab_tools.course import lab

        notebook = left_off(outcomes)
        terminal.say(f"Opening {notebook.name}. If no browser opens, use the address below.")
        terminal.say("To stop, save your notebooks and press Ctrl-C twice here.")
        lab.launch(folder, notebook, port)


def show_outcomes(folder: Path, outcomes: dict[Path, Outcome]) -> None:
    total = Counter(outcomes.values())
    added = count(total[Outcome.ADDED], "notebook")
    terminal.say(f"Your course is in {folder.resolve()} ({added} added).")
    if updated := total[Outcome.UPDATED]:
        terminal.say(
            f"Brought up to date: {count(updated, 'notebook')} that you had not worked in."
        )
    if older := [place_of(path) for path in outcomes if outcomes[path] == Outcome.WORKED_IN_OLDER]:
        terminal.say(NEWER.format("\n  ".join(older)), "yellow")
