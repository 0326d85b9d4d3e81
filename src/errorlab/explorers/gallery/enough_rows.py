"""Lesson 12: how many test rows it takes to tell two models apart."""

from dataclasses import astuple

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from errorlab import datasets
from errorlab.display.style import (
    BAR,
    COLOURS,
    DOTS,
    PALE,
    RULE,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle
from errorlab.intervals.comparison import compare

SIZES = [30, 60, 125, 250, 500, 1000, 2000, 4128]
DOLLARS = 100_000


def enough_rows() -> Explorer:
    X_train, X_test, y_train, _ = datasets.california_split()
    y_test, linear = np.multiply(datasets.california_predictions(), DOLLARS)
    rivals = {
        "tree": DecisionTreeRegressor(max_depth=6, random_state=0),
        "ridge": make_pipeline(StandardScaler(), Ridge(alpha=100)),
    }
    pairs = {}
    for name, model in rivals.items():
        y_pred = model.fit(X_train, y_train * DOLLARS).predict(X_test)
        pairs[name] = [
            compare(y_test[:n], {name: y_pred[:n], "linear": linear[:n]}).pairs[0] for n in SIZES
        ]

    ax = panel(
        "Test rows",
        "Rival minus linear\n(dollars of RMSE)",
        title="Below zero, the rival is better",
        xscale="log",
        xticks=SIZES[::2],
    )
    ax.yaxis.set_animated(True)  # The rivals' intervals differ too much in size to share a scale.
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.axhline(**RULE)

    def move(rows: int, rival: str) -> Readout:
        pair = pairs[rival][SIZES.index(rows)]
        gap = pair.difference
        _, lows, highs = np.transpose([astuple(each.difference) for each in pairs[rival]])
        reach = 1.05 * np.abs([lows, highs]).max()
        ax.set_ylim(-reach, reach)
        draw(ax, *sticks(SIZES, lows, highs), color=PALE, **BAR)
        draw(ax, rows, [gap.low, gap.high], color=COLOURS["RMSE"], **BAR)
        draw(ax, rows, gap.value, **DOTS)
        return {
            "Difference (dollars)": gap.value,
            "Interval from": gap.low,
            "Interval to": gap.high,
            "Better": pair.winner or "can't tell",
        }

    return Explorer(
        [ax],
        move,
        "Intervals for the difference in RMSE between two models. They narrow as the test set "
        "grows, and give a verdict once they no longer cross zero.",
        decimals=0,
        handles=[Handle(ax, lambda rows: (rows, 0))],
        rows=Control("Test rows", SIZES, 60),
        rival=Control("Rival", list(rivals), "tree", is_menu=True),
    )
