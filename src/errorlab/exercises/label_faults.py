"""What may be wrong with exercise 5's `corrupt_labels`, for which many results are right."""

import math

import numpy as np

from errorlab.checking.tasks import Case
from errorlab.checking.verdicts import Cause
from errorlab.vectors import Floats

WRONG_SHAPE = Cause("wrong-shape", "It should return the whole array, spoiled labels and others.")
MESSAGES = {
    "nothing-changed": "No label has changed. Store the products in the copy, and return the copy.",
    "other-change": "The changed labels are not their old values times `factor`.",
    "with-replacement": "A row can be drawn twice, so too few change. Draw without replacement.",
    "wrong-count": "It does not always change exactly `fraction` of the rows. Draw that many "
    "positions.",
    "first-rows": "It spoils one block of rows. Draw them at random.",
    "own-seed": "It picks the same rows for every `rng`. Draw from the one that is passed in.",
    "row-out-of-reach": "The first or the last row is never drawn. Every row needs its chance.",
    "rng-ignored": "The same seed gave different rows. Draw from the `rng` that is passed in.",
}


def label_fault(cases: list[Case], results: list[Floats]) -> Cause | None:
    """The first that is found: in what is done to a row, in how many rows, or in which."""
    changed, counted, multiplied = [], [], []
    for (y, fraction, factor, _), new in zip(cases, results, strict=True):
        if new.shape != y.shape:
            return WRONG_SHAPE
        rows, wanted = ~np.isclose(new, y, 1e-6, 0), fraction * len(y)
        changed.append(rows)
        counted.append(math.floor(wanted + 1e-9) <= rows.sum() <= math.ceil(wanted))
        multiplied.append(np.allclose(new[rows], y[rows] * factor, 1e-6))
    _, first, same_seed, other_seed, _, most, most_again, *_ = changed
    findings = {
        "nothing-changed": not first.any(),
        "with-replacement": 185 < first.sum() < 256,  # 320 draws from 400 rows reach about 220.
        "other-change": not all(multiplied),
        "wrong-count": not all(counted),
        "first-rows": np.diff(first).sum() <= 2,
        "own-seed": (first == other_seed).all(),
        "rng-ignored": (first != same_seed).any(),
        "row-out-of-reach": not (most | most_again)[[0, -1]].all(),
    }
    return next((Cause(name, MESSAGES[name]) for name, found in findings.items() if found), None)
