"""`errorlab check`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument

from errorlab_tools import Refusal
from errorlab_tools.cli import terminal
from errorlab_tools.cli.start import MY_COURSE
from errorlab_tools.grader.sandbox import confinement
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits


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
        from errorlab_tools.grader.exports.pages import feedback_text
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
    begun = {key: work.file for key, work in mark.counted.items() if work.attempt.answered}
    so_far = replace(mark, scheme=Scheme([COURSE[key] for key in begun]))
    terminal.say(f"{feedback_text(so_far, begun)}\n\nOnly saved work counts.")
    for file in begun.values():
        terminal.say(f"Hand in: {path / file.name if path.is_dir() else path}", "bold")
