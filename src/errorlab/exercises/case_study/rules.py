"""Judges the case study's answers. A message says how to decide, and never what to decide."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from errorlab.checking.answers import Kind, Result
from errorlab.checking.explaining import ROUNDED, is_cut_short
from errorlab.checking.matching import same_or_rounded
from errorlab.checking.observe import result_of
from errorlab.checking.slips import Form
from errorlab.checking.tasks import Needed
from errorlab.checking.verdicts import Cause, Status, Verdict
from errorlab.display.wording import format_number, listed
from errorlab.exercises.case_study.cases import FEEDS, LETTERS, Planted, last_week
from errorlab.exercises.case_study.colleagues import Fault
from errorlab.exercises.case_study.costs import ALL_COSTS, Costs
from errorlab.intervals.comparison import compare

Slip = tuple[float, str, str]  # The number that a mistake gives, its name, and its message.

TOO_GOOD = 0.06  # No honest forecast misses by less than this share of the rentals.
LEAKS = (
    "It draws on the test hours' own rentals, feeds or forecasts, through the notebook's tables. "
    "Nobody knows those in advance. Use only `past` and `future`."
)
SWAPPED = "That is the score with truth and forecast swapped, which swaps the two prices."
NO_QUANTILE = "That is the pinball loss at 0.5, as when no quantile is given."
OTHER_METRIC = "That is the score by another metric than the one that the memo's prices call for."
WHAT_A_METRIC_ASSUMES = {
    "rmse": "RMSE suits prices that are the same on both sides, and four times as high for twice "
    "the miss.",
    "mae": "MAE suits prices that are the same on both sides, and double when the miss doubles.",
    "mape": "MAPE suits prices that depend on how large the miss is beside the hour's rentals.",
    "pinball": "The pinball loss suits a fixed price for each bike, with one side the dearer. Its "
    "quantile is the share of the two prices that falls on a forecast which is too low.",
}
SIGNS = {
    Fault.OFFSET: "With an offset, the mean residual is far from 0, and alike at every hour.",
    Fault.DRIFT: "With a drift, each week's mean residual moves on from the last.",
    Fault.CLOCK: "With a wrong clock, the forecast fits far better when it is moved by an hour.",
    Fault.WEEKENDS: "With weekends, the misses are far larger on days off than on working days.",
    Fault.FLAT: "A flat forecast is too high whenever it is low, and too low whenever it is high.",
}


def right(message: str = "") -> Verdict:
    return Verdict(Status.CORRECT, message)


def wrong(mistake: str | None, message: str) -> Verdict:
    return Verdict(Status.WRONG, causes=[Cause(mistake, message)])


def words_in(got: Result) -> list[str]:
    """From a text or a list of texts."""
    text = got.text if got.kind is Kind.TEXT else " ".join(got.texts)
    return re.findall(r"\d*\.\d+|[^\W_]+", text.casefold())


def is_number(got: Result, value: float) -> bool:
    return same_or_rounded(got, result_of(value), None)


def on_number(got: Result, value: float, slips: list[Slip], otherwise: str) -> Verdict:
    if got.kind is not Kind.NUMBERS or got.shape:
        return wrong("not-a-number", "It should be one number, with no quotes.")
    if is_number(got, value):
        return right()
    for number, mistake, message in slips:
        if is_number(got, number):
            return wrong(mistake, message)
    if is_cut_short(got, result_of(value)):
        return Verdict(Status.WRONG, causes=[ROUNDED])
    return wrong(None, otherwise)


def wrongly_scored(case: Planted, number_by: Callable[[Form], float]) -> list[Slip]:
    """`number_by` works out the answer with any function of the truth and a forecast."""
    return [
        (number_by(lambda y, p: case.costs.score(p, y)), "arguments-swapped", SWAPPED),
        *((number_by(costs.score), "other-metric", OTHER_METRIC) for costs in ALL_COSTS),
    ]


def metric(case: Planted, got: Result, _: Needed) -> Verdict:
    costs = case.costs
    match [word for word in words_in(got) if word not in ("loss", "q", "quantile", "alpha")]:
        case ["rmse" | "mse"]:
            name, fits = "rmse", costs.power == 2
        case ["mae" | "mape" as name]:
            fits = name == costs.metric.lower()
        case ["pinball", quantile] if re.fullmatch(r"0?\.[0-9]+", quantile):
            name = "pinball"
            fits = costs.power == 1 and abs(float(quantile) - costs.quantile) < 1e-6
        case _:
            forms = '"RMSE", "MAE", "MAPE", or "pinball" with its quantile, as in "pinball 0.6"'
            return wrong("not-an-option", f"It should be {forms}.")
    if fits:
        return right("The forecast that is best by it is the one that costs the least.")
    return wrong(f"{name}-does-not-fit", f"{WHAT_A_METRIC_ASSUMES[name]} Hold that to the memo.")


def test_mean(case: Planted, got: Result, _: Needed) -> Verdict:
    y, days = case.hours["rentals"], case.test_days
    slips = [
        (y.mean(), "all-rows", "That is the mean of all the hours, not of the test hours."),
        (case.past["rentals"].mean(), "training-rows", "That is the mean of the training hours."),
        (y.iloc[-24 * days :].mean(), "counted-rows", "Some hours are absent, so cut by date."),
        (y.iloc[-days:].mean(), "hours-not-days", "A row is an hour, and the memo counts days."),
    ]
    advice = "Those are not the memo's test hours. Count whole days from the end, unshuffled."
    return on_number(got, case.test["rentals"].mean(), slips, advice)


def baseline(case: Planted, got: Result, _: Needed) -> Verdict:
    y, truth, week_ago = case.hours["rentals"], case.test["rentals"], last_week(case.test)

    def score(forecast: pd.Series) -> float:
        return case.score(forecast.reindex(truth.index, fill_value=0))

    slips = [
        (
            score(y.shift(168)),
            "168-rows",
            "Some hours are absent, so go back by time, not by rows.",
        ),
        (
            score(truth.shift(7, freq="D")),
            "shifted-after-split",
            "That looks back only within the test hours. Shift first, and then split.",
        ),
        (score(y.shift(7)), "7-rows", "That goes back seven rows, which are hours and not days."),
        *wrongly_scored(case, lambda metric: metric(truth, week_ago)),
    ]
    advice = "Look up each test hour's time less seven days, and score on the test hours alone."
    return on_number(got, score(week_ago), slips, f"That is not its score. {advice}")


def forecast(case: Planted, got: Result, needed: Needed) -> Verdict:
    truth, y_pred = case.test["rentals"], np.array(got.numbers)
    if got.kind is not Kind.NUMBERS or got.shape != [len(truth)]:
        return wrong("wrong-shape", "It should return one number for each row of `future`.")
    if not np.isfinite(y_pred).all():
        return wrong("nan", "Some of its forecasts are NaN or infinite. Every hour needs a number.")
    if np.mean(abs(truth - y_pred)) < TOO_GOOD * truth.mean():
        return wrong("leak", "That is too good to be true. Use only `past` and `future`.")
    if needed["evidence"].texts != ["False"]:
        return wrong("leak", LEAKS)
    change = case.score(y_pred) / case.score(last_week(case.test)) - 1
    if change < 0:
        return right(f"By the memo's metric it scores {-change:.0%} below the baseline.")
    beaten = f"By the memo's metric it scores {change:.0%} above the baseline."
    return wrong("baseline-not-beaten", f"{beaten} Does it aim at what the prices reward?")


def leak(case: Planted, got: Result, _: Needed) -> Verdict:
    named = {f"feed_{word}" for word in words_in(got) if word != "feed"}
    if not named <= set(FEEDS):
        return wrong("not-an-option", "It should be a list of two feeds' names, each in quotes.")
    if len(named) != 2:
        return wrong("wrong-count", f"That names {len(named)}, and the task asks for two feeds.")
    if named == set(case.leaking_feeds):
        return right(
            "They are that hour's casual and registered riders, and add up to it. "
            "The memo shows whose forecast is out.",
        )
    return wrong(
        "not-the-leak",
        "Those two do not give the rentals away. A high correlation is not enough, as last week's "
        "counts have one too. Look for columns from which a model gets an error of zero.",
    )


def faults(case: Planted, got: Result, _: Needed) -> Verdict:
    planted, named = case.faults, words_in(got)
    if len(named) != len(planted) or not set(named) <= set(Fault):
        return wrong("not-an-option", f"It should be a list of two from {listed(Fault)}.")
    if named == list(planted.values()):
        return right("One score would only have said that they are bad, and not why.")
    if named[::-1] == list(planted.values()):
        return wrong("wrong-order", f"Give them in the memo's order: {listed(planted)}.")
    signs = " ".join(SIGNS[Fault(name)] for name in dict.fromkeys(named))
    return wrong(
        "signs-do-not-fit",
        f"At least one of the two does not fit {listed(planted)}, taken in that order. {signs} "
        "Look for that in each.",
    )


def gap(case: Planted, got: Result, _: Needed) -> Verdict:

    def gap_by(metric: Form, y: pd.Series = case.test["rentals"]) -> float:
        return np.ptp([metric(y, case.forecasts.loc[y.index, letter]) for letter in case.left])

    slips = [
        (gap_by(case.costs.score, case.hours["rentals"]), "all-rows", "Score the test hours only."),
        *wrongly_scored(case, gap_by),
        (gap_by(Costs(1, 1).score) / 2, "no-quantile", NO_QUANTILE),
    ]
    size = replace(got, numbers=[*map(abs, got.numbers)])  # Either order.
    # The two scores may have been read off the screen: with four figures, or some decimals.
    # A score that ends in a 5 may have been rounded either way.
    formats = format_number, "{:.2f}".format, "{:.3f}".format, "{:.4f}".format
    both = case.left.apply(case.score)
    for shown, nudge in product(formats, (-1e-9, 1e-9)):
        if is_number(size, np.ptp([float(shown(score + nudge)) for score in both])):
            return right()
    advice = "That is not the gap. Three forecasts are out. Score the other two on the test hours."
    return on_number(size, np.ptp(both), slips, advice)


def compared(case: Planted) -> str | None:
    name, *quantile = case.costs.metric.split()
    found = compare(case.test["rentals"], case.left, name, quantile=float(*quantile) or None)
    return found.pairs[0].winner


def winner(case: Planted, got: Result, needed: Needed) -> Verdict:
    named = " ".join(words_in(got)).upper()
    if named not in [*LETTERS, "CAN T TELL", "CANT TELL", "CANNOT TELL"]:
        return wrong("not-an-option", 'It should be a letter in quotes, or "can\'t tell".')
    if not gap(case, needed["case_gap"], {}).right:
        return wrong(
            "no-evidence", "A decision counts only with its evidence: get `case_gap` right."
        )
    # The case was made for a test that takes the hours as independent. `compare` may be warier.
    decision = named if named in LETTERS else None
    if decision == case.winner or decision == compared(case):
        return right("That is what the paired comparison supports.")
    if decision and decision not in case.left:
        return wrong("is-out", f"Forecast {decision} has a fault, or used the leak, so it is out.")
    if decision == case.left.columns[1]:
        return wrong("higher-score", "That one has the higher score. A lower one is better.")
    return wrong(
        "not-supported",
        "The comparison does not support that. A forecast wins when its score is the lower and the "
        "interval for the difference leaves out 0. Otherwise these hours cannot tell.",
    )
