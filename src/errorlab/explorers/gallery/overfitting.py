"""Lesson 08: degree, sample size and noise against training and test error."""

import numpy as np
from numpy.polynomial import Chebyshev

from errorlab import datasets, metrics
from errorlab.display.style import (
    INK,
    PALE,
    SPECKS,
    TEST,
    TRAIN,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle, slider

DEGREES = range(1, 13)
GRID = np.linspace(-1, 1, 120)


def overfitting() -> Explorer:
    left = panel("Position (km)", "Height (m)", ylim=(-15, 90))
    right = panel("Degree", "RMSE (m)", yscale="log", ylim=(0.2, 300), xticks=DEGREES[1::2])
    right.set_yticks([0.3, 1, 3, 10, 30, 100, 300])
    left.plot(GRID, datasets.hill(GRID), color=PALE, linewidth=4, label="True hill")

    def move(degree: int, rows: int, noise: float) -> Readout:
        X_train, y_train = datasets.hill_survey(rows, noise, seed=1)
        X_test, y_test = datasets.hill_survey(1000, noise, seed=99)
        # Chebyshev polynomials give the same curves as plain powers, with less rounding error.
        fits = [Chebyshev.fit(X_train.ravel(), y_train, each) for each in DEGREES]
        train = [metrics.rmse(y_train, fit(X_train)) for fit in fits]
        test = [metrics.rmse(y_test, fit(X_test)) for fit in fits]
        draw(left, X_train, y_train, **SPECKS)
        draw(left, GRID, fits[degree - 1](GRID), color=INK, label="Model")
        draw(right, degree, right.get_ylim(), color=PALE)
        draw(right, DEGREES, train, label="Training", **TRAIN)
        draw(right, DEGREES, test, label="Test", **TEST)
        return {
            "Training RMSE (m)": train[degree - 1],
            "Test RMSE (m)": test[degree - 1],
            "Baseline test RMSE (m)": metrics.rmse(y_test, np.full(1000, y_train.mean())),
        }

    return Explorer(
        [left, right],
        move,
        "A polynomial fitted to a survey of a hill. As the degree rises, training error keeps "
        "falling, while test error falls and then climbs steeply.",
        handles=[Handle(right, lambda degree: (degree, 0.35))],
        degree=Control("Degree", DEGREES, 6),
        rows=Control("Training rows", [20, 30, 40, 50, 70, 100, 150, 200], 30),
        noise=slider("Noise (m)", 1, 12, 5),
    )
