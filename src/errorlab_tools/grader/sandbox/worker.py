"""The errand of a student's process: report the answers, and then explain those that are wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from errorlab.checking.answers import Answer, Result
from errorlab.checking.blanks import answered
from errorlab.checking.diagnosis import Diagnosis
from errorlab.checking.observe import GRADER_SEED, observe
from errorlab.checking.tasks import Task
from errorlab.checking.trials import trials
from errorlab.exercises import TASKS
from errorlab_tools.grader.sandbox.protocol import Channel

if TYPE_CHECKING:
    from errorlab_tools.grader.sandbox.run_all import RunAll

TRIALS_AT_A_TIME = 16


@dataclass(frozen=True)
class Report:
    answers: dict[str, Answer]
    cells: dict[str, int]  # Where each answer was set, or was to be set.
    problems: dict[int, Result]  # What ended each cell that failed.
    retried: list[str]  # The answers that had no value until the second try.


def report_answers(names: list[str], own: dict[str, Task], run: "RunAll", channel: Channel) -> None:
    """`own` are tasks without a key. The course's are known by name."""
    tasks = TASKS | own

    def look_at(name: str, when: str) -> Answer:
        found = run.step(when + name, partial(observe, tasks[name], run.namespace, GRADER_SEED))
        return Answer([found]) if isinstance(found, Result) else found

    run.all_cells(names)
    answers = {name: look_at(name, "first ") for name in names}
    empty, retried = [name for name in names if run.problems and answers[name].is_blank], []
    if empty:
        run.failed_cells_again()
    for name in empty:
        answers[name] = look_at(name, "second ")
        if not answers[name].is_blank:
            retried.append(name)
            continue
        for cell, problem in run.problems.items():
            if answered(run.job.cells[cell], [name]):
                answers[name], run.cells_of[name] = Answer([problem]), cell
    channel.send(Report(answers, run.cells_of, run.problems, retried))

    def send_step(name: str, explain: Callable[[], list[Any]]) -> None:
        """An explanation that failed, or was stopped, is no explanation."""
        found = run.step(name, explain)
        channel.send([] if isinstance(found, Result) else found)

    diagnosis = Diagnosis(run.namespace, GRADER_SEED, tasks, answers)
    for name in channel.pipe.recv():
        if name not in own:
            send_step(name, partial(diagnosis.causes, tasks[name]))
            continue
        # Only the grader has the key, so it reads the trials, for as long as it wants more.
        stream = trials(tasks[name], run.namespace, GRADER_SEED)
        while channel.pipe.recv():
            send_step(name, partial(list, islice(stream, TRIALS_AT_A_TIME)))
