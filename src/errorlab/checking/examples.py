"""An answer or a call in words, small enough to follow by hand."""

import numpy as np

from errorlab.checking.answers import Kind, Result
from errorlab.checking.tasks import Case, Keywords
from errorlab.display.wording import count, format_number, printable

MOST_SHOWN = 8  # Numbers in one array.


def fits_on_paper(case: Case) -> bool:
    is_small = all(getattr(value, "size", 1) <= MOST_SHOWN for value in case)
    return is_small and len(call_as_text("", case)) < 80


def call_as_text(name: str, case: Case) -> str:
    return f"{name}({', '.join(map(argument_as_text, case))})"


def argument_as_text(value: object) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, Keywords):
        return ", ".join(f"{name}={argument_as_text(item)}" for name, item in value.items())
    if isinstance(value, np.ndarray):
        return f"[{', '.join(map(argument_as_text, value))}]"
    return f"{value:g}" if isinstance(value, float | np.integer) else " ".join(repr(value).split())


def form_of(result: Result) -> str:
    """What kind of thing it is, which gives nothing of its value away."""
    if result.kind == Kind.NUMBERS and not result.shape:
        return "one number"
    if result.kind == Kind.CELLS and not result.shape:
        is_yes_or_no = result.texts in (["True"], ["False"])
        return "`True` or `False`" if is_yes_or_no else "one date, or the like"
    if result.kind in (Kind.NUMBERS, Kind.CELLS):
        return "a table" if len(result.shape) > 1 else "a list or an array"
    return "text, in quotes" if result.kind == Kind.TEXT else result.text


def what_it_is(code: str, result: Result, verb: str = "is") -> str:
    """Of a variable, or with the verb "gave", of a call."""
    if result.kind != Kind.ERROR:
        return f"`{code}` {verb} {as_text(result)}."
    where = f" at your line `{result.line}`" if result.line else ""
    return printable(f"`{code}` raised `{result.text}`{where}.")


def as_text(result: Result) -> str:
    if result.kind == Kind.TEXT:
        return f"the text `{result.text[:60]!r}`"
    if len(result.shape) > 1:
        return f"a table of shape {tuple(result.shape)}"
    if result.kind != Kind.NUMBERS:
        return printable(result.text[:300]) or "a blank"
    if result.shape and result.shape[0] > MOST_SHOWN + 2:
        return count(result.shape[0], "number")
    # Arithmetic leaves about 1e-32 as the MSE of a perfect fit.
    numbers = ", ".join(format_number(round(n, 20), 5).replace(",", "") for n in result.numbers)
    return f"[{numbers}]" if result.shape else numbers
