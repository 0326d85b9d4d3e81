"""How far a score may be from its true value, whether rows are independent, grouped or in sequence.

Everything here works on pulls. A row's pull is how far that row moves a score, so the pulls of a
score add up to zero, and their spread says how far other rows might have moved it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, special, stats

from errorlab.display.wording import count
from errorlab.intervals.rows import Rows
from errorlab.vectors import Floats

RESAMPLES = 4000
MOST_BATCHES = 300  # More rows than this are resampled in batches, which is far quicker.
FALSE_ALARMS = 0.035  # About how often independent rows are taken for a sequence.
FEW_ROWS, FEW_INDEPENDENT = 20, 6
TOO_FEW_ROWS = "that is too few rows"
TOO_LITTLE = "a few groups or long stretches of rows decide it, and that is too little to go on"
totals: Callable[..., Any] = np.bincount  # totals(labels, values) sums the values of each label.


@dataclass(frozen=True)
class Margin:
    """`basis` says what the rows were taken to be. `doubt`, if any, is why they cannot decide."""

    below: float
    above: float
    basis: str
    doubt: str


class Grouping:
    """Each score's pulls, added up by group, and whether the groups look like a sequence."""

    def __init__(self, groups: NDArray[np.intp], rows: Rows, scores: dict[Any, Floats]) -> None:
        self.shares = totals(groups, rows.shares)
        # A heavy group draws the score towards itself, which hides part of its pull.
        unhidden = (1 - 1 / len(self.shares)) / (1 - self.shares)
        self.pulls = {name: totals(groups, scores[name]) * unhidden for name in scores}
        chances = stats.false_discovery_control(list(map(chance_of_runs, self.pulls.values())))
        self.in_sequence = chances.min() < FALSE_ALARMS

    def spread(self, name: Any, confidence: float) -> list[float]:
        """A score's variance, and its margins below and above."""
        pulls = self.pulls[name]
        variance, freedom = float(pulls @ pulls), max(equal_parts(self.shares) - 1, 1)
        if self.in_sequence:
            power = slow_waves(pulls)
            variance, freedom = max(variance, len(pulls) * power.mean()), len(power)
            stretch = np.arange(len(pulls)) * stretches_in(pulls) // len(pulls)
            pulls = totals(stretch, pulls)
        students = special.stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)
        return [variance, *np.maximum(bootstrap(np.sort(pulls), confidence), students)]


def margins(rows: Rows, scores: dict[Any, Floats], confidence: float = 0.95) -> dict[Any, Margin]:
    """A margin for each score, given as its pulls. Without `groups=`, each row is a group."""
    given = Grouping(rows.groups, rows, scores)
    groupings = [given]
    if len(given.shares) < len(rows.shares):
        # Shops that take turns share each day's luck, which their totals do not show.
        singly = Grouping(np.arange(len(rows.shares)), rows, scores)
        if singly.in_sequence:
            groupings.append(singly)
    equal_rows, equal_groups = equal_parts(rows.shares), equal_parts(given.shares)

    def margin(name: Any) -> Margin:
        variance, below, above = np.max([g.spread(name, confidence) for g in groupings], axis=0)
        if_independent = np.sum(scores[name] ** 2)
        worth = equal_rows * min(if_independent / variance, 1) if variance else equal_rows
        doubt = ""
        if equal_rows < FEW_ROWS:
            doubt = TOO_FEW_ROWS
        elif min(worth, equal_groups) < FEW_INDEPENDENT:
            doubt = TOO_LITTLE
        taken_as = basis(rows, len(given.shares), groupings[-1].in_sequence, worth)
        return Margin(below, above, taken_as, doubt)

    return {name: margin(name) for name in scores}


def equal_parts(shares: Floats) -> int:
    """Rows or groups of unequal weight count as fewer equal ones (Kish's effective size)."""
    return round(1 / np.sum(shares**2))


def basis(rows: Rows, groups: int, in_sequence: bool, worth: float) -> str:
    kinds = []
    if groups < len(rows.truth):
        kinds.append(f"in {groups:,} groups")
    if in_sequence:
        kinds.append("in sequence")
    taken = f"{len(rows.truth):,} rows {' '.join(kinds) or 'taken as independent'}"
    if kinds or np.ptp(rows.shares):
        about = np.clip(float(f"{worth:.2g}"), 1, len(rows.truth))
        return f"{taken} (worth about {count(round(about), 'independent row')})"
    return taken


def stretches_in(pulls: Floats) -> int:
    """How many stretches a sequence is cut into. A longer one gets more, and longer, stretches."""
    return min(max(round(1.5 * len(pulls) ** (1 / 3)), 10), len(pulls))


def waves(values: Floats) -> Floats:
    """The variance of a sequence, shared out among cosine waves from the slowest to the fastest."""
    return fft.dct(values, norm="ortho")[1:] ** 2


def chance_of_runs(pulls: Floats) -> float:
    """How often independent rows would show neighbours as alike as these, or as slow a drift."""
    if np.allclose(pulls, pulls[0], atol=0):
        return 1.0
    # Clipped, so that one or two huge misses can neither make a pattern nor hide one.
    z, slow = stats.zscore(np.clip(stats.zscore(pulls), -3, 3)), stretches_in(pulls)
    neighbours = special.ndtr(-(z[1:] @ z[:-1]) / np.sqrt(len(z)))
    # A slow drift does the more harm and is the harder to see, so it gets more of the alarms.
    return min(3 * neighbours, special.chdtrc(slow, waves(z)[:slow].sum()))


def slow_waves(pulls: Floats) -> Floats:
    """Fast waves cancel in a mean, so each slow one is an estimate of the mean's variance.

    These are the equal-weighted cosines of Lazarus, Lewis, Stock and Watson (2018). Where a few
    waves already hold a fifth of the variance, faster ones are weaker and would dilute them.
    """
    power = waves(pulls)
    within_a_fifth = np.searchsorted(power.cumsum(), power.sum() / 5) + 1
    return power[: np.clip(within_a_fifth, 3, stretches_in(pulls))]


def bootstrap(pulls: Floats, confidence: float) -> Floats:
    """The margins below and above, from a studentised bootstrap of independent pulls.

    Each resample's mean is measured in that resample's own standard errors. A resample that lacks
    the large misses is both low and sure of itself, and so shows how far off we may be.
    """
    if np.allclose(pulls, pulls[0], atol=0):
        return np.zeros(2)
    batch = np.random.default_rng(0).permutation(len(pulls)) % MOST_BATCHES
    standard = stats.zscore(totals(batch, pulls))
    size = len(standard)
    shifts, squares = resamples(size) @ standard, resamples(size) @ standard**2
    # Without a floor, a resample of equal rows would make the interval endless.
    studentised = shifts * np.sqrt((size - 1) / np.maximum(squares - shifts**2, 0.01))
    # A bootstrap of few rows underrates the tails, so each is cut further out, as Student's t is.
    usual = special.stdtrit(size - 1, (1 + confidence) / 2)
    tail = special.ndtr(-usual * np.sqrt(size / (size - 1)))
    high, low = np.quantile(studentised, [1 - tail, tail])
    return np.maximum([high, -low], usual) * pulls.std(ddof=1) * np.sqrt(len(pulls))


@lru_cache(8)
def resamples(size: int) -> Floats:
    """The share of each resample that each row makes up. A resample's mean is a dot product."""
    return np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES) / size
