"""Turns lists, arrays and Series into plain vectors of floats, or says why it cannot."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def vector(values: Any, name: str) -> Floats:
    """One finite float per row. Floats, because squaring an integer can overflow silently."""
    try:
        # A torch tensor may be on a GPU, or of a type that NumPy lacks, such as bfloat16.
        array = np.asarray(values.tolist() if hasattr(values, "detach") else values)
        # With a time zone, pandas' dates arrive as objects that would turn into numbers.
        dates = array.dtype == object and any(hasattr(item, "tzinfo") for item in array.flat)
        if dates or array.dtype.kind in "cmM":
            raise TypeError("complex numbers, dates and durations are not supported")
        if array.dtype.kind in "iu" and (np.abs(array) > 2**53).any():
            raise TypeError("whole numbers above 9e15 lose digits: subtract a common amount first")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, one per row ({error}).") from None
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Leave those rows out of every column.")
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if array.ndim != 1:
        raise ValueError(f"{name} must hold one number per row, but has shape {array.shape}.")
    if not (finite := np.isfinite(array)).all():
        raise ValueError(
            f"{name} holds NaN (a missing value) or infinity at position {finite.argmin()}."
        )
    return array


def aligned(**columns: Any) -> list[Floats]:
    """Named columns as vectors in which position i is the same row."""
    vectors = {name: vector(values, name) for name, values in columns.items()}
    for (first, a), (second, b) in pairwise(vectors.items()):
        if len(a) != len(b):
            raise ValueError(
                f"The lengths differ: {first} has {len(a)} values and {second} has {len(b)}."
            )
    indexes = {name: values.index for name, values in columns.items() if hasattr(values, "iloc")}
    for first, second in pairwise(indexes):
        if not indexes[first].equals(indexes[second]):
            raise ValueError(
                f"The indexes of {first} and {second} disagree, so their rows may not match. If "
                "they are in the same order, pass .to_numpy(). If not, match them with .reindex()."
            )
    return list(vectors.values())


def paired(y_true: ArrayLike, y_pred: ArrayLike) -> list[Floats]:
    return aligned(y_true=y_true, y_pred=y_pred)


def row_weights(y_true: ArrayLike, sample_weight: ArrayLike | None) -> Floats:
    if sample_weight is None:
        return np.ones(len(y_true))  # type: ignore[arg-type]
    _, weights = aligned(y_true=y_true, sample_weight=sample_weight)
    if (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must have no negative values, and at least one above zero.")
    return weights
