"""Exercise 5: what bad training labels do to RMSE and MAE."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from errorlab import metrics
from errorlab.checking.tasks import Case, Choice, Exercise, Function, Value
from errorlab.exercises.formulas import (
    THREE_ROWS,
    TWO_ROWS,
    linear,
    rows,
    scored_on,
)
from errorlab.exercises.label_faults import label_fault
from errorlab.exercises.label_ratios import is_own_ratio, scores_in
from errorlab.vectors import Floats


def corrupt_labels(y: Floats, fraction: float, factor: float, rng: Generator) -> Floats:
    return np.where(rng.permutation(len(y)) < round(fraction * len(y)), y * factor, y)


def label_cases(rng: Generator) -> list[Case]:
    """Small, large with seeds a, a and b, ties, two of all rows but one, two to round."""
    (a, b), y = rng.integers(10**6, size=2), rng.uniform(1, 5, 400)
    return [
        (rows(2, 3, 4, 5, 6, 7), 0.5, 10, default_rng(a)),
        *((y, 0.8, 3, default_rng(seed)) for seed in (a, a, b)),
        (y.round(), 0.1, 10, default_rng(a)),
        *((np.arange(1.5, 513), 511 / 512, 2, default_rng(seed)) for seed in (a, b)),
        (rng.uniform(1, 5, 250), 0.05, 10, default_rng(b)),
        (rng.uniform(1, 5, 97), 0.2, 7, default_rng(a)),
    ]


def fit_and_score(X_train: Floats, y_train: Floats, X_test: Floats, y_test: Floats) -> Any:
    model, (X, y) = linear(X_train, y_train), scored_on((X_train, y_train), (X_test, y_test))
    return metrics.rmse(y, model(X)), metrics.mae(y, model(X))


def score_cases(rng: Generator) -> list[Case]:
    drawn = [(*THREE_ROWS, *TWO_ROWS)]
    for n, features, unit in [(80, 8, 0.001), (50, 3, 1)]:
        X = rng.standard_normal((n + 15, features))
        y = unit * (5 + X.sum(axis=1) + 2 * rng.standard_t(4, n + 15))
        drawn.append((X[:n], y[:n], X[n:], y[n:]))
    return drawn


def ratio(metric: str, i: int) -> Value:
    name = f"{metric.lower()}_ratio"
    return Value(
        name=name,
        points=2,
        lesson="06_outliers",
        wanted=f"one number, computed from your two models: the corrupted one's {metric} divided "
        "by the clean one's",
        working="clean = fit_and_score(X_train, y_train, X_test, y_test)\n"
        f"{name} = fit_and_score(X_train, y_corrupted, X_test, y_test)[{i}] / clean[{i}]",
        needs=["rmse_ratio", "mae_ratio"],
        evidence=scores_in,
        accepts=partial(is_own_ratio, i),
        builds_on=[CORRUPT_LABELS, FIT_AND_SCORE],
        hints=[
            "Call `fit_and_score` twice: once with `y_train`, once with the corrupted labels.",
            f"Use the same clean test set both times, and divide the second {metric} by the first.",
        ],
    )


CORRUPT_LABELS = Function(
    name="corrupt_labels",
    points=6,
    lesson="06_outliers",
    wanted="a new array like `y`, with `fraction` of its entries multiplied by `factor`",
    cases=label_cases,
    right=corrupt_labels,
    fault=label_fault,
    hints=[
        "Start from a copy of `y`, and work out how many rows to spoil, as a whole number.",
        "`rng.choice` can draw that many positions. Look at its `replace` option.",
        "Multiply the copy at those positions, and return it.",
    ],
)
FIT_AND_SCORE = Function(
    name="fit_and_score",
    points=5,
    lesson="07_california_housing",
    wanted="two numbers: the test RMSE, then the test MAE",
    cases=score_cases,
    right=fit_and_score,
    hints=[
        "Make a new `LinearRegression` inside the function, and fit it on the training pair.",
        "Predict for `X_test`, and score those predictions against `y_test` in two ways.",
    ],
)
TASKS = [
    CORRUPT_LABELS,
    FIT_AND_SCORE,
    ratio("RMSE", 0),
    ratio("MAE", 1),
    Choice(
        name="rose_more",
        points=2,
        lesson="06_outliers",
        wanted='"RMSE" or "MAE", in quotes',
        right=lambda: "MAE",
        praise="Lesson 06 may have led you to expect the opposite. The next step asks why.",
        hints=["Go by your two ratios, not by what you expected.", "Which ratio is the larger?"],
        wrong_options=[
            (
                "expected-not-measured",
                "RMSE",
                "That would hold for outliers among the test rows, as in lesson 06. These are "
                "among the training rows. Compare your two ratios.",
            )
        ],
    ),
    Choice(
        name="rose_more_reason",
        points=3,
        lesson="06_outliers",
        wanted='one letter in quotes, from "A" to "D"',
        right=lambda: "D",
        praise="Misses that are large and alike bring MAE up towards RMSE. A robust metric only "
        "reports the damage. To see what a robust loss does, fit lesson 04's scaled "
        "`HuberRegressor` to `y_corrupted`.",
        hints=[
            "The test labels are clean. What did the bad labels change in the predictions?",
            "Lesson 03: the more alike the misses are in size, the closer MAE comes to RMSE.",
        ],
        wrong_options=[
            (
                "few-huge-misses",
                "A",
                "That would favour RMSE, and the picture shows the whole heap moving. The "
                "spoiled rows are not in the test set.",
            ),
            (
                "mae-more-sensitive",
                "B",
                "Lesson 06 showed the opposite: a few outlying misses move RMSE more than MAE.",
            ),
            ("luck-of-the-draw", "C", "Try other seeds. The order stays the same."),
        ],
    ),
]

EXERCISE = Exercise(
    5,
    "Bad training labels",
    "ex5_label_outliers",
    'A colleague says: "We judge by MAE, so bad labels cannot hurt us." What is wrong with that, '
    "and what would you do about the labels?",
    TASKS,
)
