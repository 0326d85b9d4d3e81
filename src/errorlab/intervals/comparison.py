"""`compare`: whether one model really beats another on the same rows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from errorlab.intervals.cautions import DEPENDENCE, cautions, refuse_if_unfit
from errorlab.intervals.findings import Findings
from errorlab.intervals.margins import TOO_FEW_ROWS, Margin, margins
from errorlab.intervals.rows import Rows, read_rows
from errorlab.intervals.scores import MEDIAN, Estimate, Metric, all_metrics, chosen, score
from errorlab.vectors import Floats

MOST_MODELS = 6
ROUNDING = 1e-9  # Scores this close, for their size, are the same number.


@dataclass(frozen=True)
class Pair:
    """`difference` is first's score minus second's. With no `winner`, `doubt` says why.

    `basis` says what the rows were taken to be.
    """

    first: str
    second: str
    difference: Estimate
    winner: str | None
    basis: str
    doubt: str


@dataclass(frozen=True, repr=False)
class Comparison(Findings):
    scores: dict[str, float]
    pairs: list[Pair]


def compare(
    y_true: ArrayLike,
    predictions: Any,
    metric: str = "RMSE",
    unit: str | None = "",
    quantile: float | None = None,
    *,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    delta: float = 1,
    y_train: ArrayLike | None = None,
) -> Comparison:
    """Compare every two models on the same rows, given in time order if they have one.

    `predictions` is {name: y_pred}, or a pandas or polars table with a column for each model.
    `metric` is any of the course's. Pinball takes a `quantile`, Huber a `delta`, and MASE
    `y_train`. `groups` labels the rows that belong together, such as one customer's.
    """
    names = model_names(predictions)
    named = {f"model {name!r}": predictions[name] for name in names}
    rows, columns = read_rows(y_true, named, unit, groups, sample_weight)
    judge = chosen(all_metrics(rows, quantile, delta, y_train), metric, quantile)
    refuse_if_unfit(judge.name, rows, columns)
    models = dict(zip(map(str, names), columns.values(), strict=True))
    scores, pairs = pairs_of(judge, models, rows)
    notes = []
    for name, y_pred in models.items():
        notes += cautions(rows.truth, repr(name), y_pred, quantile)
    level = f"{100 * confidence_for(len(pairs)):.3g}%"
    if len(pairs) > 1:
        notes.append(
            f"The intervals are widened to {level} each, so that all {len(pairs)} hold together "
            "about 95% of the time."
        )
    lines = {
        f"{pair.first} minus {pair.second}": [
            judge.show(scores[pair.first]),
            judge.show(scores[pair.second]),
            *judge.cells(pair.difference),
            pair.winner or "can't tell",
        ]
        for pair in pairs
    }
    headings = pd.Index(
        ["First", "Second", "Difference", f"{level} interval", "Better"], name=judge.heading
    )
    table = pd.DataFrame.from_dict(lines, "index", columns=headings)
    verdicts = [f"By {judge.in_words} on {pair.basis}, {verdict(pair)}." for pair in pairs]
    return Comparison(verdicts, table, [*notes, DEPENDENCE], None, scores, pairs)


def model_names(predictions: Any) -> list[Any]:
    """The keys of a dictionary, or the columns of a table."""
    names = predictions if isinstance(predictions, Mapping) else getattr(predictions, "columns", [])
    if not 2 <= len(names) <= MOST_MODELS or len(set(map(str, names))) < len(names):
        raise ValueError(
            f"compare needs 2 to {MOST_MODELS} models with different names, as {{'name': y_pred, "
            "'other': y_pred_2} or as the columns of a table. For one model, use report."
        )
    return list(names)


def confidence_for(pairs: int) -> float:
    """Each extra pair is another chance of a false verdict, so the 5% is shared among them."""
    return 1 - 0.05 / pairs


def pairs_of(
    metric: Metric, models: dict[str, Floats], rows: Rows
) -> tuple[dict[str, float], list[Pair]]:
    """Each model's score, and every two models' difference."""
    scores = {name: score(metric, y_pred, rows) for name, y_pred in models.items()}
    names = list(combinations(models, 2))
    pulls = {(a, b): scores[a].pulls - scores[b].pulls for a, b in names}
    margin = margins(rows, pulls | {m: scores[m].pulls for m in models}, confidence_for(len(names)))
    pairs = []
    for first, second in names:
        a, b = (scores[name].within(margin[name]) for name in (first, second))
        paired = margin[first, second]
        gap, rounding = difference(metric, a, b, paired), ROUNDING * max(a.value, b.value, 0)
        doubt = ""
        if np.allclose(models[first], models[second], rtol=1e-15, atol=0):
            doubt = "they miss every row by the same amount, up to rounding"
        elif paired.doubt == TOO_FEW_ROWS or (gap.low <= rounding and gap.high >= -rounding):
            doubt = paired.doubt or "the gap could be chance"
        ahead = first if (gap.value > 0) == (metric.name == "R²") else second
        pairs.append(Pair(first, second, gap, None if doubt else ahead, paired.basis, doubt))
    return {name: scores[name].value for name in models}, pairs


def difference(metric: Metric, a: Estimate, b: Estimate, paired: Margin) -> Estimate:
    """The two scores' own intervals bound their difference. Pairing usually does better."""
    gap, low, high = a.value - b.value, a.low - b.high, a.high - b.low
    if paired.doubt or metric.name == MEDIAN:  # A median is no sum over rows, to be paired.
        return Estimate(gap, low, high)
    slope = metric.finish(1) - metric.finish(0)
    if metric.finish is math.sqrt:
        # Two RMSEs differ by what their MSEs do, over their sum. So both agree on a winner.
        slope = 1 / (a.value + b.value or 1)
    ends = gap - slope * paired.below, gap + slope * paired.above
    return Estimate(gap, max(low, min(ends)), min(high, max(ends)))


def verdict(pair: Pair) -> str:
    if pair.doubt:
        return f"we can't tell {pair.first} and {pair.second} apart: {pair.doubt}"
    return f"{pair.winner} beats {pair.second if pair.winner == pair.first else pair.first}"
