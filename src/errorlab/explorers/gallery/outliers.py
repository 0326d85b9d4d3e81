"""Lesson 06: the number and size of outliers against every metric."""

from collections.abc import Callable

import numpy as np

from errorlab import metrics
from errorlab.display.style import (
    BAR,
    COLOURS,
    RULE,
    SPECKS,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider

METRICS: dict[str, Callable[..., float]] = {
    "MSE": metrics.mse,
    "RMSE": metrics.rmse,
    "Huber": metrics.huber,
    "MAE": metrics.mae,
    "MAPE": metrics.mape,
    "Median": metrics.median_absolute_error,
}


def outliers() -> Explorer:
    # The lesson's errors, around a truth of 100 so that MAPE is defined.
    y_true = np.full(100, 100.0)
    clean = y_true + np.random.default_rng(0).uniform(-1, 1, 100)
    left = panel("Row", "Size of miss", ylim=(-2, 55))
    right = panel("Times as large", xscale="log", xlim=(0.8, 6000), ylim=(5.6, -0.6))
    right.set_yticks(range(6), METRICS)
    right.axvline(1, **RULE)

    def move(number: int, size: int) -> Readout:
        y_pred = np.where(np.arange(100) < number, y_true + size, clean)
        draw(left, range(1, 101), np.abs(y_true - y_pred), **SPECKS)
        readout = {}
        for row, (name, metric) in enumerate(METRICS.items()):
            ratio = metric(y_true, y_pred) / metric(y_true, clean)
            draw(right, [1, ratio], row, color=COLOURS[name], **BAR)
            readout[f"{name} ratio"] = ratio
        return readout

    return Explorer(
        [left, right],
        move,
        "A hundred misses, some of them outliers, and a bar for how many times larger each metric "
        "has become. MSE grows most, and the median absolute error least.",
        handles=[Handle(left, lambda size, number: (number, size))],
        size=slider("Size of each outlier", 2, 50, 50, 2),
        number=slider("Number of outliers", 0, 60, 1),
    )
