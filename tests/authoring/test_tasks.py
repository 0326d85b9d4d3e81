"""An instructor's own tasks: judged by the solution, and explained through a pipe."""

import json
import pickle
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from errorlab import selfcheck
from errorlab.checking.answers import MOST_NUMBERS, Answer
from errorlab.checking.explaining import explained
from errorlab.checking.judge import judge
from errorlab.checking.observe import observe, result_of
from errorlab.checking.tasks import Keywords
from errorlab.checking.trials import Trial, trials
from errorlab.selfcheck import unpacked
from errorlab_tools.authoring.keys import fault_in
from errorlab_tools.authoring.tasks import function_task, keyless, packed, value_task

DATA = """import numpy as np
rng = np.random.default_rng(3)
y_true = rng.normal(20, 5, 40)
y_pred = y_true + rng.normal(1, 3, 40)"""
SOLUTION = "clinic_mae = np.mean(np.abs(y_true - y_pred))"
TABLE = pd.DataFrame({"city": ["Oslo", "Rome"], "mae": [1.2345, 20.5]}, index=["a", "b"])


def notebook(*cells):
    namespace = {"__name__": "__main__"}
    for cell in cells:
        selfcheck.run_cell(cell, namespace)
    return namespace


def own_value(name, value):
    """With no other rows to try a repair on."""
    task = value_task(name, 1, "", {name: value})
    return replace(task, key=task.key[:1])


def through_json(value, kind):
    return msgspec.convert(json.loads(json.dumps(value, default=vars)), kind)


def graded(task, *cells):
    """As the grader does it: only the twin meets the student's code."""
    twin, namespace = pickle.loads(pickle.dumps(keyless(task))), notebook(DATA, *cells)
    answer = through_json(observe(twin, namespace, 2), Answer)
    stream = (through_json(trial, Trial) for trial in trials(twin, namespace, 2))
    verdict = judge(task, answer, 2)
    return verdict if verdict.right else verdict.explained_by(explained(task, answer, stream, 2))


@pytest.fixture
def clinic_mae():
    return value_task("clinic_mae", 2, SOLUTION, notebook(DATA, SOLUTION))


@pytest.fixture
def share_within():
    def solution(y_true, y_pred, limit):
        return np.mean(np.abs(y_true - y_pred) <= limit)

    y, p = np.array([1.0, 5, 9, 2]), np.array([2.0, 8, 4, 2])
    cases = [(y, p, 3), (y[1:] + 777, p[1:] + 777, Keywords(limit=0.5))]
    return function_task("share_within", 4, cases, [1], {"share_within": solution})


@pytest.mark.parametrize(
    ("code", "mistakes"),
    [
        ("sum(abs(y_pred - y_true)) / 40", None),
        ("np.sum(np.abs(y_true - y_pred))", ["wrong-summary"]),
        ("np.abs(np.mean(y_true - y_pred))", ["absolute-too-late"]),
        ("np.mean(np.abs(y_true + y_pred)) * 100", ["wrong-operator", "percent"]),
        ("np.mean(np.abs(y_true - y_true))", ["wrong-variable"]),
        ("'3 days'", ["not-a-number"]),
    ],
)
def test_a_value_is_judged_and_explained(clinic_mae, code, mistakes):
    verdict = graded(clinic_mae, f"clinic_mae = {code}")
    assert verdict.right if mistakes is None else verdict.mistakes == mistakes
    assert verdict.right or f"{clinic_mae.key[0].numbers[0]:.2f}"[:3] not in verdict.message


def test_a_repair_is_not_claimed_without_other_inputs(clinic_mae):
    alone = replace(clinic_mae, key=clinic_mae.key[:1], variables=())
    verdict = graded(alone, "clinic_mae = np.sum(np.abs(y_true - y_pred))")
    assert not verdict.mistakes and "`y_true - y_pred` is 40 numbers" in verdict.message
    assert graded(alone, f"clinic_mae = {-alone.key[0].numbers[0]}").mistakes == ["sign-reversed"]


def test_a_repair_that_is_right_by_luck_is_not_claimed():
    cells = DATA, "waits = np.array([1., 2, 3, 4, 5])", "usual = np.median(waits)"
    task = value_task("usual", 1, cells[-1], notebook(*cells))
    # The mean of these five is their median too, but not on other rows.
    verdict = graded(task, cells[1], "usual = waits.sum()")
    assert "where the median is needed" in verdict.message


def test_a_function_is_explained_and_its_hidden_case_stays_hidden(share_within):
    start = "def share_within(y_true, y_pred, limit):\n    return "
    assert graded(share_within, start + "(abs(y_true - y_pred) <= limit).mean()").right
    verdict = graded(share_within, start + "np.mean(abs(y_true - y_pred) < limit)")
    assert verdict.mistakes == ["wrong-comparison"]
    verdict = graded(share_within, start + "0.75 if limit == 3 else {}[y_true[0]]")
    assert "fails on 1 of the 2 inputs" in verdict.message and "78" not in verdict.message


def test_a_slip_that_holds_for_every_case_needs_no_edit(share_within):
    code = "def share_within(y, p, limit): return 100 * np.mean(abs(y - p) <= limit)"
    namespace = notebook(DATA, code)
    answer = observe(keyless(share_within), namespace, 2)
    stream = trials(keyless(share_within), namespace, 2)
    assert [cause.name for cause in explained(share_within, answer, stream, 2)] == ["percent"]
    assert next(stream).causes == []  # The unedited answer, which comes before any edit.


def test_a_trace_is_of_an_input_that_fails_and_of_that_answer_alone(share_within):
    typed = "def share_within(y, p, limit):\n    return np.sum(y - p) * 0 + np.sqrt(9 / 16)"
    assert "Your steps" not in graded(share_within, typed).message
    task = own_value("logdet", np.log(2))
    cell = "a = np.sort([-1, np.log(2)])\nlogdet = np.log10(np.max([np.log(2), 1]) + np.sqrt(4))"
    said = graded(task, cell).message
    assert "`np.sqrt(4)` is 2" in said and "0.693" not in said and "sort" not in said


@pytest.mark.parametrize(
    ("key", "answer", "says_the_form"),
    [("a", "'b'", False), ("a", "32.9", True), (True, "False", False), (True, "int(1 + 1)", True)],
)
def test_the_form_is_said_only_where_it_differs(key, answer, says_the_form):
    said = graded(own_value("x", key), f"x = {answer}").message
    assert ("It should be" in said) == says_the_form


def test_an_answer_that_builds_on_a_wrong_one_says_so(clinic_mae):
    (cause,) = explained(clinic_mae, Answer([result_of(1)]), [], 2, wrong=["y_pred"])
    assert cause.inherited and "`y_pred`" in cause.message


def test_a_function_may_take_tables_text_and_models():
    def solution(model, table, column):
        return model.fit(table[["mae"]], [1, 2]).coef_[0], table[column].iloc[0]

    cases = [(Ridge(alpha), TABLE, "city") for alpha in (1, 50)]
    task = function_task("f", 1, cases, [], {"f": solution})
    code = "def f(m, t, c):\n    return [m.fit(t[['mae']], [1, 2]).coef_[0], t[c].iloc[{}]]"
    assert graded(task, code.format(0)).right and not graded(task, code.format(1)).right
    assert not hasattr(cases[0][0], "coef_")


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (True, [np.True_], [False, 1, "yes"]),
        ("Can't tell", ["can’t tell ", pd.Index(["Can't tell"])], ["can tell", ["tree"]]),
        (1234, [1234.0], [1230]),
        (
            TABLE["city"].array,
            [["Oslo", "Rome"], pd.Categorical(TABLE["city"])],
            [["Oslo", "Bern"]],
        ),
        ([3, 4], [pd.array([3, 4], "Int64")], [pd.array([3, None], "Int64")]),
        (np.arange(5000) / 7, [list(np.arange(5000) / 7)], [np.r_[np.arange(4999) / 7, 0]]),
        (["a"] * 99, [np.array(["a"] * 99)], [["a"] * 98 + ["b"], ["A"] * 99]),
        ("3.10", [" 3.10"], ["3.1", 3.1]),
        (["3.10", 2], [("3.10", 2.0)], [["3.1", 2], [3.1, 2]]),
        (1234567, [np.float32(1234567)], [1234566]),
        (0.0, [-3e-11], [1e-6]),
        (TABLE, [TABLE.round(2)], [TABLE.to_numpy(), TABLE[::-1], TABLE.replace("Rome", "Bern")]),
        (TABLE["mae"], [[1.2345, 20.5]], [TABLE["mae"].set_axis(["b", "a"])]),
        ({"a": 1.5, "b": 2}, [{"b": 2.0, "a": 1.5}], [{"a": 2, "b": 1.5}, {"a": 1.5, "c": 2}]),
    ],
)
def test_every_entry_of_every_kind_of_value_is_compared(key, right, wrong):
    task = own_value("x", key)

    def passes(value):
        return judge(task, through_json(observe(keyless(task), {"x": value}, 2), Answer), 2).right

    assert all(map(passes, [key, *right])) and not any(map(passes, wrong))


@pytest.mark.parametrize(
    ("key", "answer"), [(1234, 1230), (20413.0, 20400), ([5, 1234], [5, 1230])]
)
def test_a_whole_number_that_is_rounded_is_told_so(key, answer):
    assert graded(own_value("x", key), f"x = {answer}").mistakes == ["rounded"]


def test_an_answer_from_one_of_pandas_own_arrays_is_repaired():
    data = "import pandas as pd\nsold = pd.array([3, 9, 4, 1, 8, 5], 'Int64')"
    task = value_task("x", 1, "x = np.mean(sold)", notebook(DATA, data, "x = np.mean(sold)"))
    verdict = graded(task, data, "x = np.sum(sold)")
    assert verdict.mistakes == ["wrong-summary"]


NUMBERS = pd.DataFrame({"mean": [1.0, 2, 3], "sd": [4.0, 5, 6]}, index=list("abc"))


@pytest.mark.parametrize(
    "table", [NUMBERS[::-1], NUMBERS.T, NUMBERS.reset_index(), NUMBERS.rename(columns=str.upper)]
)
def test_a_table_of_another_shape_or_with_other_labels_is_told_so(table):
    task, answer = own_value("x", NUMBERS), Answer([result_of(table)])
    assert "is a table" in judge(task, answer, 2).message
    assert [found.name for found in explained(task, answer, [], 2)] == ["wrong-table"]


@pytest.mark.parametrize(
    ("right", "argument", "wrong"),
    [
        ("x.upper()", "ab", "x"),
        ("x.strip()", " a ", "x"),
        ("f'{x:05d}'", 12, "str(x)"),
        ("x + 60", 1_800_000_000, "x"),
        ("x.assign(two=2)", NUMBERS, "x.insert(2, 'two', 2) or x"),
    ],
)
def test_a_function_is_exact_in_texts_and_counts_and_leaves_its_table_alone(right, argument, wrong):
    cases = [(argument,)]
    task = function_task("f", 1, cases, [], {"f": eval(f"lambda x: {right}")})
    assert graded(task, f"def f(x): return {right}").right
    assert not graded(task, f"def f(x): return {wrong}").right


def test_a_rounding_error_stands_for_zero_and_a_tiny_answer_is_quoted():
    bias = own_value("b", 3e-11)
    assert [graded(bias, f"b = {b}").right for b in (0, -8e-11, 1e-6)] == [True, True, False]
    assert "is 6e-13" in graded(own_value("p", 0.02), "p = 6e-13").message


def test_dropping_wrong_labels_is_no_repair():
    data = "import pandas as pd\nsold = pd.Series(y_true, index=np.arange(40) * 2)"
    task = value_task("x", 1, "x = sold * 2", notebook(DATA, data, "x = sold * 2"))
    verdict = graded(task, data, "x = sold.rename(hex) + sold.values")
    assert verdict.mistakes == ["wrong-table"]


def test_a_date_is_not_said_to_be_true_or_false():
    assert "date" in own_value("x", pd.Series([pd.Timestamp(0, tz="UTC")])).wanted


def test_a_value_past_the_limit_cannot_be_a_key():
    for value in (np.ones(MOST_NUMBERS + 1), None, Ridge()):
        assert fault_in(own_value("x", value))


def said(tasks, *cells):
    first = f"from errorlab import check, use_tasks\nuse_tasks({packed(tasks)!r})"
    try:
        lines, _ = selfcheck.run_cell("check()", notebook(first, DATA, *cells))
    finally:
        selfcheck.own_tasks.clear()
    return [line.heading for line in lines]


def test_a_handed_out_notebook_says_only_whether_it_is_answered(clinic_mae, share_within):
    twins = [keyless(clinic_mae), keyless(share_within)]
    assert [task.key for task in unpacked(packed(twins))] == [[], []]
    assert unpacked(packed(twins))[1].cases == []
    assert said(twins, "clinic_mae = 1", "def share_within(a, b, c):\n    return ...") == [
        "clinic_mae: answered.",
        "share_within: not attempted.",
        "In all: 1 of 2 answered.",
    ]
    assert said(twins, "clinic_mae = [1, 2]", "share_within = max")[:2] == [
        "clinic_mae: not of the right kind.",
        "share_within: answered.",
    ]


def test_a_self_check_wins_over_the_courses_task_of_the_same_name(clinic_mae):
    resit = replace(clinic_mae, name="hand_mae")
    assert said([resit], "hand_mae = 0.5")[0] == "hand_mae: wrong (0/2)."
    wrong = "hand_mae = np.median(np.abs(y_true - y_pred))"
    assert said([resit], wrong)[0] == "hand_mae: wrong (0/2) [wrong-summary]."
    assert said([resit], SOLUTION.replace("clinic", "hand"))[1] == "In all: 2 of 2 points."
