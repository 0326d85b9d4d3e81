"""The steps that metrics are made of. Each slip is declared here once, for every task."""

from collections.abc import Callable
from typing import Any

import numpy as np

from errorlab import metrics
from errorlab.checking.slips import Form, Slip, Step
from errorlab.vectors import Floats

NO_POWER = r"\A(?![\s\S]*\*\* ?2)"
NOT_OVER_3 = r"\A(?![\s\S]*/ ?3)"  # Exercise 1's squares over 3 are its MAE by chance.
CANCEL = "High and low misses cancel, because each keeps its sign."
N_MINUS_ONE = "It divides by one less than the number of rows. Every row counts, a perfect one too."
EARLY = "The misses are combined first, so their signs cancel. Remove each sign, then combine."


square = Step(
    np.square,
    Slip("no-square", np.positive, f"{CANCEL} Square each first.", NO_POWER),
    Slip("square-of-mean", lambda r: r.mean(keepdims=True) ** 2, EARLY),
    Slip("mae-not-mse", np.abs, "It takes each miss's size, as MAE does. Square it.", NOT_OVER_3),
    Slip(
        "sign-kept",
        lambda r: r * abs(r),
        "A square has kept its minus sign. In Python write `(-3) ** 2`, not `-3 ** 2`.",
        r"- ?[\d.]+ ?(\*\*|\+)",
    ),
)
size = Step(
    np.abs,
    Slip("no-absolute", np.positive, f"{CANCEL} Drop each sign first."),
    Slip("absolute-of-mean", lambda r: abs(r.mean(keepdims=True)), EARLY, "abs"),
    Slip("mse-not-mae", np.square, "It squares each miss. Take its absolute value."),
)
mean = Step(
    np.mean,
    Slip(
        "sum-not-mean",
        np.sum,
        "It adds up the rows and stops, so it grows with every row. Divide by their number.",
    ),
    Slip("n-minus-one", lambda costs: costs.sum() / (costs.size - 1), N_MINUS_ONE),
    Slip(
        "not-combined",
        np.positive,
        "The rows are never combined, so each has its own number. Take their mean.",
    ),
    Slip(
        "last-term-divided",
        lambda costs: costs[:-1].sum() + costs[-1] / costs.size,
        "`/` comes before `+`, so only the last term is divided. Put the sum in brackets.",
        r"\+.*/",
    ),
)
root = Step(
    lambda value, costs: np.sqrt(value),
    Slip(
        "no-root",
        lambda value, costs: value,
        "The root is missing, so it is still in squared units.",
    ),
    Slip(
        "root-before-mean",
        lambda value, costs: mean(np.sqrt(costs)),
        "That is the MAE, which a root of each square gives too. Square, average, and root last.",
    ),
    Slip(
        "divide-after-root",
        lambda value, costs: np.sqrt(value / costs.size),
        "It divides by n after the root. The whole mean belongs under the root.",
    ),
    Slip(
        "half-not-root",
        lambda value, costs: value / 2,
        "That halves the MSE, as `** 1/2` does without brackets. Take its root.",
    ),
)
no_root = Step(
    np.positive,
    Slip("extra-root", np.sqrt, "A root is taken at the end, which this metric does not have."),
)

share = Step(
    lambda miss, y, p: miss / abs(y),
    Slip(
        "denominator-sign",
        lambda miss, y, p: miss / y,
        "A negative truth makes its row's error negative. Divide by the size of the truth.",
    ),
    Slip(
        "divided-by-prediction",
        lambda miss, y, p: miss / abs(p),
        "It divides by the prediction, as when the arguments are swapped. Divide by the truth.",
    ),
)
percent = Step(
    lambda value: 100 * value,
    Slip("fraction-not-percent", np.positive, "It is a fraction. The task asks for percent."),
)
scored_on = Step(
    lambda train, test: test,
    Slip(
        "scored-on-training",
        lambda train, test: train,
        "Those are training errors. Score the rows that the model has not seen.",
    ),
)


def mse(y_true: Floats, y_pred: Floats) -> Any:
    return no_root(mean(square(y_true - y_pred)))


def rmse(y_true: Floats, y_pred: Floats) -> Any:
    squares = square(y_true - y_pred)
    return root(mean(squares), squares)


def mae(y_true: Floats, y_pred: Floats) -> Any:
    return no_root(mean(size(y_true - y_pred)))


def mape_percent(y_true: Floats, y_pred: Floats) -> Any:
    misses = size(y_true - y_pred)
    return percent(mean(share(misses, y_true, y_pred)))


# Where a metric is one step of a longer task: each by its name in a slip, and in a sentence.
SCORES: dict[tuple[str, str], Form] = {
    ("mse", "MSE"): metrics.mse,
    ("rmse", "RMSE"): metrics.rmse,
    ("mae", "MAE"): metrics.mae,
    ("r2", "R², which `score` and the default scorer give"): lambda y, p: (
        1 - metrics.mse(y, p) / y.var()
    ),
}


def score(metric: str) -> Step:
    """The step that computes a metric. Its slips are the other metrics."""
    others = [
        Slip(f"{name}-not-{metric}", form, f"Each score is {words}. It should be {metric.upper()}.")
        for (name, words), form in SCORES.items()
        if name != metric
    ]
    return Step(SCORES[metric, metric.upper()], *others)


def linear(X: Floats, y: Floats, *, alpha: float = 0) -> Callable[[Floats], Floats]:
    """What `LinearRegression` or `Ridge` would predict, in a fiftieth of the time."""
    centre, level, size = X.mean(axis=0), y.mean(), X.shape[1]
    table = np.vstack([X - centre, np.sqrt(alpha) * np.eye(size)])
    weights = np.linalg.lstsq(table, np.append(y - level, np.zeros(size)))[0]
    return lambda rows: level + (rows - centre) @ weights


def rows(*values: float) -> Floats:
    return np.array(values, float)


# Features and targets that can be fitted and scored on paper.
THREE_ROWS, TWO_ROWS = (rows(0, 1, 2)[:, None], rows(2, 3, 7)), (rows(3, 4)[:, None], rows(8, 14))
