"""Every practice blank, filled with its worked answer, in a run of the whole lesson."""

import re

import pytest
from helpers import LESSONS, cells_of, printed_in
from IPython.utils.capture import capture_output

from errorlab.checking.tasks import Choice
from errorlab.exercises import TASKS
from errorlab.exercises.practice import practice_tasks

PRACTICE = practice_tasks()
CHECK = re.compile(r'^check\("(\w+)"\)', re.MULTILINE)
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def said_by(shell, code):
    with capture_output() as captured:
        shell.run_cell(code, store_history=True).raise_error()
    return " ".join(output.data["text/plain"] for output in captured.outputs)


@each_lesson
def test_worked_answers_pass_and_slips_are_named(shell, lesson):
    answered = {}
    for cell in cells_of(lesson, "code"):
        if not (found := CHECK.search(cell)):
            # The pictures take most of a lesson's time, and nbval has run them.
            said_by(shell, re.sub(r"^(explorers|guess)\b.*", "", cell, flags=re.MULTILINE))
            continue
        task = PRACTICE[found[1]]
        assert f"{task.name}: not attempted." in said_by(shell, cell)
        assert "Try it first" in said_by(shell, f'worked("{task.name}")')
        said_by(shell, task.worked)
        assert f"{task.name}: right." in said_by(shell, found[0])
        assert task.worked.strip() in said_by(shell, f'worked("{task.name}")')
        answered[task] = cell.replace(found[0], f"{task.worked}\n{found[0]}")
        for name, wrong, _ in task.wrong_workings:
            slip = cell.replace(found[0], f"{task.worked}\n{task.name} = {wrong}\n{found[0]}")
            assert re.search(rf"wrong \[.*\b{name}\b", said_by(shell, slip)), wrong
    # A reader may come back to a practice, when later cells have set their own variables.
    for task, cell in answered.items():
        assert f"{task.name}: right." in said_by(shell, cell)


@each_lesson
def test_a_lesson_has_two_blanks_which_wait_quietly(lesson):
    names = CHECK.findall("\n".join(cells_of(lesson, "code")))
    assert names == [name for name, task in PRACTICE.items() if task.lesson == lesson.stem]
    assert len(names) >= 2 and printed_in(lesson).count(": not attempted.") == len(names)


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ('better_by_mae = "Can’t tell"', "right."),
        ('city_e_fault = "autocorrelation"', "right."),
        ('city_e_fault = "Curve"', "wrong [no-curve]."),
        ('city_e_fault = "waves"', "not understood [not-an-option]."),
        ("tree = np.zeros(3)\nbetter_by_mae = tree", "wrong [missing-quotes]."),
        (
            "from scipy.optimize import least_squares\n"
            "km, took = datasets.city_deliveries(rows=200, seed=7)\n"
            "line = least_squares(lambda w: took - w[0] - w[1] * km, [10, 3], loss='huber').x\n"
            "robust_8_km = line[0] + 8 * line[1]",
            "right.",
        ),
    ],
)
def test_an_answer_is_read_as_it_is_meant(shell, answer, outcome):
    name = answer.rpartition("\n")[2].split()[0]
    start = "import numpy as np\nfrom errorlab import check, datasets"
    assert f"{name}: {outcome}" in said_by(shell, f'{start}\n{answer}\ncheck("{name}")')


def test_an_answer_from_the_lessons_data_is_told_which_data_to_use(shell):
    said_by(shell, "import numpy as np\nfrom errorlab import check")
    said_by(shell, "y_true, y_pred = np.ones(8), np.zeros(8)")
    cell = (
        "took, promised = np.array([18, 35, 24]), np.array([20, 29, 24])\n"
        'evening_residuals = y_true - y_pred\ncheck("evening_residuals")'
    )
    said = said_by(shell, cell)
    assert "wrong [other-data]" in said and "`took`, which holds this task's data" in said


def test_two_edits_that_are_right_by_luck_are_not_claimed(shell):
    said_by(
        shell, "import numpy as np\nfrom errorlab import check\nwaits = np.array([1, 2, 3, 4, 20])"
    )
    said_by(shell, "def mae(y, p): return np.mean(abs(y - p))")
    cell = 'residuals = np.array([4, 9, 5, 14]) - 6\ntram_mae = mae(waits, 6)\ncheck("tram_mae")'
    assert "wrong-scale" not in said_by(shell, cell)


def test_practice_earns_no_points_and_has_hints():
    assert not PRACTICE.keys() & TASKS.keys()
    for task in PRACTICE.values():
        assert task.points == 0 and len(task.hints) >= 2 and task.worked
        assert not isinstance(task, Choice) or task.wrong_options
