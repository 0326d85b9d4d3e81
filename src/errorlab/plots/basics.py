"""Figures that introduce the metrics, for lessons 00 to 06."""

import numpy as np

from errorlab.display.picture import Picture
from errorlab.display.style import (
    DOTS,
    GREY,
    INK,
    LINES,
    SPECKS,
    SQUARES,
    TOO_HIGH,
    panel,
    sticks,
    titled_panels,
)
from errorlab.display.wording import listed
from errorlab.vectors import Floats


def line_and_residuals(x: Floats, y_true: Floats, y_pred: Floats) -> Picture:
    ax = panel("Distance (km)", "Delivery time (minutes)")
    ax.plot(*sticks(x, y_true, y_pred), color=GREY, linewidth=2, label="Residual")
    ax.plot(x, y_pred, color=INK, label="Prediction")
    ax.plot(x, y_true, label="Real time", **DOTS)
    for at, truth, prediction in zip(x, y_true, y_pred, strict=True):
        ax.text(at + 0.15, truth, f"{truth - prediction:+g}", va="center")
    return Picture([ax], "Deliveries around a line, each joined to it by its residual.")


def misses_as_squares(misses: dict[str, list[float]]) -> Picture:
    axes = titled_panels("One square for each day", "Miss (°C)", misses, xticks=[], aspect="equal")
    for ax, sides in axes.items():
        right_edges = np.cumsum(np.add(sides, 2))
        squares = ax.bar(right_edges, sides, np.negative(sides), align="edge", **SQUARES)
        ax.bar_label(squares, np.square(sides))
        ax.margins(0.15)
    areas = listed(f"{np.sum(np.square(sides)):g} for {name}" for name, sides in misses.items())
    return Picture(axes, f"Each miss drawn as a square. The total area is {areas}.")


def descent(history: list[float]) -> Picture:
    ticks = [5, 10, 30, 100, 300]
    ax = panel("Step", "MSE (minutes², log scale)", yscale="log", ylim=(4, 1000), yticks=ticks)
    ax.plot(history, **LINES["MSE"])
    return Picture([ax], "MSE at each step of gradient descent: it drops, then levels out.")


def residuals_side_by_side(residuals: dict[str, Floats], unit: str) -> Picture:
    axes = titled_panels("Row", f"Residual ({unit})", residuals)
    for ax, values in axes.items():
        rows = np.arange(1, len(values) + 1)
        ax.stem(rows, values, linefmt=GREY, markerfmt="ko", basefmt="k")
        ax.set_xticks(rows)
    ranges = listed(f"{r.min():g} to {r.max():g} for {name}" for name, r in residuals.items())
    return Picture(axes, f"Residuals as stems from zero. They run from {ranges}.")


def cost_of_a_miss() -> Picture:
    ax = panel("Residual (minutes)", "Cost (a miss of 1 costs 1)")
    r = np.linspace(-3, 3, 121)
    ax.plot(r, r**2, label="Squared (MSE)", **LINES["MSE"])
    ax.plot(r, np.abs(r), label="Absolute (MAE)", **LINES["MAE"])
    return Picture([ax], "The squared cost is a bowl. The absolute cost is a V with a kink.")


def percentage_cost() -> Picture:
    left = panel("True sales (loaves)", "Percentage error (%)", title="Always missing by 10 loaves")
    right = panel("Prediction (loaves)", "Percentage error (%)", title="When 100 loaves were sold")
    right.sharey(left)
    truth, prediction = np.arange(4, 101), np.arange(401)
    left.plot(truth, 100 * 10 / truth, **LINES["MAPE"])
    right.plot(prediction, np.abs(100 - prediction), **LINES["MAPE"])
    return Picture(
        [left, right],
        "Left: the same miss costs far more as the truth nears zero. Right: a low prediction "
        "costs at most 100%, and a high one has no limit.",
    )


def before_and_after(y_true: Floats, before: Floats, after: Floats) -> Picture:
    both = {"Before": before, "After": after}
    axes = titled_panels("True score (points)", "Prediction (points)", both)
    ends, changed = np.array([y_true.min(), y_true.max()]), before != after
    for ax, y_pred in axes.items():
        fitted = np.polyval(np.polyfit(y_true, y_pred, 1), ends)
        ax.plot(y_true[~changed], y_pred[~changed], **SPECKS)
        ax.plot(y_true[changed], y_pred[changed], markersize=9, label="Changed rows", **TOO_HIGH)
        ax.plot(ends, fitted, label="Least-squares line", **LINES["MSE"])
        ax.plot(ends, ends, color=INK, linestyle=":", label="Perfect")
    return Picture(
        axes,
        "Predicted against true scores: a shapeless cloud with a nearly level fitted line. "
        "Afterwards, the changed rows stand far above the cloud.",
    )
