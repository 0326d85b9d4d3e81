"""Exercise 5's two ratios, which depend on the bad labels that the student happened to draw."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from errorlab.checking.isolation import Namespace, Snapshot, is_table
from errorlab.checking.matching import is_rounded
from errorlab.checking.observe import quietly
from errorlab.checking.tasks import Needed
from errorlab.datasets import california_split
from errorlab.vectors import Floats

# Over 40,000 seeds RMSE's ratio ran from 1.57 to 1.96, and MAE's was 0.18 to 0.35 higher.
PLAUSIBLE = [(1.5, 2.05), (1.8, 2.25)]
MOST_SEEDS = 5


@cache
def california() -> tuple[Any, ...]:
    """Least squares as one matrix, so that any labels are fitted in an instant."""
    X_train, X_test, y_train, y_test = california_split()
    A, B = (np.c_[X, np.ones(len(X))] for X in (X_train, X_test))
    return y_train, np.linalg.pinv(A), [(B, y_test), (A, y_train)]


def scores_with(labels: Floats) -> list[float]:
    """RMSE and MAE on the test rows, and then on the training rows."""
    _, solver, sets = california()
    misses = [abs(y - X @ (solver @ labels)) for X, y in sets]
    return [score for miss in misses for score in (np.mean(miss**2) ** 0.5, miss.mean())]


def scores_in(namespace: Namespace) -> list[list[float]]:
    """With the clean labels, and then with each draw of bad ones that the notebook shows.

    A draw may have no name, so the student's function is also tried with the seeds in their code.
    """
    clean, corrupt = california()[0], namespace.get("corrupt_labels", print)
    seeds = re.findall(r"default_rng\((?:seed=)?([1-9]\d*)", "".join(namespace.get("_ih", [])))
    draws = [clean]
    for seed in list(dict.fromkeys(seeds))[-MOST_SEEDS:]:
        with Snapshot(namespace).isolated(corrupt), quietly(), suppress(Exception):
            draws.append(corrupt(clean.copy(), 0.05, 10, np.random.default_rng(int(seed))))
    draws += [*filter(is_table, namespace.values()), namespace.get("y_corrupted")]
    scores = []
    for labels in draws:
        with suppress(TypeError, ValueError):
            if np.size(labels) == clean.size:
                scores.append(scores_with(np.asarray(labels, float).ravel()))
    return scores


def is_own_ratio(i: int, number: float, needed: Needed) -> bool:
    """`i` is 0 for RMSE and 1 for MAE."""
    scores = np.reshape(needed["evidence"].numbers, (-1, 4))
    seen = [any(is_rounded(number, r, 2) for r in ratios) for ratios in (scores / scores[0]).T]
    rmse, mae = (sum(needed[name].numbers) for name in ("rmse_ratio", "mae_ratio"))
    # A number with all its digits was computed, perhaps from a draw that had no seed.
    is_explained = any(seen) or is_made_of(scores, number)
    is_from_another_draw = not (is_explained or round(number, 6) == number or 0 < mae < rmse + 0.09)
    low, high = PLAUSIBLE[i]
    return low <= number <= high and (seen[i] or is_from_another_draw)


def is_made_of(scores: Floats, number: float) -> bool:
    """Whether two of the scores give it, to so many digits that no other draw would."""
    made = [step.outer(scores, scores) for step in (np.divide, np.multiply, np.add, np.subtract)]
    return bool(np.isclose(made, number, rtol=1e-8, atol=0).any())
