"""Percentile bootstrap intervals, in time and memory that grow linearly with the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from errorlab.vectors import Floats

RESAMPLES = 2000
FEW_ROWS = 100
INDEPENDENCE = (
    "The intervals assume independent rows that the model was not trained on. They are too narrow "
    "for a time series, or for several rows from one person or place."
)


@dataclass(frozen=True)
class Estimate:
    """A value, and the ends of its interval."""

    value: float
    low: float
    high: float


def estimates(
    statistics: Callable[[Floats], Floats], rows: int, confidence: float = 0.95
) -> list[Estimate]:
    """`statistics` is told how often each row was drawn, and returns one value per statistic.

    Counts make every mean a dot product, and let all statistics share the same resamples.
    """
    if rows < 2:
        raise ValueError("An interval needs at least 2 rows, and there is only 1.")
    result = stats.bootstrap(
        (np.arange(rows),),
        lambda drawn: statistics(np.bincount(drawn, minlength=rows).astype(float)),
        vectorized=False,
        n_resamples=RESAMPLES,
        batch=max(1, 200_000 // rows),
        confidence_level=confidence,
        method="percentile",
        rng=np.random.default_rng(0),
    )
    columns = zip(statistics(np.ones(rows)), *result.confidence_interval, strict=True)
    return [Estimate(*map(float, column)) for column in columns]


def cautions(residuals: Floats) -> list[str]:
    """Reasons why an interval for these residuals may hold the truth less often than it claims."""
    if len(residuals) < FEW_ROWS:
        return [f"With only {len(residuals)} rows, the intervals are likely to be too narrow."]
    squares, worst = np.sort(residuals**2), len(residuals) // 100
    if squares[-worst:].sum() <= squares.sum() / 4:
        return []
    return [
        f"The worst 1% of rows make up {squares[-worst:].sum() / squares.sum():.0%} of the squared "
        "error. With such heavy tails, intervals for MSE and RMSE are likely to be too narrow."
    ]
