"""Exercise 3: MAPE on cheap and expensive areas."""

from typing import Any

import numpy as np

from errorlab.checking.slips import Slip, Step
from errorlab.checking.tasks import Case, Choice, Exercise, Function, Value
from errorlab.datasets import california_predictions
from errorlab.exercises.formulas import mape_percent, rows
from errorlab.vectors import Floats

kept = Step(
    lambda y, p, t: y > t,
    Slip(
        "at-or-above",
        lambda y, p, t: y >= t,
        "It keeps rows exactly at the threshold. Above means `>`, not `>=`.",
    ),
    Slip(
        "filter-on-prediction",
        lambda y, p, t: p > t,
        "It picks rows by their prediction. Go by the truth alone.",
    ),
)
counted = Step(
    lambda value, keep: value,
    Slip(
        "full-n",
        lambda value, keep: value * keep.mean(),
        "It divides by the count of all rows. Count only those that are kept.",
    ),
)


def mape_above(y_true: Floats, y_pred: Floats, threshold: float = 1) -> Any:
    keep = kept(y_true, y_pred, threshold)
    return counted(mape_percent(y_true[keep], y_pred[keep]), keep)


def threshold_cases(rng: np.random.Generator) -> list[Case]:
    """A truth at the threshold, negative truths, a small truth, and a miss that rounding hides."""
    drawn = [
        (rows(1, 2, 4, 10), rows(3, 1, 5, 6), 2.0),
        (rows(-4, -2, 5), rows(-3, -3, 6), -3.0),
        (rows(0.008, 2), rows(0.01, 3), 0.001),
        (rows(4096, 2048, 1024), rows(4095, 2048, 1024), 1500.0),
    ]
    for n, threshold in [(12, 1.0), (60, 40.0), (25, 3.5)]:
        y = threshold * np.append([1, 0.8, 1.2], rng.uniform(0.3, 3, n))
        drawn.append((y, y * np.append([1.6, 1.5, 0.6], rng.uniform(0.5, 1.6, n)), threshold))
    return drawn


MAPE_PERCENT = Function(
    name="mape_percent",
    points=5,
    lesson="05_mape",
    wanted="one number, the MAPE in percent",
    cases=lambda rng: [case[:2] for case in threshold_cases(rng)],
    right=mape_percent,
    hints=[
        "For each row, divide the size of the miss by the size of the truth.",
        "Average those shares, and then turn the fraction into percent.",
    ],
)
MAPE_ABOVE = Function(
    name="mape_above",
    points=6,
    lesson="05_mape",
    wanted="one number, the MAPE in percent of the rows whose truth is above the threshold",
    cases=threshold_cases,
    right=mape_above,
    builds_on=[MAPE_PERCENT],
    hints=[
        "Comparing an array with a number gives a mask: True or False for each row.",
        "`array[mask]` keeps the True rows. Use the same mask on both arrays.",
        "Your `mape_percent` can do the rest.",
    ],
)
TASKS = [
    MAPE_PERCENT,
    MAPE_ABOVE,
    Value(
        name="mape_all",
        points=3,
        lesson="07_california_housing",
        wanted="one number, in percent",
        inputs=california_predictions,
        working="mape_all = 100 * np.mean(abs(1 - y_pred / y_test))",
        right=Step(mape_percent, Slip("filtered", mape_above, "That leaves out cheap areas.")),
        builds_on=[MAPE_PERCENT],
        hints=[
            "One of your two functions uses every row.",
            "Give it the test targets first, and the predictions for them second.",
        ],
    ),
    Value(
        name="mape_expensive",
        points=3,
        lesson="07_california_housing",
        wanted="one number, in percent",
        inputs=california_predictions,
        working="mape_expensive = 100 * np.mean(abs(1 - y_pred / y_test)[y_test > 1])",
        right=mape_above,
        builds_on=[MAPE_ABOVE],
        hints=[
            "One of your two functions takes a threshold.",
            "The threshold is in the target's unit, which is 100,000 dollars.",
        ],
    ),
    Choice(
        name="mape_gap_reason",
        points=3,
        lesson="05_mape",
        wanted='one letter in quotes, from "A" to "D"',
        right=lambda: "C",
        praise="The cheap areas have the smaller misses, and much smaller values to divide by.",
        hints=[
            "A percentage has a top and a bottom. Either could make it large.",
            "MAE is about the top alone. Compare the two groups' MAE in the table.",
        ],
        wrong_options=[
            (
                "cheap-misses-larger",
                "A",
                "The table says otherwise: the cheap areas have the lower MAE.",
            ),
            (
                "fewer-rows",
                "B",
                "MAPE is a mean, so it does not fall just because there are fewer rows.",
            ),
            (
                "model-improved",
                "D",
                "Nothing was refitted. Each row has the same prediction as before.",
            ),
        ],
    ),
]

EXERCISE = Exercise(
    3,
    "MAPE on cheap and expensive areas",
    "ex3_mape",
    "A colleague wants to report only the lower MAPE. What would you report, and why?",
    TASKS,
)
