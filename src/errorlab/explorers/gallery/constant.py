"""Lesson 03: fit one constant to five numbers."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from errorlab.display.style import (
    COLOURS,
    DOTS,
    GREY,
    INK,
    LINES,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider
from errorlab.metrics import mae, mse
from errorlab.vectors import Floats


def waits(longest: int) -> Floats:
    """Five made-up waits for a bus, in minutes."""
    return np.array([2, 3, 4, 6, longest])


@cache
def on_curve(metric: Callable[..., float], prediction: float, longest: int) -> tuple[float, float]:
    return prediction, metric(waits(longest), np.full(5, prediction))


def constant() -> Explorer:
    days = range(1, 6)
    left = panel("Day", "Wait (minutes)", ylim=(0, 33), xticks=days)
    middle = panel("Prediction (minutes)", "MSE (minutes²)", ylim=(0, 210))
    right = panel("Prediction (minutes)", "MAE (minutes)", ylim=(0, 11))

    def move(prediction: float, longest: int) -> Readout:
        y_true, y_pred = waits(longest), np.full(5, prediction)
        draw(left, *sticks(days, y_true, y_pred), color=GREY)
        draw(left, [0, 5.5], prediction, color=INK)
        draw(left, days, y_true, **DOTS)
        return {"MSE (minutes²)": mse(y_true, y_pred), "MAE (minutes)": mae(y_true, y_pred)}

    return Explorer(
        [left, middle, right],
        move,
        "Five waits and one prediction for all of them. MSE against the prediction is a smooth "
        "bowl. MAE is made of straight pieces and has its lowest point further left.",
        handles=[
            Handle(left, lambda prediction: (0, prediction)),
            Handle(left, lambda longest: (5, longest)),
            Handle(middle, partial(on_curve, mse), sets="prediction", track=LINES["MSE"]),
            # Solid, as dashes would hide its corners.
            Handle(
                right, partial(on_curve, mae), sets="prediction", track={"color": COLOURS["MAE"]}
            ),
        ],
        prediction=slider("Your prediction (minutes)", 0, 12, 10, 0.2),
        longest=slider("Longest wait (minutes)", 10, 30, 20),
    )
