"""Figures for the exercises."""

from typing import Any

import numpy as np

from errorlab.display.picture import Picture
from errorlab.display.style import (
    HISTOGRAM,
    RULE,
    TEST,
    TRAIN,
    titled_panels,
)
from errorlab.display.wording import listed
from errorlab.vectors import Floats


def train_and_test(
    X_train: Floats,
    X_test: Floats,
    y_train: Floats,
    y_test: Floats,
    models: dict[int, Any] | None = None,
) -> Picture:
    """The rows alone, or one panel for each degree's fitted model."""
    titled = {f"Degree {degree}": model for degree, model in (models or {}).items()}
    axes = titled_panels("x", "y", titled or {"": None}, ylim=(-1.5, 1.5))
    grid = np.linspace(-1, 1, 300)[:, None]
    for ax, model in axes.items():
        ax.plot(X_train, y_train, label="Training rows", **TRAIN | {"linestyle": "none"})
        ax.plot(X_test, y_test, linestyle="none", label="Test rows", **TEST)
        if models:
            ax.plot(grid, model.predict(grid), **RULE)
    curves = " The simplest curve misses it, and the most flexible wiggles." if models else ""
    return Picture(axes, f"Training and test rows along a wave.{curves}")


def residual_histograms(residuals: dict[str, Floats]) -> Picture:
    axes = titled_panels("Residual ($100,000)", "Test rows", residuals)
    for ax, values in axes.items():
        ax.hist(values, 40, range=(-4, 4), **HISTOGRAM)
        ax.axvline(**RULE)
    centres = listed(f"{np.median(r):.1f} for {name.lower()}" for name, r in residuals.items())
    return Picture(axes, f"Histograms of test residuals. The heap is centred on {centres}.")
