"""Lesson 07: the linear model's errors, by price and by place."""

from collections.abc import Callable

import numpy as np

from errorlab import datasets, metrics
from errorlab.display.style import HELD_OUT, PALE, RULE, panel
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control
from errorlab.plots.housing import california_map

BANDS = {
    "all": (-np.inf, np.inf),
    "up to 1": (-np.inf, 1),
    "1 to 2": (1, 2),
    "2 to 3": (2, 3),
    "3 to 4": (3, 4),
    "above 4": (4, np.inf),
    "above 5": (5, np.inf),
}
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
        "All of California": True,
        "Around San Francisco Bay": bay,
        "Around Los Angeles": angeles,
        "Everywhere else": ~bay & ~angeles,
    }
    prices = {"Prediction": y_pred, "True value": y_true}
    left = california_map(longitude, latitude)
    right = panel(
        "True value ($100,000)",
        "Prediction ($100,000)",
        title="Above the line: predicted too high",
        xticks=range(6),
    )
    right.plot(y_true, y_pred, "o", color=PALE, markersize=1)
    chosen = HELD_OUT | {"markersize": 1.5, "label": "Chosen rows"}

    def move(band: str, split: str, place: str) -> Readout:
        low, high = BANDS[band]
        rows = (prices[split] > low) & (prices[split] <= high) & places[place]
        draw(left, longitude[rows], latitude[rows], **chosen)
        draw(right, y_true[rows], y_pred[rows], **chosen)
        draw(right, [0, 5], [0, 5], label="Perfect", **RULE)
        scores = {
            name: metric(y_true[rows], y_pred[rows]) if rows.any() else "none"
            for name, metric in METRICS.items()
        }
        return {"Rows": rows.sum(), **scores}

    return Explorer(
        [left, right],
        move,
        "The chosen test rows on a map of California and on a chart of prediction against truth. "
        "Rows above the diagonal are predicted too high, and those below it too low.",
        band=Control("Band ($100,000)", list(BANDS), "up to 1"),
        split=Control("Split by", list(prices), "Prediction", is_menu=True),
        place=Control("Place", list(places), "All of California", is_menu=True),
    )
