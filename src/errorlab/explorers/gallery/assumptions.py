"""Lesson 10: break one assumption at a time, while RMSE stays the same."""

import numpy as np

from errorlab import datasets, metrics
from errorlab.display.style import SPECKS
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, slider
from errorlab.plots.diagnosis import three_clouds, three_views


def assumptions() -> Explorer:
    axes = three_views("minutes", ylim=(-40, 40))
    axes[2].set_xlim(-17, 22)

    def move(strength: float, fault: str) -> Readout:
        y_true, y_pred = datasets.faulty_predictions(fault, strength)
        residuals = y_true - y_pred
        for ax, points in zip(axes, three_clouds(y_pred, residuals), strict=True):
            draw(ax, *points, **SPECKS)
        return {
            "RMSE (minutes)": metrics.rmse(y_true, y_pred),
            "MAE (minutes)": metrics.mae(y_true, y_pred),
            "Mean error (minutes)": residuals.mean(),
            "Autocorrelation": np.corrcoef(residuals[:-1], residuals[1:])[0, 1],
        }

    return Explorer(
        axes,
        move,
        "The same residuals three ways: against the prediction, in time order, and in a Q-Q plot. "
        "Each fault leaves its mark in a different view.",
        strength=slider("Strength of the fault", 0, 0.95, 0.9, 0.05),
        fault=Control("Fault", datasets.FAULTS, "drift", is_menu=True),
    )
