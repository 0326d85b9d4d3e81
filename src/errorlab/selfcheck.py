"""`check`, `hint` and `worked`, as a student calls them in a notebook."""

import base64
import linecache
import pickle
import re
import sys
import textwrap
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from errorlab.checking.answers import BLANK, Answer, Kind, Result
from errorlab.checking.blanks import answered
from errorlab.checking.code import cell_of
from errorlab.checking.diagnosis import Diagnosis
from errorlab.checking.examples import form_of, what_it_is
from errorlab.checking.isolation import Namespace
from errorlab.checking.judge import judge
from errorlab.checking.observe import CHECK_SEED, failure, observe
from errorlab.checking.tasks import Function, Task
from errorlab.checking.verdicts import Status, Verdict
from errorlab.display.wording import OUTCOMES
from errorlab.exercises import TASKS, exercises_with
from errorlab.exercises.practice import find_practice
from errorlab.time_limit import TOO_SLOW, OutOfTime, Stopwatch, time_limit

hints_given: Counter[str] = Counter()
tried: set[str] = set()
failures: dict[str, Result] = {}  # What stopped the cell which was to set each answer.
own_tasks: dict[str, Task] = {}  # Of an instructor's own exercise. They win over the course's.
cell_clock = Stopwatch()
COLLECTED: ContextVar[list["Line"] | None] = ContextVar("collected", default=None)


@dataclass(frozen=True)
class Line:
    status: str
    heading: str
    message: str = ""
    code: str = ""


@dataclass(frozen=True, repr=False)
class Reply:
    lines: list[Line]

    def __repr__(self) -> str:
        return "\n".join(
            textwrap.fill(f"{line.heading} {line.message}", 96, subsequent_indent="    ")
            + (line.code and f"\n{line.code}")
            for line in self.lines
        )

    def _repr_html_(self) -> str:
        from errorlab.display.pages import render  # The site's Python has no Jinja.

        return render("reply.html", lines=self.lines)


def kernel() -> Any:
    """IPython's shell, if this is a notebook."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def show(*lines: Line) -> None:
    if (collected := COLLECTED.get()) is not None:
        collected.extend(lines)
    elif kernel():
        sys.modules["IPython"].display.display(Reply(list(lines)))
    else:
        print(Reply(list(lines)))


def use_tasks(text: str) -> None:
    """Tells `check` the tasks of a handed-out notebook. `errorlab assign` writes the call."""
    own_tasks.clear()
    own_tasks.update({task.name: task for task in unpacked(text)})


def unpacked(text: str) -> list[Task]:
    return pickle.loads(zlib.decompress(base64.b64decode(text)))


def check(*names: object) -> None:
    """Check answers by name, as in `check("hand_mse")`. With no name, check the whole exercise."""
    namespace = sys._getframe(1).f_globals
    if names:
        lines = [
            checked(task, namespace) if (task := find(name)) else unknown("check", name, namespace)
            for name in names
        ]
    elif own_tasks:
        lines = summary([*own_tasks.values()], namespace, "In all", "this notebook")
    else:
        lines = [
            line
            for e in exercises_with({*namespace, *failures})
            for line in summary(
                e.tasks, namespace, f"Exercise {e.number}", f"`exercises/{e.file}.ipynb`"
            )
        ]
    show(*lines or [Line("note", "No answers found.", "Run the cells above this one.")])


def hint(name: object = None) -> None:
    """Show a task's hints, as in `hint("hand_mse")`. Each call adds one step."""
    task = find(name)
    if task is None:
        show(unknown("hint", name, sys._getframe(1).f_globals))
        return
    hints_given[task.name] += 1
    steps = task.hints[: hints_given[task.name]]
    lines = [Line("note", f"Hint {n} of {len(task.hints)}.", s) for n, s in enumerate(steps, 1)]
    if len(steps) < len(task.hints):
        lines.append(Line("note", "Still stuck?", "Run this cell again for the next step."))
    elif task.worked:
        lines.append(Line("note", "Still stuck?", f'Run `worked("{task.name}")`.'))
    show(*lines or [Line("note", "This task has no hints.")])


def worked(name: object = None) -> None:
    """Show the worked answer to a lesson's practice, once you have tried it."""
    task = find(name)
    if task is None:
        line = unknown("worked", name, sys._getframe(1).f_globals)
    elif not task.worked:
        line = Line("note", "Exercises have no worked answers here.", f'Try `hint("{task.name}")`.')
    elif task.name not in tried:
        line = Line("note", "Try it first.", "Fill in the blank and run its cell. A guess will do.")
    else:
        line = Line("note", f"One way to write {task.name}:", code=task.worked.strip("\n"))
    show(line)


def find(name: object) -> Task | None:
    # A function may be passed in place of its name.
    name = str(getattr(name, "__name__", name)).strip()
    return own_tasks.get(name) or TASKS.get(name.lower()) or find_practice(name)


def unknown(command: str, name: object, namespace: Namespace) -> Line:
    """Only this notebook's tasks are suggested, once it has any."""
    ours = [other for other in namespace if find(other)] or list(own_tasks or TASKS)
    if near := get_close_matches(str(name), ours, 1):
        return Line("note", "No task has that name.", f'Did you mean `{command}("{near[0]}")`?')
    return Line("note", "Which task?", f'Give its name in quotes, as in `{command}("{ours[0]}")`.')


def without_displays() -> AbstractContextManager[Any]:
    """Hides what a student's function may display."""
    if not kernel():
        return nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)


def answer_to(task: Task, namespace: Namespace) -> Answer:
    """As the grader will find it. A cell that is too slow is stopped there, and sets nothing."""
    history = namespace.get("_ih", [""])
    set_just_now = cell_clock.is_over() and answered(history[-1], [task.name])
    if set_just_now or failures.get(task.name) == TOO_SLOW:
        return Answer([TOO_SLOW])
    try:
        with time_limit():
            answer = observe(task, namespace, CHECK_SEED)
    except OutOfTime:
        return Answer([TOO_SLOW])
    return Answer([failures[task.name]]) if answer.is_blank and task.name in failures else answer


def verdict_on(task: Task, namespace: Namespace, answer: Answer | None = None) -> Verdict:
    with cell_clock.paused(), without_displays():
        answer = answer or answer_to(task, namespace)
        verdict = judge(task, answer, CHECK_SEED)
        if not verdict.right:
            diagnosis = Diagnosis(namespace, CHECK_SEED, own_tasks or TASKS, {task.name: answer})
            with suppress(OutOfTime), time_limit():
                verdict = verdict.explained_by(diagnosis.causes(task))
    if verdict.status != Status.MISSING:
        tried.add(task.name)
    return verdict


def checked(task: Task, namespace: Namespace) -> Line:
    if task.key == []:
        return without_a_key(task, namespace)
    return line_for(task, verdict_on(task, namespace))


def line_for(task: Task, verdict: Verdict) -> Line:
    points = f" ({task.points if verdict.right else 0}/{task.points})" if task.points else ""
    outcome = OUTCOMES[verdict.status]
    if verdict.mistakes == ["not-an-option"]:  # They may well mean the right one.
        outcome = "not understood"
    return Line(verdict.status, f"{task.name}: {outcome}{points}{tags(verdict)}.", verdict.message)


def tags(verdict: Verdict) -> str:
    return f" [{', '.join(verdict.mistakes)}]" if verdict.mistakes else ""


def without_a_key(task: Task, namespace: Namespace) -> Line:
    """Only whether there is an answer, and of the right kind."""
    got = answer_to(task, namespace).results[0]
    is_function = isinstance(task, Function)
    if is_function and (cell := cell_of(task.name, namespace)) and not answered(cell, [task.name]):
        got = BLANK
    if got.kind in (Kind.BLANK, Kind.ERROR, Kind.TIMEOUT):
        return line_for(replace(task, points=0), judge(task, Answer([got]), CHECK_SEED))
    wanted = "a function" if is_function else task.wanted
    if form_of(got) != wanted:
        message = f"{what_it_is(task.name, got)} It should be {wanted}."
        return Line(Status.WRONG, f"{task.name}: not of the right kind.", message)
    return Line("note", f"{task.name}: answered.", "Whether it is right shows when it is graded.")


def summary(tasks: Sequence[Task], namespace: Namespace, title: str, file: str) -> list[Line]:
    lines = [checked(task, namespace) for task in tasks]
    right = [task for task, line in zip(tasks, lines, strict=True) if line.status == Status.CORRECT]
    total = f"{sum(task.points for task in right)} of {sum(task.points for task in tasks)} points"
    if tasks[0].key == []:
        total = f"{sum(line.status == 'note' for line in lines)} of {len(tasks)} answered"
    hand_in = f"Give any written answer, save, and hand in {file}."
    return [*lines, Line("note", f"{title}: {total}.", hand_in)]


def checked_in(code: str) -> list[str]:
    """The tasks that it checks, which is how a notebook's practice is known."""
    return [name for name in re.findall(r'check\("(\w+)"', code) if find(name)]


def cell_ended(cell: str, error: BaseException | None, namespace: Namespace) -> None:
    """An error may stop a cell before its `check`. Its cause is then given here."""
    names = answered(cell, dict.fromkeys([*(own_tasks or TASKS), *checked_in(cell)]))
    for name in names:
        failures.pop(name, None)
    if cell_clock.is_over():
        failures.update(dict.fromkeys(names, TOO_SLOW))
    elif names and isinstance(error, Exception) and not hasattr(error, "_render_traceback_"):
        problem = failure(error, namespace)
        tried.update(names)
        failures.update(dict.fromkeys(names, problem))
        task = find(next(iter(answered(problem.line, names)), names[0]))
        if task and task.key != []:
            verdict = verdict_on(task, namespace, Answer([problem]))
            if message := " ".join(cause.message for cause in verdict.causes):
                show(Line(Status.ERROR, f"The cell stopped{tags(verdict)}.", message))
    cell_clock.stop()


def after_cell(result: Any) -> None:
    if result:
        error = result.error_before_exec or result.error_in_exec
        cell_ended(result.info.raw_cell, error, kernel().user_ns)


def run_cell(source: str, namespace: Namespace) -> tuple[list[Line], Exception | None]:
    """Runs a cell where there is no kernel, as on the site.

    Returns the lines that `check`, `hint` and `worked` would show, and the error if it raised one.
    """
    history = namespace.setdefault("_ih", [""])
    history.append(source)
    file = f"<cell {len(history) - 1}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    lines: list[Line] = []
    error, token = None, COLLECTED.set(lines)
    cell_clock.start()
    try:
        exec(compile(source, file, "exec"), namespace)
    except Exception as raised:
        error = raised
    finally:
        cell_ended(source, error, namespace)
        COLLECTED.reset(token)
    return lines, error


if shell := kernel():
    shell.events.register("pre_execute", cell_clock.start)
    shell.events.register("post_run_cell", after_cell)
