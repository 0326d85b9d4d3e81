"""A formula as a chain of steps, each with its right form and the slips that are made in it.

A reference answer that calls steps can be run again with any of their slips in place. So two slips
together are recognised, though nobody declared that pair.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import Any

Form = Callable[..., Any]  # A way to work something out, right or wrong.


@dataclass(frozen=True, eq=False)
class Slip:
    """A wrong form. A student whose results match its results has made this slip.

    `sign` is a pattern that their code must show too, where the numbers could be a coincidence.
    `slack` is a relative tolerance, where the results depend on the student's seed.
    """

    name: str
    wrong: Form
    message: str
    sign: str = ""
    slack: float = 0


class Step:
    """Call it as you would call its right form. That may call other steps."""

    def __init__(self, right: Form, *slips: Slip) -> None:
        self.right, self.slips = right, slips

    def __call__(self, *arguments: Any) -> Any:
        form = FORMS.get({}).setdefault(self, self.right)
        return form(*arguments)


FORMS: ContextVar[dict[Step, Form]] = ContextVar("forms")


def run_with(forms: dict[Step, Form], chain: Form, *arguments: Any) -> Any:
    """With these forms in their steps. Any other step adds its right form, as it is called."""
    token = FORMS.set(forms)
    try:
        return chain(*arguments)
    finally:
        FORMS.reset(token)


def forms_with(
    slips: int, chain: Form, case: tuple[Any, ...]
) -> Iterator[tuple[Form, Sequence[Slip]]]:
    """Every way to make this many slips, each in another step. `case` is any input."""
    called: dict[Step, Form] = {}
    run_with(called, chain, *case)
    for steps in combinations(called, slips):
        for made in product(*(step.slips for step in steps)):
            forms = {step: slip.wrong for step, slip in zip(steps, made, strict=True)}
            yield partial(run_with, forms, chain), made
