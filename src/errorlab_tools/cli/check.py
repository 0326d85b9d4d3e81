"""`errorlab check`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from errorlab.display.wording import OUTCOMES, numbered
from errorlab_tools import Refusal
from errorlab_tools.cli import terminal
from errorlab_tools.cli.start import MY_COURSE
from errorlab_tools.cli.terminal import say
from errorlab_tools.grader.notes import Say
from errorlab_tools.grader.sandbox import confinement
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits

if TYPE_CHECKING:
    from errorlab_tools.grader.marking.marks import Mark

STYLES = {"correct": "green", "missing": "dim"}


def check(
    path: Annotated[
        Path | None, Argument(help="A notebook or folder. By default my-course, or else this one.")
    ] = None,
) -> None:
    """Run your saved exercises afresh, as the grader will, and show your progress."""
    path = (path or (MY_COURSE if MY_COURSE.is_dir() else Path())).resolve()
    course = path.parent if path.name == "notebooks" else path
    path = course / "exercises" if (course / "exercises").is_dir() else path
    with terminal.calm_errors(), Processes() as processes:
        confined = not confinement.obstacle()
        processes.warm_up(confined)
        from errorlab_tools.grader.running import Machine, grade_one_student
        from errorlab_tools.grader.scheme import COURSE, Scheme

        machine = Machine(processes, confined, progress=terminal.progress)
        mark = grade_one_student(
            path, Scheme([*COURSE.values()]), Limits(confined=confined), machine
        )
        if not mark.counted and not any(file.problem for file in mark.files):
            raise Refusal(
                f"Found none of the course's exercises in {path}. An exercise that your instructor "
                "wrote is checked in its notebook: restart the kernel, and run all cells."
            )
    show_progress(mark, path if path.is_dir() else path.parent)


def show_progress(mark: "Mark", folder: Path) -> None:
    begun = [
        key for key in mark.counted if mark.counted[key].attempt.answered or key in mark.written
    ]
    for key in begun:
        show_exercise(mark, key)
        say(f"  Hand in: {folder / mark.counted[key].file.name}")
    if untouched := mark.counted.keys() - begun:
        say(f"\nYou have no answers yet in {numbered(untouched)}.", "dim")
    notes = [note for note in mark.notes if note.kind not in (Say.NO_ANSWERS, Say.NO_NOTEBOOK)]
    terminal.show_list("Notes", [note.sentence() for note in notes], most=len(notes))
    if begun:
        most = sum(mark.scheme.most_for(mark.counted[key].part) for key in begun)
        say(
            f"\nTotal: {mark.points} of {most}, for {numbered(begun)}. Only saved work counts.",
            "bold",
        )


def show_exercise(mark: "Mark", key: str) -> None:
    part = mark.counted[key].part
    points = f"{mark.by_exercise[key]} of {mark.scheme.most_for(part)}"
    say(f"\nExercise {key}, {part.title}: {points}", "bold")
    for name in part.points:
        verdict = mark.verdicts[name]
        named = f" [{', '.join(verdict.mistakes)}]" if verdict.mistakes else ""
        message = "" if verdict.right else verdict.message
        line = f"  {name}: {OUTCOMES[verdict.status]}{named}. {message}"
        say(line.rstrip(), STYLES.get(verdict.status, "red"))
    if key in mark.written:
        start = textwrap.shorten(mark.written[key], 70, placeholder=" …")
        say(f"  Written answer found, for a person to read: {start}", "green")
    else:
        say("  No written answer yet.", "dim")
