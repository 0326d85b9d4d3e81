"""Numbers and short messages as the course writes them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from markupsafe import Markup, escape


def figure(value: float, digits: int = 4) -> str:
    """A number for people: 0.5559, 74,558, and never 7.456e+04 at everyday sizes."""
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value + 0:.{digits}g}"
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    return f"{Decimal(f'{value:.{digits}g}'):,f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[object]) -> str:
    """'a, b and c'."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def with_code(text: str) -> Markup:
    """HTML in which `this` is code and everything else stays text."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
