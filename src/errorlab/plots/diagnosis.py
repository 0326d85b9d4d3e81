"""Figures that diagnose a model, for lessons 08 to 12."""

from typing import Any

import numpy as np
from matplotlib.ticker import EngFormatter
from numpy.typing import ArrayLike

from errorlab import datasets
from errorlab.display.picture import Picture
from errorlab.display.style import (
    DUST,
    INK,
    LINES,
    PALE,
    RULE,
    SPECKS,
    TEST,
    TRAIN,
    panel,
    titled_panels,
)
from errorlab.display.wording import with_unit
from errorlab.vectors import Floats, paired


def polynomial_fits(X: Floats, y: Floats, models: dict[int, Any]) -> Picture:
    titled = {f"Degree {degree}": model for degree, model in models.items()}
    axes = titled_panels("Position (km)", "Height (m)", titled, ylim=(-15, 90))
    grid = np.linspace(-1, 1, 300)
    for ax, model in axes.items():
        ax.plot(grid, datasets.hill(grid), color=PALE, linewidth=4, label="True hill")
        ax.plot(grid, model.predict(grid[:, None]), color=INK)
        ax.plot(X, y, **SPECKS)
    return Picture(
        axes,
        "Polynomials fitted to a hill. The simplest misses its shape, the middle one follows it, "
        "and the most flexible swings far away at the edges.",
    )


def learning_curve(rows: list[int], train: ArrayLike, test: ArrayLike) -> Picture:
    """Students' copies of lesson 08 from 0.1.0 draw this."""
    ax = panel("Training rows", "RMSE (m)", xscale="log", xticks=rows)
    ax.plot(rows, train, label="Training", **TRAIN)
    ax.plot(rows, test, label="Test", **TEST)
    return Picture([ax], "With more rows, test error falls and training error rises to meet it.")


def residual_gallery(sets: dict[str, tuple[Floats, Floats]]) -> Picture:
    axes = titled_panels("Prediction (minutes)", "Residual (minutes)", sets)
    for ax, (y_true, y_pred) in axes.items():
        ax.axhline(**RULE)
        ax.plot(y_pred, y_true - y_pred, **SPECKS)
    return Picture(
        axes, "Residual plots with one RMSE: a level band, a U, a band above zero, and a fan."
    )


def three_views(unit: str, **settings: Any) -> list[Any]:
    """Panels for residuals, each with the line that healthy ones follow."""
    axes = [panel(x, **settings) for x in ("Prediction", "Row, in order", "Expected if normal")]
    axes[0].set_ylabel(with_unit("Residual", unit), parse_math=False)
    axes[0].axhline(**RULE)
    axes[1].axhline(**RULE)
    axes[2].axline((0, 0), slope=1, **RULE)
    return axes


def three_clouds(y_pred: Floats, r: Floats) -> list[tuple[Any, Floats]]:
    """The x and y values for each of the three views of the residuals `r`."""
    from scipy.special import ndtri  # Most lessons start without SciPy.

    rows = np.arange(len(r))
    if_normal = r.mean() + r.std() * ndtri((rows + 0.5) / len(r))
    return [(y_pred, r), (rows, r), (if_normal, np.sort(r))]


def residual_views(y_true: ArrayLike, y_pred: ArrayLike, unit: str = "") -> Picture:
    y_true, y_pred = paired(y_true, y_pred)
    axes = three_views(unit)
    for ax, (x, r) in zip(axes, three_clouds(y_pred, y_true - y_pred), strict=True):
        ax.plot(x, r, **(DUST if len(r) > 500 else SPECKS))
        ax.locator_params(axis="x", nbins=3)
        for axis, values in (ax.xaxis, x), (ax.yaxis, r):
            if np.abs(values).max() >= 1e4:  # There is room for 500k, and not for 500,000.
                axis.set_major_formatter(EngFormatter(sep=""))
    return Picture(axes, "Residuals against the prediction, in order, and in a Q-Q plot.")


def norms() -> Picture:
    ax = panel("Blocks east", "Blocks north", aspect="equal")
    ax.plot([0, 3, 3], [0, 0, 4], label="L1: along the streets", **LINES["MAE"])
    ax.plot([0, 3], [0, 4], marker="o", label="L2: in a straight line", **LINES["MSE"])
    ax.set(xticks=range(-2, 6), yticks=range(5))
    ax.grid(color=PALE)
    return Picture(
        [ax],
        "Two routes to a point 3 blocks east and 4 north: 7 by street, 5 in a straight line.",
    )
