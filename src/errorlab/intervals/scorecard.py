"""`report`: every metric of one model, with its interval and a baseline."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from errorlab.display.wording import format_number
from errorlab.intervals.cautions import DEPENDENCE, cautions, mape_objection, refuse_if_unfit
from errorlab.intervals.comparison import Pair, pairs_of
from errorlab.intervals.findings import Findings
from errorlab.intervals.margins import margins
from errorlab.intervals.rows import read_rows
from errorlab.intervals.scores import (
    MEDIAN,
    Estimate,
    Metric,
    all_metrics,
    chosen,
    score,
)
from errorlab.plots.diagnosis import residual_views

ALWAYS_SHOWN = ["MSE", "RMSE", "MAE", MEDIAN, "MAPE"]
CONSTANT_NOTE = (
    "The baseline predicts one constant for all rows: their mean for MSE, RMSE and R², the best "
    "constant for MAPE, sMAPE, RMSLE and the Huber and pinball losses, and otherwise their median."
)


@dataclass(frozen=True, repr=False)
class Report(Findings):
    """`scores` and `baseline` are keyed by metric. MAPE is a fraction, and absent if unusable."""

    scores: dict[str, Estimate]
    baseline: dict[str, float]

    @property
    def sentence(self) -> str:
        return self.headlines[0]


def report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    unit: str | None = "",
    *,
    metric: str = "MAE",
    quantile: float | None = None,
    baseline: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    delta: float = 1,
    y_train: ArrayLike | None = None,
) -> Report:
    """Score predictions for rows that the model has not seen, in time order if they have one.

    `unit` names the target's unit. The sentence judges by `metric`, against `baseline`: other
    predictions, one number, or else a constant that suits the metric. The rest is as for `compare`.
    """
    named = {"y_pred": y_pred}
    if baseline is not None:
        named["baseline"] = (
            np.full(np.size(y_true), baseline) if np.isscalar(baseline) else baseline
        )
    rows, columns = read_rows(y_true, named, unit, groups, sample_weight)
    known = all_metrics(rows, quantile, delta, y_train)
    judge, y_pred = chosen(known, metric, quantile), columns["y_pred"]
    refuse_if_unfit(judge.name, rows, columns)
    shown = {name: known[name] for name in [*ALWAYS_SHOWN, judge.name]}
    shown["Bias"] = replace(known["MAE"], name="Bias", cost=lambda p: rows.truth - p)
    if objection := mape_objection(rows, y_pred):
        del shown["MAPE"]

    scores = {name: score(shown[name], y_pred, rows) for name in shown}
    margin = margins(rows, {name: scores[name].pulls for name in shown})
    estimates = {name: scores[name].within(margin[name]) for name in shown}
    rivals = {
        name: np.full(len(y_pred), shown[name].constant())
        if baseline is None
        else columns["baseline"]
        for name in shown
    }
    baselines = {name: score(shown[name], rivals[name], rows).value for name in shown}

    notes = cautions(rows.truth, "y_pred", y_pred, quantile)
    if objection:
        notes.append(f"MAPE is left out: {objection}.")
    if doubt := margin[judge.name].doubt:
        notes.append(f"The intervals are rough: {doubt}.")
    notes.append(bias_note(estimates["Bias"], quantile))
    theirs = "your baseline"
    if baseline is None:
        theirs = f"always guessing {judge.guess}"
        notes.append(CONSTANT_NOTE)

    _, (pair,) = pairs_of(judge, {"model": y_pred, "baseline": rivals[judge.name]}, rows)
    sentence = (
        f"On {margin[judge.name].basis}, {size_in_words(judge, estimates[judge.name])}"
        + verdict(pair, f"the {amount(judge, baselines[judge.name])} of {theirs}")
    )
    return Report(
        [sentence],
        table(shown, estimates, baselines),
        [*notes, DEPENDENCE],
        partial(residual_views, rows.truth, y_pred, rows.unit),
        estimates,
        baselines,
    )


def amount(metric: Metric, value: float, with_word: bool = True) -> str:
    """A score for a sentence: three digits, and its unit."""
    if metric.in_percent:
        return f"{value:.1%}"
    number, unit = format_number(float(f"{value:.3g}")), metric.unit
    if unit in ("$", "€", "£", "¥"):
        return unit + number
    return f"{number} {unit}" if unit and with_word else number


def size_in_words(metric: Metric, estimate: Estimate) -> str:
    size = f"the {metric.in_words} is {amount(metric, estimate.value)}"
    if metric.name == "MAE":
        size = f"the predictions miss by {amount(metric, estimate.value)} on average"
    low, high = amount(metric, estimate.low, with_word=False), amount(metric, estimate.high)
    return f"{size} (plausibly {low} to {high})"


def verdict(pair: Pair, baseline: str) -> str:
    if pair.doubt:
        return f". We can't tell that apart from {baseline}: {pair.doubt}."
    return f", which is {'better' if pair.winner == 'model' else 'worse'} than {baseline}."


def bias_note(bias: Estimate, quantile: float | None) -> str:
    if quantile:
        finding = "A forecast of a quantile may have a bias on purpose."
    elif bias.low <= 0 <= bias.high:
        finding = "Its interval includes zero, so the model is not clearly too high or too low."
    else:
        finding = f"These predictions run too {'low' if bias.value > 0 else 'high'}."
    return f"Bias is the mean of y_true - y_pred. {finding}"


def table(
    shown: dict[str, Metric], estimates: dict[str, Estimate], baselines: dict[str, float]
) -> pd.DataFrame:
    lines = {
        metric.heading: [*metric.cells(estimates[name]), metric.show(baselines[name])]
        for name, metric in shown.items()
    }
    return pd.DataFrame.from_dict(lines, "index", columns=["Model", "95% interval", "Baseline"])
