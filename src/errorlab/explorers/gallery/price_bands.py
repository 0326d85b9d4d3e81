"""Lesson 07: the linear model's errors, by price and by place."""

from collections.abc import Callable

import numpy as np

from errorlab import datasets, metrics
from errorlab.display.style import (
    PALE,
    RULE,
    TOO_HIGH,
    TOO_LOW,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle
from errorlab.plots.housing import california_map

# Each band's ends, and where its handle sits on the line of perfect predictions.
BANDS = {
    "all": (-np.inf, np.inf, -0.5),
    "up to 1": (-np.inf, 1, 0.5),
    "1 to 2": (1, 2, 1.5),
    "2 to 3": (2, 3, 2.5),
    "3 to 4": (3, 4, 3.5),
    "above 4": (4, np.inf, 4.5),
    "above 5": (5, np.inf, 5.5),
}
# Where dots overlap, whichever colour is painted last would seem the more common. So the rows
# are painted in thin layers, with each colour on top in turn.
LAYERS = 12
ON_THE_MAP = 150  # With more rows the cities fill up, and the countryside's colour wins.
METRICS: dict[str, Callable[..., float]] = {
    "Mean error": metrics.mean_error,
    "MAE": metrics.mae,
    "RMSE": metrics.rmse,
    "MAPE (%)": lambda y_true, y_pred: 100 * metrics.mape(y_true, y_pred),
}


def price_bands() -> Explorer:
    y_true, y_pred = datasets.california_predictions()
    latitude, longitude = datasets.california_split()[1][:, -2:].T
    bay = (abs(latitude - 37.7) < 0.7) & (longitude < -121.7)
    angeles = (abs(latitude - 33.9) < 0.5) & (abs(longitude + 118.1) < 0.6)
    places = {
        "All of California": np.full(len(y_true), True),
        "Around San Francisco Bay": bay,
        "Around Los Angeles": angeles,
        "Everywhere else": ~bay & ~angeles,
    }
    prices = {"Prediction": y_pred, "True value": y_true}
    left = california_map(longitude, latitude)
    left.set_title(f"Up to {ON_THE_MAP} of the rows", pad=2)
    right = panel(
        "True value ($100,000)",
        "Prediction ($100,000)",
        xlim=(-0.9, 5.9),
        ylim=(-1.7, 12),
        xticks=range(6),
    )
    right.plot(y_true, y_pred, "o", color=PALE, markersize=1)
    sides = [(y_true <= y_pred, TOO_HIGH), (y_true > y_pred, TOO_LOW)]
    right.plot([], [], label="Predicted too high", **TOO_HIGH)
    right.plot([], [], label="Predicted too low", **TOO_LOW)
    squares, layer_of = (y_true - y_pred) ** 2, np.arange(len(y_true)) % LAYERS

    def move(band: str, split: str, place: str) -> Readout:
        low, high, _ = BANDS[band]
        rows = (prices[split] > low) & (prices[split] <= high) & places[place]
        sample = rows & (np.cumsum(rows) <= ON_THE_MAP)  # The test rows are in random order.
        for layer in range(LAYERS):
            for side, look in sides if layer % 2 else reversed(sides):
                painted = side & (layer_of == layer)
                style = look | {"markersize": 3, "markeredgewidth": 0, "zorder": 2 + layer}
                draw(left, longitude[sample & painted], latitude[sample & painted], **style)
                draw(right, y_true[rows & painted], y_pred[rows & painted], **style)
        draw(right, [-0.5, 5.5], [-0.5, 5.5], label="Perfect", **RULE)
        scores = {
            name: metric(y_true[rows], y_pred[rows]) if rows.any() else "none"
            for name, metric in METRICS.items()
        }
        return {
            "Rows": rows.sum(),
            **scores,
            "Share of squared error (%)": 100 * squares[rows].sum() / squares.sum(),
        }

    return Explorer(
        [left, right],
        move,
        "The chosen test rows on a map of California and on a chart of prediction against truth, "
        "each marked as predicted too high or too low.",
        handles=[Handle(right, lambda band: (BANDS[band][2],) * 2)],
        band=Control("Band ($100,000)", list(BANDS), "up to 1"),
        split=Control("Split by", list(prices), "Prediction", is_menu=True),
        place=Control("Place", list(places), "All of California", is_menu=True),
    )
