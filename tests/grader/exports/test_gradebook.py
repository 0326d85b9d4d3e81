"""From a zip and a sheet to the filled sheet. Everyone here is made up."""

import re
import zipfile

import pytest
from helpers import (
    UNCONFINED_IF_NEEDED,
    as_excel_saves_it,
    errorlab,
    ex1,
    notebook,
    students_in,
    table,
    write,
    zipped,
)

from errorlab_tools import Refusal

FULL, PART = ex1(), ex1(compute_mse="def compute_mse(a, b): return np.sum((a - b) ** 2)")
CANVAS_ZIP = {
    "leesam_11_900_a.ipynb": FULL,
    "leesam_LATE_12_901_a.ipynb": PART,
    "王芳_13_902_a.ipynb": PART,
    "excusedeve_14_903_a.ipynb": FULL,
    "brokenbo_15_904_a.ipynb": "{",
    "strangerstan_99_905_a.ipynb": FULL,
}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Errors (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,50.00,(read only)
"Lee, Sam",11,00042,slee,A,4.50,,90.00
"Lee, Sam",12,00043,slee2,A,EX,1.00,2.00
"王, 芳",13,00044,fwang,B,,,
"Excused, Eve",14,00045,eve,B,3.00,EX,60.00
"Broken, Bo",15,00046,bo,B,3.00,7.00,60.00
"Missing, Mo",16,00047,mo,B,3.00,8.00,60.00
"""
MOODLE_ZIP = {
    "Sam Lee_21_assignsubmission_file/a.ipynb": FULL,
    "Sam Lee_22_assignsubmission_file/a.ipynb": PART,
    "Ольга П_23_assignsubmission_file/a.ipynb": ex1(hand_mse="hand_mse = '<script>'"),
}
MOODLE_HEADER = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
MOODLE = f"""\ufeff{MOODLE_HEADER}
Participant 21,Sam Lee,007,Submitted,,10.00,Yes,"Friday, 4 December 2026",-,
Participant 22,Sam Lee,008,Submitted - 2 days late,,10.00,Yes,"Sunday, 6 December 2026",-,Good start.
Participant 23,Ольга П,009,Submitted,,10.00,Yes,"Friday, 4 December 2026",-,
Participant 24,Mo Missing,010,No submission,2.50,10.00,Yes,-,-,See me
"""
GERMAN = MOODLE.replace("Participant ", "Teilnehmer/in").replace(
    MOODLE_HEADER,
    "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
)


HEADINGS = {
    "LOCKED": "Locked",
    "IN_DOUBT": "until settled",
    "CHANGED": "this copy changes",
    "NOT_ASSIGNED": "not assigned",
    "NOT_LISTED": "Not on the list",
    "ZERO": "Given 0",
    "LOWERED": "Lowered",
    "NOTHING": "Handed in nothing",
}


def marks_in(text, delimiter=","):
    """By id. They are in the last column for Canvas, and in the fifth for Moodle."""
    header, *rows = table(text, delimiter)
    if "Section" in header:
        return {row[1]: row[-1] for row in rows if row[1]}
    return {re.sub(r"\D", "", row[0]): row[4] for row in rows}


@pytest.fixture
def fill(tmp_path, grade):
    def run(files, sheet, column=None, adjustments=None, **settings):
        write(tmp_path, {"in.zip": zipped(files), "book.csv": sheet})
        if adjustments:
            write(tmp_path, {"out/adjustments.csv": adjustments})
        graded = grade("in.zip", book="book.csv", exercises=[1], column=column, **settings)
        remarks = graded.results.lists
        lists = {
            case: [mark.id for mark in remarks[heading]]
            for heading in remarks
            for case, words in HEADINGS.items()
            if words in heading
        }
        return (tmp_path / "out/book.csv").read_bytes().decode(), lists

    return run


def test_a_gradebook_needs_the_exercises_named_now_or_earlier(tmp_path, grade):
    write(tmp_path, {"in.zip": zipped(CANVAS_ZIP), "book.csv": CANVAS})
    with pytest.raises(Refusal, match="needs the exercises named"):
        grade("in.zip", book="book.csv", column="Errors")
    assert not (tmp_path / "out").exists()
    grade("in.zip", exercises=[1])
    grade(book="book.csv", column="Errors")
    assert len(marks_in((tmp_path / "out/book.csv").read_text("utf-8"))) == 3


def test_a_locked_moodle_grade_is_left_and_listed(fill):
    filled, lists = fill(MOODLE_ZIP, MOODLE.replace("10.00,Yes", "10.00,No", 1))
    assert [*marks_in(filled)] == ["22", "23"] and lists["LOCKED"] == ["21"]


def test_a_mark_in_doubt_stays_out_until_it_is_settled(fill):
    files = CANVAS_ZIP | {"leesam_LATE_12_909_b.ipynb": ""}
    for lines, mark in [
        ("*,0,", None),
        ("12,,Seen", None),
        ("12,-2,Late", None),
        ("12,0,", "42.5"),
    ]:
        text, lists = fill(files, CANVAS, "Errors", f"student,points,comment\n{lines}\n")
        assert marks_in(text).get("12") == mark and ("IN_DOUBT" in lists) == (mark is None)
    assert lists["CHANGED"] == ["12"]


def test_canvas_keeps_not_assigned_and_a_section_does_not_choose_the_decimal_mark(fill):
    sheet = CANVAS.replace("slee,A,4.50,", 'slee,"1,2",4.50,N/A')
    text, lists = fill(CANVAS_ZIP, sheet, "Errors")
    assert marks_in(text) == {"12": "42.5", "13": "42.5"} and lists["NOT_ASSIGNED"] == ["14", "11"]


def test_the_gradebook_is_the_class_list(fill, tmp_path):
    files = {
        "teama_11_900_a.ipynb": FULL,
        "excusedeve_14_902_4711_a.ipynb": FULL,
        "strangerstan_99_905_a.ipynb": FULL,
        "Mo Missing/a.ipynb": PART,
        "bo/a.ipynb": PART,
    }
    text, lists = fill(files, CANVAS, "Errors")
    assert marks_in(text) == {"11": "50", "15": "42.5", "16": "42.5"}
    rows = students_in(tmp_path / "out")
    assert rows["11"]["name"] == "Lee, Sam" and rows["14"]["status"] == "graded"
    assert rows["99"]["held"] and lists["NOT_LISTED"] == ["99"]
    returned = zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist()
    assert sorted(returned) == ["excusedeve_14_902_4711_a.ipynb", "teama_11_900_a.ipynb"]


def test_canvas_students_who_share_an_attachment_get_no_file_and_are_listed(tmp_path, grade):
    files = {"ann_1_900_a.ipynb": FULL, "bo_2_900_a.ipynb": FULL, "cy_3_901_a.ipynb": PART}
    ((heading, left_out),) = grade(
        write(tmp_path / "in", files), exercises=[1]
    ).results.lists.items()
    assert heading.startswith("Not in feedback.zip")
    assert [(mark.id, mark.points) for mark in left_out] == [("1", 20), ("2", 20)]
    assert zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist() == ["cy_3_901_a.ipynb"]


def test_canvas_gets_anonymous_names_back(tmp_path, grade):
    names = ["LATE_anon_Ab3dE_901_ex1.ipynb", "anon_Xy12z_900_ex1.ipynb"]
    grade(write(tmp_path / "in", dict.fromkeys(names, FULL)), exercises=[1])
    assert sorted(zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist()) == names


def test_moodle_gets_a_point_and_its_zeros_are_listed(fill):
    files = MOODLE_ZIP | {"Sam Lee_21_assignsubmission_file/a.ipynb": notebook("hand_mse = 9")}
    text, lists = fill(files, as_excel_saves_it(MOODLE))
    assert marks_in(text, ";") == {"21": "0", "22": "8.5", "23": "9"} and lists["ZERO"] == ["21"]


def test_a_translated_worksheet_is_not_guessed_at(tmp_path):
    sheet = (
        "ID,Vollständiger Name,Status,Fällig,Bewerter/in,Bewertung,Bestwertung,Änderbar,"
        "Geändert (Abgabe),Geändert (Bewertung)\n"
        "Teilnehmer/in21,Dawit Teame,Abgegeben,4. Dezember,Muster (Tutorin),,10.00,Ja,-,-\n"
    )
    write(tmp_path, {"in/Dawit Teame_21_assignsubmission_file/a.ipynb": FULL, "book.csv": sheet})
    options = "--out", "out", "--exercise", 1, "--gradebook", "book.csv", *UNCONFINED_IF_NEEDED
    said = errorlab("grade", "in", *options, cwd=tmp_path).stdout
    assert "drafts, lateness and locks were not read" in said and "worksheet first" in said
    assert table((tmp_path / "out/book.csv").read_text("utf-8"))[1][5] == "10"
    assert students_in(tmp_path / "out")["21"]["status"] == "graded"


GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 2,Sample Two,No submission,Team C,,100.000,-
Participant 31,Sample One,Submitted for grading,Team A,,100.000,-
Participant 32,Sample Three,Submitted for grading - 2 days 1 hour late,Team A,,100.000,-
Participant 33,Sample Four,Draft (not submitted),Los_Lobos,,100.000,-
"""


def test_moodle_groups_drafts_and_lateness(fill, tmp_path):
    files = {
        "Team A_2_assignsubmission_file/a.ipynb": PART,
        "Los Lobos_31_assignsubmission_file/a.ipynb": FULL,
    }
    text, lists = fill(files, GROUPS)
    assert marks_in(text) == {"31": "85", "32": "85"} and lists["IN_DOUBT"] == ["33"]
    rows = students_in(tmp_path / "out")
    assert rows["32"]["late"] and not rows["31"]["late"] and "draft" in rows["33"]["notes"][0]
    assert not any(row["similar"] for row in rows.values())
    # Moodle would take participant 31's feedback for group 31's.
    assert not (tmp_path / "out/feedback.zip").exists()


def test_a_moodle_group_is_found_without_the_marks_that_file_names_lose(fill):
    files = {"Bayes Rule_2_assignsubmission_file/a.ipynb": FULL}
    text, _ = fill(files, GROUPS.replace("Team A", "Bayes' Rule"))
    assert marks_in(text) == {"31": "100", "32": "100"}


def test_a_group_is_held_when_one_member_alone_has_a_later_attempt(fill, tmp_path, grade):
    fill({"Team A_2_assignsubmission_file/a.ipynb": PART}, GROUPS)
    marks = grade(write(tmp_path / "emailed", {"31/a.ipynb": FULL})).results.marks
    assert sorted(mark.id for mark in marks if mark.held) == ["31", "32"]


def test_a_moodle_groups_number_is_not_taken_for_a_participants(fill, tmp_path):
    text, _ = fill(MOODLE_ZIP | {"Team A_24_assignsubmission_file/a.ipynb": FULL}, MOODLE)
    assert "24" not in marks_in(text) and students_in(tmp_path / "out")["24#1"]["held"]
    assert "_24_" not in str(zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist())


def test_full_title_rows_above_a_worksheet_are_passed_over(fill):
    titled = "Course,STAT301,Term,Autumn\nWeek 1,,,\n" + MOODLE.lstrip("\ufeff")
    assert marks_in(fill(MOODLE_ZIP, titled)[0]) == {"21": "10", "22": "8.5", "23": "9"}


def test_a_translated_column_that_is_not_sure_is_asked_for(fill):
    sheet = GERMAN.replace("Feedback als Kommentar", "Lernziele")
    assert "Automatic" not in fill(MOODLE_ZIP, sheet)[0]
    assert "Automatic" in fill(MOODLE_ZIP, sheet, feedback_column="lernziele")[0]


def test_canvas_round_trip_through_the_command(tmp_path):
    write(tmp_path, {"in.zip": zipped(CANVAS_ZIP), "book.csv": CANVAS})
    options = "--out", "out", "--exercise", 1, "--gradebook", "book.csv", "--column", "errors"
    result = errorlab("grade", "in.zip", *options, *UNCONFINED_IF_NEEDED, cwd=tmp_path)
    assert (tmp_path / "out/book.csv").read_text("utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Errors (71)",
        "    Points Possible,,,,,50.00",
        '"Lee, Sam",11,00042,slee,A,50',
        '"Lee, Sam",12,00043,slee2,A,42.5',
        '"王, 芳",13,00044,fwang,B,42.5',
    ]
    assert (tmp_path / "book.csv").read_text("utf-8") == CANVAS
    for heading, student in [
        ("Handed in nothing", "Missing, Mo (16)"),
        ("No mark yet", "Broken, Bo (15)"),
        ("Excused", "Excused, Eve (14)"),
        ("Not on the list", "strangerstan (99)"),
        ("Late", "Lee, Sam (12)"),
        ("Marks in the gradebook", "Lee, Sam (12): from 1.00 to 42.5"),
    ]:
        assert re.search(f"{heading}.*\n  {re.escape(student)}", result.stdout)
    missing = students_in(tmp_path / "out")["16"]
    assert (missing["status"], missing["points"]) == ("no-submission", None)


def test_a_sheet_that_is_not_utf8_is_refused(tmp_path):
    write(tmp_path, {"book.csv": CANVAS.encode("utf-16")})
    assert (
        "CSV UTF-8"
        in errorlab("grade", "--out", "out", "--gradebook", "book.csv", cwd=tmp_path).stderr
    )


def test_canvas_as_excel_saves_it(fill):
    text, _ = fill(CANVAS_ZIP, as_excel_saves_it(CANVAS), "Errors (71)")
    assert text.startswith("\ufeffStudent") and text.count("\r\n") == text.count("\n")
    assert marks_in(text, ";") == {"11": "50", "12": "42,5", "13": "42,5"}


def test_canvas_with_split_names_one_assignment_and_no_maximum(fill):
    sheet = "LastName,FirstName,ID,Section,Errors (71)\nLee,Sam,12,A\n"
    assert fill(CANVAS_ZIP, sheet)[0].endswith("Lee,Sam,12,A,17\r\n")


@pytest.mark.parametrize("sheet", [MOODLE, GERMAN])
@pytest.mark.parametrize("excel", [False, True])
def test_moodle_round_trip(fill, sheet, excel):
    given, delimiter = (as_excel_saves_it(sheet), ";") if excel else (sheet, ",")
    text, lists = fill(MOODLE_ZIP, given)
    before, after = ([r for r in table(t, delimiter) if r[5:] and r[0]] for t in (given, text))
    assert [row[4] for row in after[1:]] == ["10", "8.5", "9"] and lists == {"NOTHING": ["24"]}
    assert [r[:4] + r[5:9] for r in after] == [r[:4] + r[5:9] for r in before[:4]]
    assert after[2][9].startswith("Good start.") and "adds up the rows" in after[2][9]
    assert "&lt;script&gt;" in after[3][9]
    assert fill(MOODLE_ZIP, text)[0] == text  # Filling it again replaces our feedback.


@pytest.mark.parametrize(
    ("sheet", "column", "cause"),
    [
        (CANVAS, None, r"Give --column one of \['Quiz \(70\)', 'Err"),
        (CANVAS, "Essay", "If yours is not there"),
        (CANVAS, "Current Score", "Cannot tell which assignment"),
        (CANVAS.replace("Quiz", "Errors"), "Errors", r"one of \['Errors \(70\)', 'Errors"),
        (CANVAS.replace("50.00", '"1,000"'), "Errors", "row 3: 1,000 could have a decimal mark"),
        (CANVAS.replace("50.00", "0"), "Errors", "worth no points"),
        (CANVAS.replace(",12,", ",1.2E+11,"), "Errors", "row 5: the ID '1.2E"),
        (CANVAS.replace('Mo"', "Mo"), "Errors", "quotation mark"),
        ("a,b\n1,2\n", None, "not a Canvas export"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("10.00", "Good"), None, "not on a scale"),
        (GERMAN.replace("10.00", "gut"), None, "Cannot tell which column"),
        (MOODLE, None, "Nobody who handed in"),
        (MOODLE.replace("Participant 2", "Participant 1"), None, "Nobody who handed in"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_sheet_is_refused_before_any_grading(fill, monkeypatch, sheet, column, cause):
    monkeypatch.delattr("errorlab_tools.grader.assignment.grade_notebooks")
    with pytest.raises(Refusal, match=cause):
        fill(CANVAS_ZIP, sheet, column)


def test_adjustments_show_everywhere_and_survive_regrading(fill, tmp_path):
    lines = (
        "student,points,comment\n22,-2,Two days late, as agreed\n\n22,+0.5,<b>Appeal</b>\n"
        'ольга п,5,Fine essay\n"Missing, Mo",12,Handed in on paper\n21,,=Well done\n'
    )
    for adjustments in (lines, None):
        text, lists = fill(MOODLE_ZIP, MOODLE, adjustments=adjustments)
        assert [row[4] for row in table(text)[1:]] == ["10", "7.75", "10", "6"]
    assert "Two days late, as agreed" in text and "&lt;b&gt;Appeal" in text
    assert lists == {"CHANGED": ["24"], "LOWERED": ["23"]}
    out = tmp_path / "out"
    row = students_in(out)["22"]
    assert (row["automatic_points"], row["points"]) == (17, 15.5)
    assert (
        "15.5 of 20" in (page := (out / row["feedback"]).read_text("utf-8")) and "Two days" in page
    )
    grades = (out / "grades.csv").read_text("utf-8")
    assert "17,-1.5,15.5" in grades and "'=Well done" in grades
    assert (out / "adjustments.csv").read_text("utf-8") == lines


def test_adjustments_as_excel_saves_them_and_at_their_limits(fill):
    lines = "\ufeffMy notes;;\r\nComment;Student;POINTS\r\n;;\r\nok;11;−1,5\r\n;12;-99\r\nlate;15;-2\r\n"
    text, _ = fill(CANVAS_ZIP, CANVAS, "Errors", lines)
    assert marks_in(text) == {"11": "46.25", "12": "0", "13": "42.5"}


def test_a_numeric_id_after_the_points_is_not_taken_for_decimals(fill):
    text, _ = fill(MOODLE_ZIP, MOODLE, adjustments="points,student\n-2,21\n")
    assert table(text)[1][4] == "9"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("77,1,x", "row 2: '77' fits no student"),
        (",1,x", "'' fits no student"),
        ("Sam Lee,1,x", "21 and 22. Use one id"),
        ("21,two,x", "'two' is not a number"),
        ("21,nan,x", "not a number"),
        ("21,1,5,x", "1,5 could be one number"),
    ],
)
def test_a_doubtful_adjustment_is_refused_before_any_grading(fill, monkeypatch, line, cause):
    monkeypatch.delattr("errorlab_tools.grader.assignment.grade_notebooks")
    with pytest.raises(Refusal, match=cause):
        fill(MOODLE_ZIP, MOODLE, adjustments=f"student,points,comment\n{line}\n")
