"""Exercise 2: training and test error of polynomials."""

from functools import partial
from typing import Any

import numpy as np

from errorlab.checking.tasks import Case, Choice, Exercise, Function
from errorlab.exercises.formulas import THREE_ROWS, TWO_ROWS, linear, score
from errorlab.vectors import Floats

error = score("mse")


def polynomial_mse(
    degree: int, X_train: Floats, X_test: Floats, y_train: Floats, y_test: Floats
) -> Any:
    A, B = (X ** np.arange(1, degree + 1) for X in (X_train, X_test))
    model = linear(A, y_train)
    return error(y_train, model(A)), error(y_test, model(B))


def cases(rng: np.random.Generator) -> list[Case]:
    drawn: list[Case] = [(1, THREE_ROWS[0], TWO_ROWS[0], THREE_ROWS[1], TWO_ROWS[1])]
    # No higher than 12: at degree 15, solvers that are all valid begin to disagree.
    for degree, n, unit in [(12, 70, 1), (2, 20, 0.001), (4, 35, 1)]:
        x = np.append(np.linspace(-1, 1, n), rng.uniform(-0.95, 0.95, n // 2))[:, None]
        y = unit * (3 + 4 * np.cos(4 * x.ravel() + 1) + rng.standard_normal(len(x)))
        drawn.append((degree, x[:n], x[n:], y[:n], y[n:]))
    return drawn


degree_that = partial(
    Choice, points=3, lesson="08_train_test", wanted="one of the numbers 1, 5 and 15"
)
TASKS = [
    Function(
        name="polynomial_mse",
        points=11,
        lesson="08_train_test",
        wanted="two numbers: the training MSE, then the test MSE",
        cases=cases,
        right=polynomial_mse,
        hints=[
            "A pipeline of `PolynomialFeatures` and `LinearRegression` is a polynomial model.",
            "Call `fit` once, on the training rows. Call `predict` twice, once for each set.",
            "Score each set's predictions against that set's own targets, and return both scores.",
        ],
    ),
    degree_that(
        name="underfit_degree",
        right=lambda: 1,
        praise="Both of its errors are over 30 times the best model's. That its test error is "
        "the lower one is chance.",
        hints=[
            "An underfitted model is too stiff to follow even the rows that it was fitted on.",
            "Compare each training error with the baseline. Which is nearest to it?",
        ],
        wrong_options=[
            ("good-fit-as-underfit", 5, "Both of its errors are far below the baseline's."),
            (
                "overfit-as-underfit",
                15,
                "It follows its training rows best of all. An underfitted model misses those too.",
            ),
        ],
    ),
    degree_that(
        name="best_degree",
        right=lambda: 5,
        praise="It has the lowest test error, and almost no gap.",
        hints=[
            "You want the model that will do best on rows that it has not seen.",
            "Only one of the two error columns says anything about such rows.",
        ],
        wrong_options=[
            (
                "chosen-by-training-error",
                15,
                "It has the lowest training error, but more bends always lower that. Choose "
                "by rows that the model has not seen.",
            ),
            (
                "chosen-by-gap",
                1,
                "Its two errors are alike, but far above another model's. A small gap is "
                "not enough.",
            ),
        ],
    ),
    degree_that(
        name="overfit_degree",
        right=lambda: 15,
        praise="It has the lowest training error, yet it is not the best on new rows.",
        hints=[
            "A model overfits when more bends lower its training error and raise its test error.",
            "Compare each degree with the one before it. Which way does each error move?",
        ],
        wrong_options=[
            (
                "highest-test-error",
                1,
                "It has the worst test error, but it is as bad on its training rows, so it "
                "has memorised nothing. Look for one that is good only there.",
            ),
            (
                "small-gap-as-overfit",
                5,
                "Its test error is only slightly above its training error, which is normal.",
            ),
        ],
    ),
]

EXERCISE = Exercise(
    2,
    "Polynomial overfitting",
    "ex2_polynomial_overfitting",
    'A colleague says: "The model with the worst test error must be the one that overfits." '
    "What do you answer?",
    TASKS,
)
