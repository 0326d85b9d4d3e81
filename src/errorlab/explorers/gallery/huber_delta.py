"""Lesson 04: where Huber's two pieces join, and how hard one row pulls."""

from functools import cache

import numpy as np

from errorlab import metrics
from errorlab.display.style import (
    LINES,
    PALE,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider


@cache
def on_loss(delta: float, residual: float) -> tuple[float, float]:
    return residual, metrics.huber([residual], [0], delta)


def on_pull(delta: float, residual: float) -> tuple[float, float]:
    return residual, float(np.clip(residual, -delta, delta))


def huber_delta() -> Explorer:
    left = panel("Residual (minutes)", "Loss (minutes²)", ylim=(-1, 22))
    right = panel("Residual (minutes)", "Pull (minutes)", ylim=(-6.5, 6.5))
    r = np.linspace(-6, 6, 49)
    left.plot(r, r**2 / 2, label="Half the square", **LINES["MSE"])
    right.plot(r, r, **LINES["MSE"])
    huber = LINES["Huber"] | {"label": "Huber"}

    def move(delta: float, residual: float) -> Readout:
        for ax in left, right:
            draw(ax, *sticks([-delta, delta], *ax.get_ylim()), color=PALE, label="The joins, at ±δ")
        return {
            "Half the square": residual**2 / 2,
            "Huber loss": on_loss(delta, residual)[1],
            "Huber pull": on_pull(delta, residual)[1],
        }

    return Explorer(
        [left, right],
        move,
        "Huber loss follows the square near zero and becomes straight beyond delta. Its slope, "
        "the pull, rises and then stays level.",
        handles=[
            Handle(left, lambda delta: (delta, 20)),
            Handle(left, on_loss, sets="residual", track=huber),
            Handle(right, lambda delta: (delta, -5)),
            Handle(right, on_pull, sets="residual", track=huber),
        ],
        delta=slider("δ (minutes)", 0.25, 6, 2, 0.25),
        residual=slider("Your row's residual (minutes)", -6, 6, 4, 0.25),
    )
