"""Lesson 05: the best constant under MAPE, MAE and MSE, as the data grow more skewed."""

import numpy as np
from scipy.special import ndtri

from errorlab import metrics
from errorlab.display.style import (
    GREY,
    LINES,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import slider


def best_constant() -> Explorer:
    bell = ndtri((np.arange(501) + 0.5) / 501)
    edges = np.arange(0, 305, 5)
    ax = panel("Loaves sold in a day", "Days", ylim=(0, 40))

    def move(skew: float) -> Readout:
        y = 100 * np.exp(skew * bell)
        draw(ax, edges[:-1], np.histogram(y, edges)[0], color=GREY, drawstyle="steps-post")
        best = {"MAPE": metrics.best_constant_for_mape(y), "MAE": np.median(y), "MSE": y.mean()}
        readout = {}
        for name, value in best.items():
            draw(ax, value, [0, 40], label=f"Best for {name}", **LINES[name])
            readout[f"Best for {name} (loaves)"] = value
        return readout | {"Days above MAPE's best (%)": 100 * np.mean(y > best["MAPE"])}

    return Explorer(
        [ax],
        move,
        "A histogram of daily sales with a long right tail. The best constant for MAPE lies far "
        "left, for MAE in the middle, and for MSE on the right.",
        decimals=1,
        skew=slider("Skew", 0.3, 1.2, 0.7, 0.05),
    )
