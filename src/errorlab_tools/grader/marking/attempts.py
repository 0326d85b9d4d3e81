"""Judges what the process of one notebook reports, and says when the marks are in doubt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from errorlab.checking.answers import Answer, Kind, Result
from errorlab.checking.blanks import answered
from errorlab.checking.explaining import explained
from errorlab.checking.judge import STOPS, judge
from errorlab.checking.observe import GRADER_SEED, student_in
from errorlab.checking.tasks import Task
from errorlab.checking.trials import Trial
from errorlab.checking.verdicts import Cause, Status, Verdict
from errorlab.display.wording import printable
from errorlab.exercises import TASKS
from errorlab.exercises.case_study.names import case_name
from errorlab_tools.authoring.tasks import keyless
from errorlab_tools.grader.notes import Note, Say
from errorlab_tools.grader.sandbox.protocol import Job, Limits
from errorlab_tools.grader.sandbox.runner import Line
from errorlab_tools.grader.sandbox.worker import Report, report_answers
from errorlab_tools.grader.scheme import Part, Scheme
from errorlab_tools.grader.similar.published import not_handed_out
from errorlab_tools.grader.submissions.notebooks import Notebook

TOO_LONG = re.compile(r"^(.{30000}).+", re.DOTALL)  # A spreadsheet's cell holds little more.
CUT = r"\1 [This answer is longer than 30,000 characters. The rest is not shown.]"
MOST_CODE_SHOWN, MOST_BATCHES = 6000, 500
PEEKING = re.compile(
    r"errorlab(_tools|(\.| import .{0,99}\b)(checking|exercises|grader|case_study)\b)"
)
# A line that only Colab can run. With nothing else below it, it cuts nothing off.
COLAB = r"(drive\.mount|files\.download)\(.*"
ONLY_COLAB = re.compile(rf"{COLAB}(\n({COLAB}|(%cd|%ls|!|#).*| *))*")
CHECK_LINE = re.compile(r"^(check|hint)\(.*\)$", re.MULTILINE)
# For want of what the student's own machine may well have had: a package, a file, a network, a key.
LACKS = {"ModuleNotFoundError", "OSError", "EOFError", "UsageError"}
PROBLEMS = {
    Kind.TIMEOUT: Say.OUT_OF_TIME,
    Kind.OUT_OF_MEMORY: Say.OUT_OF_MEMORY,
    Kind.CRASH: Say.CRASHED,
}
CRASH = Result(Kind.CRASH)
NO_REPORT = Report({}, {}, {-1: CRASH}, [])


@dataclass
class Attempt:
    """One notebook's answers to one exercise."""

    verdicts: dict[str, Verdict]
    code: dict[str, str]
    notes: list[Note]
    case: str = ""  # Whose case study it answers.
    most_before: float = 0.0  # What earlier runs of the same notebook gave.

    def points(self, part: Part) -> float:
        """Before any reweighting."""
        return sum(part.points[name] for name, verdict in self.verdicts.items() if verdict.right)

    @property
    def answered(self) -> int:
        return sum(verdict.status != Status.MISSING for verdict in self.verdicts.values())


@dataclass(frozen=True)
class Run:
    """All that one notebook gave."""

    stamp: str  # The versions and limits that it ran with.
    editions: dict[str, str]  # The exercises that it was graded for, each with its edition.
    attempts: dict[str, Attempt]
    written: dict[str, str]
    notes: Sequence[Note] = ()  # What 0.1.0 said of the student.


class Judging:
    """The grader's side of `report_answers`. `tasks` have their keys."""

    def __init__(
        self, notebook: Notebook, scheme: Scheme, tasks: Mapping[str, Task], limits: Limits
    ) -> None:
        self.notebook, self.scheme, self.limits = notebook, scheme, limits
        self.report = NO_REPORT
        self.code = "\n".join(notebook.code)
        self.parts = [part for part in notebook.parts if part in scheme.parts]
        self.tasks = {name: tasks[name] for part in self.parts for name in part.points}
        self.computed = {  # Written answers that only a run can tell.
            name: part.key
            for part in self.parts
            if (name := f"ex{part.key}_explanation") in self.code
        }
        self.verdicts = self.judged()

    def job(self) -> Job:
        own = {name: keyless(task) for name, task in self.tasks.items() if task.key}
        own |= {name: Task(name=name, wanted="") for name in self.computed}
        data = next((part.solution.data for part in self.parts if part.solution), {})
        errand = partial(report_answers, [*self.tasks, *self.computed], own)
        return Job(self.notebook.code, errand, self.limits, data)

    def answer(self, name: str) -> Answer:
        return self.report.answers.get(name) or Answer([CRASH])

    def judged(self) -> dict[str, Verdict]:
        return {n: judge(task, self.answer(n), GRADER_SEED) for n, task in self.tasks.items()}

    def listen(self, line: Line) -> None:
        report = line.receive(Report)
        # A process that starts again may explain, but not answer anew.
        if self.report is NO_REPORT:
            self.report = report
            self.verdicts = self.judged()
        wrong = [
            name
            for name, verdict in self.verdicts.items()
            if not verdict.right
            and self.answer(name).results[0].kind not in STOPS  # It would be stopped again.
            and name not in self.report.retried  # The first lines of its cell have run twice.
        ]
        line.pipe.send(wrong)
        for name in wrong:
            causes = [
                Cause(c.name and printable(c.name[:40]), printable(c.message[:900]), c.inherited)
                for c in self.causes_of(name, line)[:6]
            ]
            self.verdicts[name] = self.verdicts[name].explained_by(causes)

    def causes_of(self, name: str, line: Line) -> list[Cause]:
        if not self.tasks[name].key:
            return line.receive(list[Cause])
        # An answer that was left blank is not what this one builds on.
        wrong = {n for n, v in self.verdicts.items() if not v.right and v.status != Status.MISSING}
        trials = trials_from(line)
        causes = explained(self.tasks[name], self.answer(name), trials, GRADER_SEED, wrong - {name})
        line.pipe.send(False)
        return causes

    def run(self, stamp: str) -> Run:
        written = {
            # Where its cell failed, as it does without quotes, a marker gets the cell itself.
            key: got.text.strip() if got.kind == Kind.TEXT else self.code_of(name)
            for name, key in self.computed.items()
            if (got := self.answer(name).results[0]).kind in (Kind.TEXT, Kind.ERROR)
        } | self.notebook.written
        return Run(
            stamp,
            self.scheme.keys,
            {part.key: self.attempt(part) for part in self.parts},
            {
                key: printable(TOO_LONG.sub(CUT, text), "\n\t")
                for key, text in written.items()
                if text
            },
        )

    def attempt(self, part: Part) -> Attempt:
        verdicts = {name: self.verdicts[name] for name in part.points}
        code = {name: self.code_of(name) for name in part.points}
        student = student_in(self.answer(next(iter(part.points))).needed)
        attempt = Attempt(verdicts, code, [], printable(case_name(student)))
        if lost := [name for name in verdicts if not verdicts[name].right]:
            attempt.notes += self.doubts(part, lost, attempt.points(part))
        attempt.notes += self.remarks(attempt, lost)
        return attempt

    def doubts(self, part: Part, lost: list[str], fresh: float) -> Iterator[Note]:
        saved, problems = self.notebook.saved, self.report.problems
        if short := [name for name in lost if saved.get(name)]:
            more = fresh + sum(part.points[name] for name in short)
            yield Say.SHORTFALL.note(names=as_code(short), saved=more, fresh=fresh)
        # Where a saved check shows the same verdict, the student's own machine did no better.
        if unconfirmed := as_code([name for name in lost if saved.get(name) != 0]):
            errors = [e for cell, e in problems.items() if not self.only_uses_colab(cell, e)]
            errors += [replace(e, line=e.line or n) for n in lost for e in self.answer(n).errors]
            if lacks := [error for error in errors if LACKS.intersection(error.error_types)]:
                yield told(Say.LOST_AFTER_LACK, lacks[0], names=unconfirmed)
            if any(problem.kind in STOPS for problem in problems.values()):
                yield Say.LOST_AFTER_STOP.note(names=unconfirmed)
        if part.solution and TASKS.keys() & lost and "use_tasks" not in self.code:
            yield Say.NOT_THE_RESIT.note()
        if unset := [name for name in lost if self.verdicts[name].status != Status.WRONG]:
            added = [text for text in self.notebook.prose if not_handed_out(text, part).strip()]
            if in_prose := answered("\n".join(added), unset):
                yield Say.NOT_IN_CODE.note(names=as_code(in_prose))

    def only_uses_colab(self, cell: int, error: Result) -> bool:
        _, line, rest = self.source_of(cell).partition(error.line or "\0")
        return bool(ONLY_COLAB.fullmatch(line + rest))

    def remarks(self, attempt: Attempt, lost: list[str]) -> Iterator[Note]:
        if PEEKING.search(self.code):
            yield Say.PEEKING.note()
        for problem in list(self.report.problems.values())[:10]:
            if problem.kind in STOPS or (lost and LACKS.isdisjoint(problem.error_types)):
                yield told(PROBLEMS.get(problem.kind, Say.ERROR), problem, **vars(self.limits))
        if retried := [name for name in attempt.verdicts if name in self.report.retried]:
            yield Say.SECOND_TRY.note(names=as_code(retried))
        if not attempt.answered:
            yield Say.NO_ANSWERS.note()

    def source_of(self, cell: int) -> str:
        return "".join(self.notebook.code[cell : cell + 1])

    def code_of(self, name: str) -> str:
        """The cell that set an answer."""
        cell = self.source_of(self.report.cells.get(name, -1))
        return printable(CHECK_LINE.sub("", cell).strip("\n")[:MOST_CODE_SHOWN], "\n\t")


def trials_from(line: Line) -> Iterator[Trial]:
    for _ in range(MOST_BATCHES):
        line.pipe.send(True)
        if not (batch := line.receive(list[Trial])):
            return
        yield from batch


def as_code(names: list[str]) -> list[str]:
    return [f"`{name}`" for name in names]


def told(kind: Say, problem: Result, **values: object) -> Note:
    line, error = printable(problem.line[:200]), printable(problem.text[:200])
    return kind.note(line=line or "a cell", error=error, **values)
