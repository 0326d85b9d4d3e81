"""`check` and `hint`, in IPython as a notebook runs them."""

import re
import subprocess
import sys

import pytest
from helpers import BLANKS, cells_of
from IPython.utils.capture import capture_output

from errorlab import selfcheck
from errorlab.exercises import EXERCISES, TASKS


@pytest.fixture
def run(shell):
    shell.run_cell("import numpy as np\nfrom errorlab import check, hint")

    def run(cell, kind="text/plain"):
        with capture_output() as captured:
            shell.run_cell(cell).raise_error()
        assert not captured.stderr
        shown = [output.data.get(kind, "") for output in captured.outputs]
        return " ".join(" ".join([captured.stdout, *shown]).split())

    return run


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=lambda exercise: exercise.file)
def test_an_untouched_exercise_is_not_attempted(run, exercise):
    *_, summary = map(run, cells_of(BLANKS[exercise.number - 1], "code"))
    assert summary.count("not attempted (0/") == len(exercise.tasks)
    assert f"Exercise {exercise.number}: 0 of 20 points." in summary
    assert f"hand in `exercises/{exercise.file}.ipynb`" in summary


def test_a_wrong_function_gets_an_input_its_result_and_the_cure(run):
    run("def compute_mse(a, b): return np.sum((a - b) ** 2)")
    shown = run("check('compute_mse')")
    assert re.match(
        r"compute_mse: wrong \(0/3\) \[sum-not-mean\]. `compute_mse\(\[.*\]\)` gave 21", shown
    )
    assert "<code>compute_mse([" in run("check(compute_mse)", "text/html")


def test_an_error_shows_the_students_line_and_no_library(run):
    run("def compute_mae(a, b):\n    misses = np.reshape(a, (99, 99))\n    return misses")
    shown = run("check('compute_mae')")
    assert "ValueError" in shown and "at your line `misses = np.reshape(a, (99, 99))`" in shown
    assert "Traceback" not in shown and ".py" not in shown
    assert "SystemExit" in run("def compute_mae(a, b): raise SystemExit\ncheck('compute_mae')")


def test_a_wrong_value_is_never_told_the_right_one(run):
    for name, digits in {"hand_rmse": "61", "mape_all": "31.9", "cv_mean": "74"}.items():
        assert digits not in run(f"{name} = 3\ncheck('{name}')\nhint('{name}')\nhint('{name}')")


def test_a_check_leaves_the_notebook_as_it_was(run):
    run("""
import random, matplotlib.pyplot as plt
from sklearn.linear_model import LinearRegression
plt.switch_backend("agg")
model, log, data, rng = LinearRegression(), [], np.zeros(2), np.random.default_rng(0)
def note():
    log.append(rng.random() + np.random.rand() + random.random())
def fit_and_score(A, a, B, b):
    global data, made
    data += 1; made = 1; note(); plt.figure(); print("noise"); display("noise")
    r = b - model.fit(A, a).predict(B)
    return np.sqrt(np.mean(r**2)), np.mean(np.abs(r))
def state():
    seeds = rng.bit_generator.state, np.random.get_state()[2], random.getstate()
    return id(model), vars(model).copy(), log.copy(), list(data), seeds, plt.get_fignums()
before = state()""")
    assert run("check('fit_and_score')") == "fit_and_score: right (5/5)."
    run("assert state() == before and 'made' not in globals()")


def test_shadowed_names_do_no_harm(run):
    run("sum = len = list = abs = float = str = type = print = display = isinstance = np = 3")
    assert "right (2/2)" in run("hand_mse = 0.375\ncheck('hand_mse')")


def test_hints_come_one_at_a_time(run):
    selfcheck.hints_given.clear()
    for name, task in TASKS.items():
        assert 2 <= len(task.hints) <= 3
        for asked in range(1, 5):
            assert run(f"hint('{name}')").count("Hint ") == min(asked, len(task.hints))


def test_an_unknown_name_gets_a_suggestion(run):
    assert 'Did you mean `check("hand_mse")`?' in run("check('hand_ms')")
    assert "in quotes" in run("check(0.375)") and "in quotes" in run("hint()")
    assert "No answers found" in run("check()")


def test_a_suggestion_is_one_of_this_exercises_tasks(run):
    run("hand_mse = hand_rmse = ...")
    assert "hand_rmse" in (shown := run("hint('rmse')")) and "cv_rmse" not in shown


def test_an_error_that_stops_the_cell_before_its_check_is_explained(shell, run):
    cell = "from sklearn.metrics import *\nsklearn_scores = mean_squared_error(1, 2, squared=False)"
    with capture_output() as captured:
        shell.run_cell(f"{cell}\ncheck('sklearn_scores')", store_history=True)
    assert "removed that option" in captured.outputs[-1].data["text/html"]
    assert "[squared-false]" in run("check()")


def test_exercise_1_loads_no_library_that_it_does_not_need():
    code = "import sys; from errorlab import check, hint; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "pandas", "scipy", "matplotlib", "errorlab_tools.grader"} & {*loaded}


def test_an_answer_stays_text(run):
    assert "<img" not in run("hand_mse = '<img src=x>'\ncheck('hand_mse')", "text/html")
