"""Exercise 1: MSE, RMSE and MAE by hand, in NumPy and in scikit-learn."""

from functools import partial

import numpy as np

from errorlab.checking.slips import Slip, Step
from errorlab.checking.tasks import Case, Exercise, Function, Value
from errorlab.exercises.formulas import mae, mse, rmse, rows


def cases(rng: np.random.Generator) -> list[Case]:
    """The second is so small that any rounding shows."""
    on_paper = [(rows(5, 3, 8), rows(6, 1, 12)), (rows(0.001, 0.002, 0.004), rows(0, 0, 0))]
    drawn = [rng.normal([[0], [1]], size, (2, n)) for n, size in [(2, 3), (7, 2), (30, 9)]]
    return [*on_paper, *map(tuple, drawn)]


signs = Step(
    np.positive,
    Slip("sign-reversed", np.negative, "That is prediction minus truth. Start from the truth."),
    Slip("signs-dropped", np.abs, "Those are the sizes of the misses. A residual keeps its sign."),
    Slip("already-squared", np.square, "Those are the squares, which are the next step."),
    Slip("row-left-out", lambda r: r[r != 0], "A perfect row has a residual too. List all four."),
)
whole_mae = Step(mae, Slip("rmse-not-mae", rmse, "That is RMSE. MAE squares nothing."))
ROUNDED_EARLY = Slip(
    "rounded-early",
    lambda y, p: round(mse(y, p), 2) ** 0.5,
    "That is the root of an MSE that was already rounded. Round only at the end.",
)

on_four_rows = partial(
    Value,
    inputs=lambda: (rows(3, 5, 2, 7), rows(2.5, 5.5, 2, 6)),
)
by_hand = partial(on_four_rows, points=2, wanted="one number", decimals=2)
in_numpy = partial(Function, points=3, cases=cases)

COMPUTE_MSE = in_numpy(
    name="compute_mse",
    lesson="01_mse",
    wanted="one number, the mean of the squared residuals",
    right=mse,
    hints=[
        "Subtracting two arrays gives every residual at once.",
        "`** 2` squares each entry of an array, and `np.mean` averages one.",
        "Use the function's own arguments, and hand the number back with `return`.",
    ],
)
TASKS = [
    by_hand(
        name="hand_residuals",
        lesson="00_start_here",
        wanted="four numbers, one for each row, in the rows' order",
        right=lambda y, p: signs(y - p),
        working="hand_residuals = y_true - y_pred",
        hints=[
            "A residual is the truth minus the prediction, for one row.",
            "Keep the signs. A prediction that was too high has a negative residual.",
        ],
    ),
    by_hand(
        name="hand_mse",
        lesson="01_mse",
        right=mse,
        working="hand_mse = np.mean((y_true - y_pred) ** 2)",
        hints=[
            "Square each of your four residuals. The square of a negative number is positive.",
            "Add the squares and divide by the number of rows. The perfect row counts too.",
        ],
    ),
    by_hand(
        name="hand_rmse",
        lesson="02_rmse",
        right=Step(rmse, ROUNDED_EARLY),
        working="hand_rmse = np.mean((y_true - y_pred) ** 2) ** 0.5",
        hints=[
            "Start from your MSE, with all its digits.",
            "Take its square root. The root of a number below 1 is larger than the number.",
        ],
    ),
    by_hand(
        name="hand_mae",
        lesson="03_mae",
        right=whole_mae,
        working="hand_mae = np.mean(abs(y_true - y_pred))",
        hints=[
            "Write down the four residuals without their signs.",
            "Add them and divide by the number of rows. The perfect row counts too.",
        ],
    ),
    COMPUTE_MSE,
    in_numpy(
        name="compute_rmse",
        lesson="02_rmse",
        wanted="one number, the root of the mean of the squared residuals",
        right=rmse,
        builds_on=[COMPUTE_MSE],
        hints=[
            "You already have a function for everything but the last step. You may call it.",
            "`np.sqrt` takes a root. It goes around the mean, not inside it.",
        ],
    ),
    in_numpy(
        name="compute_mae",
        lesson="03_mae",
        wanted="one number, the mean size of the residuals",
        right=whole_mae,
        hints=[
            "This is MSE with another way of removing the signs.",
            "`np.abs` drops the sign of each entry. It goes inside the mean.",
        ],
    ),
    on_four_rows(
        name="sklearn_scores",
        points=3,
        lesson="02_rmse",
        wanted="three numbers in a list or tuple: MSE, RMSE, MAE",
        right=lambda y, p: [mse(y, p), rmse(y, p), mae(y, p)],
        working="r = y_true - y_pred\n"
        "sklearn_scores = [np.mean(r**2), np.mean(r**2) ** 0.5, np.mean(abs(r))]",
        hints=[
            "`sklearn.metrics` has a function for each, named after the metric in full words.",
            "Each takes `y_true` and then `y_pred`. Put the three results in one list.",
        ],
    ),
]

EXERCISE = Exercise(
    1,
    "Metrics by hand",
    "ex1_by_hand",
    "Why is RMSE larger than MAE here, and when would they be equal?",
    TASKS,
)
