"""Each metric as a cost for each row, and from that a score or a difference with its interval."""

import math
import re
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from errorlab import metrics
from errorlab.display.wording import format_number, listed, with_unit
from errorlab.intervals.margins import Margin
from errorlab.intervals.rows import Rows
from errorlab.vectors import Floats

MEDIAN = "Median absolute error"


@dataclass(frozen=True)
class Estimate:
    """A value, and the ends of its interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Metric:
    """A score is `finish` of the rows' total cost over their total `size`.

    `constant` gives the baseline's one prediction for every row, which `guess` names.
    """

    name: str
    cost: Callable[[Floats], Floats]
    unit: str
    guess: str
    constant: Callable[[], float]
    finish: Callable[[float], float] = float
    size: Floats | float = 1.0
    in_percent: bool = False
    setting: str = ""

    @property
    def heading(self) -> str:
        return with_unit(self.name + self.setting, self.unit)

    @property
    def in_words(self) -> str:
        """The name as it stands inside a sentence."""
        return self.name.replace("Median", "median").replace("Pinball", "pinball") + self.setting

    def show(self, value: float) -> str:
        return f"{value:.2%}" if self.in_percent else format_number(value)

    def cells(self, estimate: Estimate) -> list[str]:
        """A value and its interval, for a table."""
        value, low, high = map(self.show, astuple(estimate))
        return [value, f"{low} to {high}"]


@dataclass(frozen=True)
class Score:
    """`finish` turns `mean` into the score, and `pulls` say how far each row moves that mean."""

    mean: float
    pulls: Floats
    finish: Callable[[float], float]
    is_cost: bool = False

    @property
    def value(self) -> float:
        return self.finish(self.mean)

    def within(self, margin: Margin) -> Estimate:
        low, high = self.mean - margin.below, self.mean + margin.above
        if self.is_cost and self.mean:  # However wide the margin, a cost stays above zero.
            low = max(low, self.mean * math.exp(-2 * margin.below / self.mean))
        return Estimate(self.value, *sorted(map(self.finish, [low, high])))


def all_metrics(
    rows: Rows, quantile: float | None, delta: float, y_train: ArrayLike | None
) -> dict[str, Metric]:
    """The course's metrics on these rows. Each cost is a function of the predictions."""
    y, unit, level = rows.truth, rows.unit, 0.5 if quantile is None else quantile
    squared = unit and f"{unit} squared"
    mean = y[0] + rows.shares @ (y - y[0])  # Exact for a constant, and precise for huge values.
    mse = Metric("MSE", lambda p: (y - p) ** 2, squared, "the mean", lambda: mean)
    mae = Metric("MAE", lambda p: abs(y - p), unit, "the median", lambda: rows.quantile(y, 0.5))
    percentage = replace(mae, unit="", in_percent=True)

    def searched(name: str, cost: Callable[[Floats], Floats], like: Metric) -> Metric:
        """No formula gives its best constant, so the best of the percentiles stands for it."""

        def constant() -> float:
            candidates = np.percentile(y, range(101))
            return min(candidates, key=lambda value: rows.shares @ cost(np.full(len(y), value)))

        return replace(like, name=name, cost=cost, guess="the best constant", constant=constant)

    every = [
        mse,
        replace(mse, name="RMSE", unit=unit, finish=math.sqrt),
        replace(mse, name="R²", unit="", size=(y - mean) ** 2, finish=lambda share: 1 - share),
        mae,
        replace(mae, name=MEDIAN),
        replace(mae, name="MASE", unit="", cost=lambda p: abs(y - p) / metrics.usual_step(y_train)),
        searched(
            "Huber loss",
            lambda p: metrics.huber_costs(y, p, delta),
            replace(mse, setting=f" at δ = {delta}"),
        ),
        replace(
            percentage,
            name="MAPE",
            cost=lambda p: abs((y - p) / y),
            guess="the best constant",
            constant=lambda: metrics.best_constant_for_mape(y, sample_weight=rows.shares),
        ),
        searched("sMAPE", partial(metrics.smape_costs, y), percentage),
        replace(percentage, name="WAPE", size=abs(y)),
        Metric(
            "RMSLE",
            lambda p: (np.log1p(y) - np.log1p(p)) ** 2,
            unit="",
            guess="the best constant",
            constant=lambda: math.expm1(rows.shares @ np.log1p(y)),
            finish=math.sqrt,
        ),
        Metric(
            "Pinball loss",
            lambda p: metrics.pinball_costs(y, p, level),
            unit,
            f"the {level} quantile",
            lambda: rows.quantile(y, level),
            setting=f" at {level}",
        ),
    ]
    return {metric.name: metric for metric in every}


def chosen(known: dict[str, Metric], name: str, quantile: float | None) -> Metric:
    """The metric that a user named, in any case, with or without spaces or the word "loss"."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]|loss", "", text.lower()).replace("²", "2")

    metric = {letters(name): metric for name, metric in known.items()}.get(letters(str(name)))
    if metric is None:
        raise ValueError(f"The metrics to judge by are {listed(known)}, not {name!r}.")
    if (metric.name == "Pinball loss") != (quantile is not None):
        raise ValueError("A quantile and pinball go together: metric='pinball', quantile=0.8.")
    return metric


def score(metric: Metric, y_pred: Floats, rows: Rows) -> Score:
    costs, shares = metric.cost(y_pred), rows.shares
    if metric.name == MEDIAN:
        # Doubt about the share of misses that exceed the median is doubt about its rank.
        exceeds = costs > rows.quantile(costs, 0.5)
        return Score(0.5, shares * (exceeds - shares @ exceeds), partial(rows.quantile, costs))
    total = np.sum(shares * metric.size)
    if not total:
        raise ValueError(f"There is nothing to divide by: y_true is always {rows.truth[0]:g}.")
    mean = float(np.sum(shares * costs) / total)
    usual = mean * metric.size
    excess = np.where(np.isclose(costs, usual, rtol=1e-9, atol=0), 0, costs - usual)
    return Score(mean, shares * excess / total, metric.finish, is_cost=metric.name != "Bias")
