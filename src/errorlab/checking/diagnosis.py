"""Says why an answer to one of the course's tasks is wrong. It can change no verdict.

Three layers speak in turn: the declared slips, a repair that was tried, and the answer's own steps.
"""

import ast
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, partial

from errorlab.checking.answers import Answer, Kind, Result
from errorlab.checking.bench import Bench, compiled
from errorlab.checking.code import (
    cell_of,
    free_names,
    names_in,
    own_names,
    statements_behind,
)
from errorlab.checking.explaining import (
    Key,
    built_on,
    of_any_answer,
    repair_among,
    said_by_error,
    traced,
)
from errorlab.checking.isolation import Namespace, is_table
from errorlab.checking.judge import judge, right_results
from errorlab.checking.matching import picks, same, same_or_rounded
from errorlab.checking.observe import cases_for, observe, quietly, reference, result_of
from errorlab.checking.slips import forms_with
from errorlab.checking.tasks import Choice, Function, Task, Value
from errorlab.checking.trials import steps_of, trials_on
from errorlab.checking.verdicts import Cause, Status

COMMA = Cause("decimal-comma", "In Python a comma makes a pair. Write decimals with a point.")
NO_QUOTES = Cause("missing-quotes", "Without quotes, Python takes a word for a variable's name.")
DATA_CHANGED = Cause(
    "data-changed",
    "Your formula is right, but the data that it uses has been changed. Give your own variables "
    "other names, then restart and run all cells.",
)
OTHER_DATA = "It never uses `{}`, which holds this task's data. It uses `{}`, from another cell."
EITHER, OR = Cause(None, "Two different slips give that. One:"), Cause(None, "The other:")


@dataclass(frozen=True)
class Diagnosis:
    """Of one notebook as it stands. `answers` are those that have been observed already."""

    namespace: Namespace
    seed: int
    task_names: Collection[str]
    answers: dict[str, Answer]

    def answer(self, task: Task) -> Answer:
        return self.answers.get(task.name) or observe(task, self.namespace, self.seed)

    def causes(self, task: Task) -> list[Cause]:
        """Of a wrong answer. An empty list means that they are not known."""
        # A notebook may hold anything, and a verdict stands without its explanation.
        with quietly(), suppress(Exception):
            return self.search(task, self.answer(task))
        return []

    def search(self, task: Task, answer: Answer) -> list[Cause]:
        if answer.is_blank:
            return self.under_another_name(task)
        verdict = judge(task, answer, self.seed)
        if verdict.mistakes or verdict.status == Status.TIMEOUT:
            return []  # It names the cause itself.
        if said := said_by_error(answer, "causes") or self.in_what_it_used(task):
            return said
        code = re.sub("#.*", "", cell_of(task.name, self.namespace))
        if answer.results[0].shape == [2] and re.search(rf"(?m)^{task.name} = -?\d+,\d+ *$", code):
            return [COMMA]
        if isinstance(task, Choice):
            return in_choice(task, answer, code)
        if isinstance(task, Value | Function):
            return Inquiry(task, answer, code, self.namespace, self.seed).causes()
        return said_by_error(answer, "meanings")

    def under_another_name(self, task: Task) -> list[Cause]:
        """Most of the tasks' names differ by one letter on purpose, so those do not count."""
        theirs = {
            name.lower(): name
            for name, value in self.namespace.items()
            if name not in {*self.task_names, task.name}
            and value is not ...
            and callable(value) == isinstance(task, Function)
        }
        message = "There is a `{}`, but the name has to be exactly `{}`."
        near = get_close_matches(task.name, theirs, 1, 0.85)
        return [Cause("misnamed", message.format(theirs[name], task.name)) for name in near]

    def in_what_it_used(self, task: Task) -> list[Cause]:
        """The answer may call another task's function, and that one may be wrong."""
        for helper in task.builds_on:
            if not judge(helper, self.answer(helper), self.seed).right:
                behind = ast.Module(statements_behind(task.name, self.namespace), [])
                if helper.name in names_in(behind):
                    return [built_on(helper.name)]
        return []


@dataclass
class Inquiry:
    """Into one wrong value or function. What costs time is worked out only when it is needed."""

    task: Value | Function
    answer: Answer
    code: str
    namespace: Namespace
    seed: int

    def causes(self) -> list[Cause]:
        answer = self.answer
        ways = self.ways(slips=1)
        # A function shows its slips on every case. One short number can come about in several ways.
        if answer.called and (ways := ways or self.pairs_of_slips):
            return ways[0]
        sure, possible = self.wrong_workings()
        if sure or (len(ways) == 1 and not possible):
            return sure or ways[0]
        return (
            self.repair()
            or one_of(possible + ways)
            or self.other_data()
            or of_any_answer(self.key, answer)
            or one_of(self.pairs_of_slips)
            or traced(self.key, answer, steps_of(self.bench, self.key.failing(answer)[0]))
        )

    def other_data(self) -> list[Cause]:
        """The cell gives the task's data, and the answer reads the lesson's in its place."""
        bench, read = self.bench, ast.Module(self.bench.needed, [])
        made, used = own_names(ast.Module(bench.given, [])), names_in(read)
        unused = [name for name in made if name in bench.variables and name not in used]
        for name in free_names(read):
            is_the_tasks = name in made or name in bench.variables
            if unused and not is_the_tasks and is_table(self.namespace.get(name)):
                return [Cause("other-data", OTHER_DATA.format(unused[0], name))]
        return []

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.task, self.namespace, self.seed)

    @cached_property
    def worked(self) -> list[Result]:
        """What the task's own working gives, on the notebook's data and on other rows."""
        code = compiled(ast.parse(self.task.working).body)
        return [self.bench.result(code, 0)] if self.bench.is_typed else self.bench.results(code)

    @cached_property
    def key(self) -> Key:
        task, stated = self.task, right_results(self.task, self.seed)[0]
        has_its_data = isinstance(task, Value) and (task.accepts or same(self.worked[0], stated[0]))
        return Key(task, self.worked if has_its_data else stated, self.seed)

    @cached_property
    def pairs_of_slips(self) -> list[list[Cause]]:
        return self.ways(slips=2)

    def ways(self, slips: int) -> list[list[Cause]]:
        """The ways in which so many declared slips give these results."""
        task, results = self.task, self.answer.results
        if task.key or results[0].kind != Kind.NUMBERS:
            return []
        cases = cases_for(task, self.seed)
        # Among hundreds of pairs of slips, one would match two decimals by chance.
        typed = partial(same_or_rounded, decimals=task.decimals if slips == 1 else None)
        found = []
        for form, made in forms_with(slips, task.right, cases[0]):
            slack = made[0].slack
            agree = partial(same, slack=slack) if slack or self.answer.called else typed
            is_shown = all(re.search(slip.sign, self.code) for slip in made)
            if is_shown and all(map(agree, results, map(partial(reference, form), cases))):
                found.append([Cause(slip.name, slip.message) for slip in made])
        return found

    def wrong_workings(self) -> tuple[list[Cause], list[list[Cause]]]:
        """The one that the answer follows on every input, and those that only give its number."""
        possible: dict[str, list[Cause]] = {}
        for name, wrong, message in self.task.wrong_workings:
            code = compiled(ast.parse(f"{self.task.working}\n{self.task.name} = {wrong}").body)
            if same_or_rounded(self.answer.results[0], self.bench.result(code, 0), None):
                theirs = self.bench.results(self.bench.edited())
                pairs = zip(theirs, self.bench.results(code), strict=True)
                if all(same(got, slip) for got, slip in pairs if slip.is_whole):
                    return [Cause(name, message)], []
                possible[name] = [Cause(name, message)]
        return [], list(possible.values())

    def repair(self) -> list[Cause]:
        key = self.key
        if len(key.results) == 1 and same(self.answer.results[0], self.worked[0]):
            return [DATA_CHANGED]
        # A value's other rows are fewer, and so quicker. On a function's tiniest case many edits
        # change nothing, and its last differs between `check` and the grader.
        first = int(key.can_confirm())
        if self.answer.called:
            first = min(key.failing(self.answer)[-2:], default=0)
        trials = trials_on(self.bench, first, key.promising(first))
        return repair_among(trials, key, self.answer)


def one_of(ways: list[list[Cause]]) -> list[Cause]:
    if len(ways) < 2:
        return sum(ways, [])
    return [EITHER, *ways[0], OR, *ways[1]]


def in_choice(task: Choice, answer: Answer, code: str) -> list[Cause]:
    got = answer.results[0]
    is_a_bare_word = re.search(rf"(?im)^{task.name} *= *[a-z_]+ *$", code)
    if is_a_bare_word and isinstance(task.right(), str) and got.kind != Kind.TEXT:
        return [NO_QUOTES]
    if answer.errors:
        return said_by_error(answer, "meanings")
    for name, option, message in task.wrong_options:
        if picks(got, result_of(option)):
            return [Cause(name, message)]
    message = f"That is not one of the options. It should be {task.wanted}."
    if len(got.numbers) == 1 and not got.numbers[0].is_integer():
        message += " The task asks which one it is, and not for its score."
    return [Cause("not-an-option", message)]
