"""An instructor's whole week, through the command. Everyone here is made up."""

import csv
import io
import json
import os
import re
import tomllib
import zipfile

import nbformat
import pytest
from helpers import (
    SOLUTIONS,
    UNCONFINED_IF_NEEDED,
    as_excel_saves_it,
    errorlab,
    ex1,
    markdown,
    notebook,
    students_in,
    table,
    write,
    zipped,
)
from lab import chromium

from errorlab_tools import Refusal
from errorlab_tools.authoring.solutions import read_solution
from errorlab_tools.grader import Layout
from errorlab_tools.grader.exports.report import MARKING, facts_of, mistakes_of

NAMES = {101: "Sample Alpha", 102: "Sample Beta_Gamma", 103: "Sample Delta", 104: "Sample Omega"}


def work(text, **changed):
    return ex1(last=[markdown(text, "answer-1")] * bool(text), **changed)


WORK = {
    101: work("Alpha says: squares."),
    102: work("Beta says: ``` <img src=x> $", hand_mse="hand_mse = '``` <b>'"),
    103: work(""),
}
DOWNLOADS = {
    "canvas": {f"sample{id}x_{id}_9{id}_ex1_link.ipynb": data for id, data in WORK.items()},
    "moodle": {
        f"{NAMES[id].replace('_', ' ')}_{id}_assignsubmission_file/a.ipynb": data
        for id, data in WORK.items()
    },
}
SHEETS = {
    "canvas": "Student,ID,Section,Errors (7)\nPoints Possible,,,25\n"
    + "".join(f"{name},{id},A,\n" for id, name in NAMES.items()),
    "moodle": "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    + "".join(f"Participant {id},{name},Submitted,,25.00,-\n" for id, name in NAMES.items()),
}


def as_csv(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


def canvas_recipient(name):
    """As infer_comment_context_from_filename reads a name."""
    parts = name.split("_")
    user, attachment = [part for part in parts if re.fullmatch(r"\d+", part)][:2]
    assert attachment == f"9{user}" and not parts[-1].startswith("link") and "/" not in name
    return int(user)


def moodle_recipient(name):
    """As is_valid_filename_for_import reads a name."""
    _, participant, subtype, plugin, rest = name.split("/")[0].split("_", 4)
    assert (subtype, plugin, rest) == ("assignsubmission", "file", "")
    return int(participant)


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_the_whole_week(tmp_path, platform):
    out = tmp_path / "week1"

    def run(*options):
        result = errorlab("grade", *options, "--out", out, *UNCONFINED_IF_NEEDED, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        rows = table((out / "sheet.csv").read_text("utf-8"))
        marks = [
            row[3]
            for name in NAMES.values()
            for row in [r for r in rows if name in r] or [[""] * 4]
        ]
        return marks, result.stdout

    write(tmp_path, {"in.zip": zipped(DOWNLOADS[platform]), "sheet.csv": SHEETS[platform]})
    marks, said = run("in.zip", "--exercise", 1, "--gradebook", "sheet.csv", "--written-points", 5)
    assert marks == ["", "", "20", ""] and "until their written answers are marked (2)" in said

    header, first, second = table((out / "written.csv").read_text("utf-8"))
    assert header == ["student", "exercise", "points", "comment", "name", "answer"]
    first[2:4], second[2:4] = ["4.5", "Clear, and short"], ["2", ""]
    for marker, row in [("A", first), ("B", second)]:
        write(out, {f"written-{marker}.csv": as_excel_saves_it(as_csv([header, row]))})
    assert run()[0] == ["24.5", "20", "20", ""]

    write(tmp_path, {"emailed/104/fixed.ipynb": work("Omega says: late.")})
    marks, said = run("emailed")
    assert marks == ["24.5", "20", "20", ""] and "Ran 1 notebook," in said
    rows = table((out / "written.csv").read_text("utf-8"))
    assert [row[0] for row in rows[1:]] == ["101", "102", "104"]
    rows[3][2] = "5"
    write(
        out,
        {
            "written.csv": as_csv(rows),
            "adjustments.csv": "student,points,comment\n104,-10%,Late\n102,2,Appeal\n",
        },
    )
    assert run()[0] == ["24.5", "22", "20", "22.5"]

    archive = zipfile.ZipFile(out / "feedback.zip")
    recipient = {"canvas": canvas_recipient, "moodle": moodle_recipient}[platform]
    returned = {recipient(name): archive.read(name).decode() for name in archive.namelist()}
    assert set(returned) == set(WORK if platform == "canvas" else NAMES)
    assert "What to look for" in (out / "marking-guide.html").read_text("utf-8")
    assert "24.5 of 25" in returned[101] and "Clear, and short" in returned[101]
    for id, text in returned.items():
        others = [name.split()[1][:4] for other, name in NAMES.items() if other != id]
        assert not any(other in text for other in others) and "href" not in text
        if platform == "canvas":
            nbformat.validate(json.loads(text))
            feedback, *cells = json.loads(text)["cells"]
            assert cells == json.loads(WORK[id])["cells"]
    if platform == "canvas":
        assert json.loads(returned[102])["cells"][0]["source"].endswith("\n``````")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("ann,1,2\nann,1,3", "two marks for exercise 1: 2 in written-b.csv, row 2"),
        ("ann,1,6", "outside 0 to 5"),
        ("ann,3,1", "not one of 1"),
        ("nobody,1,1", "'nobody' fits no student"),
        ("ann,1,2,5", "too many cells"),
    ],
)
def test_a_doubtful_written_mark_is_refused(tmp_path, grade, lines, cause):
    grade(write(tmp_path / "in", {"ann/a.ipynb": WORK[101]}), exercises=[1], written_points=5)
    write(tmp_path, {"out/written-b.csv": f"Student,Exercise,Points\n{lines}\n"})
    with pytest.raises(Refusal, match=cause):
        grade()


def test_a_mark_is_not_carried_over_to_a_new_answer(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": WORK[101]}), exercises=[1], written_points=5)
    sheet = tmp_path / "out/written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"ann,1,,", b"ann,1,4,"))
    assert grade().results.marks[0].points == 24
    (mark,) = grade(write(tmp_path / "in", {"ann/a.ipynb": work("Another answer.")})).results.marks
    assert mark.unmarked == ["1"] and [row[2] for row in table(sheet.read_text("utf-8"))[1:]] == [
        "4",
        "",
    ]


def test_a_copy_of_the_solutions_shows_in_the_class_report_only(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": SOLUTIONS[0], "bo/a.ipynb": ex1()}), exercises=[1])
    ann, bo = students_in(tmp_path / "out").values()
    assert (ann["status"], ann["points"], bo["similar"]) == ("graded", 20, [])
    assert [found["to"] for found in ann["similar"]] == ["solutions"]
    report, page = (
        (tmp_path / "out" / n).read_text("utf-8") for n in ("report.html", ann["feedback"])
    )
    assert ann["similar"][0]["why"] in report and "published" not in page


BROKEN_WORDS = """word => [...document.querySelectorAll("bdi")].filter(({ firstChild: text }) => {
  const range = new Range(), start = text.data.indexOf(word);
  if (start < 0) return false;
  range.setStart(text, start);
  range.setEnd(text, start + word.length);
  return new Set([...range.getClientRects()].map((box) => box.top)).size > 1;
}).length"""


def test_the_pages_fit_a_phone_and_break_no_name(tmp_path, grade):
    name = "Sample Wolfeschlegelsteinhausen"
    wide = work("x" * 300, compute_mse=f"def compute_mse(a, b): return {'1 + ' * 80}1")
    grade(
        write(
            tmp_path / "in", {f"{name}/a.ipynb": wide, f"{name}/b.ipynb": "", "bo/a.ipynb": ex1()}
        )
    )
    with chromium(viewport={"width": 390, "height": 800}) as page:
        for path in (tmp_path / "out").rglob("*.html"):
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert page.evaluate(BROKEN_WORDS, name.split()[1]) == 0
            assert page.pdf().startswith(b"%PDF")


def test_a_mark_with_no_answer_beside_it_is_for_the_first_answer(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": WORK[101]}), exercises=[1], written_points=5)
    sheets = {"written-a.csv": "ann,1,4,Good.", "written-b.csv": "ann,1,,And short."}
    write(tmp_path / "out", {n: f"student,exercise,points,comment\n{r}" for n, r in sheets.items()})
    assert vars(grade().results.marks[0].written_marks["1"]) == {
        "points": 4,
        "comment": "Good. And short.",
    }
    grade(write(tmp_path / "in", {"ann/a.ipynb": work("Another answer.")}))
    assert grade().results.marks[0].unmarked == ["1"]


@pytest.mark.parametrize(
    ("first", "line", "held"),
    [
        ({"sample_7_70_ex1.pdf": "%PDF"}, "7,17", True),
        ({"sample_LATE_7_70_ex1.ipynb": ex1(hand_mse="hand_mse = 1")}, "7,2", True),
        ({"sample_7_70_ex1.pdf": "%PDF"}, "7,-2", False),
    ],
)
def test_an_adjustment_settles_nothing_that_came_after_it(tmp_path, grade, first, line, held):
    write(tmp_path, {"in.zip": zipped(first), "emailed/7/a.ipynb": ex1()})
    grade("in.zip", exercises=[1], layout=Layout.CANVAS)
    write(tmp_path, {"out/adjustments.csv": f"student,points\n{line}\n"})
    late = grade().results.marks[0].late
    for paths in (["emailed"], []):
        (mark,) = grade(*paths).results.marks
        assert (mark.held, mark.late) == (held, late)
    write(tmp_path, {"out/adjustments.csv": f"student,points\n{line}\n7,0\n"})
    assert not grade().results.marks[0].held


def test_canvas_gets_back_the_emailed_notebook_that_counted(tmp_path, grade):
    download = zipped({"sample_7_70_ex1.ipynb": ex1(hand_mse="hand_mse = 1")})
    write(tmp_path, {"in.zip": download, "emailed/7/a.ipynb": ex1()})
    grade("in.zip", exercises=[1], layout=Layout.CANVAS)
    grade("emailed")
    returned = zipfile.ZipFile(tmp_path / "out/feedback.zip").read("sample_7_70_ex1.ipynb")
    assert json.loads(returned)["cells"][1:] == json.loads(ex1())["cells"]


def test_a_gradebook_that_was_downloaded_again_is_read_again(tmp_path):
    write(tmp_path, {"in.zip": zipped(DOWNLOADS["canvas"]), "sheet.csv": SHEETS["canvas"]})
    options = ["--exercise", 1, "--gradebook", "sheet.csv", *UNCONFINED_IF_NEEDED]
    errorlab("grade", "in.zip", "--out", "out", *options, cwd=tmp_path)
    write(tmp_path, {"sheet.csv": SHEETS["canvas"].replace("101,A,", "101,A,EX")})
    for _ in ("with the file", "and without it"):
        assert not errorlab("grade", "--out", tmp_path / "out").returncode
        assert re.findall(r",(10\d),", (tmp_path / "out/sheet.csv").read_text()) == ["102", "103"]
        (tmp_path / "sheet.csv").unlink(missing_ok=True)


def test_a_name_that_the_locale_cannot_spell_still_gets_its_page(tmp_path, grade):
    grade(write(tmp_path / "in", {"Sample Zoé/a.ipynb": ex1()}), exercises=[1])
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert not errorlab("grade", "--out", tmp_path / "out", env=plain).returncode
    assert (tmp_path / "out" / students_in(tmp_path / "out")["Sample Zoé"]["feedback"]).is_file()


def case_of(student):
    return notebook(f"student = {student!r}\ncase_metric = 'MAE'")


def test_a_case_belongs_to_whoever_has_its_name(tmp_path, grade):
    cases = {"Sample Ann": "sample ANN", "Sample Bo": "Sample Ann", "Sample Cy": "Sample Di"}
    cases |= {"Sample Ed": "a nickname", "Sample Flo": "A  nickname", "Sample Gus": "his own"}
    files = {f"{name}/a.ipynb": case_of(case) for name, case in cases.items()}
    grade(
        write(tmp_path / "in", files | {"Sample Di/notes.csv": ""}), exercises=[6], written_points=5
    )
    out = tmp_path / "out"
    rows = students_in(out)
    held = [name.split()[1] for name, row in rows.items() if row["held"]]
    assert held == ["Bo", "Cy", "Ed", "Flo"] and rows["Sample Gus"]["case"] == "his own"
    assert (
        "Sample Bo" in str(rows["Sample Ann"]["notes"]) and rows["Sample Ann"]["status"] == "graded"
    )
    assert "Sample Flo" in str(rows["Sample Ed"]["notes"])
    assert "Sample Flo" not in (out / rows["Sample Ed"]["feedback"]).read_text("utf-8")
    assert "case of <bdi>his own" in (out / "report.html").read_text("utf-8")
    assert facts_of("his own")["faults"] in (out / "marking-guide.html").read_text("utf-8")


def test_the_guides_model_answers_are_the_solutions():
    guides = tomllib.loads(MARKING.read_text("utf-8"))
    for key, path in enumerate(SOLUTIONS, 1):
        assert guides[str(key)]["answer"] == read_solution(path).model_answer


def test_the_report_counts_a_mistake_once_and_not_its_knock_on_effects(tmp_path, grade):
    twice = ex1(
        hand_mse="hand_mse = 1.5",
        compute_mse="def compute_mse(a, b): return np.sum((a - b) ** 2)",
        compute_rmse="def compute_rmse(a, b): return compute_mse(a, b) ** 0.5",
    )
    marks = grade(write(tmp_path / "in", {"ann/a.ipynb": twice}), exercises=[1]).results.marks
    (mistake,) = mistakes_of(marks)
    assert marks[0].points == 12 and (mistake.cause.name, [*mistake.made_by]) == (
        "sum-not-mean",
        ["ann"],
    )
    assert [*mistake.tasks] == ["hand_mse", "compute_mse"]
