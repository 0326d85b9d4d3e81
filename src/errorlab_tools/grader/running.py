"""Grades notebooks: each in a process of its own, several at a time."""

import os
import site
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from errorlab.checking.judge import right_results
from errorlab.checking.observe import GRADER_SEED
from errorlab.exercises import TASKS
from errorlab_tools.authoring.keys import tasks_of
from errorlab_tools.course.files import PACKAGE
from errorlab_tools.grader import Layout
from errorlab_tools.grader.marking.attempts import Judging, Run
from errorlab_tools.grader.marking.choosing import mark_of, to_run
from errorlab_tools.grader.marking.doubts import add_doubts_from_the_class
from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.grader.sandbox import runner
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Limits
from errorlab_tools.grader.scheme import Scheme
from errorlab_tools.grader.submissions.deliveries import hand_in
from errorlab_tools.grader.submissions.notebooks import Notebook, Store
from errorlab_tools.grader.submissions.platforms import Owner
from errorlab_tools.grader.submissions.students import Student
from errorlab_tools.grader.submissions.uploads import read_uploads

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Machine:
    """How notebooks are run this time. None of it is remembered."""

    processes: Processes
    confined: bool
    jobs: int = CORES + 1  # One is always waiting to be started or judged.
    progress: Callable[..., Iterable[Any]] = lambda items, _total: items  # noqa: E731


@cache
def stamp_for(limits: Limits) -> str:
    """Changes with this package's code, and with every other that a notebook could import."""
    ours = [path.read_bytes() for path in sorted(PACKAGE.parent.glob("errorlab*/**/*.py"))]
    others = sorted(p.name for home in site.getsitepackages() for p in Path(home).glob("*-info"))
    return sha256(b"".join(ours) + f"{others} {limits}".encode()).hexdigest()


def grade_notebooks(
    notebooks: list[Notebook], scheme: Scheme, limits: Limits, machine: Machine
) -> dict[str, Run]:
    """By digest. `grade`, `check` and Gradescope all come here."""
    processes, tasks = machine.processes, dict(TASKS)
    processes.warm_up(limits.confined)
    distinct = dict.fromkeys(notebooks)  # Copies of one notebook run once.
    for solution in scheme.solutions:
        tasks |= tasks_of(solution, limits, processes)
    for part in {part for notebook in notebooks for part in notebook.parts} & {*scheme.parts}:
        for name in part.points:
            right_results(tasks[name], GRADER_SEED)  # While the server is still loading.

    def grade(notebook: Notebook) -> tuple[str, Run]:
        judging = Judging(notebook, scheme, tasks, limits)
        if judging.parts:
            runner.run(judging.job(), judging.listen, processes, machine.jobs / CORES)
        return notebook.digest, judging.run(stamp_for(limits))

    with ThreadPoolExecutor(machine.jobs) as pool:
        try:
            return dict(machine.progress(pool.map(grade, distinct), len(distinct)))
        except BaseException:
            processes.stop()  # The notebooks that still wait then end at once.
            raise


def grade_one_student(path: Path, scheme: Scheme, limits: Limits, machine: Machine) -> Mark:
    """Everything in the path is theirs, and nothing is kept."""
    you = Owner(Layout.FOLDERS, "you", "you")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder), Path(folder), scheme)
        files = [hand_in(upload, you) for upload in read_uploads(path, store)]
    runs = grade_notebooks(to_run(files, store), scheme, limits, machine)
    mark = mark_of(Student("you", "you", you.layout, files=files), runs, store)
    add_doubts_from_the_class([mark])
    return mark
