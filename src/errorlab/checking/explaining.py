"""Picks the cause of a wrong answer from plain data, wherever the key is."""

import math
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from errorlab.checking.answers import Answer, Kind, Result
from errorlab.checking.examples import as_text
from errorlab.checking.judge import advice, judge, missed_cases
from errorlab.checking.matching import same, same_labels, same_or_rounded
from errorlab.checking.tasks import Function, Task
from errorlab.checking.trials import Trial
from errorlab.checking.verdicts import Cause
from errorlab.display.wording import count

MOST_STEPS = 6
NAN = Cause(
    "nan",
    "NaN and infinity come from dividing by zero, from the root of a negative number, from a "
    "missing value, or from the mean of no rows.",
)
WRONG_KINDS = {
    Kind.TEXT: Cause("not-a-number", "That is text. Numbers take no quotes, unit or % sign."),
    Kind.SET: Cause("set", "Curly brackets make a set, which has no order. Use square ones."),
    Kind.DICTIONARY: Cause("dictionary", "That is a dictionary. Give the plain numbers, in order."),
    Kind.NOTHING: Cause("no-return", "`print` gives `None`, as does a function with no `return`."),
}
ROUNDED = Cause("rounded", "That is rounded too far to be sure of. Give more digits.")
WRONG_ORDER = Cause("wrong-order", "The entries are in the wrong order. Read the task's order.")
OTHER_TABLE = Cause("wrong-table", "The task asks for other rows, columns or labels, in its order.")
# The slips of any number, each with the way to undo it.
UNDOING: list[tuple[Cause, Callable[[Any], Any]]] = [
    (Cause("sign-reversed", "The sign is the wrong way round."), np.negative),
    (Cause("percent", "It is in percent: a factor of 100 is too many."), lambda x: x / 100),
    (Cause("not-percent", "It is a fraction: a factor of 100 is missing."), lambda x: x * 100),
    (Cause("no-root", "A square root is missing, so it is still in squared units."), np.sqrt),
    (Cause("extra-root", "A square root is taken that does not belong."), np.square),
    (WRONG_ORDER, np.flip),
    (WRONG_ORDER, lambda x: np.roll(x, 1)),
    (WRONG_ORDER, lambda x: np.roll(x, -1)),
]


@dataclass(frozen=True)
class Key:
    """The right results for a function's cases, or for a value's inputs."""

    task: Task
    results: Sequence[Result]
    seed: int

    def is_met_by(self, results: list[Result]) -> bool:
        if isinstance(self.task, Function):
            return judge(self.task, Answer(results, called=True), self.seed).right
        pairs = zip(results, self.results, strict=False)
        return all(same_or_rounded(got, right, None) for got, right in pairs if right.is_whole)

    def failing(self, answer: Answer) -> list[int]:
        """The inputs on which the answer is wrong, and which may be shown."""
        if not (isinstance(self.task, Function) and len(answer.results) == len(self.results)):
            return [0]
        missed = missed_cases(self.task, answer.results, self.seed)
        return [position for position in missed if position not in self.task.hidden]

    def can_confirm(self) -> bool:
        """One right number can be luck. It takes other inputs, with other right results."""
        return any(right.is_whole and not same(right, self.results[0]) for right in self.results)

    def slips_of_any_number(self, results: list[Result]) -> list[Cause]:
        for cause, undo in UNDOING:
            if self.is_met_by(undone(results, undo)):
                return [cause]
        return []

    def promising(self, position: int) -> Callable[[Result], bool]:
        """Tells whether a result on this input is right, or is so but for a slip of any number."""
        right = self.results[position]
        if getattr(self.task, "fault", None) or not right.is_whole:
            return lambda _: True
        # Each of those slips is the undoing of another.
        slipped = (undone([right], undo)[0] for _, undo in UNDOING)
        near = [right, *(other for other in slipped if other != right)]
        return lambda got: any(same_or_rounded(got, other, None) for other in near)


@np.errstate(all="ignore")
def undone(results: list[Result], undo: Callable[[Any], Any]) -> list[Result]:
    return [replace(got, numbers=undo(np.array(got.numbers)).tolist()) for got in results]


def explained(
    task: Task, answer: Answer, trials: Iterable[Trial], seed: int, wrong: Collection[str] = ()
) -> list[Cause]:
    """The causes of a wrong answer to a task that holds its key. `wrong` are the other ones."""
    if used := [name for name in task.variables if name in wrong]:
        return [built_on(used[0])]
    key, trials = Key(task, task.key or [], seed), iter(trials)
    steps = next(trials, Trial([], [])).steps
    failing = key.failing(answer)
    hidden = (got for position, got in enumerate(answer.results) if position in task.hidden)
    if not failing or any(got.kind == Kind.ERROR for got in hidden):
        # Anything but a repair might quote a hidden case.
        return repair_among(trials, key, answer)
    if answer.called and key.can_confirm() and (slips := key.slips_of_any_number(answer.results)):
        return slips  # It holds for every case, so no edit needs trying.
    return (
        said_by_error(answer, "causes")
        or repair_among(trials, key, answer)
        or of_any_answer(key, answer)
        or traced(key, answer, dict(enumerate(steps)).get(failing[0], {}))
    )


def built_on(name: str) -> Cause:
    message = f"It uses your `{name}`, which is not right yet. Mend that one first."
    return Cause("wrong-helper", message, inherited=True)


def repair_among(trials: Iterable[Trial], key: Key, answer: Answer) -> list[Cause]:
    """The fewest edits that make it right on every input. A slip of any number counts as one."""
    if not key.can_confirm():
        return []
    with_a_slip: list[Cause] = []
    needs_labels = answer.results[0].labels and key.results[0].labels
    for trial in trials:
        if len(trial.results) != len(key.results) or (with_a_slip and len(trial.causes) > 1):
            break
        if needs_labels and not trial.results[0].labels:
            continue  # To drop wrong labels is not to mend them.
        if key.is_met_by(trial.results):
            return trial.causes
        may_combine = len(trial.causes) < 2 and not trial.only_alone and not with_a_slip
        if may_combine and (slips := key.slips_of_any_number(trial.results)):
            with_a_slip = trial.causes + slips
    return with_a_slip


@cache
def known_errors() -> dict[str, list[list[str]]]:
    return tomllib.loads((Path(__file__).parents[1] / "data/exceptions.toml").read_text("utf-8"))


def said_by_error(answer: Answer, group: str) -> list[Cause]:
    """What Python's own message says, in the course's words."""
    for name, pattern, message in known_errors()[group] if answer.errors else []:
        if found := re.search(pattern, answer.errors[0].text):
            return [Cause(name, message.format(*found.groups()))]
    return []


def of_any_answer(key: Key, answer: Answer) -> list[Cause]:
    """What the results show by themselves."""
    if answer.errors:
        return said_by_error(answer, "meanings")
    got, right = answer.results[0], key.results[0]
    has_other_shape = len(right.shape) > 1 and got.shape != right.shape
    if has_other_shape or not same_labels(got, right):
        return [OTHER_TABLE]
    if right.kind != Kind.NUMBERS:
        return []
    if got.kind != Kind.NUMBERS:
        form = Cause("not-a-number", f"It should be {key.task.wanted}.")
        return [WRONG_KINDS.get(got.kind, form)]
    given, due = math.prod(got.shape), math.prod(right.shape)
    if given != due:
        amount = "many" if given > due else "few"
        message = f"That is {count(given, 'number')}, which is too {amount}."
        return [Cause(f"too-{amount}", f"{message} It should be {key.task.wanted}.")]
    if not all(map(math.isfinite, got.numbers)):
        return [NAN]
    if answer.results.count(got) > 2:
        return [Cause("constant", "It gives that for every input. Compute it from the arguments.")]
    if not answer.called:
        if same(got, right):  # The number is not what is wrong with it.
            return []
        if is_cut_short(got, right):
            return [ROUNDED]
        theirs, ours = undone([got, right], np.sort)
        if same_or_rounded(theirs, ours, None):
            return [WRONG_ORDER]
    return key.slips_of_any_number(answer.results)


def is_cut_short(got: Result, right: Result) -> bool:
    """Whether it is the right result, rounded. A whole number allows not even three figures."""
    rounded = ([round(number, decimals) for number in right.numbers] for decimals in range(5))
    to_decimals = got.numbers in rounded and min(map(abs, got.numbers)) not in (0, 1)
    return to_decimals or same_or_rounded(got, right, None)


def traced(key: Key, answer: Answer, steps: dict[str, Result]) -> list[Cause]:
    """The steps on the first failing input, less any that would give a right number away."""
    position = key.failing(answer)[0]
    secrets = key.results[position].numbers[:100]
    said = [
        f"`{text}` is {as_text(got)}"
        for text, got in steps.items()
        if not np.isclose(np.c_[got.numbers[:10]], secrets, rtol=1e-3).any()
    ]
    if len(said) < 2:
        return []
    trace = Cause(None, f"Your steps: {'; '.join(said[-MOST_STEPS:])}.")
    return [advice(key.task, answer.results[position]), trace]
