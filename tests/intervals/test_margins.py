"""Rows that depend on each other. benchmarks/coverage.py has more cases, and more test sets."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks import coverage as rows
from errorlab import compare, load_bikes, report

DAYS = rows.in_order(24, 480)
CASES = {
    "autocorrelation 0.5": (partial(rows.series, 0.5), DAYS, False),
    "autocorrelation 0.95": (partial(rows.series, 0.95), DAYS, False),
    "spread by the day": (partial(rows.changing_spread, 0.5), DAYS, False),
    "groups in order": (rows.shared, rows.in_order(20, 300), False),
    "shuffled groups": (rows.shared, rows.shuffled(20, 300), True),
    "uneven groups": (rows.shared, rows.uneven(300), True),
    "shops that share each day": (partial(rows.days_of_shops, 0.8, 0), np.arange(600) % 10, True),
}
NORMAL = partial(rows.independent, "normal")


def worth(sentence):
    return int(re.search(r"worth about ([\d,]+) independent row", sentence)[1].replace(",", ""))


@pytest.mark.parametrize("case", CASES)
def test_equal_models_are_rarely_told_apart_and_unequal_ones_often(case):
    draw, groups, named = CASES[case]
    assert rows.winners(draw, groups, 200, named) <= 0.08
    assert rows.winners(draw, groups, 30, named, worse_by=4) >= 0.6


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_intervals_keep_their_promise(case):
    draw, groups, named = CASES[case]
    assert rows.coverage(draw, groups, 400, named).min() >= 0.89


def test_independent_rows_keep_the_power_of_a_paired_t_test():
    rng, y, ours, students = np.random.default_rng(0), np.zeros(300), 0, 0
    for a, b in rng.normal(0, [[1], [1.15]], (400, 2, 300)):
        ours += compare(y, {"a": a, "b": b}, "MAE").pairs[0].winner == "a"
        students += stats.ttest_rel(abs(a), abs(b)).pvalue < 0.05
    assert 150 < students < 300 and ours >= students - 0.04 * 400


def test_the_sentence_says_what_the_rows_were_taken_to_be():
    rng, y, groups = np.random.default_rng(0), np.zeros(4000), rows.shuffled(20, 4000)
    assert "4,000 rows taken as independent" in report(y, NORMAL(rng, groups)).sentence
    # Squared errors have an autocorrelation of 0.81, so a row is worth (1 - 0.81) / (1 + 0.81).
    said = report(y, rows.series(0.9, rng, groups), metric="MSE").sentence
    assert "4,000 rows in sequence" in said and worth(said) == approx(420, rel=0.5)
    copies = {name: rng.normal(size=200)[groups] for name in "ab"}
    said = compare(y, copies, groups=groups).headlines[0]
    assert "4,000 rows in 200 groups" in said and worth(said) == approx(200, abs=10)


def test_copies_of_a_row_in_one_group_add_nothing():
    y, p = np.random.default_rng(1).normal(50, 5, (2, 40))
    once = report(y, p).scores
    tenfold = report(np.tile(y, 10), np.tile(p, 10), groups=np.tile(range(40), 10)).scores
    for name in once:
        assert vars(tenfold[name]) == approx(vars(once[name]))


def test_groups_may_themselves_be_in_sequence():
    errors = rows.series(0.9, np.random.default_rng(0), np.arange(200)).repeat(24)
    said = report(errors, np.zeros(4800), groups=rows.in_order(24, 4800)).sentence
    assert "in 200 groups in sequence" in said and worth(said) < 100


@pytest.mark.parametrize("size", [1, 24])
def test_naming_groups_never_narrows_what_the_order_calls_for(size):
    hours = np.arange(960)
    errors, y = rows.series(0.9, np.random.default_rng(0), hours), np.full(960, 50)
    alone, named = (report(y, y - errors, groups=g) for g in (None, hours // size % 10))
    assert "960 rows in 10 groups in sequence" in named.sentence
    for name, estimate in alone.scores.items():
        assert named.scores[name].low <= estimate.low and estimate.high <= named.scores[name].high


def test_rows_are_never_worth_more_than_their_number():
    y, p = np.random.default_rng(0).normal(size=(2, 168))
    assert worth(report(y, p, sample_weight=np.linspace(1, 1.01, 168)).sentence) == 168


def test_a_doubt_that_the_rows_worth_does_not_explain_gives_its_reason():
    rng = np.random.default_rng(0)
    y = rng.gamma(5, 10, 200)
    said = report(y, y + rng.normal(0, 5, 200), groups=pd.cut(y, 8)).sentence
    assert worth(said) > 50 and "a few groups or long stretches of rows decide it" in said
    drifting = y + np.linspace(0, 12, 200)
    said = report(y, y + rng.normal(0, 2, 200), baseline=drifting).sentence
    assert "taken as independent" in said and "a few groups or long stretches" in said


def test_a_few_groups_or_one_long_swing_are_too_little_to_go_on():
    noise, y = np.random.default_rng(0).normal(size=(2, 600)), np.zeros(600)
    swing = {"a": noise[0], "b": noise[1] / 9 + np.linspace(0, 2.5, 600)}
    three = {"a": noise[0], "b": 1.1 * noise[1]}
    for result in compare(y, swing), compare(y, three, groups=np.arange(600) % 3):
        assert result.pairs[0].winner is None and "too little to go on" in result.headlines[0]


def test_one_outage_is_one_event():
    a = np.random.default_rng(0).normal(size=2000)
    b = np.where((np.arange(2000) // 20) == 50, 6, a)
    assert compare(np.zeros(2000), {"a": a, "b": b}).pairs[0].winner is None


def test_a_good_model_of_a_trend_still_beats_a_constant():
    rng = np.random.default_rng(0)
    trend, walk = np.arange(300.0), rng.normal(size=1000).cumsum()
    assert "is better" in report(trend, trend + rng.normal(size=300)).sentence
    assert "is better" in report(walk[1:], walk[:-1], metric="RMSE").sentence


def test_last_week_beats_a_constant_on_the_bikes_and_ties_with_next_week():
    y = load_bikes()[1]
    last, following = (y.shift(days, freq="D").reindex(y.index, fill_value=0) for days in (7, -7))
    assert "in sequence" in (said := report(y, last).sentence) and "is better" in said
    assert compare(y, {"last": last, "next": following}).pairs[0].winner is None


@pytest.mark.parametrize(
    "kind",
    [
        lambda g: [f"shop {n}" for n in g],
        lambda g: [n if n % 2 else str(n) for n in g],
        lambda g: pd.Series(g, dtype="category"),
        lambda g: pd.DataFrame({"shop": 2**62 + g}),
        lambda g: pd.to_datetime(g, unit="D", utc=True),
    ],
)
def test_any_labels_name_the_same_groups(kind):
    groups = rows.shuffled(10, 200)
    y, p = np.zeros(200), rows.shared(np.random.default_rng(0), groups)
    assert str(report(y, p, groups=kind(groups))) == str(report(y, p, groups=groups))
