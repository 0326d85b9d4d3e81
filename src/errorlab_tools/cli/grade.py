"""`errorlab grade`."""

import atexit
import gc
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from errorlab_tools import Refusal
from errorlab_tools.cli import terminal
from errorlab_tools.cli.options import Exercises, Points, TimeLimit, exercises_named, points_by_name
from errorlab_tools.grader import Layout
from errorlab_tools.grader.sandbox.confinement import kept_for_its_owner
from errorlab_tools.grader.sandbox.processes import Processes


def grade(
    out: Annotated[Path, Option(metavar="DIR", help="The assignment's results folder.")],
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...",
            help="Zips, folders or notebooks to add. With none, the results are written again.",
        ),
    ] = None,
    exercise: Exercises = None,
    layout: Annotated[
        Layout | None, Option(case_sensitive=False, help="How the paths are arranged.")
    ] = None,
    gradebook: Annotated[
        Path | None, Option(metavar="FILE", help="A Canvas export or Moodle worksheet to fill.")
    ] = None,
    column: Annotated[str | None, Option(metavar="TITLE", help="Its column for the marks.")] = None,
    feedback_column: Annotated[
        str | None, Option(metavar="TITLE", help="A translated worksheet's column for comments.")
    ] = None,
    written_points: Annotated[
        float | None,
        Option(min=0, max=10_000, metavar="N", help="What each written answer is worth."),
    ] = None,
    points: Points = None,
    forget: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Take out what an earlier path gave.")
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, max=256, help="Notebooks at a time. By default, cores + 1.")
    ] = None,
    time_limit: TimeLimit = None,
    memory_limit: Annotated[
        int | None,
        Option(min=200, max=10**6, help="MB for one notebook, on Linux. By default 2000."),
    ] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Grade a class: marks, feedback for each student, and a class report."""
    # This process loads much and computes little: threads and the collector would only cost time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    with terminal.calm_errors():
        for path in paths or []:
            if path.suffix.lower() == ".csv":
                raise Refusal(f"{path} is not a hand-in. To fill it, put --gradebook before it.")
            if exercise and path.name.isdigit() and not path.exists():
                raise Refusal(f"Repeat the option: --exercise {exercise[-1]} --exercise {path}.")
        if not paths and (layout or time_limit or memory_limit):
            raise Refusal("A layout or a limit applies to a path. Give the path again.")
        if gradebook and gradebook.resolve() == (out / gradebook.name).resolve():
            raise Refusal(f"The filled copy would replace {gradebook}. Move it out of {out}.")
        if gradebook and not gradebook.is_file():
            raise Refusal(f"There is no file {gradebook}.")
        with kept_for_its_owner(out), Processes() as processes:
            if paths:
                processes.warm_up(not unconfined)
            from errorlab_tools.cli.summary import show_summary
            from errorlab_tools.grader import assignment
            from errorlab_tools.grader.record.contents import Settings
            from errorlab_tools.grader.running import Machine

            settings = Settings(
                exercises=exercises_named(exercise),
                points=points_by_name(points),
                written_points=written_points,
                seconds=time_limit,
                megabytes=memory_limit,
                gradebook_path=assignment.key_of(gradebook) if gradebook else None,
                column=column,
                feedback_column=feedback_column,
            )
            request = assignment.Request(out, paths or [], settings, layout, forget or [])
            machine = Machine(processes, not unconfined, jobs or Machine.jobs, terminal.progress)
            graded = assignment.grade(request, machine)
    show_summary(graded, out)
