"""The personal case: one clear answer for each name, which is of little use to anybody else."""

import hashlib
import json
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from case_solver import solve
from helpers import ROOT, cells_of, errorlab, notebook, students_in, write

from errorlab import compare, load_case, metrics
from errorlab.checking.judge import judge
from errorlab.checking.observe import GRADER_SEED, observe
from errorlab.display.wording import format_number
from errorlab.exercises import EXERCISES, TASKS
from errorlab.selfcheck import run_cell

SOLUTION = ROOT / "solutions/ex6_case_study.ipynb"
NAMES = [f"Sample student {number}" for number in range(200)]
FEW_OR_ALL = pytest.mark.parametrize(
    "names", [NAMES[:20], pytest.param(NAMES, marks=pytest.mark.slow)], ids=len
)


@cache
def answers_of(name):
    return solve(load_case(name))[0]


def verdict(task, namespace):
    return judge(task, observe(task, namespace, GRADER_SEED), GRADER_SEED)


def points(name, answers):
    namespace = answers | {"student": name}
    return sum(task.points for task in EXERCISES[6].tasks if verdict(task, namespace).right)


@FEW_OR_ALL
def test_each_case_has_clear_answers_that_earn_every_point(names):
    assert [name for name in names if points(name, answers_of(name)) != 20] == []
    for decision in ("case_metric", "case_leak", "case_faults", "case_winner"):
        commonest = Counter(str(answers_of(name)[decision]) for name in names).most_common(1)
        assert commonest[0][1] <= len(names) / 2, commonest


@FEW_OR_ALL
def test_a_classmates_answers_earn_under_half(names):
    copied = [
        points(name, answers_of(other)) for name, other in zip(names[1:], names, strict=False)
    ]
    assert np.mean(copied) < 10


@FEW_OR_ALL
def test_the_published_solution_with_another_name_earns_under_half(names, capsys):
    cells = [cell.split("\ncheck(")[0] for cell in cells_of(SOLUTION, "code")[:-1]]
    earned = []
    for name in names:
        namespace = {}
        exec("\n".join(cells).replace("Sample student", name), namespace)
        earned.append(points(name, namespace))
    assert np.mean(earned) < 10


def test_an_untouched_copy_is_not_attempted_and_adds_nothing_to_the_maximum():
    said = errorlab("check", ROOT / "exercises").stdout
    assert "no answers yet" in said and "wrong" not in said


def test_a_name_is_the_same_however_it_is_typed():
    assert load_case(" SAMPLE  Student 1").memo == load_case("sample student 1").memo
    assert load_case("Sample student 2").memo != load_case("Sample student 1").memo


@pytest.mark.parametrize("count", [12, pytest.param(120, marks=pytest.mark.slow)])
def test_a_name_keeps_its_case_and_its_right_answers_in_every_release(count):
    released = json.loads(Path(__file__).with_name("released_cases.json").read_bytes())
    for name, answers in list(released.items())[:count]:
        case = load_case(name)
        tables = [t.round(2).to_csv(lineterminator="\n") for t in (case.hours, case.forecasts)]
        digest = hashlib.sha256((case.memo + "".join(tables)).encode()).hexdigest()[:12]
        assert digest == answers["digest"]
        assert points(name, answers | {"case_forecast": answers_of(name)["case_forecast"]}) == 20


@FEW_OR_ALL
def test_the_decision_passes_as_compare_shows_it(names):
    for name in names:
        case = load_case(name)
        answers, left = solve(case)
        metric, *quantile = answers["case_metric"].split()
        y = case.hours.loc[left.index, "rentals"]
        shown = compare(y, left, metric, quantile=float(*quantile) or None)
        first, second = (float(format_number(score)) for score in shown.scores.values())
        decision = {
            "case_gap": first - second,
            "case_winner": shown.pairs[0].winner or "Can’t tell",
            "case_leak": pd.Index(answers["case_leak"]),
        }
        assert points(name, answers | decision) == 20, name


USUAL = "{}.groupby(['working_day', 'hour'])['rentals'].quantile(0.9).rename('usual')"
LOOK_UP = (
    "def case_forecast(past, future):\n    return future.join({}, on=['working_day', 'hour']).usual"
)


BIKES = "from errorlab import load_bikes\nX, y = load_bikes()\nyear = X.assign(rentals=y)\n"
FROM_BIKES = """def case_forecast(past, future):
    import errorlab
    return 1.3 * errorlab.load_bikes()[1][future.index]"""


@pytest.mark.parametrize(
    ("cell", "leaks"),
    [
        (LOOK_UP.format(USUAL.format("past")), False),
        (f"usual = {USUAL.format('hours[~test]')}\n" + LOOK_UP.format("usual"), False),
        (LOOK_UP.format(USUAL.format("hours")), True),
        (BIKES + LOOK_UP.format(USUAL.format("year[: past.index.max()].tail(1300)")), False),
        (BIKES + LOOK_UP.format(USUAL.format("year[past.index.min() : future.index.max()]")), True),
        (FROM_BIKES, True),
        (f"{FROM_BIKES}\n" + LOOK_UP.format(USUAL.format("past")), False),
        (f"usual = {USUAL.format('hours')}\n" + LOOK_UP.format("usual"), True),
        ("def case_forecast(past, future, y=y_test):\n    return y * 1.2", True),
        ("def case_forecast(past, future):\n    return forecasts.A[test] + 1", True),
        (
            "def case_forecast(_, future):\n    return 1.3 * (hours.feed_5 + hours.feed_8)[test]",
            True,
        ),
    ],
)
def test_a_forecast_that_has_seen_the_test_hours_cannot_pass(cell, leaks):
    namespace, cells = {}, cells_of(SOLUTION, "code")
    for source in [*cells[:5], cell]:
        assert not run_cell(source, namespace)[1]
    (line,), _ = run_cell("check('case_forecast')", namespace)
    assert line.heading == f"case_forecast: {'wrong (0/3) [leak]' if leaks else 'right (3/3)'}."


def test_one_name_on_two_hand_ins_is_flagged(tmp_path, grade):
    same = notebook(*cells_of(SOLUTION, "code"))
    other = same.replace("Sample student", "Sample student 3")
    write(tmp_path / "in", {"ana.ipynb": same, "ben.ipynb": same, "cy.ipynb": other})
    grade("in", exercises=[6])
    students = students_in(tmp_path / "out")
    assert students["ana"]["points"] == 20 and students["cy"]["points"] < 20
    assert [row["status"] for row in students.values()] == ["needs-review"] * 2 + ["graded"]


def test_a_wrong_decision_or_gap_is_told_what_was_found():
    def mistakes(task, **changed):
        namespace = {"student": "Sample student", "case_gap": 11.9} | changed
        return verdict(TASKS[task], namespace).mistakes

    case = load_case("Sample student")
    truth, left = case.hours["rentals"][-240:], case.forecasts[-240:]
    swapped = [metrics.pinball(left[letter], truth, 0.9) for letter in "AD"]
    assert mistakes("case_gap", case_gap=np.ptp(swapped)) == ["arguments-swapped"]
    assert mistakes("case_winner", case_winner="D") == ["higher-score"]
    assert mistakes("case_winner", case_winner="B") == ["is-out"]
    assert mistakes("case_leak", case_leak=["feed_1", "feed_2", "feed_3"]) == ["wrong-count"]
