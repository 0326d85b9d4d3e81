"""The course's formulas. A residual is always `y_true - y_pred`."""

import numpy as np
from numpy.typing import ArrayLike

from errorlab.vectors import Floats, paired, vector


def residuals(y_true: ArrayLike, y_pred: ArrayLike) -> Floats:
    """Truth minus prediction: positive where the prediction was too low."""
    y_true, y_pred = paired(y_true, y_pred)
    return y_true - y_pred


def mean_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean residual, or bias."""
    return float(np.mean(residuals(y_true, y_pred)))


def mse(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Mean squared error, in the target's unit squared."""
    return float(np.mean(residuals(y_true, y_pred) ** 2))


def rmse(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Root mean squared error, in the target's unit."""
    return float(np.sqrt(mse(y_true, y_pred)))


def mae(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Mean absolute error: the size of the average miss."""
    return float(np.mean(np.abs(residuals(y_true, y_pred))))


def median_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The miss that half of the rows stay within."""
    return float(np.median(np.abs(residuals(y_true, y_pred))))


def huber(y_true: ArrayLike, y_pred: ArrayLike, delta: float = 1.0) -> float:
    """Mean Huber loss: half the square for misses up to delta, and a straight line beyond."""
    if not delta > 0:
        raise ValueError(f"delta must be above zero, not {delta}.")
    miss = np.abs(residuals(y_true, y_pred))
    return float(np.mean(np.where(miss <= delta, miss**2 / 2, delta * (miss - delta / 2))))


def mape(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Mean absolute percentage error, as a fraction like scikit-learn's: 0.25 means 25%."""
    y_true, y_pred = paired(y_true, y_pred)
    if (y_true == 0).any():
        raise ValueError(
            f"MAPE divides by y_true, which is zero at position {(y_true == 0).argmax()}. "
            "Use MAE or MASE."
        )
    return float(np.mean(np.abs((y_true - y_pred) / y_true)))


def smape(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Symmetric MAPE, as a fraction from 0 to 2. Predicting 0 for 0 counts as no error."""
    y_true, y_pred = paired(y_true, y_pred)
    size = (np.abs(y_true) + np.abs(y_pred)) / 2
    return float(np.mean(np.abs(y_true - y_pred) / np.where(size == 0, 1, size)))


def mase(y_true: ArrayLike, y_pred: ArrayLike, y_train: ArrayLike) -> float:
    """MAE, divided by the MAE of "same as last time" on y_train, which must be in time order."""
    steps = np.abs(np.diff(vector(y_train, "y_train")))
    if not steps.any():
        raise ValueError("MASE divides by the changes in y_train, and y_train never changes.")
    return mae(y_true, y_pred) / float(np.mean(steps))


def best_constant_for_mape(y_true: ArrayLike) -> float:
    """The one prediction with the lowest MAPE: a median in which each row weighs 1 / |y|."""
    y = vector(y_true, "y_true")
    if (y == 0).any():
        raise ValueError("MAPE divides by y_true, which holds a zero.")
    return float(np.quantile(y, 0.5, weights=1 / np.abs(y), method="inverted_cdf"))
