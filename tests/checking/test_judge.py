import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from student_answers import ARGUMENTS, GENERAL, RIGHT, SETUP, WRONG, source

from errorlab.checking.judge import judge
from errorlab.checking.observe import CHECK_SEED, GRADER_SEED, cases_for, observe
from errorlab.checking.tasks import Function
from errorlab.datasets import california_split
from errorlab.exercises import EXERCISES

SEEDS = CHECK_SEED, GRADER_SEED
TASKS = {task.name: task for number in range(1, 6) for task in EXERCISES[number].tasks}
DATA = "y_true, y_pred = np.array([3., 5, 2, 7]), np.array([2.5, 5.5, 2, 6])"


@pytest.fixture
def verdict(shell):
    """What `check` finds, after the cells. The grader must come to the same status."""
    from errorlab import selfcheck

    shell.run_cell(SETUP + DATA)
    start = dict(shell.user_ns)

    def run(name, *cells):
        shell.user_ns.clear()
        shell.user_ns.update(start)
        for cell in cells:
            shell.run_cell(cell, store_history=True)
        found = selfcheck.verdict_on(TASKS[name], shell.user_ns)
        graded = judge(TASKS[name], observe(TASKS[name], shell.user_ns, GRADER_SEED), GRADER_SEED)
        assert graded.right == found.right
        return found

    return run


def test_the_student_answers_cover_every_task():
    assert WRONG.keys() == RIGHT.keys() == TASKS.keys()
    assert all(len(RIGHT[name]) >= 4 for name in ARGUMENTS)


@pytest.mark.parametrize(("name", "answer"), [(n, a) for n in RIGHT for a in RIGHT[n]])
def test_right_answers_pass(verdict, name, answer):
    result = verdict(name, source(name, answer))
    assert result.right, result.message


@pytest.mark.parametrize(
    ("name", "mistake", "answer"),
    [(n, *item) for n in WRONG for item in WRONG[n].items()] + GENERAL,
)
def test_mistakes_fail_and_are_named(verdict, name, mistake, answer):
    result = verdict(name, source(name, answer))
    assert not result.right and name in result.message and " rows>" not in result.message
    assert mistake in result.mistakes if mistake else not result.mistakes, result.message


@pytest.mark.parametrize(
    ("name", "answer", "mistakes"),
    [
        ("compute_rmse", "return np.sum(abs(y - p)) ** 0.5", ["mae-not-mse", "sum-not-mean"]),
        ("compute_mse", "print(np.sum((y - p) ** 2))", ["no-return"]),
        (
            "mape_above",
            "return MAPE(y[y >= t], p[y >= t])",
            ["at-or-above", "fraction-not-percent"],
        ),
        (
            "cv_rmse",
            "return -cross_val_score(m, X, y, cv=KFold(k, shuffle=True), scoring=NEG).mean()",
            ["combined-too-early", "shuffled"],
        ),
    ],
)
def test_two_slips_are_both_named(verdict, name, answer, mistakes):
    assert verdict(name, source(name, answer)).mistakes == mistakes


def test_the_context_is_named(verdict):
    rounding = source("compute_mse", "return round(MSE(y, p), 4)")
    root = source("compute_rmse", "return compute_mse(y, p) ** 0.5")
    result = verdict("compute_rmse", rounding, root)
    assert result.mistakes == ["wrong-helper"] and "your `compute_mse`" in result.message
    assert result.causes[0].inherited
    scores = "sklearn_scores = [f(y_true, y_pred) for f in (MSE, RMSE, MAE)]"
    assert verdict("sklearn_scores", "y_true = y_true * 2", scores).mistakes == ["data-changed"]
    result = verdict(
        "compute_mse", source("compute_mse", "return MSE(y, p)").replace("_mse", "_MSE")
    )
    assert result.mistakes == ["misnamed"] and "`compute_MSE`" in result.message
    others = source("compute_rmse", "return 1"), "hand_mae = 1"
    assert not verdict("compute_mse", *others).message + verdict("hand_mse", *others).message


def test_a_value_is_sent_to_a_wrong_function_only_if_it_came_from_that(verdict):
    function = source("cv_rmse", "return cross_val_score(m, X, y, cv=k, scoring=NEG)")
    scores = "scores = cv_rmse(LinearRegression(), *load_california(), 5)"
    assert "wrong-helper" not in verdict("cv_mean", function, "cv_mean = cv().mean()").mistakes
    assert verdict("cv_mean", function, scores, "cv_mean = scores.mean()").causes[0].inherited


EXPERIMENT = f"""
{source("corrupt_labels", RIGHT["corrupt_labels"][0])}
{source("fit_and_score", RIGHT["fit_and_score"][0])}
X_train, X_test, y_train, y_test = california_split()
y_corrupted = corrupt_labels(y_train, 0.05, 10, np.random.default_rng(0))
def ratios(labels, X=X_test, y=y_test):
    return np.divide(fit_and_score(X_train, labels, X, y), fit_and_score(X_train, y_train, X, y))
def draw(rng): return corrupt_labels(y_train, 0.05, 10, rng)
"""


@pytest.mark.parametrize(
    ("ratios", "right"),
    [
        ("ratios(y_corrupted)", True),
        ("ratios(y_corrupted).round(2)", True),
        ("ratios(draw(np.random.default_rng(7))).round(2)", True),
        ("ratios(draw(np.random.default_rng([1, 2])))", True),
        ("1.8, 2", False),
        ("ratios(y_corrupted)[::-1]", False),
        ("ratios(y_corrupted, X_train, y_train)", False),
        ("ratios(y_train)", False),
    ],
)
def test_the_ratios_have_to_come_from_a_draw_in_the_notebook(verdict, ratios, right):
    for name in ("rmse_ratio", "mae_ratio"):
        result = verdict(name, EXPERIMENT, f"rmse_ratio, mae_ratio = {ratios}")
        assert result.right == right, result.message


@pytest.mark.parametrize(
    "ratio",
    [
        "fit_and_score(X_train, y_corrupted, X_train, y_train)[0] / clean[0]",
        "bad[0] ** 2",
        "bad[0] + clean[1]",
    ],
)
def test_a_ratio_made_of_other_scores_is_wrong(verdict, ratio):
    scores = (
        "clean, bad = (fit_and_score(X_train, y, X_test, y_test) for y in (y_train, y_corrupted))"
    )
    assert not verdict(
        "rmse_ratio", EXPERIMENT, scores, f"rmse_ratio = {ratio}\nmae_ratio = 2.2"
    ).right


@given(
    st.sampled_from(sorted(ARGUMENTS.keys() - {"corrupt_labels"})),
    st.integers(0, 12),
    st.sampled_from([float, np.float32, np.float16]),
    st.floats(-2e-4, 2e-4),
)
def test_check_and_the_grader_agree_on_borderline_answers(name, decimals, kind, drift):
    task = TASKS[name]
    assert repr(cases_for(task, CHECK_SEED)) != repr(cases_for(task, GRADER_SEED))

    def answer(*case):
        return np.round(np.asarray(task.right(*case), kind).astype(float) * (1 + drift), decimals)

    check, grader = (judge(task, observe(task, {name: answer}, seed), seed) for seed in SEEDS)
    assert check.right == grader.right and not (check.right and decimals <= 5)


def test_exercise_5_passes_for_200_seeds():
    X_train, X_test, y_train, y_test = california_split()
    namespace = {}
    exec(SETUP + source("fit_and_score", RIGHT["fit_and_score"][0]), namespace)
    clean = namespace["fit_and_score"](X_train, y_train, X_test, y_test)
    for seed in range(200):
        exec(source("corrupt_labels", RIGHT["corrupt_labels"][seed % 2]), namespace)
        labels = namespace["corrupt_labels"](y_train, 0.05, 10, np.random.default_rng(seed))
        rmse, mae = np.divide(namespace["fit_and_score"](X_train, labels, X_test, y_test), clean)
        namespace.update(rmse_ratio=rmse, mae_ratio=mae, rose_more="MAE" if mae > rmse else "RMSE")
        for name in ("corrupt_labels", "rmse_ratio", "mae_ratio", "rose_more"):
            assert judge(TASKS[name], observe(TASKS[name], namespace, seed), seed).right, seed


ODD = {
    "None": "None",
    "'hello'": "the text",
    "True": "`True`",
    "float('nan')": "nan",
    "np.ones((3, 3))": r"shape (3, 3)",
    "np.ones(30_000)": "30,000 numbers",
    "[1, 'a']": "more than numbers",
    "{'a': 1}": "`dict`",
    "1j": "`complex`",
    "10**999": "`int`",
    "[]": "[]",
    "type('Anything', (), {'__eq__': lambda *_: True, '__float__': lambda _: 0.375})()": "Anything",
}


@pytest.mark.parametrize("odd", ODD)
def test_odd_answers_get_a_specific_message_and_no_points(verdict, odd):
    for name, task in TASKS.items():
        codes = [f"{name} = {odd}"] + [source(name, f"return {odd}")] * isinstance(task, Function)
        for code in codes:
            result = verdict(name, code)
            assert result.status == "wrong"
            assert ODD[odd] in result.message, result.message


def test_a_function_overwritten_by_its_own_result(verdict):
    result = verdict("compute_mse", "compute_mse = 0.375")
    assert result.mistakes == ["not-a-function"] and "reuse its name" in result.message


def test_a_function_with_the_wrong_arguments_is_told_so(verdict):
    result = verdict("compute_mse", "def compute_mse(): return 1")
    assert result.status == "error" and "`def` line" in result.message


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("compute_mse", "return np.mean((y - p) ^ 2)", "two stars"),
        ("compute_rmse", "return np.sqrt(poly)", "without being called"),
        ("compute_mae", "sum = 0; return sum(y)", "taken a function's name"),
        ("compute_mae", "return meen(y)", "spelling"),
        ("compute_mae", "mae = 1; return ...", "still returns a blank"),
        ("mape_above", "if y > t: return 1", "with a mask"),
        ("best_degree", "3", "15"),
    ],
)
def test_slips_in_python_get_advice(verdict, name, answer, advice):
    result = verdict(name, source(name, answer))
    assert not result.right and advice in result.message, result.message


def test_scores_in_any_wrong_order_are_called_that_and_nothing_else(verdict):
    scores = "r = y_true - y_pred\nmse, mae = np.mean(r**2), np.mean(abs(r))"
    for order in ["mae, mse, mse**0.5", "mse**0.5, mae, mse"]:
        found = verdict("sklearn_scores", f"{scores}\nsklearn_scores = [{order}]")
        assert [cause.name for cause in found.causes] == ["wrong-order"]
