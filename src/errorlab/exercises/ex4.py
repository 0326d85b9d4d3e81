"""Exercise 4: cross-validated RMSE."""

from functools import cache, partial
from typing import Any

import numpy as np

from errorlab.checking.slips import Slip, Step
from errorlab.checking.tasks import Case, Choice, Exercise, Function, Value
from errorlab.datasets import load_california
from errorlab.exercises.formulas import linear, rows, score
from errorlab.vectors import Floats

SHUFFLED = "That comes from shuffled folds. Keep the rows in order: pass the plain number as `cv`."
error = score("rmse")
returned = Step(
    np.positive,
    Slip(
        "sign-not-flipped",
        np.negative,
        "They are negative, as a scorer returns them. Flip the sign.",
    ),
    Slip("mean-not-folds", np.mean, "That is the folds' mean, which hides their spread."),
)


def cv_rmse(model: Any, X: Floats, y: Floats, folds: int | tuple[int, ...]) -> Any:
    """`folds` is their number, or the rows at which they are cut."""
    scores = []
    for part in np.array_split(np.arange(len(y)), folds):
        train = np.delete(X, part, 0), np.delete(y, part)
        predict = linear(*train, alpha=getattr(model, "alpha", 0))
        scores.append(error(y[part], predict(X[part])))
    return returned(np.array(scores))


def cut_at(*edges: int) -> Any:
    """The task does not say which fold gets a row that is left over, as one of 25 rows is."""
    return lambda model, X, y, folds: cv_rmse(model, X, y, edges if len(y) == 25 else folds)


def cases(rng: np.random.Generator) -> list[Case]:
    from sklearn.linear_model import LinearRegression, Ridge

    x, y = np.arange(4.0)[:, None], rows(1, 2, 6, 9)
    drawn = [(LinearRegression(), x, y, 2)]
    for model, n, folds, unit in [(Ridge(2), 25, 3, 0.001), (Ridge(20), 40, 2, 1)]:
        # Sorted rows on a curve, so that shuffled folds score far better than folds in order.
        X = np.column_stack([np.linspace(-2, 2, n), rng.standard_normal(n)])
        y = 3 * X[:, 0] ** 2 + X[:, 1] + rng.standard_normal(n)
        drawn.append((model, X, unit * y, folds))
    return drawn


@cache
def five_scores() -> Case:
    X, y = map(np.array, load_california())
    return (cv_rmse(None, X, y, 5),)


CV_RMSE = Function(
    name="cv_rmse",
    points=9,
    lesson="09_cross_validation",
    wanted="one positive RMSE for each fold, in the folds' order",
    cases=cases,
    right=cv_rmse,
    also_right=[cut_at(8, 17), cut_at(8, 16), cut_at(9, 18)],
    hints=[
        "`cross_val_score` returns one score per fold. It needs `cv` and `scoring`.",
        "Lesson 09 has a table of scorer names.",
        "A scorer's results are negated errors. Undo that before you return them.",
    ],
)
of_the_scores = partial(
    Value, points=4, lesson="09_cross_validation", builds_on=[CV_RMSE], inputs=five_scores
)
TASKS = [
    CV_RMSE,
    of_the_scores(
        name="cv_mean",
        wanted="one number, the mean of the five RMSEs",
        right=Step(
            np.mean,
            Slip("median", np.median, "That is the middle fold's score, not the mean of all five."),
            Slip("shuffled", lambda _: 0.729, SHUFFLED, "[Ss]huffle", slack=0.008),
        ),
        working="cv_mean = np.mean(scores)",
        hints=[
            "Start from the five scores of a `LinearRegression` on all of `X` and `y`.",
            "Average them as they are. They are already RMSEs.",
        ],
    ),
    of_the_scores(
        name="cv_std",
        wanted="one number, the standard deviation of the five RMSEs",
        right=Step(np.std, Slip("variance", np.var, "That is the variance. Take its root.")),
        also_right=[partial(np.std, ddof=1)],
        working="cv_std = np.std(scores)",
        hints=[
            "Use the same five scores as for the mean.",
            "NumPy has a function for the standard deviation, with a three-letter name.",
        ],
    ),
    Choice(
        name="neg_prefix_reason",
        points=3,
        lesson="09_cross_validation",
        wanted='one letter in quotes, from "A" to "D"',
        right=lambda: "B",
        praise="A search can then keep the highest score, without knowing what it measures.",
        hints=[
            "Think about `GridSearchCV`, which must pick a winner under any scorer.",
            'Why does the scorer `"r2"` have no prefix?',
        ],
        wrong_options=[
            (
                "sign-as-direction",
                "A",
                "Squaring has removed the residuals' signs, so RMSE cannot tell high from low.",
            ),
            (
                "sign-as-baseline",
                "C",
                "That is what a negative R² means. This scorer is negative for good models too.",
            ),
            (
                "sign-as-test-set",
                "D",
                "The same scorer is negative on training rows too. It does not know which it has.",
            ),
        ],
    ),
]

EXERCISE = Exercise(
    4,
    "Cross-validation",
    "ex4_cross_validation",
    "Another model gets a mean RMSE that is 0.01 lower on five folds. What would you want to see "
    "before you call it better?",
    TASKS,
)
