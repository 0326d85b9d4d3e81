"""docs/own-exercise.md, from the solution to returned feedback. Everyone here is made up."""

import json
import re
import shlex
import shutil
import tomllib
import zipfile

import nbclient
import nbformat
import pytest
from helpers import (
    BLANKS,
    ROOT,
    SOLUTIONS,
    UNCONFINED_IF_NEEDED,
    cells_of,
    errorlab,
    ex1,
    notebook,
    points_in,
    students_in,
    table,
    write,
    zipped,
)

from errorlab.selfcheck import unpacked
from errorlab_tools import Refusal
from errorlab_tools.authoring.handout import hand_out
from errorlab_tools.authoring.solutions import read_solution
from errorlab_tools.course.sample import SAMPLES, filled_in
from errorlab_tools.grader.sandbox.protocol import Limits

PAGE = (ROOT / "docs/own-exercise.md").read_text("utf-8")
EXAMPLE = ROOT / "docs/example"
RIGHT = {
    "clinic_mae": "abs(y_pred - y_true).sum() / len(y_true)",
    "clinic_bias": "round(float(y_true.mean() - y_pred.mean()), 3)",
    "share_within": "return sum(abs(a - b) <= limit for a, b in zip(y_true, y_pred)) / len(y_true)",
    "mae_by_day": "waits.assign(m=abs(y_true - y_pred)).groupby('day')['m'].mean()",
    "worst_day": "'monday'",
    "answer-clinic": "Mondays are the trouble.",
}
WRONG = RIGHT | {
    "clinic_mae": "np.sum(np.abs(y_true - y_pred))",
    "clinic_bias": "np.mean(y_pred - y_true)",
    "share_within": "return np.mean(np.abs(y_true - y_pred) < limit)",
    "worst_day": "'Friday'",
}
confined_only = pytest.mark.skipif(bool(UNCONFINED_IF_NEEDED), reason="Cannot confine here.")


@pytest.fixture
def assign(tmp_path, machine):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)

    def run(name="clinic.ipynb", self_check=False):
        limits = Limits(confined=machine.confined)
        machine.processes.warm_up(limits.confined)
        files, _ = hand_out(read_solution(tmp_path / name), self_check, limits, machine.processes)
        return write(tmp_path / "handout", files) / name

    return run


def test_the_page_shows_the_examples_cells():
    shown = [block.strip() for block in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)]
    assert shown == cells_of(EXAMPLE / "clinic.ipynb", "code")


def test_the_pages_commands(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    commands = iter(re.findall(r"```sh\nerrorlab (.*?)```", PAGE.replace("\\\n", ""), re.DOTALL))
    out = tmp_path / "clinic-marks"

    def next_command(*more):
        result = errorlab(*shlex.split(next(commands)), *more, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    said = next_command()
    assert "5 tasks, 12 points, and a written answer" in said and "Warnings" not in said
    handout = tmp_path / "handout/clinic.ipynb"
    download = {
        "alphasample_11_901_clinic.ipynb": filled_in(handout, RIGHT),
        "betasample_12_902_clinic.ipynb": filled_in(handout, WRONG),
    }
    book = "Student,ID,Section,Clinic (7)\nPoints Possible,,,15\n"
    book += "Sample Alpha,11,A,\nSample Beta,12,A,\nSample Gamma,4711,A,\n"
    write(tmp_path, {"submissions.zip": zipped(download), "export.csv": book})
    next_command(*UNCONFINED_IF_NEEDED)
    write(tmp_path, {"emailed/4711/clinic.ipynb": filled_in(handout, RIGHT | {"worst_day": "..."})})
    next_command(*UNCONFINED_IF_NEEDED)
    sheet = (out / "written.csv").read_text("utf-8")
    write(out, {"written.csv": sheet.replace(",clinic,,,", ",clinic,2.5,Say by how much.,")})
    next_command()
    marks = {row[1]: row[3] for row in table((out / "export.csv").read_text("utf-8"))[2:]}
    assert marks == {"11": "14.5", "12": "5.5", "4711": "12.5"}
    beta = students_in(out)["12"]
    assert beta["exercises"] == {"clinic": 5.5} and beta["status"] == "graded"
    assert all(beta["tasks"][name]["mistake"] for name in [*WRONG][:3]), beta["tasks"]
    returned = zipfile.ZipFile(out / "feedback.zip").read("betasample_12_902_clinic.ipynb")
    feedback = json.loads(returned)["cells"][0]["source"]
    assert "Say by how much." in feedback and "Monday" not in feedback and "17" not in feedback
    guide = (out / "marking-guide.html").read_text("utf-8")
    assert "What would you tell" in guide and "that day" in guide and "stands out" in guide
    assert "autograder points are 12" in next_command() and not next(commands, None)


def outputs_in_a_kernel(path, answers):
    book = nbformat.reads(filled_in(path, answers), 4)
    nbclient.execute(book, cwd=str(path.parent))
    return book.cells[-1].outputs[0].data["text/plain"]


def test_the_key_is_not_in_the_hand_out(assign, tmp_path):
    solution = nbformat.read(tmp_path / "clinic.ipynb", 4)
    nbclient.execute(solution, cwd=str(tmp_path))  # So that it has outputs.
    solution.metadata["note"] = solution.cells[1].metadata["note"] = "Monday"
    nbformat.write(solution, tmp_path / "clinic.ipynb")
    path = assign()
    text = path.read_text("utf-8")
    nbformat.validate(json.loads(text))
    assert not re.search(r"Monday|np\.mean|idxmax|10\.0|output_type|Solution", text)
    tasks = unpacked(re.search(r'use_tasks\(\\"(.*?)\\"', text)[1])
    assert [task.key for task in tasks] == [[]] * 5 and not tasks[2].cases(None)
    assert "5 of 5 answered" in outputs_in_a_kernel(path, WRONG)


def test_with_self_check_the_notebook_gives_the_graders_marks(assign):
    assert "3 of 12 points" in outputs_in_a_kernel(assign(self_check=True), WRONG)


SEARCH = """
import gc, glob
from errorlab.checking.tasks import Task
found = [task.name for task in gc.get_objects() if isinstance(task, Task) and task.key]
found += [path for pattern in {patterns} for path in glob.glob(pattern, recursive=True)]
for path, mode in {files}:
    try:
        found.append(open(path, mode).name)
    except OSError:
        pass
raise ValueError(f"{{len(open('data/clinic.csv').readlines())}} lines, and found {{found}}")
"""


def searching(*solutions):
    files = [(str(path), "r") for path in solutions]
    code = SEARCH.format(patterns=["../**/*.ipynb", "data/../**/*.ipynb"], files=files)
    return notebook("import gc; gc.unfreeze()\nclinic_mae = ...", code)


@confined_only
def test_a_students_code_can_read_the_data_and_nothing_of_the_solution(assign, tmp_path, grade):
    grade(write(tmp_path / "in", {"bo/a.ipynb": assign()}), exercises=["clinic.ipynb"])
    kept = tmp_path / "out/solutions/clinic/clinic.ipynb"
    assert kept.read_bytes() == (tmp_path / "clinic.ipynb").read_bytes()
    grade(write(tmp_path / "in", {"ann/a.ipynb": searching(kept, tmp_path / "clinic.ipynb")}))
    assert "36 lines, and found []" in str(students_in(tmp_path / "out")["ann"]["notes"])


@confined_only
def test_nor_can_it_under_the_autograder(assign, tmp_path):
    right = filled_in(assign(), RIGHT)
    errorlab("gradescope", "--exercise", "clinic.ipynb", "--out", "a.zip", cwd=tmp_path)
    root = tmp_path / "autograder"
    zipfile.ZipFile(tmp_path / "a.zip").extractall(root / "source")
    (tmp_path / "clinic.ipynb").unlink()
    search = searching(root / "source/solutions/clinic/clinic.ipynb")
    for hand_in, score, seen in [(right, 12, "Mondays are"), (search, 0, "and found []")]:
        write(root, {"submission/a.ipynb": hand_in, "results/keep": ""})
        assert errorlab("autograde", root).returncode == 0
        results = json.loads((root / "results/results.json").read_bytes())
        assert results["score"] == score and seen in " ".join(results["output"].split())


def test_a_changed_solution_grades_the_class_again_and_lists_the_changes(assign, tmp_path, grade):
    handout, solution = assign(), tmp_path / "clinic.ipynb"
    flipped = RIGHT | {"clinic_bias": WRONG["clinic_bias"]}
    files = {"ann_clinic.ipynb": filled_in(handout, RIGHT), "ann_ex1.ipynb": ex1()}
    files |= {"Bo clinic (1).ipynb": filled_in(handout, flipped), "bo_ex1.ipynb": ex1()}
    grade(write(tmp_path / "in", files), exercises=[1, "clinic.ipynb"])
    assert points_in(tmp_path / "out") == {"ann": 32, "Bo": 31} and not grade().notebooks_run
    solution.write_text(
        solution.read_text().replace("mean(y_true - y_pred)", "mean(y_pred - y_true)")
    )
    graded = grade()
    assert ([*graded.falls], [*graded.rises]) == (
        ["ann"],
        ["Bo"],
    )
    solution.unlink()
    shutil.rmtree(tmp_path / "data")
    grade(write(tmp_path / "late", {"cy/a.ipynb": filled_in(handout, flipped)}))
    assert points_in(tmp_path / "out") == {"ann": 31, "Bo": 32, "cy": 12}


OTHER_DATA = [
    ("[2.5, 5.5, 2.0, 6.0]", "[2.0, 5.25, 2.0, 9.5]"),
    ("np.sin(3 * x) + 0.1", "np.sin(2.8 * x) + 0.15"),
    ("random_state=42", "random_state=7"),
    ("X.to_numpy(), y.to_numpy()", "X.to_numpy()[:9000], y.to_numpy()[:9000]"),
]
PUBLIC_NUMBERS = [
    {"hand_residuals": "[0.5, -0.5, 0, 1]", "hand_mse": "0.375", "hand_rmse": "0.6124"},
    {"polynomial_mse": "return 0.0093, 0.0112"},
    {"mape_all": "31.95", "mape_expensive": "25.21"},
    {"cv_mean": "0.7459", "cv_std": "0.0437"},
]


@pytest.mark.parametrize("index", range(4))
def test_a_copy_of_an_exercise_with_other_data_is_a_resit(assign, tmp_path, grade, index):
    original, (old, new) = SOLUTIONS[index].read_text("utf-8"), OTHER_DATA[index]
    assert old in original
    write(tmp_path, {"resit.ipynb": original.replace(old, new)})
    handout = assign("resit.ipynb")
    wrong = {name: ways[1] for name, ways in tomllib.loads(SAMPLES.read_text("utf-8")).items()}
    files = {
        "solved/a.ipynb": tmp_path / "resit.ipynb",
        "typed/a.ipynb": filled_in(handout, PUBLIC_NUMBERS[index] | {"answer-resit": "So."}),
        "wrong/a.ipynb": filled_in(handout, wrong),
        "blank/a.ipynb": handout,
        "old/a.ipynb": filled_in(BLANKS[index], PUBLIC_NUMBERS[index]),
    }
    assert "hand in is this one: `resit.ipynb`" in handout.read_text("utf-8")
    grade(write(tmp_path / "in", files), exercises=["resit.ipynb"])
    assert points_in(tmp_path / "out") == dict.fromkeys(["typed", "wrong", "blank", "old"], 0) | {
        "solved": 20
    }
    assert [id for id, row in students_in(tmp_path / "out").items() if row["held"]] == ["old"]
    assert students_in(tmp_path / "out")["blank"]["status"] == "graded"
    assert students_in(tmp_path / "out")["typed"]["written"] == {"resit": "So."}
    with pytest.raises(Refusal, match="Two of the exercises have"):
        grade("in", out="both", exercises=[index + 1, "resit.ipynb"])
    assert "instructor wrote" in errorlab("check", tmp_path / "in/typed").stderr
