"""Decides whether an answer is right. It sees only plain values, so it runs outside their process.

It says what it saw. Finding the cause is left to `diagnosis`, which can change no verdict.
"""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from errorlab.checking.answers import Answer, Kind, Result
from errorlab.checking.examples import (
    call_as_text,
    fits_on_paper,
    form_of,
    what_it_is,
)
from errorlab.checking.matching import picks, same, same_or_rounded
from errorlab.checking.observe import cases_for, reference, student_in
from errorlab.checking.tasks import Choice, Function, Personal, Task
from errorlab.checking.verdicts import Cause, Status, Verdict

# The last case differs between `check` and the grader. It is there to catch answers that were
# learned by heart, and is judged loosely, so that the two agree on an answer near the tolerance.
LAST_CASE_SLACK = 0.01
STOPS = {
    Kind.TIMEOUT: "`{name}` took more than {limit} seconds. Look for an endless loop.",
    Kind.OUT_OF_MEMORY: "`{name}` needed more than {limit} MB of memory.",
    Kind.CRASH: "`{name}` ended the Python process, or was never reached.",
}
CHANGES_INPUT = Cause(
    "changes-input",
    "It changes an array that it was given, so the caller's data is damaged. Operators such as "
    "`-=` and `*=` work in place. Work on a `.copy()`. If you have called it yourself, run the "
    "first cell again for clean data.",
)
NOT_A_FUNCTION = Cause("not-a-function", "It should be a function. Did a line reuse its name?")
NO_STUDENT = Cause("no-student", 'Your case depends on the line `student = "..."`. Fill it in.')


def judge(task: Task, answer: Answer, seed: int) -> Verdict:
    first = answer.results[0]
    if answer.is_blank:
        return Verdict(Status.MISSING, "It still returns a blank." if answer.called else "")
    if first.kind in STOPS:
        status = Status.TIMEOUT if first.kind == Kind.TIMEOUT else Status.ERROR
        return Verdict(status, STOPS[first.kind].format(name=task.name, limit=first.text))
    if isinstance(task, Function) and answer.called:
        return judge_function(task, answer, seed)
    seen = what_it_is(task.name, first)
    if answer.errors:
        return Verdict(Status.ERROR, seen)
    if isinstance(task, Personal):
        return judge_personal(task, answer)
    if isinstance(task, Function):
        return Verdict(Status.WRONG, seen, [NOT_A_FUNCTION])
    if is_right_value(task, answer, seed):
        # The value is shown, as the student may not have printed it.
        return Verdict(Status.CORRECT, task.praise or seen)
    return Verdict(Status.WRONG, seen, [advice(task, first)])


def advice(task: Task, got: Result) -> Cause:
    verb = "return" if isinstance(task, Function) else "be"
    form = "" if form_of(got) == task.wanted else f" It should {verb} {task.wanted}."
    hint = f' Try `hint("{task.name}")`.' if task.hints else ""
    return Cause(None, f"That is not it.{form}{hint}")


def judge_personal(task: Personal, answer: Answer) -> Verdict:
    if not (student := student_in(answer.needed)):
        return Verdict(Status.WRONG, causes=[NO_STUDENT])
    if task.case and not answer.called:
        return Verdict(Status.WRONG, causes=[NOT_A_FUNCTION])
    return task.rule(student, answer.results[0], answer.needed)


@cache
def right_results(task: Task, seed: int) -> list[Sequence[Result]]:
    """For each right form, what it gives on each case."""
    if task.key is not None:
        return [task.key]
    forms = task.right, *task.also_right
    return [[reference(form, case) for case in cases_for(task, seed)] for form in forms]


def is_right_value(task: Task, answer: Answer, seed: int) -> bool:
    got = answer.results[0]
    if task.accepts:
        return len(got.numbers) == 1 and task.accepts(got.numbers[0], answer.needed)
    matches = (
        picks if isinstance(task, Choice) else partial(same_or_rounded, decimals=task.decimals)
    )
    return any(matches(got, right[0]) for right in right_results(task, seed))


def fault_in(task: Function, results: list[Result], seed: int) -> Cause | None:
    """Where many results are right."""
    arrays = [np.array(got.numbers) for got in results]
    return task.fault(cases_for(task, seed), arrays) if task.fault else None


def missed_cases(task: Function, results: list[Result], seed: int) -> list[int]:
    """The positions of the cases on which the results are wrong."""
    if task.fault:
        return list(range(len(results))) if fault_in(task, results, seed) else []
    slacks = {len(results) - 1: LAST_CASE_SLACK} if task.points and not task.key else {}
    misses = (
        [i for i, right in enumerate(form) if not same(results[i], right, slacks.get(i, 0))]
        for form in right_results(task, seed)
    )
    return min(misses, key=len)


def judge_function(task: Function, answer: Answer, seed: int) -> Verdict:
    cases, results = cases_for(task, seed), answer.results
    if len(results) != len(cases):
        return Verdict(Status.ERROR, f"`{task.name}` could not be tried on every input.")
    missed = missed_cases(task, results, seed)
    may_change_input = any(result.changed_input for result in task.key or [])
    if not missed and not may_change_input and any(result.changed_input for result in results):
        return Verdict(Status.WRONG, f"`{task.name}` gives the right result.", [CHANGES_INPUT])
    if not missed:
        return Verdict(Status.CORRECT, task.praise)
    raised = [position for position in missed if results[position].kind == Kind.ERROR]
    visible = [position for position in raised or missed if position not in task.hidden]
    on_paper = [position for position in visible if fits_on_paper(cases[position])]
    if on_paper:
        call = call_as_text(task.name, cases[on_paper[0]])
        seen = what_it_is(call, results[on_paper[0]], "gave")
    elif raised and visible:
        seen = what_it_is(task.name, results[visible[0]])
    else:
        seen = f"`{task.name}` fails on {len(missed)} of the {len(cases)} inputs that were tried."
    if raised:
        return Verdict(Status.ERROR, seen)
    cause = fault_in(task, results, seed) or advice(task, results[missed[0]])
    return Verdict(Status.WRONG, seen, [cause])
