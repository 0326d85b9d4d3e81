"""Lesson 04: three losses fit the same deliveries, and one delivery can be moved."""

import numpy as np
from sklearn.linear_model import HuberRegressor, LinearRegression, QuantileRegressor

from errorlab import datasets
from errorlab.display.style import (
    DOTS,
    LINES,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider

ACROSS = np.array([0, 31])


def three_fits() -> Explorer:
    x, y = datasets.deliveries()
    ax = panel("Distance (km)", "Delivery time (minutes)", xlim=ACROSS, ylim=(0, 128))
    ax.plot(x, y, **DOTS)
    models = {
        "MSE": LinearRegression(),
        "Huber": HuberRegressor(max_iter=1000),
        "MAE": QuantileRegressor(alpha=0),
    }

    def move(minutes: int, distance: float) -> Readout:
        all_x, all_y = np.append(x, distance), np.append(y, minutes)
        centre, scale = all_x.mean(), all_x.std()
        slopes = {}
        for name, model in models.items():
            model.fit((all_x[:, None] - centre) / scale, all_y)
            slope = model.coef_[0] / scale
            ends = model.intercept_ + slope * (ACROSS - centre)
            draw(ax, ACROSS, ends, label=f"{name} fit", **LINES[name])
            slopes[f"{name} slope (minutes per km)"] = slope
        draw(ax, distance, minutes, label="Movable", **DOTS | {"marker": "*", "markersize": 14})
        return slopes

    return Explorer(
        [ax],
        move,
        "Eight deliveries, one movable delivery and three fitted lines. A late delivery tilts "
        "the MSE line, while the Huber and MAE lines stay near the other eight.",
        handles=[Handle(ax, lambda minutes, distance: (distance, minutes))],
        minutes=slider("Its time (minutes)", 5, 120, 90, 5),
        distance=slider("Its distance (km)", 0.5, 30, 7.5, 0.5),
    )
