from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk

from benchmarks.coverage import coverage, independent, winners
from errorlab import compare, report
from errorlab.datasets import california_predictions

RNG = np.random.default_rng(0)
Y = RNG.uniform(50, 100, 300)
GOOD, POOR = Y + RNG.normal(0, 2, 300), Y + RNG.normal(0, 4, 300)
SKLEARN = {
    "MSE": sk.mean_squared_error,
    "RMSE": sk.root_mean_squared_error,
    "MAE": sk.mean_absolute_error,
    "Median absolute error": sk.median_absolute_error,
    "MAPE": sk.mean_absolute_percentage_error,
    "Bias": lambda y, p: np.mean(y - p),
}


@pytest.mark.parametrize("rows", [299, 300])
def test_scores_and_intervals_agree_with_scikit_learn_and_a_plain_bootstrap(rows):
    y, p = Y[:rows], POOR[:rows]
    for name, estimate in report(y, p).scores.items():
        plain = stats.bootstrap(
            (y, p), SKLEARN[name], paired=True, method="percentile", n_resamples=1000, rng=1
        ).confidence_interval
        assert estimate.value == approx(SKLEARN[name](y, p))
        assert (estimate.low, estimate.high) == approx(plain, abs=0.2 * (plain.high - plain.low))


def test_resampling_in_batches_gives_the_textbook_interval():
    residuals = np.random.default_rng(3).normal(size=25_000)
    bias = report(100 + residuals, np.full(25_000, 100)).scores["Bias"]
    assert bias.high - bias.low == approx(2 * 1.96 * stats.sem(residuals), rel=0.06)


def test_california():
    result = report(*california_predictions(), unit="x $100,000")
    assert result.scores["RMSE"].value == approx(0.7456, abs=1e-4)
    assert result.baseline["RMSE"] == approx(california_predictions()[0].std())
    assert "0.533" in result.sentence and "better than" in result.sentence
    assert "taken as independent" in result.sentence and "<img" in result._repr_html_()


@pytest.mark.parametrize("errors", ["normal", "Laplace"])
@pytest.mark.parametrize("rows", [20, pytest.param(100, marks=pytest.mark.slow)])
def test_intervals_keep_their_promise(errors, rows):
    covered = coverage(partial(independent, errors), np.arange(rows), runs=300)
    assert covered.min() >= 0.9 and np.median(covered) < 0.985


@pytest.mark.parametrize("errors", ["normal", "Laplace"])
@pytest.mark.parametrize(("rows", "metric"), [(20, "RMSE"), (20, "MAE"), (60, "RMSE")])
def test_equal_models_are_rarely_told_apart(errors, rows, metric):
    assert 0 < winners(partial(independent, errors), np.arange(rows), 400, metric=metric) <= 0.07


def test_the_sentence_says_better_only_when_the_paired_comparison_does():
    result = report(np.arange(10, 90, 10), [30, 45, 10, 60, 35, 80, 50, 65])
    assert result.scores["MAE"].value < result.baseline["MAE"]
    assert "is better" not in result.sentence and "is better" in report(Y, POOR).sentence


def test_rounding_noise_is_no_win():
    assert compare(Y, {"a": Y * 3 / 3, "b": Y}).pairs[0].winner is None


def test_the_table_names_the_level_of_its_intervals():
    assert "98.3% interval" in str(compare(Y, {"a": GOOD, "b": POOR, "c": Y}))


def test_the_pinball_loss_prefers_the_forecast_on_the_cheap_side():
    result = compare(Y, {"high": GOOD + 2, "low": GOOD - 2}, metric="pinball", quantile=0.8)
    assert result.scores["high"] == approx(sk.mean_pinball_loss(Y, GOOD + 2, alpha=0.8))
    assert result.pairs[0].winner == "high"


def test_same_result_each_time_and_in_any_row_order():
    assert str(report(Y, GOOD)) == str(report(Y, GOOD)) == str(report(Y[::-1], GOOD[::-1]))
    assert str(compare(Y, {"a": GOOD, "b": POOR})) == str(compare(Y, {"a": GOOD, "b": POOR}))


@pytest.mark.parametrize(
    ("y", "unit", "reason"),
    [
        ([0, 5, 6], "", "zero in 1 row"),
        ([-4, 5, 6], "", "both sides of zero"),
        ([0.001, 5, 6], "", "near zero"),
        ([4, 5, 6], "°C", "no true zero"),
    ],
)
def test_mape_gives_way_to_a_reason(y, unit, reason):
    result = report(y, [1, 5, 7], unit=unit)
    assert "MAPE" not in result.scores and reason in " ".join(result.notes)
    with pytest.raises(ValueError, match=reason):
        compare(y, {"a": [1, 5, 7], "b": y}, metric="mape", unit=unit)


def test_cautions_and_verdicts_follow_the_data():
    assert "heavy tails" in " ".join(report(Y, Y + RNG.standard_cauchy(300)).notes)
    assert "heavy tails" not in " ".join(report(Y, GOOD).notes)
    assert "too high" in " ".join(report(Y, GOOD + 3).notes)
    assert "worse than" in report(Y, Y[::-1]).sentence
    assert "miss by 0 on average" in report(Y, Y).sentence


@pytest.mark.parametrize("metric", ["MSE", "RMSE", "MAE", "MAPE"])
def test_compare_finds_the_better_model_and_admits_a_tie(metric):
    result = compare(Y, {"poor": POOR, "good": GOOD, "twin": GOOD}, metric=metric)
    assert [pair.winner for pair in result.pairs] == ["good", "twin", None]
    gap = SKLEARN[metric](Y, POOR) - SKLEARN[metric](Y, GOOD)
    assert result.pairs[0].difference.value == approx(gap)
    assert "can't tell" in str(result) and "taken as independent" in result.headlines[0]


def test_pairing_sees_a_gap_that_separate_intervals_would_hide():
    slightly_worse = Y + 1.02 * (POOR - Y)
    assert report(Y, slightly_worse).scores["RMSE"].low < report(Y, POOR).scores["RMSE"].high
    assert compare(Y, {"a": POOR, "b": slightly_worse}).pairs[0].winner == "a"
    assert compare(Y[:5], {"a": POOR[:5], "b": slightly_worse[:5]}).pairs[0].winner is None


def test_bad_input_is_named():
    series, shuffled = pd.Series(Y), pd.Series(GOOD).sample(frac=1, random_state=0)
    for call, cause in [
        (lambda: report(series, shuffled), "indexes"),
        (lambda: compare(Y, {"a": series, "b": shuffled}), "indexes of model 'a' and model 'b'"),
        (lambda: report([1], [1]), "at least 2 rows or groups, and only 1"),
        (lambda: compare(Y, {"a": GOOD}), "2 to 6 models"),
        (lambda: compare(Y, {"a": GOOD, "b": POOR[1:]}), "lengths differ"),
        (lambda: compare(Y, {"a": GOOD, "b": POOR}, metric="bias"), "WAPE, .* not 'bias'"),
        (lambda: compare(Y, {"a": GOOD, "b": POOR}, metric="pinball"), "go together"),
        (lambda: compare(Y, pd.DataFrame(np.c_[GOOD, POOR], columns=[1, 1])), "different names"),
        (lambda: report(*[pd.Series(pd.date_range("2020", periods=3, tz="UTC"))] * 2), "dates"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_users_text_stays_text():
    assert "<script>" not in report(Y, GOOD, unit="<script>$x^$")._repr_html_()
    assert "<script>" not in compare(Y, {"<script>": GOOD, "b": POOR})._repr_html_()


def test_natural_slips_are_named():
    with pytest.raises(ValueError, match="'name': y_pred"):
        compare(Y, GOOD, POOR)
    with pytest.raises(ValueError, match="masked"):
        report(np.ma.masked_equal([1, 2, -999], -999), [1, 2, 3])
    assert str(report(Y, GOOD, unit=None)) == str(report(Y, GOOD))
    assert "passed twice" in str(report(Y, Y))
    assert "by the same amount" in compare(Y, {"a": GOOD, "b": GOOD}).headlines[0]
