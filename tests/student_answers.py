"""Answers as students write them, without reference to how the checks declare them.

A function is given as its body, with `;` or real lines, and a value as an expression.
"""

SETUP = """
import math, statistics, random
import numpy as np, pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import *
from sklearn.model_selection import KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from errorlab.datasets import california_predictions, california_split, load_california

MSE, RMSE, MAE = mean_squared_error, root_mean_squared_error, mean_absolute_error
MAPE = mean_absolute_percentage_error
NEG = "neg_root_mean_squared_error"
def poly(d, X, y): return make_pipeline(PolynomialFeatures(d), LinearRegression()).fit(X, y)
def fit(X, y): return LinearRegression().fit(X, y)
def both(score, m, *sets): return [score(y, m.predict(X)) for X, y in sets]
def cv(**options):
    return cross_val_score(LinearRegression(), *load_california(), **{"scoring": NEG} | options)
def y_and_p(): return california_predictions()
def ratio_parts(i):
    global y_corrupted
    A, B, a, b = california_split()
    y_corrupted = a * np.where(np.random.default_rng(7).permutation(len(a)) < 826, 10, 1)
    return [[RMSE, MAE][i](b, fit(A, labels).predict(B)) for labels in (y_corrupted, a)]
"""

ARGUMENTS = {
    **dict.fromkeys(["compute_mse", "compute_rmse", "compute_mae", "mape_percent"], "y, p"),
    "polynomial_mse": "d, A, B, a, b",
    "mape_above": "y, p, t",
    "cv_rmse": "m, X, y, k",
    "corrupt_labels": "y, f, by, rng",
    "fit_and_score": "A, a, B, b",
}

RIGHT = {
    "compute_mse": [
        "return MSE(y, p)",
        "total = 0\nfor i in range(len(y)):\n    total += (y[i] - p[i]) ** 2\nreturn total / len(y)",
        "return pd.Series(p - y).pow(2).mean()",
        "r = y - p; print(r); return r @ r / r.size",
        "return MSE(y, p, multioutput='raw_values')",
        "return float(np.square(y.astype('float32') - p.astype('float32')).mean())",
    ],
    "compute_rmse": [
        "return RMSE(y, p)",
        "return MSE(y, p) ** 0.5",
        "return np.linalg.norm(y - p) / math.sqrt(len(y))",
        "return math.sqrt(statistics.mean((a - b) ** 2 for a, b in zip(y, p)))",
    ],
    "compute_mae": [
        "return MAE(p, y)",
        "return sum(abs(a - b) for a, b in zip(y, p)) / len(y)",
        "return pd.DataFrame({'r': y - p}).abs().mean()",
        "return np.linalg.norm(y - p, 1) / y.shape[0]",
    ],
    "polynomial_mse": [
        "return both(MSE, poly(d, A, a), (A, a), (B, b))",
        "w = np.polyfit(A[:, 0], a, d)\n"
        "return MSE(a, np.polyval(w, A[:, 0])), MSE(b, np.polyval(w, B[:, 0]))",
        "F = PolynomialFeatures(d, include_bias=False)\n"
        "m = make_pipeline(F, StandardScaler(), LinearRegression()).fit(A, a)\n"
        "return pd.Series(both(MSE, m, (A, a), (B, b)), index=['train', 'test'])",
        "V, W = np.vander(A.ravel(), d + 1), np.vander(B.ravel(), d + 1)\n"
        "w = np.linalg.inv(V.T @ V) @ V.T @ a\n"
        "return np.array([MSE(a, V @ w), MSE(b, W @ w)])",
    ],
    "mape_percent": [
        "return MAPE(y, p) * 100",
        "return np.abs((y - p) / y * 100).mean()",
        "return sum(abs(1 - b / a) for a, b in zip(y, p)) * 100 / len(y)",
        "return pd.Series(p).sub(y).div(y).abs().mul(100).mean()",
    ],
    "mape_above": [
        "return 100 * MAPE(y[y > t], p[y > t])",
        "return 100 * MAPE(y, p, sample_weight=y > t)",
        "return statistics.mean(100 * abs((a - b) / a) for a, b in zip(y, p) if a > t)",
        "d = pd.DataFrame({'y': y, 'p': p}); d = d[d.y.gt(t)]; return MAPE(d.y, d.p) * 100",
    ],
    "cv_rmse": [
        "f = np.minimum(np.arange(len(y)) // (len(y) // k), k - 1)\nreturn [RMSE(y[f == i], m.fit(X[f != i], y[f != i]).predict(X[f == i])) for i in range(k)]",
        "return -cross_val_score(m, X, y, cv=k, scoring=NEG)",
        "return list(np.sqrt(-cross_val_score(m, X, y, cv=k, scoring='neg_mean_squared_error')))",
        "return abs(cross_validate(m, X, y, cv=KFold(k), scoring=NEG)['test_score'])",
        "return [RMSE(y[j], m.fit(X[i], y[i]).predict(X[j])) for i, j in KFold(k).split(X)]",
        "return pd.Series(cross_val_score(m, X, y, cv=k, scoring=make_scorer(RMSE)))",
    ],
    "corrupt_labels": [
        "z = y.copy(); z[rng.choice(len(y), int(f * len(y)), replace=False)] *= by; return z",
        "return np.where(rng.permutation(len(y)) < math.ceil(f * len(y)), y * by, y)",
        "s = pd.Series(y, copy=True); s[s.sample(frac=f, random_state=rng).index] *= by; return s",
        "rows = list(range(len(y))); rng.shuffle(rows); rows = rows[: round(f * len(y))]\n"
        "return [v * by if i in rows else v for i, v in enumerate(y)]",
    ],
    "fit_and_score": [
        "p = fit(A, a).predict(B); return RMSE(b, p), MAE(b, p)",
        "r = b - fit(A, a).predict(B); return [np.sqrt(np.mean(r**2)), np.mean(abs(r))]",
        "p = make_pipeline(StandardScaler(), LinearRegression()).fit(A, a).predict(B)\n"
        "return pd.Series({'rmse': MSE(b, p) ** 0.5, 'mae': MAE(b, p)})",
        "w = np.linalg.lstsq(np.c_[A, np.ones(len(A))], a)[0]; p = B @ w[:-1] + w[-1]\n"
        "return np.array([RMSE(b, p), MAE(b, p)])",
    ],
    "hand_residuals": ["[0.5, -0.5, 0, 1]", "(.5, -.5, 0., 1.)", "pd.Series([0.5, -0.5, 0, 1])"],
    "hand_mse": ["0.375", "0.38", "3 / 8", "np.float32(0.375)", "np.array([0.375])"],
    "hand_rmse": ["0.61", "0.612", "0.6124", "0.6123", "math.sqrt(0.375)"],
    "hand_mae": ["0.5", "np.float64(2) / 4"],
    "sklearn_scores": ["[0.375, 0.612, 0.5]", "np.array([0.375, 0.375**0.5, 0.5])"],
    "underfit_degree": ["1", "1.0"],
    "best_degree": ["5", "np.int64(5)"],
    "overfit_degree": ["15"],
    "mape_all": ["31.9522", "31.95", "32.0", "100 * MAPE(*y_and_p())"],
    "mape_expensive": ["24.8539", "24.85", "24.9", "np.float32(24.9)"],
    "mape_gap_reason": ["'C'", "'c'", "' (c) '", "'C.'"],
    "cv_mean": ["0.746", "0.7459", "-cv().mean()", "-cv().round(4).mean()"],
    "cv_std": ["0.0437", "0.0489", "cv().std()", "pd.Series(cv()).std()", "cv().round(4).std()"],
    "neg_prefix_reason": ["'b'"],
    "rmse_ratio": ["np.divide(*ratio_parts(0))", "round(np.divide(*ratio_parts(0)), 2)"],
    "mae_ratio": ["np.divide(*ratio_parts(1))"],
    "rose_more": ["'MAE'", "'mae'"],
    "rose_more_reason": ["'d'"],
}

# Shared by MAPE's two functions and two values, each of which supplies its own y and p.
MAPE_SLIPS = {
    "fraction-not-percent": "MAPE(y, p)",
    "divided-by-prediction": "100 * (abs(y - p) / abs(p)).mean()",
    "no-absolute": "(1 - p / y).mean() * 100",
    "sum-not-mean": "sum(abs((y - p) / y)) * 100",
}
FILTER_SLIPS = {
    name: f"(lambda y, p: {slip})(y[y > t], p[y > t])" for name, slip in MAPE_SLIPS.items()
}
PICK = "z = y.copy(); i = rng.choice(len(y), int(f * len(y)), replace=False); "

WRONG = {
    "hand_residuals": {
        "sign-reversed": "[-0.5, 0.5, 0, -1]",
        "signs-dropped": "[0.5, 0.5, 0, 1]",
    },
    "hand_mse": {
        "sum-not-mean": "0.25 + 0.25 + 0 + 1",
        "square-of-mean": "0.06",
        "sign-kept": "(0.5**2 + -0.5**2 + 0 + 1) / 4",
        "n-minus-one": "1.5 / 3",
    },
    "hand_rmse": {
        "no-root": "0.375",
        "root-before-mean": "(0.5 + 0.5 + 0 + 1) / 4",
        "sum-not-mean": "1.22",
        "divide-after-root": "1.5**0.5 / 4",
        "n-minus-one": "0.707",
        "half-not-root": "0.375 ** 1/2",
        "squared-false": "MSE([3, 5], [2, 5], squared=False)",
        "rounded-early": "0.62",
    },
    "hand_mae": {
        "sum-not-mean": "2",
        "no-absolute": "1 / 4",
        "n-minus-one": "0.67",
        "mse-not-mae": "0.375",
        "rmse-not-mae": "0.61",
    },
    "compute_mse": {
        "inside-the-loop": "total = 0\nfor a, b in zip(y, p):\n    total += (a - b) ** 2\n    return total / len(y)",
        "sum-not-mean": "return sum((a - b) ** 2 for a, b in zip(y, p))",
        "n-minus-one": "return (p - y) @ (p - y) / (y.size - 1)",
        "no-square": "return y.mean() - p.mean()",
        "square-of-mean": "return (p - y).mean() ** 2",
        "mae-not-mse": "return abs(p - y).mean()",
        "halved": "return sum((p - y) ** 2) / (2 * len(y))",
        "missing-brackets": "return sum(y - p ** 2) / len(y)",
        "difference-of-squares": "return (np.square(y) - np.square(p)).mean()",
        "fixed-number": "return 0.25 * sum((p - y) ** 2)",
        "broadcast": "return ((y.reshape(-1, 1) - p) ** 2).mean()",
    },
    "compute_rmse": {
        "no-root": "return MSE(y, p)",
        "extra-root": "return math.sqrt(RMSE(y, p))",
        "root-before-mean": "return np.sqrt((y - p) ** 2).mean()",
        "sum-not-mean": "return np.linalg.norm(y - p)",
        "divide-after-root": "return np.linalg.norm(y - p) / y.size",
        "n-minus-one": "return np.linalg.norm(y - p) / (len(y) - 1) ** 0.5",
        "spread-not-rmse": "return (p - y).std()",
        "half-not-root": "return MSE(y, p) ** 1/2",
        "fixed-number": "return (sum((y - p) ** 2) / 4) ** 0.5",
        "broadcast": "return ((y.reshape(-1, 1) - p) ** 2).mean() ** 0.5",
        "squared-false": "return mean_squared_error(y, p, squared=False)",
    },
    "compute_mae": {
        "inside-the-loop": "total = 0\nfor a, b in zip(y, p):\n    total += abs(a - b)\n    return total / len(y)",
        "sum-not-mean": "return abs(p - y).sum()",
        "no-absolute": "return sum(y - p) / len(y)",
        "absolute-of-mean": "return np.abs(sum(p - y)) / len(y)",
        "n-minus-one": "return sum(abs(p - y)) / (y.size - 1)",
        "mse-not-mae": "return MSE(y, p)",
        "rmse-not-mae": "return RMSE(y, p)",
        "wrong-metric": "return median_absolute_error(y, p)",
        "fixed-number": "return sum(abs(y - p)) / 4",
        "broadcast": "return abs(y.reshape(-1, 1) - p).mean()",
    },
    "sklearn_scores": {
        "no-root": "[0.375, 0.375, 0.5]",
        "squared-false": "[0.375, MSE([3, 5], [2, 5], squared=False), 0.5]",
    },
    "polynomial_mse": {
        "rmse-not-mse": "return both(RMSE, poly(d, A, a), (A, a), (B, b))",
        "r2-not-mse": "m = poly(d, A, a); return m.score(A, a), m.score(B, b)",
        "mae-not-mse": "return both(MAE, poly(d, A, a), (A, a), (B, b))",
        "wrong-summary": "return both(lambda y, p: sum((y - p) ** 2), poly(d, A, a), (A, a), (B, b))",
        "broadcast": "w = np.polyfit(A.ravel(), a, d)\n"
        "return ((a - np.polyval(w, A)) ** 2).mean(), ((b - np.polyval(w, B)) ** 2).mean()",
    },
    "underfit_degree": {"good-fit-as-underfit": "5", "overfit-as-underfit": "15"},
    "best_degree": {"chosen-by-training-error": "15", "chosen-by-gap": "1"},
    "overfit_degree": {"highest-test-error": "1", "small-gap-as-overfit": "5"},
    "mape_percent": {
        **{name: f"return {slip}" for name, slip in MAPE_SLIPS.items()},
        "denominator-sign": "return (abs(p - y) / y).mean() * 100",
    },
    "mape_above": {
        **{name: f"return {slip}" for name, slip in FILTER_SLIPS.items()},
        "fixed-number": "return 100 * MAPE(y[y > 1], p[y > 1])",
        "at-or-above": "return 100 * MAPE(y, p, sample_weight=y >= t)",
        "filter-on-prediction": "return 100 * MAPE(y, p, sample_weight=p > t)",
    },
    "mape_all": {
        **{name: f"(lambda y, p: {slip})(*y_and_p())" for name, slip in MAPE_SLIPS.items()},
    },
    "mape_expensive": {
        name: f"(lambda y, p, t: {slip})(*y_and_p(), 1)" for name, slip in FILTER_SLIPS.items()
    },
    "mape_gap_reason": {"cheap-misses-larger": "'a'", "fewer-rows": "'B'", "model-improved": "'D'"},
    "cv_rmse": {
        "sign-not-flipped": "return cross_val_score(m, X, y, cv=k, scoring=NEG)",
        "mse-not-rmse": "return -cross_val_score(m, X, y, cv=k, scoring='neg_mean_squared_error')",
        "mae-not-rmse": "return -cross_val_score(m, X, y, cv=k, scoring='neg_mean_absolute_error')",
        "r2-not-rmse": "return -cross_val_score(m, X, y, cv=k)",
        "extra-root": "return np.sqrt(-cross_val_score(m, X, y, cv=k, scoring=NEG))",
        "mean-not-folds": "return -cross_val_score(m, X, y, cv=k, scoring=NEG).mean()",
        "too-many-folds": "return -cross_val_score(m, X, y, scoring=NEG)",
        "no-such-scorer": "return cross_val_score(m, X, y, cv=k, scoring='root_mean_squared_error')",
        "scored-on-training": "options = dict(cv=k, scoring=NEG, return_train_score=True)\n"
        "return -cross_validate(m, X, y, **options)['train_score']",
        "shuffled": "cv = KFold(k, shuffle=True, random_state=42)\n"
        "return -cross_val_score(m, X, y, cv=cv, scoring=NEG)",
    },
    "cv_mean": {
        "sign-reversed": "cv().mean()",
    },
    "cv_std": {
        "variance": "cv().var()",
        "sign-reversed": "-cv().std()",
    },
    "neg_prefix_reason": {
        "sign-as-direction": "'A'",
        "sign-as-baseline": "'C'",
        "sign-as-test-set": "'d'",
    },
    "corrupt_labels": {
        "with-replacement": "z = y.copy()\n"
        "for _ in range(int(f * len(y))):\n    z[rng.integers(len(y))] *= by\nreturn z",
        "wrong-count": "return y * rng.choice([by, 1], len(y), p=[f, 1 - f])",
        "first-rows": "z = y.copy(); z[: int(f * len(y))] *= by; return z",
        "other-change": PICK + "z[i] += by; return z",
        "nothing-changed": PICK + "z[i] * by; return z",
        "row-out-of-reach": PICK.replace("len(y),", "len(y) - 1,") + "z[i] *= by; return z",
        "own-seed": "rng = np.random.RandomState(42); " + PICK + "z[i] *= by; return z",
        "rng-ignored": "rng = np.random; " + PICK + "z[i] *= by; return z",
    },
    "fit_and_score": {
        "scored-on-training": "p = fit(A, a).predict(A); return RMSE(a, p), MAE(a, p)",
        "no-root": "p = fit(A, a).predict(B); return MSE(b, p), MAE(b, p)",
    },
    "rmse_ratio": {None: "np.divide(*ratio_parts(1))"},
    "mae_ratio": {None: "1 / np.divide(*ratio_parts(1))"},
    "rose_more": {"expected-not-measured": "'rmse'"},
    "rose_more_reason": {
        "few-huge-misses": "'A'",
        "mae-more-sensitive": "'B'",
        "luck-of-the-draw": "'C'",
    },
}

# Mistakes that no task declares, because any task can have them.
GENERAL = [
    ("compute_mse", "prints", "print(MSE(y, p))"),
    ("compute_mse", "no-return", "MSE(y, p)"),
    ("compute_mse", "constant", "return 0.375"),
    ("compute_mse", "constant", "return MSE(y_true, y_pred)"),
    ("compute_mse", "wrong-variable", "return MSE(y, y_pred)"),
    ("compute_mse", "changes-input", "y -= p; return np.mean(y**2)"),
    ("compute_mse", "not-combined", "return (y - p) ** 2"),
    ("compute_mse", "rounded", "return round(MSE(y, p), 2)"),
    ("compute_mse", "not-a-number", "return f'{MSE(y, p):.4f}'"),
    ("compute_mse", "stray-term", "return MSE(y, p) + 0.01"),
    ("polynomial_mse", "wrong-order", "return both(MSE, poly(d, A, a), (B, b), (A, a))"),
    ("fit_and_score", "swapped", "p = fit(A, a).predict(B); return MAE(b, p), RMSE(b, p)"),
    ("corrupt_labels", "changes-input", PICK + "y[i] *= by; return y"),
    ("corrupt_labels", "wrong-shape", PICK + "return y[i] * by"),
    ("corrupt_labels", "other-change", PICK + "z[i] = by; return z"),
    ("corrupt_labels", "other-change", PICK + "z[i] *= 10; return z"),
    ("corrupt_labels", "wrong-count", "return y * by"),
    (
        "corrupt_labels",
        "wrong-count",
        "v = rng.choice(y, int(f * len(y)), replace=False)\nreturn np.where(np.isin(y, v), y * by, y)",
    ),
    ("compute_mse", "extra-root", "return RMSE(y, p)"),
    (
        "mape_above",
        "full-n",
        "return 100 * sum(abs(a - b) / a for a, b in zip(y, p) if a > t) / len(y)",
    ),
    ("mape_expensive", "at-or-above", "24.889"),
    ("cv_mean", "median", "0.737"),
    ("cv_mean", "shuffled", "-cv(cv=KFold(5, shuffle=True, random_state=42)).mean()"),
    ("sklearn_scores", "wrong-order", "[0.375, 0.5, 0.6124]"),
    ("sklearn_scores", "too-few", "[0.375, 0.5]"),
    ("hand_rmse", "rounded", "0.6"),
    ("hand_rmse", None, "0.615"),
    ("cv_mean", "rounded", "0.75"),
    ("mape_expensive", None, "24.77"),
    ("mape_all", "not-a-number", "'31.95%'"),
    ("rmse_ratio", None, "2.3"),
    ("mae_ratio", None, "9.57"),
    ("hand_mse", "decimal-comma", "0,375"),
    ("mape_percent", "fraction-not-percent", "return np.mean(abs(y - p) / y)"),
    ("compute_mse", "rounded", "return round(MSE(y, p), 4)"),
    ("compute_mae", "wrong-power", "return np.mean(abs(y - p) ** 1.5)"),
    ("compute_mae", "stray-factor", "return 3.7 * MAE(y, p)"),
    ("compute_mae", None, "return np.mean(abs(y))"),
    (
        "compute_mae",
        "weighted",
        "return np.average(abs(y - p), weights=range(1, len(y) + 1))",
    ),
    ("mape_above", "signs-dropped", "return 100 * MAPE(y, p, sample_weight=abs(y) > t)"),
    ("mape_above", "denominator-sign", "return 100 * np.mean((abs(y - p) / y)[y > t])"),
    ("mape_percent", "fixed-number", "return 100 * np.mean(abs(y - p) / np.maximum(abs(y), 0.1))"),
    (
        "cv_rmse",
        "floor-division",
        "f = np.arange(len(y)) // (len(y) // k)\nreturn [RMSE(y[f == i], m.fit(X[f != i], y[f != i]).predict(X[f == i])) for i in range(k)]",
    ),
    ("rose_more", "not-an-option", "'both'"),
]


def source(name, answer):
    if name not in ARGUMENTS:
        return f"{name} = {answer}"
    return f"def {name}({ARGUMENTS[name]}):\n    " + answer.replace("\n", "\n    ")
