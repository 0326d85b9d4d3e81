"""Figures of the California housing data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from errorlab.display.picture import Picture
from errorlab.display.style import (
    COLOURS,
    HISTOGRAM,
    PALE,
    TOO_HIGH,
    TOO_LOW,
    panel,
)
from errorlab.vectors import Floats


def california_map(longitude: Floats, latitude: Floats) -> Axes:
    """Every row as a pale dot, which is enough to draw the state."""
    ax = panel(aspect=1.25)
    ax.plot(longitude, latitude, "o", color=PALE, markersize=1)
    ax.set_axis_off()
    ax.text(-122.8, 37, "San Francisco", ha="right")
    ax.text(-118.9, 33, "Los Angeles", ha="right")
    return ax


def house_values(y: ArrayLike) -> Picture:
    ax = panel("Median house value ($100,000)", "Block groups")
    ax.hist(y, bins=np.arange(52) / 10 + 1e-6, **HISTOGRAM)
    return Picture([ax], "A histogram of house values, with a tall spike at the cap of 5.")


def error_map(X: Any, residuals: Floats) -> Picture:
    """`X` is the table of the rows that have these residuals."""
    axes = []
    for side, rows, look in ("low", residuals > 1, TOO_LOW), ("high", residuals < -1, TOO_HIGH):
        ax, missed = california_map(X.Longitude, X.Latitude), X[rows]
        ax.plot(missed.Longitude, missed.Latitude, markersize=3, **look)
        ax.set_title(f"Over $100,000 too {side}: {len(missed)} rows")
        axes.append(ax)
    return Picture(
        axes,
        "Two maps of large misses. Predictions that are far too low crowd along the coast, "
        "around San Francisco and Los Angeles. Those far too high are fewer.",
    )


def split_scores(scores: Floats) -> Picture:
    ax = panel("Seed of the split", "Test RMSE ($100,000)")
    ax.plot(scores, "o", color=COLOURS["RMSE"], markersize=4)
    ax.set_ylim(bottom=0)
    return Picture(
        [ax], f"Test RMSE for each split. Most are alike, but one reaches {max(scores):.2f}."
    )
