"""Runs a solution, as a student's notebook is run, and makes tasks of what its answers gave."""

import base64
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any

from errorlab.checking.answers import Kind, Result
from errorlab.checking.judge import judge
from errorlab.checking.observe import GRADER_SEED
from errorlab.checking.tasks import Case, Function, Keywords, Task
from errorlab.checking.verdicts import Verdict
from errorlab_tools import Refusal
from errorlab_tools.authoring.markers import Marked, SolutionCell
from errorlab_tools.authoring.solutions import Solution
from errorlab_tools.authoring.tasks import function_task, keyless, value_task
from errorlab_tools.grader.sandbox import runner
from errorlab_tools.grader.sandbox.processes import Processes
from errorlab_tools.grader.sandbox.protocol import Channel, Job, Limits
from errorlab_tools.grader.sandbox.worker import Report, report_answers

if TYPE_CHECKING:
    from errorlab_tools.grader.sandbox.run_all import RunAll

MOST_CASES = 20  # Of a function's calls in handed-out cells, and as many again in hidden ones.
NO_CASES = (
    "is never called, or has an argument that cannot be given to a student's code. Call it in a "
    "later cell, and only with numbers, text, arrays, tables or unfitted models."
)
NO_KEY = {
    Kind.BLANK: "is marked, but never set. Give that name the answer, outside any function.",
    Kind.NOTHING: "is `None`, or returns nothing in one of its calls. Let it give a result.",
    Kind.ERROR: "raises an error in one of its calls. Only results are judged, so take it out.",
}
CANNOT_BE_JUDGED = (
    "cannot be judged. It has to give a number, a word, True or False, or a list, array or table "
    "of up to a million entries. Mark a value that is computed from it instead."
)


def tasks_of(solution: Solution, limits: Limits, processes: Processes) -> dict[str, Task]:
    """With their keys. Run as a student's copy, with other random numbers, it has to agree."""
    errand = partial(report_keys, solution.answers, solution.code_cells)
    report = first_report(Job(solution.code, errand, limits, solution.data, seed=1), str, processes)
    problems, tasks = pickle.loads(base64.b64decode(report))  # No student's code has run there.
    for number, problem in problems.items():
        raise Refusal(f"{solution.code_cells[number].where} {what_happened(problem)}")
    for name, task in tasks.items():
        if fault := fault_in(task):
            raise Refusal(f"{solution.answers[name].cell.where}: `{name}` {fault}")
    shown = [cell.source for cell in solution.code_cells if not cell.is_hidden]
    for name, verdict in verdicts_on(shown, tasks, solution, limits, processes).items():
        if not verdict.right:
            raise Refusal(
                f"{solution.answers[name].cell.where}: `{name}` differs between two runs. Fix the "
                "seed of whatever is random, as in `random_state=0` or `default_rng(0)`, and leave "
                "out timings. Move what it needs out of hidden cells, which the second run lacks. "
                f"{verdict.seen}"
            )
    return tasks


def verdicts_on(
    code: list[str],
    tasks: dict[str, Task],
    solution: Solution,
    limits: Limits,
    processes: Processes,
) -> dict[str, Verdict]:
    """What these cells would earn as a hand-in."""
    errand = partial(report_answers, [*tasks], {name: keyless(t) for name, t in tasks.items()})
    job = Job(code, errand, limits, solution.data)
    answers = first_report(job, Report, processes).answers
    return {name: judge(task, answers[name], GRADER_SEED) for name, task in tasks.items()}


def first_report(job: Job, kind: type, processes: Processes) -> Any:
    reports = []
    runner.run(job, lambda line: reports.append(line.receive(kind)), processes, 1)
    if not reports:
        raise Refusal("The solution keeps ending Python. Restart, and run all its cells.")
    return reports[0]


def fault_in(task: Any) -> str:
    """Why nobody can be judged by it. In place of a task, there may be what stopped its making."""
    if isinstance(task, Result):
        return what_happened(task)
    is_called = isinstance(task, Function)
    if is_called and not task.cases:
        return NO_CASES
    for result in task.key if is_called else task.key[:1]:
        if not result.is_whole:
            return NO_KEY.get(result.kind, CANNOT_BE_JUDGED)
    return ""


def what_happened(problem: Result) -> str:
    if problem.kind == Kind.ERROR:
        return (
            f"fails: `{problem.line}` raised `{problem.text}`. Mend it, or remove it. Grading has "
            "no network, no other packages than the course's, and no files but those in data/."
        )
    return "is too slow, runs out of memory or ends Python. Make it do less work."


def report_keys(
    answers: dict[str, Marked], cells: list[SolutionCell], run: "RunAll", channel: Channel
) -> None:
    """The errand of the solution's process."""
    namespace = run.namespace

    def record_new_functions() -> None:
        for name in answers:
            if is_function(namespace.get(name)):
                namespace[name] = Recorder(namespace[name], lambda: cells[run.cell].is_hidden)

    run.after_each_statement = record_new_functions
    run.all_cells(answers)
    recorders = {name: value for name, value in namespace.items() if isinstance(value, Recorder)}
    namespace.update({name: recorder.function for name, recorder in recorders.items()})

    def task_for(answer: Marked) -> Task:
        if recorder := recorders.get(answer.name):
            return function_task(answer.name, answer.points, *recorder.cases(), namespace)
        return value_task(answer.name, answer.points, answer.code, namespace)

    tasks = {name: run.step(name, partial(task_for, answer)) for name, answer in answers.items()}
    channel.send(base64.b64encode(pickle.dumps((run.problems, tasks))).decode())


def is_function(value: object) -> bool:
    """Not a class, and not an object that can be called, such as a fitted polynomial."""
    return callable(value) and hasattr(value, "__name__") and not isinstance(value, type | Recorder)


class Recorder:
    """Stands in for a marked function, and notes the arguments of its calls."""

    def __init__(self, function: Callable[..., Any], in_hidden_cell: Callable[[], bool]) -> None:
        update_wrapper(self, function)
        self.function, self.in_hidden_cell = function, in_hidden_cell
        self.calls: dict[bytes, bool] = {}  # Each pickled case, and whether it is hidden.
        self.depth = 0  # A call that it makes of itself is no case.

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        is_hidden = self.in_hidden_cell()
        if not self.depth and [*self.calls.values()].count(is_hidden) < MOST_CASES:
            case = (*arguments, Keywords(keywords)) if keywords else arguments
            self.calls.setdefault(pickled(case), is_hidden)
        self.depth += 1
        try:
            return self.function(*arguments, **keywords)
        finally:
            self.depth -= 1

    def cases(self) -> tuple[list[Case], list[int]]:
        """With the positions of the hidden ones. None at all, if one could not be kept."""
        cases = [*map(pickle.loads, self.calls)] if all(self.calls) else []
        return cases, [position for position, hidden in enumerate(self.calls.values()) if hidden]


def pickled(case: Case) -> bytes:
    """Empty if it cannot travel to a student's process, as a function of the notebook's cannot."""
    with suppress(Exception):
        data = pickle.dumps(case)
        return b"" if b"__main__" in data else data
    return b""
