"""Lesson 14: a fit to the logs, undone, beside a plain fit."""

import numpy as np

from errorlab import metrics
from errorlab.display.style import (
    DUST,
    LINES,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import slider


def undo_log() -> Explorer:
    left = panel("Size of shop", "Sales", ylim=(0, 500))
    right = panel("Size of shop", "Sales (log scale)", yscale="log", ylim=(1, 3000))
    # 200 days for each size of shop. Luck multiplies the sales.
    size, luck = np.repeat(range(1, 9), 200), np.random.default_rng(1).standard_normal(1600)
    jittered = size + np.random.default_rng(0).uniform(-0.3, 0.3, 1600)

    def move(noise: float) -> Readout:
        y = 10 * 1.4**size * np.exp(noise * luck)
        # Least squares with one prediction for each size: the mean of the sales, or of their logs.
        direct = y.reshape(8, -1).mean(axis=1).repeat(200)
        undone = np.expm1(np.log1p(y).reshape(8, -1).mean(axis=1)).repeat(200)
        for ax in left, right:
            draw(ax, jittered[::5], y[::5], **DUST)
            draw(ax, size, direct, label="Plain fit", **LINES["MSE"])
            draw(ax, size, undone, label="Log fit, undone", **LINES["MAE"])
        return {
            "RMSE, plain": metrics.rmse(y, direct),
            "RMSE, log": metrics.rmse(y, undone),
            "RMSLE, plain": metrics.rmsle(y, direct),
            "RMSLE, log": metrics.rmsle(y, undone),
            "Log fit's total (% of true)": 100 * undone.sum() / y.sum(),
        }

    return Explorer(
        [left, right],
        move,
        "Sales against shop size, on a plain and on a log scale, with a curve from a plain fit "
        "and one from a fit to the logs.",
        noise=slider("Luck (spread of the logs)", 0.1, 1.2, 0.3, 0.05),
    )
