"""The notebooks as a text. nbval separately holds their saved outputs to a fresh run."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from helpers import BLANKS, LESSONS, ROOT, SOLUTIONS, cells_of, outputs_of, printed_in
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_info, threadpool_limits

from errorlab import explorers, guess, plots
from errorlab.checking.tasks import Choice
from errorlab.exercises import EXERCISES, TASKS
from errorlab.questions import all_questions
from errorlab_tools.course import files as course
from errorlab_tools.course.student_copy import copy_course
from errorlab_tools.grader.scheme import COURSE, Scheme
from errorlab_tools.grader.submissions.notebooks import read_notebook

LANDMARKS = {
    "03": ["MAE 2.0  RMSE 2.0000", "MAE 2.5  RMSE 2.6458"],
    "05": ["2.25e+15"],
    "06": "25.376 5.037 1.032 0.614 16.02 408.1 19.1 648.1 20.20 25.458 13.000".split(),  # noqa: SIM905
    "07": [
        *("MSE  0.5559", "RMSE 0.7456", "MAE  0.5332", "MAPE 31.95%", "74,558", "0.5758", "1.1449"),
        *("+1.19", "5.00001, in 965 rows", "4,128", "4.3%", "24.7%"),
        *("before 0.5559,  after 1.1674", "-1.22"),
        *("Negative predictions: 15", "MSE 2.07, for MAE 1.80, for MAPE 1.27"),
    ],
    "08": ["43 of 100 splits, by at most 4.2%", "4% of the rows, 86% of", "0.21   validation 0.53"],
    "09": ["lowest 0.698", "3.83 (seed 145)", "1,243"],
    "11": ["0.7456", "0.7438", "0.8511"],
    "13": ["enough on 73%", "October to December: 62%"],
    "14": ["Month 12, log    RMSE 53.1", "calendar only     MAE 54"],
    "15": ["shuffled 1.6,  by customer 5.8", "wins at 7 of 40 origins"],
    "ex2": ["0.2002   test 0.1872", "0.0050   test 0.0058", "0.0013   test 0.0131"],
    "ex3": ["31.95", "24.85", "3,389", "64.50", "0.4439", "0.5527"],
    "ex4": ["0.6963 0.789  0.8039 0.737  0.7033", "0.7459", "0.0437 (or 0.0489)"],
    "ex5": ["RMSE x6.6, MAE x2.7", "Huber  RMSE 0.76  MAE 0.52"],
}
each = lambda paths: pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)  # noqa: E731


def prose(path):
    return "\n".join(cells_of(path, "markdown"))


@pytest.mark.parametrize("start", LANDMARKS)
def test_landmark_numbers_are_printed(start):
    (path,) = [path for path in LESSONS + SOLUTIONS if path.name.startswith(start)]
    assert [number for number in LANDMARKS[start] if number not in printed_in(path)] == []


@each(LESSONS + SOLUTIONS)
def test_every_decimal_in_the_prose_was_computed_or_given(path):
    given = r"scikit-learn\s\d\.\d|0\.95 \+ 0\.05|(not|cost of) 0\.25|: 1\.35, 3|pinball 0\.6"
    text = re.sub(given, "", prose(path))
    known = printed_in(path) + "\n".join(cells_of(path, "code"))
    values = [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", known)]
    for quoted in re.findall(r"\d+\.\d+", text):
        decimals = len(quoted.partition(".")[2])
        assert any(f"{value:.{decimals}f}" == quoted for value in values), quoted


@each(LESSONS + SOLUTIONS)
def test_saved_outputs_are_clean_and_need_no_kernel(path):
    nbformat.validate(nbformat.read(path, as_version=4))
    assert outputs_of(path) and "widgets" not in nbformat.read(path, as_version=4).metadata
    for output in outputs_of(path):
        assert output["output_type"] != "error" and output.get("name") != "stderr"
        data = output.get("data", {})
        assert not any("widget" in kind for kind in data)
        if "image/png" in data:
            assert re.search(r'alt="[^"]{30,}"', "".join(data["text/html"]))


@each(LESSONS)
def test_lesson_has_its_parts(path):
    code = "\n".join(cells_of(path, "code"))
    assert 700 <= len(prose(path).split()) <= 1400
    assert "guess(" in code and "explorers." in code
    assert "Three things to remember" in prose(path)
    recalled = [guess(name).recalls for name in re.findall(r'guess\("(\w+)"', code)]
    if (number := LESSONS.index(path)) >= 2:
        assert int(recalled[0]) == number - 1 and int(recalled[1]) < number - 1
    lesson = read_notebook(path.read_bytes(), Scheme([*COURSE.values()]))
    assert lesson.is_lesson and not lesson.parts


def test_everything_gives_one_order():
    order = [path.name for path in course.course_order()]
    for path, following in zip(course.course_order(), order[1:], strict=False):
        assert following in cells_of(path, "markdown")[-1].partition("**Next:**")[2], path
    course_map = next(cell for cell in cells_of(LESSONS[0], "markdown") if "## The course" in cell)
    documents = [(ROOT / name).read_text("utf-8") for name in ("README.md", "docs/instructors.md")]
    for text in (f"({order[0]}) {course_map}", *documents):
        assert list(dict.fromkeys(re.findall(r"(\w+\.ipynb)\)", text))) == order


@each([path for path in LESSONS if "load_bikes" in "".join(cells_of(path, "code"))])
def test_a_forecast_has_one_thread_and_no_later_rows_unless_that_is_the_point(path, monkeypatch):
    """With two threads each, two notebooks that fit at the same time can take 200 times as long."""
    seen_until, saw_the_future = [], []

    def fit(model, X, y):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        seen_until.append(X.index.max())
        return model

    def predict(model, X):
        saw_the_future.append(X.index.min() <= seen_until[-1])
        return np.ones(len(X))

    monkeypatch.setattr(HistGradientBoostingRegressor, "fit", fit)
    monkeypatch.setattr(HistGradientBoostingRegressor, "predict", predict)
    namespace = {}
    with threadpool_limits(2):
        for cell in cells_of(path, "code"):
            saw_the_future.clear()
            exec(re.sub(r"(?m)^(explorers|plots|guess|check)\b.*", "", cell), namespace)
            assert not any(saw_the_future) or "shuffled" in cell, cell
    assert seen_until


def test_the_figure_that_only_the_first_releases_lessons_draw_still_does():
    picture = plots.learning_curve([20, 200, 2000], [3, 4, 5], [9, 6, 5])
    assert "<img" in picture._repr_html_() and list(picture.samples) == ["Training", "Test"]


def test_every_explorer_and_question_is_used_once():
    code = "\n".join(cell for path in LESSONS for cell in cells_of(path, "code"))
    assert sorted(re.findall(r"explorers\.(\w+)\(", code)) == explorers.__all__
    assert sorted(re.findall(r'guess\("(\w+)"', code)) == sorted(all_questions())


def test_links_work_in_the_clone_and_in_a_started_copy(tmp_path):
    documents = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    for path in [*LESSONS, *BLANKS, *SOLUTIONS, *copy_course(tmp_path), *documents]:
        text = path.read_text(encoding="utf-8") if path.suffix == ".md" else prose(path)
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (path.parent / link).exists(), (path, link)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=lambda exercise: exercise.file)
def test_exercise_matches_its_declaration(exercise):
    blank, solution = (ROOT / f / f"{exercise.file}.ipynb" for f in ("exercises", "solutions"))
    assert not outputs_of(blank) and "olution" not in blank.read_text(encoding="utf-8")
    assert f"Exercise {exercise.number}: 20 of 20 points." in printed_in(solution)
    assert exercise.question in " ".join(prose(blank).split())
    for task in exercise.tasks:
        assert task.lesson in course.lesson_titles()
        assert f"({task.points} point" in prose(blank)
        if isinstance(task, Choice) and task.right() in list("ABCD"):
            letters = sorted([task.right(), *(option for _, option, _ in task.wrong_options)])
            assert re.findall(r"\*\*([A-Z])\.\*\*", prose(blank)) == letters
    assert sum(task.points for task in exercise.tasks) == 20
    assert len(TASKS) == sum(len(e.tasks) for e in EXERCISES.values())


def test_a_changed_number_fails_nbval(tmp_path):
    """Once in a printed line, and once in an explorer's numbers."""
    text = (ROOT / "notebooks/02_rmse.ipynb").read_text(encoding="utf-8")
    changed = text.replace("Average miss: 4.0", "Average miss: 4.1")
    changed = changed.replace("RMSE (g): 5.00", "RMSE (g): 5.01")
    Path(tmp_path, "changed.ipynb").write_text(changed, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-n", "0", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1 and "2 failed" in result.stdout, result.stdout
