"""`errorlab grade` on a made-up class, beside nbgrader on the same notebooks.

Every notebook begins with the site's install cell, and with a cell of magics and other imports.
nbgrader takes seconds for each notebook, so by default it is timed on the first ten students.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from helpers import BLANKS, COMMAND, SOLUTIONS, students_in, write
from nbgrader.api import Gradebook

from errorlab.exercises import EXERCISES
from errorlab_tools.course.sample import filled_in, sample_answers
from errorlab_tools.course.site.downloads import INSTALL
from errorlab_tools.grader.scheme import USUAL

TEST = """### BEGIN HIDDEN TESTS
from errorlab.exercises import TASKS
from errorlab.checking.judge import judge
from errorlab.checking.observe import observe
assert judge(TASKS[{0!r}], observe(TASKS[{0!r}], globals(), 2), 2).right
### END HIDDEN TESTS"""

HABITS = [
    "%matplotlib inline\nimport math\nimport statistics",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport pandas as pd",
    "%load_ext autoreload\n%autoreload 2\nimport os\nimport warnings\nfrom math import sqrt",
    "%%time\nfrom collections import Counter\nfrom scipy import stats",
    "%config InlineBackend.figure_format = 'retina'\nimport random\nfrom pathlib import Path",
]


def timed(command, folder):
    """Seconds, and the peak MB of the whole process tree, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # For nbgrader.
    process = psutil.Popen(command, cwd=folder, env=os.environ | {"PATH": programs}, **quiet)
    while True:
        try:
            assert process.wait(1) == 0, command
            return time.perf_counter() - start, peak / 1e6
        except psutil.TimeoutExpired:
            total = 0
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    total += member.memory_full_info().pss
            peak = max(peak, total)


def release(folder):
    """The exercises as an nbgrader assignment, with one hidden test for each task."""
    for exercise, path in zip([EXERCISES[int(key)] for key in USUAL], BLANKS, strict=False):
        notebook = nbformat.read(path, 4)
        for task in exercise.tasks:
            marks = {"grade": True, "grade_id": task.name, "points": task.points, "locked": True}
            marks |= {"solution": False, "task": False, "schema_version": 3}
            cell = nbformat.v4.new_code_cell(TEST.format(task.name), metadata={"nbgrader": marks})
            notebook.cells.append(cell)
        write(folder, {f"source/course/{path.name}": nbformat.writes(notebook)})
    write(folder, {"nbgrader_config.py": "c.CourseDirectory.course_id = 'benchmark'"})
    timed([sys.executable, "-m", "nbgrader", "generate_assignment", "course"], folder)
    return sorted(folder.glob("release/course/*.ipynb"))


def hand_in(folder, blanks, students, skill=None):
    for number in range(students):
        answers = sample_answers(random.Random(number), skill)
        # No two notebooks are the same, as the grader would run such a pair only once.
        answers |= {f"answer-{exercise}": f"Sample answer {number}" for exercise in USUAL}
        for path in blanks:
            notebook = json.loads(filled_in(path, answers))
            first = [INSTALL.format(wheel="errorlab.whl"), f"{HABITS[number % 5]}  # s{number}"]
            notebook["cells"][:0] = map(nbformat.v4.new_code_cell, first)
            write(folder, {f"s{number}/course/{path.name}": json.dumps(notebook)})


def wrong_share(students):
    tasks = [task for student in students.values() for task in student["tasks"].values()]
    return sum(task["status"] != "correct" for task in tasks) / len(tasks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nbgrader-students", type=int, default=10)
    parser.add_argument("--large", type=int, default=1000, help="Students in the large class.")
    options = parser.parse_args()
    peers = options.nbgrader_students
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        blanks, each = release(folder), {}
        for label, students, skill, more in [
            ("100 students", 100, None, []),
            ("100 students, one job", 100, None, ["--jobs", "1"]),
            ("100 weaker students", 100, 0.72, []),
            (f"{options.large} students", options.large, None, []),
        ]:
            hand_in(folder / label, blanks, students, skill)
            grade = [*COMMAND, "grade", "--out", f"{label} results"]
            seconds, megabytes = timed([*grade, label, *more], folder)
            each[label] = seconds / (5 * students)
            wrong = wrong_share(students_in(folder / f"{label} results"))
            write(folder, {f"{label} results/adjustments.csv": "student,points\ns1,-2\n"})
            again, with_path = timed(grade, folder)[0], timed([*grade, label], folder)[0]
            print(
                f"errorlab, {label}, {wrong:.0%} wrong: {seconds:.1f} s, {megabytes:.0f} MB. "
                f"Again {again:.2f} s, or {with_path:.2f} s with the path.",
                flush=True,
            )
        hand_in(folder / "submitted", blanks, peers)
        seconds, megabytes = timed(
            [sys.executable, "-m", "nbgrader", "autograde", "course"], folder
        )
        peer = seconds / (5 * peers)
        print(f"nbgrader, {peers} students: {seconds:.1f} s, {megabytes:.0f} MB, {peer:.2f} s each")
        for label, seconds in each.items():
            print(f"{label}: {1000 * seconds:.0f} ms each, 1/{peer / seconds:.0f} of nbgrader's")
        ours = students_in(folder / "100 students results")
        with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
            theirs = {s.student_id: s.score for s in book.assignment_submissions("course")}
        agreed = sum(ours[id]["automatic_points"] == points for id, points in theirs.items())
        print(f"The two give the same total to {agreed} of {peers} students.")
        one_loop(folder)
        own_exercise(folder)


def one_loop(folder):
    """Other answers call the looping one, as they do in the exercise."""
    for name, answer in [("ends", "return 1"), ("loops", "while True: pass")]:
        answers = sample_answers(random.Random(0), 1) | {"mape_percent": answer}
        write(folder, {f"{name}/s/ex3.ipynb": filled_in(BLANKS[2], answers)})
        seconds, _ = timed([*COMMAND, "grade", name, "--out", f"{name} results"], folder)
        print(f"One notebook whose function {name}, with a limit of 10 s: {seconds:.1f} s")


def own_exercise(folder):
    """Exercises 1 and 3 as the course's own, and as an instructor's, on the same answers."""
    for number in (1, 3):
        write(folder, {"resit.ipynb": SOLUTIONS[number - 1]})
        timed([*COMMAND, "assign", "resit.ipynb", "--out", "handout"], folder)
        times = []
        for blank, exercise in [
            (BLANKS[number - 1], str(number)),
            (folder / "handout/resit.ipynb", "resit.ipynb"),
        ]:
            name = f"{number} as {exercise} class"
            hand_in(folder / name, [blank], 100)
            grade = [*COMMAND, "grade", name, "--out", f"{name} results", "--exercise", exercise]
            times.append(timed(grade, folder)[0])
        built_in, own = times
        print(
            f"100 students on exercise {number}: {built_in:.1f} s built in, {own:.1f} s as one's "
            f"own, which is {own / built_in:.2f} times as long."
        )


if __name__ == "__main__":
    main()
