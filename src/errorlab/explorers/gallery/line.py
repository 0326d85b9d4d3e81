"""Lesson 00: move a line and watch its residuals."""

import numpy as np

from errorlab import datasets
from errorlab.display.style import (
    DOTS,
    GREY,
    INK,
    RULE,
    TOO_HIGH,
    TOO_LOW,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle, slider

END = 8.5  # The line is drawn from 0 km to here.
LOWEST, HIGHEST = -5, 55
INTERCEPTS = np.linspace(0, 40, 81).tolist()


def intercepts_that_fit(w: float) -> tuple[int, int]:
    """A steep line stays on the chart only if its intercept gives way."""
    fit = [n for n, b in enumerate(INTERCEPTS) if LOWEST <= b + END * w <= HIGHEST]
    return fit[0], fit[-1]


def line() -> Explorer:
    x, y = datasets.deliveries()
    left = panel("Distance (km)", "Delivery time (minutes)", ylim=(LOWEST - 1, HIGHEST + 1))
    right = panel("Distance (km)", "Residual (minutes)", ylim=(-42, 42))
    right.axhline(**RULE)

    def move(b: float, w: float) -> Readout:
        y_pred = b + w * x
        r = y - y_pred
        draw(left, [0, END], [b, b + END * w], color=INK, label="Prediction")
        draw(left, *sticks(x, y, y_pred), color=GREY)
        draw(left, x, y, label="Real time", **DOTS)
        draw(right, *sticks(x, 0, r), color=GREY)
        draw(right, x[r > 0], r[r > 0], label="Predicted too low", **TOO_LOW)
        draw(right, x[r < 0], r[r < 0], label="Predicted too high", **TOO_HIGH)
        return {"Mean error (minutes)": r.mean(), "Largest miss (minutes)": np.abs(r).max()}

    return Explorer(
        [left, right],
        move,
        "Eight deliveries and a straight line. Beside them, each delivery's residual.",
        handles=[
            Handle(left, lambda b: (0, b)),
            Handle(left, lambda b, w: (END, b + END * w), sets="w"),
        ],
        b=Control("Intercept b (minutes)", INTERCEPTS, 20, limits=intercepts_that_fit),
        w=slider("Slope w (minutes per km)", -4, 6, 0, 0.25),
    )
