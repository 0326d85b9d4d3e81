"""Why a metric cannot judge some rows, and what a reader should know about those that it can."""

import re

import numpy as np

from errorlab import metrics
from errorlab.display.wording import count, format_number
from errorlab.intervals.rows import Rows
from errorlab.vectors import Floats

DEPENDENCE = (
    "Rows are taken as in sequence when neighbours have similar errors, which widens the "
    "intervals. So give rows in time order, if they have one, and never sorted by size. Shuffled "
    "rows from one person or place look like independent rows: name them with groups=."
)


def refuse_if_unfit(metric: str, rows: Rows, predictions: dict[str, Floats]) -> None:
    for name, values in ({"y_true": rows.truth} | predictions).items():
        if metric == "RMSLE":
            metrics.logs(values, name)
        if metric == "MAPE" and (objection := mape_objection(rows, values)):
            raise ValueError(f"MAPE cannot judge these rows: {objection}. Try metric='MAE'.")


def mape_objection(rows: Rows, y_pred: Floats) -> str:
    """Why MAPE would be undefined or misleading here, or "" if it is fine."""
    y_true = rows.truth
    if zeros := int(np.sum(y_true == 0)):
        return f"it divides by the true value, which is zero in {count(zeros, 'row')}"
    if re.search(r"(°|º|deg\w*) ?[CF]\b|℃|℉|celsius|fahrenheit", rows.unit, re.IGNORECASE):
        return "this temperature scale has no true zero, so a percentage of it means nothing"
    if y_true.min() < 0 < y_true.max():
        return "the true values lie on both sides of zero, so a percentage of them would mislead"
    costs = rows.shares * np.abs((y_true - y_pred) / y_true)
    tiny = np.abs(y_true) < np.median(np.abs(y_true)) / 10
    if costs[tiny].sum() > costs.sum() / 3:
        return (
            f"{count(int(tiny.sum()), 'row')} with a true value near zero would make up "
            f"{costs[tiny].sum() / costs.sum():.0%} of it"
        )
    return ""


def cautions(y_true: Floats, name: str, y_pred: Floats, quantile: float | None) -> list[str]:
    """Signs that these predictions are not what was meant, or that their intervals are narrow."""
    notes = []
    if np.array_equal(y_true, y_pred):
        notes.append(f"{name} is exact. Was the truth passed twice, or has it leaked into a model?")
    if on_another_scale(y_true, y_pred, quantile or 0.5):
        notes.append(
            f"{name} averages {format_number(y_pred.mean())}, and the truth "
            f"{format_number(y_true.mean())}. Is one of them on another scale, such as logs or "
            "0 to 1? If so, turn it back before you score."
        )
    squares, worst = np.sort((y_true - y_pred) ** 2), len(y_true) // 100
    if worst and (tail := squares[-worst:].sum()) > squares.sum() / 4:
        notes.append(
            f"The worst 1% of rows make up {tail / squares.sum():.0%} of the squared error of "
            f"{name}. With such heavy tails, intervals for MSE and RMSE may well be too narrow."
        )
    return notes


def on_another_scale(y_true: Floats, y_pred: Floats, quantile: float) -> bool:
    """The predictions vary, lie far from the truth on average, and lose to a constant."""
    constant = np.full(len(y_true), np.quantile(y_true, quantile))
    far = abs(np.mean(y_true - y_pred)) > 0.45 * np.mean(np.abs(y_true))
    loses = metrics.pinball(y_true, y_pred, quantile) > metrics.pinball(y_true, constant, quantile)
    return bool(np.ptp(y_pred) and far and loses)
