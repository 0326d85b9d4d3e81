"""The rows that `report` and `compare` are given: their truth, weights and groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from errorlab.vectors import Floats, aligned, row_weights

LARGEST = 1e50  # An interval for MSE takes fourth powers, and then sums them.


@dataclass(frozen=True)
class Rows:
    """`shares` are the weights, scaled to add up to 1. `groups` are numbered as they appear."""

    truth: Floats
    shares: Floats
    groups: NDArray[np.intp]
    unit: str

    def quantile(self, values: Floats, level: float) -> float:
        """Where the rows divide exactly between two values, the point halfway."""
        around = np.clip([level - 1e-10, level + 1e-10], 0, 1)
        return float(np.quantile(values, around, weights=self.shares, method="inverted_cdf").mean())


def read_rows(
    y_true: ArrayLike,
    predictions: dict[str, ArrayLike],
    unit: str | None,
    groups: ArrayLike | None,
    sample_weight: ArrayLike | None,
) -> tuple[Rows, dict[str, Floats]]:
    """The rows, and each column of predictions. Rows of weight zero are left out."""
    if not isinstance(unit, str | None):
        raise ValueError(
            f'unit is the name of the target\'s unit, such as "minutes", not {unit!r}.'
        )
    named = {"y_true": y_true} | predictions
    if groups is not None:
        named["groups"] = group_numbers(groups)
    columns = dict(zip(named, aligned(**named), strict=True))
    for name, values in columns.items():
        if np.abs(values).max() > LARGEST:
            raise ValueError(f"{name} holds a value beyond {LARGEST:g}. Use a larger unit.")
    weights = row_weights(y_true, sample_weight)
    kept = weights > 0
    shares = weights[kept] / weights.sum()
    labels = columns.get("groups", np.arange(len(kept)))[kept]
    numbers = pd.factorize(labels)[0]
    if np.bincount(numbers, shares).max() > 1 - 1e-9:
        raise ValueError("An interval needs at least 2 rows or groups, and only 1 counts here.")
    rows = Rows(columns["y_true"][kept], shares, numbers, unit or "")
    return rows, {name: columns[name][kept] for name in predictions}


def group_numbers(groups: Any) -> ArrayLike:
    labels = np.asarray(groups, dtype=object).squeeze()
    if labels.ndim != 1:
        raise ValueError(
            "groups must hold one label for each row, as a column such as table['customer'] does, "
            f"but has shape {labels.shape}."
        )
    numbers = pd.factorize(labels)[0]
    if numbers.min(initial=0) < 0:
        raise ValueError(f"groups has a missing label at position {numbers.argmin()}.")
    return pd.Series(numbers, groups.index) if hasattr(groups, "iloc") else numbers
