"""Whole batches, through the command."""

import json
import re
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from hand_ins import CASES, DOWNLOADS, PLATFORM_ROWS
from helpers import (
    BLANKS,
    EX1,
    ROOT,
    SOLUTIONS,
    UNCONFINED_IF_NEEDED,
    cells_of,
    errorlab,
    ex1,
    markdown,
    notebook,
    points_in,
    students_in,
    write,
    zipped,
)
from student_answers import RIGHT, SETUP, source

from errorlab_tools.course.sample import make_sample_class
from errorlab_tools.grader.running import Machine
from errorlab_tools.grader.sandbox.processes import Processes

# Named so that no case is taken for a copy mark or for another's folder.
EXPECTED = {f"case {name}": case[1:] for name, case in CASES.items()} | PLATFORM_ROWS
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    files = {
        f"case {name}/{file}": data for name, c in CASES.items() for file, data in c[0].items()
    }
    write(folder, {"class.zip": zipped(files)})
    downloads = {f"{number}.zip": zipped(download) for number, download in enumerate(DOWNLOADS)}
    write(folder, downloads)
    options = "--exercise", 1, "--time-limit", 1, "--memory-limit", 500, "--jobs", 2
    layouts = ["canvas", "moodle", "blackboard", "brightspace"]
    for out, paths, found in [("a", ["class.zip"], ["folders"]), ("b", downloads, layouts)]:
        result = errorlab(
            "grade", *paths, "--out", out, *options, *UNCONFINED_IF_NEEDED, cwd=folder
        )
        assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
        assert re.findall(r"zip: layout (\w+)", result.stdout) == found
        assert "Needs a look" in result.stdout and "report.html" in result.stdout
    return students_in(folder / "a") | students_in(folder / "b")


@linux_only
@pytest.mark.parametrize("student", EXPECTED)
def test_every_kind_of_hand_in_gets_the_right_row_in_one_batch(batch, student):
    status, points, seen = EXPECTED[student]
    row = json.dumps(batch[student])
    assert (batch[student]["status"], batch[student]["points"]) == (status, points), row
    assert seen in row and batch.keys() == EXPECTED.keys()


def test_all_five_exercises(tmp_path, grade):
    together = [cell for path in SOLUTIONS[:5] for cell in cells_of(path, "code")]
    files = {f"blank/{path.name}": path for path in BLANKS}
    files |= {"together/a.ipynb": notebook(*together), "part/a.ipynb": ex1()}
    for n in range(4):  # What passes `check` must pass here.
        answers = [source(name, ways[n % len(ways)]) for name, ways in RIGHT.items()]
        files[f"way {n}/a.ipynb"] = notebook(SETUP, *answers)
    grade(write(tmp_path / "in", files), ROOT / "solutions")
    rows, points = students_in(tmp_path / "out"), points_in(tmp_path / "out")
    assert points == dict.fromkeys(points, 100) | {"blank": 0, "part": 20} and "solutions" in points
    assert {task["status"] for task in rows["blank"]["tasks"].values()} == {"missing"}
    assert rows["part"]["exercises"] == {"1": 20, "2": None, "3": None, "4": None, "5": None}
    assert rows["solutions"]["written"]["1"].startswith("The misses")
    assert {row["status"] for row in rows.values()} == {"graded"} and not rows["solutions"]["notes"]


def test_the_cases_of_other_exercises(tmp_path, grade):
    three, four, five = (cells_of(SOLUTIONS[n], "code") for n in (2, 3, 4))
    with socket.create_server(("127.0.0.1", 0)) as own:  # Closed again, so nobody answers there.
        address = f"http://127.0.0.1:{own.getsockname()[1]}/housing.csv"
    download = f"import pandas as pd\nX = pd.read_csv({address!r})"
    files = {
        "scratch/a.ipynb": notebook(
            three[0], "import not_here\ny_test = not_here.f(y_test)", *three[1:]
        ),
        "fetches/a.ipynb": notebook(four[0].partition("X, y =")[0], download, *four[1:]),
        "helper/ex5.ipynb": notebook(EX1["compute_mae"], *five),
        "both/ex5.ipynb": notebook(EX1["compute_mae"], *five),
        "both/ex1.ipynb": ex1(hand_mse="hand_mse = 1"),
    }
    grade(write(tmp_path / "in", files))
    found = {
        id: (row["status"], {n: p for n, p in row["exercises"].items() if p is not None})
        for id, row in students_in(tmp_path / "out").items()
    }
    assert found == {
        "scratch": ("graded", {"3": 20}),
        "fetches": ("needs-review", {"4": 12}),
        "helper": ("graded", {"5": 20}),
        "both": ("graded", {"1": 18, "5": 20}),
    }


@pytest.mark.parametrize("other", ["ex4.html", "ex4.py", "ex4.7z", "ex4", "notes.ipynb"])
def test_a_file_that_may_hold_the_missing_exercise_is_named(tmp_path, grade, other):
    files = {"ann/ex1.ipynb": ex1(), f"ann/{other}": notebook("x = 1")}
    grade(write(tmp_path / "in", files), exercises=[1, 4])
    row = students_in(tmp_path / "out")["ann"]
    assert (row["status"], row["held"]) == ("needs-review", True) and other in row["notes"][0]


@pytest.mark.parametrize(
    "trace",
    ["np.mean = np.sum", "np.seterr(all='raise')", "import builtins as b; b.abs = str", "z = 5"],
)
def test_one_notebook_does_not_feel_the_one_before(tmp_path, grade, trace):
    three = cells_of(SOLUTIONS[2], "code")[:3]
    probe = "abs(np.log(0.0))\nassert 'z' not in dir() and len(In) < 6\nmape_all = 31.95"
    files = {"ann/a.ipynb": ex1(last=[trace]), "ann/b.ipynb": notebook(*three, probe)}
    grade(write(tmp_path / "in", files), exercises=[1, 3])
    row = students_in(tmp_path / "out")["ann"]
    assert row["exercises"]["3"] == 14 and not any("b.ipynb" in note for note in row["notes"])


def test_marks_are_the_same_with_one_job_and_with_many_on_a_busy_machine(tmp_path, grade, machine):
    make_sample_class(tmp_path / "class", 5)
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    write(tmp_path / "class", {"slow/a.ipynb": ex1(work)})
    grade("class", out="calm", seconds=1, on=replace(machine, jobs=1))
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        grade("class", out="busy", seconds=1, on=replace(machine, jobs=8))
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    calm, busy = students_in(tmp_path / "calm"), students_in(tmp_path / "busy")
    assert calm == busy and calm["slow"]["status"] == "graded"
    assert len({row["points"] for row in calm.values()}) > 3


def test_spawn_as_on_windows_and_macos(tmp_path, grade):
    flags = "sys.flags.utf8_mode / 2 - sys.flags.hash_randomization"
    seeded = f"import sys\nprint('é')\nhand_mae = {flags}"
    answers = ex1("import os; os._exit(1)", hand_mse="hand_mse = 1.5", hand_mae=seeded)
    with Processes("spawn") as processes:
        grade(write(tmp_path / "in", {"ann/a.ipynb": answers}), on=Machine(processes, False, 1))
    row = students_in(tmp_path / "out")["ann"]
    assert (row["points"], row["tasks"]["hand_mse"]["mistake"]) == (18, "sum-not-mean")


def test_check_shows_a_student_their_own_progress(tmp_path):
    assert errorlab("start", "--no-launch", cwd=tmp_path).returncode == 0
    answers = ex1(hand_mse="hand_mse = '[red]\\x1b[2J'")
    write(tmp_path, {"my-course/exercises/ex1_by_hand.ipynb": answers})
    write(tmp_path, {"solutions/ex2.ipynb": SOLUTIONS[1], "numpy.py": "raise SystemExit(3)"})
    result = errorlab("check", cwd=tmp_path)
    assert "Metrics by hand: 18 of 20" in result.stdout, result.stderr
    assert "Total: 18 of 20, for exercise 1." in result.stdout
    assert f"Hand in: {tmp_path / 'my-course/exercises/ex1_by_hand.ipynb'}" in result.stdout
    assert "[red]" in result.stdout and "\x1b" not in result.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["nowhere.zip", "--out", "out"], "No such file or directory"),
        (["class", "--out", "class"], "a folder of its own"),
        (["class", "--out", "class/ann.ipynb/out"], "Not a directory"),
        (["class", "--out", "out", "--exercise", "7"], "1 to 6"),
        (["class", "--out", "out", "--exercise", "2", "4"], "--exercise 2 --exercise 4"),
        (["--out", "out"], "nobody's work"),
        (["--out", "out", "--time-limit", "5"], "Give the path again"),
        (["class", "--out", "out", "--points", "hand_mad=0"], "but the tasks are"),
        (["class", "--out", "out", "--layout", "moodle"], "Omit --layout"),
        (["class", "book.csv", "--out", "out"], "put --gradebook before"),
        (["class", "--out", "out", "--column", "A"], "--gradebook"),
        (["class", "--out", "out", "--gradebook", "out/book.csv"], "would replace"),
    ],
)
def test_bad_options_get_a_message_and_write_nothing(tmp_path, options, cause):
    write(tmp_path, {"class/ann.ipynb": ex1()})
    result = errorlab("grade", *options, *UNCONFINED_IF_NEEDED, cwd=tmp_path)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "out").exists()


def test_check_works_inside_the_course_and_names_the_copy_that_counts(tmp_path):
    assert errorlab("start", "--no-launch", cwd=tmp_path).returncode == 0
    exercises = tmp_path / "my-course/exercises"
    assert "no answers yet in exercises 1, 2" in errorlab("check", cwd=exercises).stdout
    done = ex1(last=[markdown("Squares weigh more.", "answer-1")])
    write(exercises, {"old/ex1_by_hand.ipynb": done})
    said = errorlab("check", cwd=exercises.with_name("notebooks")).stdout
    assert f"Hand in: {exercises / 'old/ex1_by_hand.ipynb'}" in said and "of 100" not in said
    assert "Written answer found, for a person to read: Squares weigh more." in said


def test_an_endless_function_costs_the_limit_once(tmp_path, grade):
    """Each call notes how much CPU time it was given."""
    loop = """import time
def compute_mse(a, b):
    start = time.process_time()
    try:
        turns = 0
        while True:
            turns += 1
    finally:
        times.append(round(time.process_time() - start))"""
    calls = ["compute_mse(1, 2)"] * 5
    cells = ex1("times = []", compute_mse=loop, last=[*calls, "ex1_explanation = str(times)"])
    grade(write(tmp_path / "in", {"ann/a.ipynb": cells}), exercises=[1], seconds=2)
    # On a busy machine the first call may end its process instead, and then it notes nothing.
    first, *later = json.loads(students_in(tmp_path / "out")["ann"]["written"]["1"])
    assert first == 2 and set(later) == {0}
