"""Every metric, weights, a baseline of one's own, and input as users really have it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import special
from sklearn import metrics as sk

from errorlab import compare, load_bikes, report
from errorlab.datasets import california_predictions

RNG = np.random.default_rng(0)
Y = RNG.uniform(50, 100, 300)
GOOD, POOR = Y + RNG.normal(0, 2, 300), Y + RNG.normal(0, 4, 300)
MAE = sk.mean_absolute_error
PEERS = {
    "MSE": sk.mean_squared_error,
    "RMSE": sk.root_mean_squared_error,
    "MAE": MAE,
    # Before 1.8, scikit-learn's weighted median did not agree with repeating the rows.
    "Median absolute error": lambda y, p, sample_weight: sk.median_absolute_error(
        *np.repeat([y, p], 1 if sample_weight is None else sample_weight, axis=1)
    ),
    "MAPE": sk.mean_absolute_percentage_error,
    "sMAPE": lambda y, p, **w: MAE(2 * y / (y + p), 2 * p / (y + p), **w),
    "WAPE": lambda y, p, **w: MAE(y, p, **w) / MAE(y, 0 * y, **w),
    "MASE": lambda y, p, **w: MAE(y, p, **w) / MAE([1, 5], [5, 3]),
    "R²": sk.r2_score,
    "RMSLE": sk.root_mean_squared_log_error,
    "Huber loss": lambda y, p, **w: MAE(special.huber(3, y - p), 0 * y, **w),
    "Pinball loss": lambda y, p, **w: sk.mean_pinball_loss(y, p, alpha=0.8, **w),
}
SETTINGS = {"MASE": {"y_train": [1, 5, 3]}, "Huber loss": {"delta": 3}}
SETTINGS["Pinball loss"] = {"quantile": 0.8}
each_metric = pytest.mark.parametrize("name", PEERS)
amounts = st.integers(400, 4000).map(lambda n: n / 10)
tables = st.lists(st.tuples(amounts, amounts, amounts, st.integers(0, 5)), min_size=3, max_size=30)


def by(name):
    return {"metric": name} | SETTINGS.get(name, {})


@each_metric
@settings(max_examples=20, derandomize=True, deadline=None)
@given(tables, st.booleans())
def test_each_metric_agrees_with_scikit_learn(name, table, weighted):
    y, a, b, weights = map(np.array, zip(*table, strict=True))
    assume(len(set(y[weights > 0])) > 1)
    weighting = {"sample_weight": weights if weighted else None}
    first, second = (PEERS[name](y, p, **weighting) for p in (a, b))
    result = report(y, a, baseline=b, **by(name), **weighting)
    assert (result.scores[name].value, result.baseline[name]) == approx((first, second))
    assert all(e.low <= e.value <= e.high for e in result.scores.values())
    gap = compare(y, {"a": a, "b": b}, **by(name), **weighting).pairs[0].difference
    assert gap.value == approx(first - second, abs=1e-6) and gap.low <= gap.value <= gap.high


@each_metric
def test_each_metric_finds_the_better_model_either_way_round(name):
    for models in {"good": GOOD, "poor": POOR}, {"poor": POOR, "good": GOOD}:
        assert compare(Y, models, **by(name)).pairs[0].winner == "good"
    assert "is better than the" in report(Y, GOOD, **by(name)).sentence
    assert "is worse than the" in report(Y, POOR, baseline=GOOD, **by(name)).sentence


@each_metric
def test_a_weighted_interval_is_as_wide_as_a_plain_bootstraps(name):
    rng = np.random.default_rng(1)
    weights = rng.integers(1, 6, 300)
    resampled = [
        PEERS[name](Y[drawn], POOR[drawn], sample_weight=weights[drawn])
        for drawn in rng.integers(300, size=(200, 300))
    ]
    estimate = report(Y, POOR, sample_weight=weights, **by(name)).scores[name]
    assert estimate.high - estimate.low == approx(2 * 1.96 * np.std(resampled), rel=0.3)


@pytest.mark.parametrize("name", sorted(PEERS.keys() - {"Median absolute error", "R²"}))
def test_no_constant_beats_the_baseline(name):
    y, weights = np.exp(Y / 30), np.arange(300) % 4
    best = min(PEERS[name](y, np.full(300, c), sample_weight=weights) for c in y[::6])
    assert report(y, y, sample_weight=weights, **by(name)).baseline[name] <= best * 1.001


def test_a_good_quantile_forecast_is_called_better():
    y = Y + np.random.default_rng(2).normal(0, 25, 300)
    assert "is worse" in report(y, Y + 32).sentence
    said = report(y, Y + 32, "bikes", metric="pinball", quantile=0.9).sentence
    assert "pinball loss at 0.9" in said and "is better" in said and "the 0.9 quantile" in said


@pytest.mark.parametrize("spelling", ["r2", "R^2", "R²", "wape", "Huber", "median_absolute_error"])
def test_a_metric_is_found_however_it_is_typed(spelling):
    assert compare(Y, {"a": GOOD, "b": POOR}, spelling).pairs[0].winner == "a"


def test_a_baseline_may_be_one_number():
    result = report(Y, GOOD, baseline=70)
    assert result.baseline["MAE"] == approx(np.mean(abs(Y - 70)))
    assert "of your baseline" in result.sentence and "one constant" not in str(result)


def test_weights_count_by_their_ratios_and_zero_leaves_a_row_out():
    assert str(report(Y, GOOD, sample_weight=np.full(300, 7))) == str(report(Y, GOOD))
    first = np.arange(300) < 100
    assert str(report(Y * first, GOOD, sample_weight=first)) == str(report(Y[:100], GOOD[:100]))
    five_matter = np.where(np.arange(300) < 5, 1000, 1)
    result = compare(Y, {"a": GOOD, "b": POOR}, sample_weight=five_matter)
    assert "too few rows" in result.headlines[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"groups": "shop"}, "one label for each row"),
        ({"groups": np.ones((300, 2))}, r"shape \(300, 2\)"),
        ({"groups": range(299)}, "groups has 299"),
        ({"groups": []}, "groups is empty"),
        ({"groups": ["a", np.nan, "b"] * 100}, "groups has a missing label at position 1"),
        ({"groups": ["a", "b", None] * 100}, "missing label at position 2"),
        ({"groups": ["a"] * 300}, "at least 2 rows or groups, and only 1"),
        ({"groups": pd.Series(range(300))[::-1]}, "indexes of y_true and groups"),
        ({"sample_weight": -np.ones(300)}, "no negative values"),
        ({"sample_weight": np.zeros(300)}, "at least one above zero"),
        ({"sample_weight": np.eye(300)[0]}, "only 1 counts"),
        ({"sample_weight": [1, 2]}, "sample_weight has 2"),
        ({"sample_weight": [np.nan] * 300}, "sample_weight holds NaN"),
        ({"baseline": pd.Series(Y).shift(7)}, "baseline holds NaN"),
        ({"baseline": Y[7:]}, "baseline has 293"),
        ({"baseline": "mean"}, "baseline must hold only numbers"),
        ({"baseline": -Y, "metric": "RMSLE"}, "baseline is -99"),
        ({"baseline": Y * 1e200}, "baseline holds a value beyond"),
        ({"metric": "MASE"}, "needs y_train"),
        ({"metric": "huber", "delta": 0}, "delta must be above zero"),
        ({"metric": "pinball", "quantile": 90}, "between 0 and 1"),
        ({"quantile": 0.9}, "go together"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        report(pd.Series(Y), GOOD, **options)


@pytest.mark.parametrize(("metric", "truth"), [("WAPE", 0), ("R2", 0.1)])
def test_a_ratio_with_nothing_to_divide_by_is_refused(metric, truth):
    with pytest.raises(ValueError, match=f"nothing to divide by: y_true is always {truth}"):
        report(np.full(300, truth), GOOD, metric=metric)


def test_the_mean_has_an_r2_of_exactly_zero():
    assert report(Y, GOOD, metric="R2", sample_weight=Y).baseline["R²"] == 0


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_table_holds_the_models(library):
    models = {"good": GOOD, "poor": POOR}
    table = pytest.importorskip(library).DataFrame(models)
    assert str(compare(Y, table)) == str(compare(Y, models))


def test_a_tensor_that_numpy_cannot_read_is_scored():
    class Tensor:
        """As torch's are, in bfloat16."""

        detach, tolist = None, GOOD.tolist

        def __array__(self):
            raise TypeError("Got unsupported ScalarType BFloat16")

    assert str(report(Y, Tensor())) == str(report(Y, GOOD))


def test_values_near_1e15_are_scored_and_those_that_lose_digits_refused():
    y, good, poor = (np.round(values * 10).astype(np.int64) for values in (Y, GOOD, POOR))
    far = compare(y + 10**15, {"good": good + 10**15, "poor": poor + 10**15})
    assert str(far) == str(compare(y, {"good": good, "poor": poor})) and far.pairs[0].winner
    assert report(y + 10**15, good + 10**15).scores["MAE"] == report(y, good).scores["MAE"]
    with pytest.raises(ValueError, match="lose digits"):
        report(y + 10**18, good + 10**18)


def test_predictions_on_another_scale_get_a_note():
    bikes = load_bikes()[1]
    for y, p in california_predictions(), (bikes, bikes.shift(24, fill_value=1)):
        p = np.maximum(p, 0.1)
        for other in np.log(p), np.log1p(p), p / y.max(), (p - y.mean()) / y.std(), 1000 * p:
            assert "another scale" in str(report(y, other))
            assert "another scale" in str(compare(y, {"a": p, "b": other}))
        assert "another scale" not in str(report(y, p))
    skewed = np.random.default_rng(0).lognormal(Y / 50, 1.5)
    assert "another scale" not in str(report(skewed, np.exp(Y / 50)))
    high = np.exp(Y / 50 + 1.5 * 1.64)
    assert "another scale" not in str(report(skewed, high, metric="pinball", quantile=0.95))
