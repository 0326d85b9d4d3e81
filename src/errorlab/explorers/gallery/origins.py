"""Lesson 15: two forecasts, tested from every origin of a year."""

import numpy as np

from errorlab import datasets
from errorlab.display.style import (
    COLOURS,
    GREY,
    HELD_OUT,
    INK,
    RULE,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle, slider
from errorlab.vectors import Floats

ORIGINS = range(8, 48)  # How many weeks are known.


def origins() -> Explorer:
    hours = datasets.load_bikes()[1].asfreq("h", fill_value=0)["2011-01-03":"2011-12-25"]
    weeks = hours.to_numpy().reshape(-1, 168)
    totals = np.array([range(1, 52), weeks.sum(axis=1) / 1000])
    left = panel("Week of 2011", "Rentals (thousands)", ylim=(0, 38))
    right = panel(
        "Origin (weeks known)",
        "Gap in MAE (bikes)",
        title="Above zero, the average wins",
        ylim=(-68, 68),
    )
    left.plot(*totals, color=GREY)
    right.axhline(**RULE)

    def errors(memory: int, horizon: int) -> Floats:
        """At each origin, the MAE of the average of so many weeks."""
        forecasts = [weeks[origin - memory : origin].mean(axis=0) for origin in ORIGINS]
        return np.abs(weeks[np.add(ORIGINS, horizon - 1)] - forecasts).mean(axis=1)

    def move(origin: int, memory: int, horizon: int) -> Readout:
        last, average = errors(1, horizon), errors(memory, horizon)
        here, averaged = ORIGINS.index(origin), totals[:, origin - memory : origin]
        for ax in left, right:
            draw(ax, origin, ax.get_ylim(), color=GREY, linestyle=":", label="Origin")
        draw(left, *averaged, color=INK, linewidth=3, label="Weeks averaged")
        draw(left, *totals[:, origin + horizon - 1], label="Test week", **HELD_OUT)
        draw(right, *sticks(ORIGINS, 0, last - average), color=COLOURS["MAE"], linewidth=2)
        return {
            "Last week's MAE here": last[here],
            "The average's MAE here": average[here],
            "Last week, all origins": last.mean(),
            "The average, all origins": average.mean(),
        }

    return Explorer(
        [left, right],
        move,
        "A year of weekly rentals, with the weeks that a forecast averages and the week that tests "
        "it. Beside them, the gap between two forecasts at each origin. The average wins at most "
        "origins, and last week wins at several in spring.",
        decimals=1,
        handles=[Handle(left, lambda origin: (origin, 2))],
        origin=Control("Origin (weeks known)", ORIGINS, 17),
        memory=Control("Weeks averaged", [2, 4, 8], 4),
        horizon=slider("Horizon (weeks ahead)", 1, 4, 1),
    )
