"""The course's formulas. A residual is always `y_true - y_pred`."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from errorlab.vectors import Floats, aligned, paired, row_weights, vector

Weights = ArrayLike | None  # A row of weight 3 counts as three rows.


def residuals(y_true: ArrayLike, y_pred: ArrayLike) -> Floats:
    """Truth minus prediction: positive where the prediction was too low."""
    y_true, y_pred = paired(y_true, y_pred)
    return y_true - y_pred


def mean_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean residual, or bias."""
    return float(np.mean(residuals(y_true, y_pred)))


def mse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None) -> float:
    """Mean squared error, in the target's unit squared."""
    return _mean(residuals(y_true, y_pred) ** 2, y_true, sample_weight)


def rmse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None) -> float:
    """Root mean squared error, in the target's unit."""
    return float(np.sqrt(mse(y_true, y_pred, sample_weight=sample_weight)))


def mae(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None) -> float:
    """Mean absolute error: the size of the average miss."""
    return _mean(np.abs(residuals(y_true, y_pred)), y_true, sample_weight)


def median_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The miss that half of the rows stay within."""
    return float(np.median(np.abs(residuals(y_true, y_pred))))


def huber(y_true: ArrayLike, y_pred: ArrayLike, delta: float = 1.0) -> float:
    """Mean Huber loss: half the square for misses up to delta, and a straight line beyond."""
    return float(np.mean(huber_costs(y_true, y_pred, delta)))


def huber_costs(y_true: ArrayLike, y_pred: ArrayLike, delta: float) -> Floats:
    if not delta > 0:
        raise ValueError(f"delta must be above zero, not {delta}.")
    miss = np.abs(residuals(y_true, y_pred))
    return np.where(miss <= delta, miss**2 / 2, delta * (miss - delta / 2))


def pinball(
    y_true: ArrayLike, y_pred: ArrayLike, quantile: float, *, sample_weight: Weights = None
) -> float:
    """Mean pinball loss: each unit too low costs `quantile`, and each too high `1 - quantile`."""
    return _mean(pinball_costs(y_true, y_pred, quantile), y_true, sample_weight)


def pinball_costs(y_true: ArrayLike, y_pred: ArrayLike, quantile: float) -> Floats:
    """The pinball loss of each row."""
    if not (isinstance(quantile, Real) and 0 < float(quantile) < 1):
        raise ValueError(
            f"quantile must be a number between 0 and 1, not {quantile!r}. If too low costs 4 and "
            "too high costs 1, it is 4 / (4 + 1) = 0.8."
        )
    r = residuals(y_true, y_pred)
    return np.where(r > 0, quantile, 1 - quantile) * np.abs(r)


def coverage(y_true: ArrayLike, low: ArrayLike, high: ArrayLike) -> float:
    """The share of rows that lie in their prediction interval, ends included.

    Two separately fitted quantiles can cross. A row whose low is above its high is not covered.
    """
    y_true, low, high = aligned(y_true=y_true, low=low, high=high)
    if (low > high).all():
        raise ValueError("low is above high in every row. The order is y_true, low, high.")
    return float(np.mean((low <= y_true) & (y_true <= high)))


def rmsle(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RMSE between the logs of 1 + each value: for values well above 1, it counts ratios."""
    y_true, y_pred = paired(y_true, y_pred)
    return rmse(logs(y_true, "y_true"), logs(y_pred, "y_pred"))


def logs(values: Floats, name: str) -> Floats:
    if (values <= -1).any():
        raise ValueError(
            f"RMSLE takes the log of 1 + each value, and {name} is {values.min():g} at position "
            f"{values.argmin()}. If the target cannot be negative, use np.maximum(values, 0)."
        )
    return np.log1p(values)


def wape(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Weighted absolute percentage error: all the misses, as a fraction of all the true values."""
    y_true, y_pred = paired(y_true, y_pred)
    if not y_true.any():
        raise ValueError("WAPE divides by the total of y_true, and every y_true is zero.")
    return float(np.sum(np.abs(y_true - y_pred)) / np.sum(np.abs(y_true)))


def mape(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None) -> float:
    """Mean absolute percentage error, as a fraction like scikit-learn's: 0.25 means 25%.

    It favours low predictions, because the rows with small true values weigh most.
    """
    return _mean(np.abs(residuals(y_true, y_pred) / _divisors(y_true)), y_true, sample_weight)


def _divisors(y_true: ArrayLike) -> Floats:
    y = vector(y_true, "y_true")
    if (y == 0).any():
        raise ValueError(
            f"MAPE divides by y_true, which is zero at position {(y == 0).argmax()}. "
            "With a few zeros, use MAE or WAPE. With mostly zeros, those reward predicting "
            "nothing: use RMSE, or the pinball loss."
        )
    return y


def smape(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Symmetric MAPE, as a fraction from 0 to 2. Predicting 0 for 0 counts as no error."""
    return float(np.mean(smape_costs(*paired(y_true, y_pred))))


def smape_costs(y_true: Floats, y_pred: Floats) -> Floats:
    size = (np.abs(y_true) + np.abs(y_pred)) / 2
    return np.abs(y_true - y_pred) / np.where(size == 0, 1, size)


def mase(y_true: ArrayLike, y_pred: ArrayLike, y_train: ArrayLike) -> float:
    """MAE, divided by the MAE of "same as last time" on y_train, which must be in time order."""
    return mae(y_true, y_pred) / usual_step(y_train)


def usual_step(y_train: ArrayLike | None) -> float:
    if y_train is None:
        raise ValueError("MASE needs y_train, the targets before the test rows, in time order.")
    steps = np.abs(np.diff(vector(y_train, "y_train")))
    if not steps.any():
        raise ValueError("MASE divides by the changes in y_train, and y_train never changes.")
    return float(np.mean(steps))


def best_constant_for_mape(y_true: ArrayLike, *, sample_weight: Weights = None) -> float:
    """The one prediction with the lowest MAPE: a median in which each row weighs 1 / |y|."""
    y = _divisors(y_true)
    weights = row_weights(y_true, sample_weight) / np.abs(y)
    return float(np.quantile(y, 0.5, weights=weights, method="inverted_cdf"))


def _mean(costs: Floats, y_true: ArrayLike, sample_weight: Weights) -> float:
    return float(np.average(costs, weights=row_weights(y_true, sample_weight)))
