"""Figures for lessons 13 to 15."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from errorlab.display.picture import Picture
from errorlab.display.style import (
    COLOURS,
    CROSSES,
    DUST,
    GREY,
    HISTOGRAM,
    LINES,
    SPECKS,
    TEST,
    panel,
    titled_panels,
)
from errorlab.vectors import Floats


def quantile_lines(X: Floats, y: Floats, models: dict[str, Any]) -> Picture:
    """`models` are fitted, and aim at the mean, the median and a high quantile, in that order."""
    ax = panel("Distance (km)", "Delivery time (minutes)", ylim=(0, 80))
    ax.plot(X, y, **DUST)
    ends = np.array([[X.min()], [X.max()]])
    for (name, model), metric in zip(models.items(), ("MSE", "MAE", "Pinball"), strict=True):
        ax.plot(ends, model.predict(ends), label=name.capitalize(), **LINES[metric])
    return Picture(
        [ax],
        "Delivery times fan out with distance. The median's line is the lowest, the mean's is a "
        "little above it, and the high quantile's is the steepest.",
    )


def hours_with_interval(y_true: ArrayLike, low: Floats, high: Floats) -> Picture:
    """If `y_true` is indexed by time, the axis names each day's two rush hours."""
    import pandas as pd  # Most lessons start without it.

    ax = panel("Hour", "Rentals")
    y = pd.Series(y_true)
    outside = (y < low) | (y > high)
    band = (COLOURS["Pinball"], 0.45)
    ax.fill_between(y.index, low, high, color=band, linewidth=0)
    # For the key. Before 3.11, matplotlib ties fill_between's own sample to this figure.
    ax.fill([], [], color=band, linewidth=0, label="Prediction interval")
    ax.plot(y[~outside], label="Inside", **SPECKS)
    ax.plot(y[outside], label="Outside", **CROSSES)
    if isinstance(y.index, pd.DatetimeIndex):
        rush = y.index[y.index.hour.isin([8, 17])]
        ax.set_xticks(rush, rush.strftime("%H:00\n%a"))
    return Picture(
        [ax],
        f"Hourly rentals inside a band that is wide at rush hours and narrow at night. "
        f"{outside.sum()} of the {len(y)} hours lie outside it.",
    )


def rentals_and_logs(y: ArrayLike) -> Picture:
    left, right = panel("Rentals in an hour", "Hours"), panel("log(1 + rentals)", "Hours")
    left.hist(y, 20, **HISTOGRAM)
    right.hist(np.log1p(y), 20, **HISTOGRAM)
    return Picture(
        [left, right],
        "Two histograms. Rentals pile up near zero, with a long tail to the right. Their logs "
        "spread the quiet hours out and press the busy ones together.",
    )


def three_splits() -> Picture:
    customer, order = np.mgrid[1:6, 1:6]
    tests = {
        "Shuffled": (customer * 2 + order) % 5 == 0,
        "By group": customer == 4,
        "By time": order == 5,
    }
    axes = titled_panels("Order, in time", "Customer", tests, xticks=order[0], yticks=order[0])
    for ax, test in axes.items():
        ax.plot(order[~test], customer[~test], "o", color=GREY, label="Training row")
        ax.plot(order[test], customer[test], "s", color=TEST["color"], ms=9, label="Test row")
        ax.margins(0.15)
    return Picture(
        axes,
        "Three grids of customers and their orders. Shuffled, the test rows are scattered. By "
        "group, they are all of one customer's. By time, they are everybody's last order.",
    )
