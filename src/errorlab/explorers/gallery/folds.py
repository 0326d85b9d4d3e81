"""Lesson 09: which rows each fold holds out, and what it scores."""

from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_validate

from errorlab import datasets
from errorlab.display.style import BAR, COLOURS, HELD_OUT, INK, panel, sticks
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle
from errorlab.plots.housing import california_map

FOLD_COUNTS = range(2, 11)
ORDERS = {"As in the file": KFold, "Shuffled": partial(KFold, shuffle=True, random_state=0)}
POINTER_HEIGHT = 0.82


def folds() -> Explorer:
    X, y = map(np.array, datasets.load_california())
    latitude, longitude = X[:, -2:].T
    # Fitted beforehand, so that no move waits for ten fits.
    runs = {
        (order, k): cross_validate(
            LinearRegression(),
            X,
            y,
            cv=splitter(k),
            scoring="neg_mean_absolute_error",
            return_indices=True,
        )
        for order, splitter in ORDERS.items()
        for k in FOLD_COUNTS
    }
    left = california_map(longitude, latitude)
    right = panel("Fold", "MAE ($100,000)", xlim=(0.4, 10.6), ylim=(0, 0.9), xticks=range(1, 11))

    def move(fold: int, k: int, order: str) -> Readout:
        shown = min(fold, k) - 1  # The site draws every state, even those beyond the limits.
        held_out, scores = runs[order, k]["indices"]["test"][shown], -runs[order, k]["test_score"]
        draw(left, longitude[held_out], latitude[held_out], **HELD_OUT | {"markersize": 1})
        draw(right, *sticks(range(1, k + 1), 0, scores), color=COLOURS["MAE"], **BAR)
        draw(right, fold, POINTER_HEIGHT, label="Held-out fold", **HELD_OUT)
        draw(
            right, [0, k + 0.6], scores.mean(), color=INK, linestyle="--", label="Mean of the folds"
        )
        return {
            "Rows held out": len(held_out),
            "This fold's MAE": scores[shown],
            "Mean of the folds": scores.mean(),
            "Their standard deviation": scores.std(),
        }

    return Explorer(
        [left, right],
        move,
        "A map of one held-out fold, and a bar for each fold's MAE. In the file's order a fold "
        "is a few regions. Shuffled, it covers the state.",
        decimals=3,
        handles=[Handle(right, lambda fold: (fold, POINTER_HEIGHT))],
        fold=Control("Fold to show", range(1, 11), 1, limits=lambda k: (0, k - 1)),
        k=Control("Number of folds", FOLD_COUNTS, 5),
        order=Control("Order of rows", list(ORDERS), "As in the file", is_menu=True),
    )
