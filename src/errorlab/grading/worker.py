"""Runs one notebook in the student's process, and reports what its answers hold.

Every step is announced before it runs. If it ends the process, the grader starts again without it.
"""

import ast
import linecache
import os
import random
import re
import signal
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from types import CodeType

import numpy as np
from IPython.core.error import UsageError

from errorlab.checks import GRADER_SEED, TASKS
from errorlab.checks.observe import Answer, Result, failure, observe, plain, shortened
from errorlab.grading.child import OUT_OF_MEMORY, OVERSLEPT, Job
from errorlab.grading.shell import make_shell

SHELL = make_shell()
# These come from being graded, not from a mistake: the line may have worked for the student.
NOT_THEIR_FAULT = (OSError, ImportError, EOFError, UsageError)
WRAPPING_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*\n")
NEW_STATEMENT = re.compile(r"^(?=def |import |from |\w+ *=)", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    step: str
    source: str
    code: CodeType | Result  # A Result if it cannot be compiled.

    def sets(self, name: str) -> bool:
        assigns = rf"\b{name}\b[\w ,()]*(:[^=\n]*)?=(?!=)"
        return bool(re.search(rf"\bdef +{name}\b|{assigns}", self.source))


class Run:
    def __init__(self, job: Job, send: Callable[..., None]) -> None:
        self.job, self.send, self.namespace = job, send, SHELL.user_ns
        self.failures: dict[str, Result] = {}  # By the name that a failed statement would have set.
        self.slept = 0.0
        time.sleep = self.sleep  # type: ignore[assignment]
        tempfile.tempdir = str(job.scratch)
        random.seed(0)
        np.random.seed(0)

    def everything(self) -> None:
        unfinished = [s for cell in enumerate(self.job.cells) for s in self.run_cell(*cell)]
        waiting = self.report([name for name in self.job.names if self.is_answered(name)])
        # The notebook has now run as it would in Jupyter. What an error held up gets another
        # chance: its cell may only have been moved, or have had a bad line higher up.
        while any(statement.sets(name) for statement in unfinished for name in waiting):
            failed_again = [statement for statement in unfinished if self.execute(statement)]
            waiting = self.report([name for name in waiting if self.is_answered(name)], waiting)
            unfinished = failed_again if len(failed_again) < len(unfinished) else []
        for name in waiting:
            if name in self.failures:
                self.send(answer=name, **asdict(Answer([self.failures[name]])))
        self.send(done=True)

    def is_answered(self, name: str) -> bool:
        answer = self.namespace.get(name, ...)
        # A blank function that a broken cell was meant to replace is still waiting.
        if name in self.failures and ... in getattr(
            getattr(answer, "__code__", 0), "co_consts", ()
        ):
            return False
        return answer is not ...

    def report(self, names: list[str], among: list[str] | None = None) -> list[str]:
        """Sends these answers, and returns the names that are left."""
        for name in names:
            if stopped := self.begin(f"answer {name}", ""):
                answer = Answer([stopped])
            elif name in TASKS:
                try:
                    answer = observe(TASKS[name], self.namespace, GRADER_SEED)
                except BaseException as error:
                    answer = Answer([failure(error, self.namespace)])
            else:
                answer = Answer([plain(self.namespace[name])])
            self.send(answer=name, **asdict(answer))
        return [name for name in among or self.job.names if name not in names]

    def begin(self, step: str, source: str) -> Result | None:
        """Starts the clock for a step, or says why the step is left out."""
        if step in self.job.left_out:
            return Result(*self.job.left_out[step])
        self.send(step=step, line=shortened(source.strip().partition("\n")[0]))
        self.slept = 0
        if hasattr(signal, "setitimer"):  # Nothing handles its signal, so it ends the process.
            signal.setitimer(signal.ITIMER_PROF, self.job.limits.seconds)
        return None

    def sleep(self, seconds: float) -> None:
        """Sleep counts against the time limit, but nobody has to wait for it."""
        self.slept += seconds
        if self.slept > self.job.limits.seconds:
            os._exit(OVERSLEPT)

    def run_cell(self, number: int, cell: str) -> list[Statement]:
        """Returns the statements that an error kept from running."""
        if stopped := self.begin(f"cell {number}", cell):
            statements = [Statement("", cell, stopped)]
        else:
            statements = statements_in(f"cell {number}", WRAPPING_MAGIC.sub("", cell))
        broken = [statement for statement in statements if isinstance(statement.code, Result)]
        for position, statement in enumerate(broken or statements):
            if self.execute(statement):
                return statements if broken else statements[position:]
        return []

    def execute(self, statement: Statement) -> bool:
        """Returns whether Jupyter, too, would have stopped the cell here."""
        stops = False
        if isinstance(statement.code, Result):
            problem, stops = statement.code, True
        elif stopped := self.begin(statement.step, statement.source):
            problem = stopped
        else:
            try:
                if (value := eval(statement.code, self.namespace)) is not None:
                    self.namespace["_"] = value
                return False
            except MemoryError:
                os._exit(OUT_OF_MEMORY)
            except BaseException as error:
                problem, stops = (
                    failure(error, self.namespace),
                    not isinstance(error, NOT_THEIR_FAULT),
                )
        self.failures |= {name: problem for name in self.job.names if statement.sets(name)}
        if problem.line:
            self.send(error=f"`{problem.line}` raised `{problem.text}`.")
        return stops


def statements_in(place: str, cell: str, split: bool = True) -> list[Statement]:
    try:
        source, file = SHELL.transform_cell(cell), f"<{place}>"
        lines = source.split("\n")
        linecache.cache[file] = (len(source), None, lines, file)
        return [
            Statement(
                f"{place}.{index}",
                "\n".join(lines[node.lineno - 1 : node.end_lineno]),
                compile(ast.Expression(node.value), file, "eval")
                if isinstance(node, ast.Expr)
                else compile(ast.Module([node], []), file, "exec"),
            )
            for index, node in enumerate(ast.parse(source, file).body)
        ]
    except Exception as error:
        pieces = list(enumerate(NEW_STATEMENT.split(cell))) if split else []
        # One typing error should cost one answer, even if a single cell holds them all.
        found = [s for n, piece in pieces for s in statements_in(f"{place}/{n}", piece, False)]
        return found or [Statement(place, cell, failure(error, {}))]
