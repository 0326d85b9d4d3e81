"""Lesson 02: RMSE is the long side of a triangle whose other sides are bias and spread."""

import numpy as np

from errorlab.display.style import (
    GREY,
    INK,
    LINES,
    RULE,
    SPECKS,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider


def bias_spread() -> Explorer:
    noise = np.random.default_rng(2).standard_normal(80)
    noise = (noise - noise.mean()) / noise.std()
    left = panel("Weighing", "Residual (g)", ylim=(-24, 24))
    right = panel("Bias (g)", "Spread (g)", xlim=(-7, 7), ylim=(-0.5, 8), aspect="equal")
    left.axhline(**RULE)

    def move(bias: float, spread: float) -> Readout:
        residuals = bias + spread * noise
        draw(left, range(1, 81), residuals, **SPECKS)
        draw(left, [0, 84], bias, color=INK, linewidth=2, label="Bias")
        draw(right, [0, bias], 0, color=INK, linewidth=2)
        draw(right, bias, [0, spread], color=GREY, linewidth=2, linestyle=":", label="Spread")
        draw(right, [0, bias], [0, spread], label="RMSE", **LINES["RMSE"])
        return {
            "Mean error (g)": residuals.mean(),
            "Standard deviation (g)": residuals.std(),
            "RMSE (g)": np.sqrt(np.mean(residuals**2)),
        }

    return Explorer(
        [left, right],
        move,
        "Eighty residuals, and a right-angled triangle with bias and spread as its short sides "
        "and RMSE as its long side.",
        handles=[
            Handle(left, lambda bias: (84, bias)),
            Handle(right, lambda bias, spread: (bias, spread)),
        ],
        bias=slider("Bias (g)", -6, 6, 3, 0.5),
        spread=slider("Spread (g)", 0, 7, 4, 0.5),
    )
