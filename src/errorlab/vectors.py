"""Turns lists, arrays and Series into plain vectors of floats, or says why it cannot."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def vector(values: ArrayLike, name: str) -> Floats:
    """One finite float per row. Floats, because squaring an integer can overflow silently."""
    try:
        if np.asarray(values).dtype.kind in "cmM":
            raise TypeError("complex numbers, dates and durations are not supported")
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, one per row ({error}).") from None
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if array.ndim != 1:
        raise ValueError(f"{name} must hold one number per row, but has shape {array.shape}.")
    for fault, where in (("NaN (a missing value)", np.isnan), ("infinity", np.isinf)):
        if where(array).any():
            raise ValueError(f"{name} holds {fault} at position {where(array).argmax()}.")
    return array


def paired(y_true: ArrayLike, y_pred: ArrayLike, name: str = "y_pred") -> tuple[Floats, Floats]:
    """Two vectors in which position i is the same row."""
    truth, prediction = vector(y_true, "y_true"), vector(y_pred, name)
    if len(truth) != len(prediction):
        raise ValueError(
            f"The lengths differ: y_true has {len(truth)} values and {name} has {len(prediction)}."
        )
    indexes = [y.index for y in (y_true, y_pred) if isinstance(y, pd.Series | pd.DataFrame)]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise ValueError(
            f"The indexes of y_true and {name} disagree, so their rows may not match. If they are "
            "in the same order, pass .to_numpy(). If not, line them up with .reindex(y_true.index)."
        )
    return truth, prediction
