"""Each explorer's numbers, worked out again another way: mostly with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import linear_model as lm
from sklearn.metrics import mean_absolute_error as mae
from sklearn.metrics import mean_absolute_percentage_error as mape
from sklearn.metrics import mean_pinball_loss as pinball
from sklearn.metrics import mean_squared_error as mse
from sklearn.metrics import median_absolute_error as median_error
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.metrics import root_mean_squared_log_error as rmsle
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from errorlab import compare, datasets, load_california

KM, MINUTES = datasets.deliveries()
X_TRAIN, X_TEST, Y_TRAIN, Y_TEST = datasets.california_split()
LINEAR = lm.LinearRegression().fit(X_TRAIN, Y_TRAIN).predict(X_TEST)


def line(b, w):
    return MINUTES.mean() - b - w * KM.mean(), max(abs(MINUTES - b - w * KM))


def squares(b, w):
    return mse(MINUTES, b + w * KM), max((MINUTES - b - w * KM) ** 2)


def bias_spread(bias, spread):
    return bias, spread, rmse([0, 0], [bias - spread, bias + spread])


def constant(prediction, longest):
    return [metric([2, 3, 4, 6, longest], [prediction] * 5) for metric in (mse, mae)]


def huber_delta(delta, residual):
    below, at, above = special.huber(delta, residual + np.array([-1e-6, 0, 1e-6]))
    return mse([residual], [0]) / 2, at, (above - below) / 2e-6


def three_fits(minutes, distance):
    X, y = np.c_[[*KM, distance]], [*MINUTES, minutes]
    huber = make_pipeline(StandardScaler(), lm.HuberRegressor(max_iter=1000))
    models = lm.LinearRegression(), huber, lm.QuantileRegressor(alpha=0)
    return [np.diff(model.fit(X, y).predict([[0], [1]]))[0] for model in models]


def best_constant(skew):
    y = stats.lognorm(skew, scale=100).ppf((np.arange(501) + 0.5) / 501)
    best = [min(y, key=lambda c: metric(y, np.full(501, c))) for metric in (mape, mae)]
    return *best, y.mean(), 100 * np.mean(y > best[0])


def outliers(number, size):
    truth = np.full(100, 100)
    clean = truth + np.random.default_rng(0).uniform(-1, 1, 100)
    spoiled = np.append(np.full(number, 100 + size), clean[number:])
    metrics = mse, rmse, lambda y, p: special.huber(1, y - p).mean(), mae, mape, median_error
    return [metric(truth, spoiled) / metric(truth, clean) for metric in metrics]


def price_bands(band, split, place):
    price = LINEAR if split == "Prediction" else Y_TEST
    ends = [float(word) for word in band.replace(",", "").split() if word.isdigit()]
    low, high = {"all": [-9, 99], "up": [-9, *ends], "above": [*ends, 99]}.get(
        band.split()[0], ends
    )
    rows = pd.Series(price).between(low, high, inclusive="right").to_numpy()
    latitude, longitude = X_TEST[:, -2:].T
    bay = (abs(latitude - 37.7) < 0.7) & (longitude < -121.7)
    angeles = (abs(latitude - 33.9) < 0.5) & (abs(longitude + 118.1) < 0.6)
    rows = rows & {"nia": True, "Bay": bay, "les": angeles, "lse": ~bay & ~angeles}[place[-3:]]
    y, p = Y_TEST[rows], LINEAR[rows]
    if not len(y):
        return 0, "none", "none", "none", "none", 0
    share = 100 * len(y) * mse(y, p) / (4128 * mse(Y_TEST, LINEAR))
    return len(y), y.mean() - p.mean(), mae(y, p), rmse(y, p), 100 * mape(y, p), share


def overfitting(degree, rows, noise):
    train, test = datasets.hill_survey(rows, noise, 1), datasets.hill_survey(1000, noise, 99)
    # Ridge with no penalty, because LinearRegression drops small singular values.
    model = make_pipeline(PolynomialFeatures(degree), lm.Ridge(0, solver="svd")).fit(*train)
    errors = [rmse(y, model.predict(X)) for X, y in (train, test)]
    return *errors, rmse(test[1], np.full(1000, train[1].mean()))


def folds(fold, k, order):
    cv = KFold(k, shuffle=True, random_state=0) if order == "Shuffled" else KFold(k)
    scoring = "neg_mean_absolute_error"
    scores = -cross_val_score(lm.LinearRegression(), *load_california(), cv=cv, scoring=scoring)
    return 20640 / k, scores[fold - 1], scores.mean(), scores.std()


def assumptions(strength, fault):
    y, p = datasets.faulty_predictions(fault, strength)
    assert rmse(y, p) == pytest.approx(5)
    return 5, mae(y, p), y.mean() - p.mean(), pd.Series(y - p).autocorr()


def penalty(alpha, kind):
    model = make_pipeline(StandardScaler(), (lm.Lasso if "Lasso" in kind else lm.Ridge)(alpha))
    model.fit(X_TRAIN, Y_TRAIN)
    return sum(model[-1].coef_ == 0), rmse(Y_TEST, model.predict(X_TEST))


def enough_rows(rows, rival):
    model = make_pipeline(StandardScaler(), lm.Ridge(100))
    if rival == "tree":
        model = DecisionTreeRegressor(max_depth=6, random_state=0)
    theirs = model.fit(X_TRAIN, Y_TRAIN).predict(X_TEST)
    y, theirs, ours = (100_000 * column[:rows] for column in (Y_TEST, theirs, LINEAR))
    interval = compare(y, {rival: theirs, "linear": ours}).pairs[0].difference
    low, high = interval.low, interval.high
    better = rival if high < 0 else "linear" if low > 0 else "can't tell"
    return rmse(y, theirs) - rmse(y, ours), low, high, better


def bread_order(order, lost_sale):
    demand, total = datasets.bread_demand(), lost_sale + 1
    cost = total * pinball(demand, [order] * 21, alpha=lost_sale / total)
    return cost, stats.percentileofscore(demand, order, "weak")


def undo_log(noise):
    size = np.repeat(range(1, 9), 200)
    y = 10 * 1.4**size * np.random.default_rng(1).lognormal(0, noise, 1600)
    X, tree = np.c_[size], DecisionTreeRegressor()
    plain, undone = tree.fit(X, y).predict(X), np.expm1(tree.fit(X, np.log1p(y)).predict(X))
    scores = [metric(y, p) for metric in (rmse, rmsle) for p in (plain, undone)]
    return *scores, 100 * undone.sum() / y.sum()


def origins(origin, memory, horizon):
    y = datasets.load_bikes()[1].asfreq("h", fill_value=0)
    week = (y.index - pd.Timestamp("2011-01-03")).days // 7
    last = y.shift(168 * horizon)
    average = sum(last.shift(168 * back) for back in range(memory)) / memory
    here, year = week == origin + horizon - 1, week.isin(np.arange(8, 48) + horizon - 1)
    return [mae(y[rows], p[rows]) for rows in (here, year) for p in (last, average)]


def assert_numbers(explorer, values, shown):
    """`shown` is the explorer's numbers as text, when its controls have these values."""
    name = explorer.move.__module__.rpartition(".")[2]
    for text, value in zip(shown, globals()[name](**values), strict=True):
        if not isinstance(value, str):
            text = float(text.replace(",", ""))
            value = pytest.approx(value, abs=0.51 * 10**-explorer.decimals, rel=1e-6)
        assert text == value, (name, values, shown)
