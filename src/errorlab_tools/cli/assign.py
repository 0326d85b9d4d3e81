"""`errorlab assign`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from errorlab.display.wording import count
from errorlab_tools import Refusal
from errorlab_tools.archives import write_files
from errorlab_tools.cli import terminal
from errorlab_tools.cli.options import TimeLimit
from errorlab_tools.grader.sandbox import confinement
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits


def assign(
    solution: Annotated[
        Path, Argument(metavar="SOLUTION.ipynb", help="Your notebook, with its answers marked.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the hand-out.")],
    self_check: Annotated[
        bool, Option("--self-check", help="Hand out the key too, for practice.")
    ] = False,
    time_limit: TimeLimit = None,
) -> None:
    """Turn a solution notebook of your own into an exercise to hand out."""
    with terminal.calm_errors(), Processes() as processes:
        limits = Limits(time_limit or Limits.seconds, confined=not confinement.obstacle())
        processes.warm_up(limits.confined)
        from errorlab_tools.authoring.handout import hand_out
        from errorlab_tools.authoring.solutions import read_solution

        marked, target = read_solution(solution), out / f"{solution.stem}.ipynb"
        source, folder = solution.resolve(), out.resolve()
        if source.is_relative_to(folder) or folder.is_relative_to(source.with_name("data")):
            raise Refusal(f"{out} holds the solution, or lies in its data. Give another --out.")
        if target.exists() and b"errorlab-tasks" not in target.read_bytes():
            raise Refusal(f"{target} is not an earlier hand-out. Move it, or give another --out.")
        files, warnings = hand_out(marked, self_check, limits, processes)
        write_files(out, files)
    tasks, points = count(len(marked.points), "task"), sum(marked.points.values())
    written = "a written answer" if marked.question else "no written answer"
    terminal.say(f"Wrote {target}: {tasks}, {points:g} points, and {written}.", "bold")
    if marked.data:
        terminal.say(f"Hand out {out / 'data'} with it: {', '.join([*marked.data][:10])}")
    if self_check:
        terminal.say("It holds the key, which any student can read. Use it for practice only.")
    else:
        terminal.say("It holds no key. `check` says only whether an answer is of the right kind.")
    terminal.show_list("Warnings", warnings, most=len(warnings))
    terminal.say(f'To grade: errorlab grade HAND-INS --out DIR --exercise "{solution}"')
