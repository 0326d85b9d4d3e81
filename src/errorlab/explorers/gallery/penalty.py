"""Lesson 11: α against the weights and the test error."""

from functools import cache

import numpy as np
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from errorlab import datasets, metrics
from errorlab.display.style import (
    BAR,
    COLOURS,
    CROSSES,
    GREY,
    RULE,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle
from errorlab.vectors import Floats

ALPHAS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10000, 100000]
MODELS = {"L1 (Lasso)": Lasso, "L2 (Ridge)": Ridge}


def penalty() -> Explorer:
    X_train, X_test, y_train, y_test = datasets.california_split()
    rows, features = np.arange(8), datasets.load_california()[0].columns
    left = panel(
        "Weight ($100,000)", xlim=(-1, 1), ylim=(7.6, -0.6), yticks=rows, yticklabels=features
    )
    right = panel("α", "Test RMSE ($100,000)", xscale="log", xticks=ALPHAS[::6])
    left.axvline(**RULE)

    @cache
    def fit(alpha: float, kind: str) -> tuple[Floats, float]:
        """The weights, and the test error."""
        model = make_pipeline(StandardScaler(), MODELS[kind](alpha)).fit(X_train, y_train)
        return model[-1].coef_, metrics.rmse(y_test, model.predict(X_test))

    def move(alpha: float, kind: str) -> Readout:
        w, error = fit(alpha, kind)
        draw(left, *reversed(sticks(rows, 0, w)), color=GREY, **BAR)
        draw(left, 0, rows[w == 0], **CROSSES)
        return {"Weights at exactly zero": np.sum(w == 0), "Test RMSE": error}

    return Explorer(
        [left, right],
        move,
        "Eight weights as bars, with a cross on each that is exactly zero. Beside them, test RMSE "
        "dips slightly and then climbs as alpha grows.",
        decimals=4,
        handles=[
            Handle(
                right,
                lambda alpha, kind: (alpha, fit(alpha, kind)[1]),
                sets="alpha",
                track={"color": COLOURS["RMSE"]},
            )
        ],
        alpha=Control("α", ALPHAS, 0.003),
        kind=Control("Penalty", list(MODELS), "L1 (Lasso)", is_menu=True),
    )
