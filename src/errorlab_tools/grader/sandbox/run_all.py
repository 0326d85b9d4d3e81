"""Run All, in a kernel's own IPython: cells run whole and in turn, and an error ends its cell."""

import ast
import asyncio
import dis
import inspect
import linecache
import os
import random
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from types import CodeType
from typing import IO, Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from errorlab.checking.answers import Kind, Result
from errorlab.checking.observe import failure, is_left_blank, shortened
from errorlab_tools.grader.sandbox.clock import Clock
from errorlab_tools.grader.sandbox.protocol import MOST_STOPS, OUT_OF_MEMORY, Job

Found = TypeVar("Found")
SHELL: Any = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))


class RunAll:
    def __init__(self, job: Job, log: IO[str]) -> None:
        self.job, self.log, self.clock = job, log, Clock()
        self.namespace: dict[str, Any] = SHELL.user_ns
        self.problems: dict[int, Result] = {}  # What ended each cell that failed.
        self.values: dict[str, Any] = {}  # The answers, as last set.
        self.cells_of: dict[str, int] = {}  # Where that was.
        self.after_each_statement: Callable[[], None] = lambda: None
        self.cell, self.statements, self.line = 0, 0, ""
        self.problem: Result | None = None  # Of the present cell.
        # A kernel runs every cell inside an event loop. That is dear, and few notebooks notice.
        needs_a_loop = any("async" in cell or "await" in cell for cell in job.cells)
        self.loop = asyncio.SelectorEventLoop() if needs_a_loop else None

    def all_cells(self, answers: Iterable[str]) -> None:
        self.values, stops = dict.fromkeys(answers, ...), 0
        sys.modules["__main__"] = SHELL.user_module  # Where pickle looks for a cell's classes.
        SHELL.code = "\n".join([*self.job.cells, *self.values])  # For the stand-ins.
        SHELL.run_code = self.one_statement
        SHELL.showtraceback = SHELL.showsyntaxerror = SHELL.showindentationerror = self.note_error
        random.seed(self.job.seed)
        np.random.seed(self.job.seed)
        for number in range(len(self.job.cells)):
            if stops < MOST_STOPS and (problem := self.one_cell(number)):
                self.problems[number] = problem
                stops += problem.kind != Kind.ERROR

    def failed_cells_again(self) -> None:
        """One that reached a limit would only reach it again."""
        for number, problem in self.problems.items():
            if problem.kind == Kind.ERROR:
                self.one_cell(number)

    def one_cell(self, number: int) -> Result | None:
        self.cell, self.statements, self.problem = number, 0, None
        count = SHELL.execution_count
        ended = self.step(f"cell {count}", self.run_cell)
        SHELL.execution_count = count + 1
        if plt.get_fignums():  # As a kernel does, once it has shown them.
            plt.close("all")
        return replace(ended, line=self.line) if ended else self.problem

    def run_cell(self) -> None:
        cell = self.job.cells[self.cell]
        running = SHELL.run_cell_async(cell, store_history=True, transformed_cell=as_python(cell))
        if self.loop:
            self.loop.run_until_complete(running)
        else:
            next(running.__await__(), None)

    def note_error(self, *_args: object, **_options: object) -> None:
        """In place of showing it."""
        error = sys.exception()
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)  # What it did get would be lacking for later cells.
        if error and not self.problem:
            self.problem = failure(error, self.namespace)

    def step(self, name: str, action: Callable[[], Found]) -> Found | Result:
        """What some use of the notebook's code returns within the limits, or else how it failed."""
        found: Found | Result
        self.clock.start(self.job.limits.seconds)
        try:
            found = self.begin(name) or action()
        except BaseException as error:
            found = failure(error, self.namespace)
        rang = self.clock.rang
        self.clock.start(60)  # What follows is the grader's own code.
        return Result(Kind.TIMEOUT, f"{self.job.limits.seconds:g}") if rang else found

    def begin(self, step: str) -> Result | None:
        """How the step ended an earlier process, if it did. Then it must not be taken again."""
        self.log.write(f"\n{step}")
        return self.job.stops.get(step)

    async def one_statement(self, code: CodeType, *args: Any, **options: Any) -> bool:
        """IPython calls this for each of a cell's statements, until one returns True."""
        self.statements += 1
        first = min((line for *_, line in code.co_lines() if line), default=1)
        self.line = shortened(linecache.getline(code.co_filename, first).strip())
        if stop := self.begin(f"cell {SHELL.execution_count}.{self.statements}"):
            self.problem = replace(stop, line=self.line)
            return True
        raised = await InteractiveShell.run_code(SHELL, code, *args, **options)
        self.after_each_statement()
        self.look_at_the_answers()
        return raised

    def look_at_the_answers(self) -> None:
        for name, before in self.values.items():
            now = self.namespace.get(name, ...)
            if now is before:
                continue
            if name in self.namespace and is_blank(now) and not is_blank(before):
                self.namespace[name] = before  # A leftover `...` never replaces an answer.
            else:
                self.values[name], self.cells_of[name] = now, self.cell


def is_blank(value: Any) -> bool:
    """`...`, a list of them, or a function that does nothing but return it."""
    if not inspect.isfunction(value):
        return is_left_blank(value)
    return ... in value.__code__.co_consts and operations(value) == operations(lambda: ...)


def operations(function: Callable[..., Any]) -> list[str]:
    return [step.opname for step in dis.get_instructions(function) if step.opname != "NOP"]


@cache
def as_python(cell: str) -> str:
    """IPython is slow to find that a cell has no magic. One line alone, as `ls`, may be one."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if "\n" in cell.strip() and not cell[0].isspace() and ast.parse(cell):
            return cell
    return SHELL.transform_cell(cell)
