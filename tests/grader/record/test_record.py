"""The results folder as the assignment's record."""

import json
import os
import re
import shutil
import zipfile

import pytest
from helpers import (
    ROOT,
    SOLUTIONS,
    ex1,
    markdown,
    notebook,
    points_in,
    snapshot,
    students_in,
    table,
    write,
    zipped,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from errorlab_tools import Refusal

FULL, PART = ex1(), ex1(hand_mse="hand_mse = 1.5")


def test_a_new_path_adds_and_what_vanished_stays_until_it_is_forgotten(tmp_path, grade):
    out = tmp_path / "out"
    write(tmp_path, {"in/ann/a.ipynb": FULL, "in/bo/a.ipynb": PART, "emailed/cy/a.ipynb": ex1("")})
    assert grade("in", exercises=[1]).notebooks_run == 2
    assert grade("emailed").notebooks_run == 1 and grade("in").notebooks_run == 0
    assert points_in(out) == {"ann": 20, "bo": 18, "cy": 20} and not list(out.glob("earlier*"))

    before = snapshot(out)
    (tmp_path / "in/bo/a.ipynb").unlink()
    write(tmp_path, {"in/ann/a.ipynb": ex1(hand_mae="hand_mae = 2")})
    graded = grade("in")
    assert graded.notebooks_run == 1 and points_in(out) == {"ann": 18, "bo": 18, "cy": 20}
    assert graded.falls == {"ann": 18}
    assert [id for id, row in students_in(out).items() if row["held"]] == ["ann"]
    assert before.items() <= snapshot(out / "earlier-1").items()
    assert grade(forget=["emailed"]).falls == {"cy": None}


def test_the_results_are_written_again_without_the_hand_ins(tmp_path, grade):
    write(tmp_path, {"in/ann/a.ipynb": PART, "in/bo/a.ipynb": FULL})
    grade("in", exercises=[1], seconds=5)
    (tmp_path / "in").rename(tmp_path / "gone")
    (tmp_path / "out").rename(tmp_path / "moved")
    write(tmp_path, {"moved/adjustments.csv": "student,points\n*,-10%\nann,1\n"})
    grade(out="moved", points={"hand_mse": 0})
    grade(out="moved", points={"hand_mae": 4.5})
    rows = students_in(tmp_path / "moved")
    assert [(row["points"], row["max_points"]) for row in rows.values()] == [
        (19.45, 20.5),
        (18.45, 20.5),
    ]
    assert rows["bo"]["tasks"]["hand_mae"]["points"] == 4.5


def test_another_limit_runs_everything_again(tmp_path, grade):
    write(tmp_path, {"in/ann/a.ipynb": FULL, "more/bo/a.ipynb": PART})
    grade("in", seconds=5)
    assert grade("more").notebooks_run == 1 and grade("more", seconds=6).notebooks_run == 2


def test_other_exercises_are_refused(tmp_path, grade):
    write(tmp_path, {"a/ann/a.ipynb": FULL, "b/ann/a.ipynb": notebook("best_degree = 5")})
    grade("a")
    for _ in ("not named", "named"):
        before = snapshot(tmp_path / "out")
        for path, exercises in [("b", None), ("a", [2])]:
            with pytest.raises(Refusal, match="holds the marks for exercise 1"):
                grade(path, exercises=exercises)
        assert snapshot(tmp_path / "out") == before
        grade(exercises=[1])  # Naming what was handed in is no other assignment.


def test_a_damaged_record_is_refused_with_its_cure(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": PART}))
    write(tmp_path, {"out/record.json": "{"})
    with pytest.raises(Refusal, match="Remove it"):
        grade()
    (tmp_path / "out/record.json").unlink()
    assert grade().results.marks[0].points == 18


def work(text, **changed):
    return ex1(last=[markdown(text, "answer-1")], **changed)


def test_a_later_path_is_a_later_attempt_with_its_written_answer(tmp_path, grade):
    write(tmp_path, {"a/ann/z.ipynb": work("First."), "b/ann/a.ipynb": work("Revised.")})
    grade("a", exercises=[1])
    for path in ("b", "a"):  # The first path again brings nothing new.
        (mark,) = grade(path).results.marks
        assert (mark.written, mark.standing) == ({"1": "Revised."}, "graded")
    shutil.copytree(tmp_path / "a", tmp_path / "a again")
    assert grade("a again").results.marks[0].written == {"1": "Revised."}


def test_a_folder_that_is_used_again_keeps_the_first_latecomer(tmp_path, grade):
    grade(write(tmp_path / "emailed", {"ann/a.ipynb": FULL}), exercises=[1])
    shutil.rmtree(tmp_path / "emailed")
    grade(write(tmp_path / "emailed", {"bo/a.ipynb": FULL}))
    assert points_in(tmp_path / "out") == {"ann": 20, "bo": 20}
    grade("emailed", forget=["emailed"])
    assert points_in(tmp_path / "out") == {"bo": 20}


def test_a_held_file_that_is_renamed_leaves_no_row_behind(tmp_path, grade):
    write(tmp_path, {"in/ruizana_47_9_a.ipynb": PART, "emailed/Ana R ex1.ipynb": FULL})
    assert len(grade("in", "emailed", exercises=[1]).results.marks) == 2
    (tmp_path / "emailed/Ana R ex1.ipynb").rename(tmp_path / "emailed/Ana Ruiz ex1.ipynb")
    grade("emailed")
    assert points_in(tmp_path / "out") == {"47": 20}


@pytest.mark.parametrize("sent", [{"bo/a.ipynb": FULL}, {"bo/a.zip": zipped({"a.ipynb": FULL})}])
def test_a_notebook_that_is_moved_out_of_the_wrong_folder_leaves_that_student(
    tmp_path, grade, sent
):
    write(tmp_path, {"in/bo/a.ipynb": PART})
    write(tmp_path / "emailed", sent)
    lists = grade("in", "emailed", exercises=[1]).results.lists
    assert [*lists] == ["A later attempt replaced an earlier one"]
    (tmp_path / "emailed/bo").rename(tmp_path / "emailed/cy")
    assert grade("emailed").falls == {"bo": 18}
    assert points_in(tmp_path / "out") == {"bo": 18, "cy": 20}
    with pytest.raises(Refusal, match="Its paths: .*in and .*emailed"):
        grade(forget=["mailed"])


def test_the_written_mark_of_a_renamed_file_is_not_lost(tmp_path, grade):
    write(tmp_path, {"in/ruizana_47_9_a.ipynb": PART, "emailed/Ana R ex1.ipynb": work("So.")})
    grade("in", "emailed", exercises=[1], written_points=5)
    sheet = tmp_path / "out/written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Ana R,1,,", b"Ana R,1,4,"))
    (tmp_path / "emailed/Ana R ex1.ipynb").rename(tmp_path / "emailed/47 ex1.ipynb")
    with pytest.raises(Refusal, match="row 2: 'Ana R' fits no student. Use one id"):
        grade("emailed")
    sheet.write_bytes(sheet.read_bytes().replace(b"Ana R,1,4,", b"47,1,4,"))
    assert [mark.points for mark in grade("emailed").results.marks] == [24]


def test_an_exercise_that_is_added_later_is_graded_from_the_kept_notebooks(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": FULL, "ann/b.ipynb": SOLUTIONS[5]}))
    shutil.rmtree(tmp_path / "in")
    assert grade(exercises=[1, 6]).results.marks[0].by_exercise == {"1": 20, "6": 20}


@pytest.mark.parametrize(
    ("revised", "points"), [("RMSE  >\nMAE", 24), ("RMSE < MAE", 20), ("rmse > mae", 20)]
)
def test_a_written_mark_carries_over_only_to_the_same_text(tmp_path, grade, revised, points):
    grade(
        write(tmp_path / "a", {"ann/a.ipynb": work("RMSE > MAE")}), exercises=[1], written_points=5
    )
    sheet = tmp_path / "out/written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"ann,1,,", b"ann,1,4,"))
    (mark,) = grade(write(tmp_path / "b", {"ann/a.ipynb": work(revised)})).results.marks
    assert (mark.points, mark.held) == (points, points == 20)


def test_marks_fall_by_share(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": FULL}), exercises=[1])
    assert not grade(points={"hand_mse": 0}).falls
    assert grade(written_points=5).falls == {"ann": 18}


@pytest.mark.parametrize(
    "name",
    ["out/adjustments (1).csv", "out/adjustments.xlsx", "out/written.ods", "export (1).csv"]
    + ["out/Copy of written.csv"],
)
def test_a_file_that_would_not_be_read_stops_the_run(tmp_path, grade, name):
    book = "Student,ID,Section,Errors (7)\nann,1,A,\n"
    write(tmp_path, {"in/ann/a.ipynb": FULL, "export.csv": book, "export (2).csv": book})
    os.utime(tmp_path / "export (2).csv", (0, 0))
    grade("in", exercises=[1], book="export.csv", written_points=5)
    write(tmp_path, {"out/~$adjustments.xlsx": "", name: ""})
    with pytest.raises(Refusal, match=re.escape(name)):
        grade()


@pytest.mark.parametrize("place", ["{n}_12345678901{i}_9{i}_a.ipynb", "12345678901{i}/a.ipynb"])
def test_long_ids_survive_a_save_in_excel(tmp_path, grade, place):
    files = {place.format(n=n, i=i): work("So.") for i, n in enumerate(["ann", "bo"])}
    grade(write(tmp_path / "in", files), exercises=[1], written_points=5)
    header, *rows = table((tmp_path / "out/written.csv").read_text("utf-8"))
    saved = [header, *(["1.23457E+11", "1", str(i), *row[3:]] for i, row in enumerate(rows, 3))]
    text = re.sub(r",\d{12},", ",1.23457E+11,", "\n".join(map(",".join, saved)))
    write(tmp_path, {"out/written.csv": text})
    assert [mark.points for mark in grade().results.marks] == [23, 24]
    write(tmp_path, {"out/adjustments.csv": "student,points\n1.23457E+11,1\n"})
    with pytest.raises(Refusal, match="if Excel rounds it"):
        grade()


VERSIONS = [FULL, PART, ex1(hand_mse="hand_mse = 1.5", hand_mae=""), "{"]
GIVE = st.tuples(
    st.sampled_from(["a", "b"]),
    st.dictionaries(st.sampled_from(["ann", "bo", "cy"]), st.sampled_from(VERSIONS), min_size=1),
)


@settings(max_examples=25)
@given(st.lists(GIVE | st.sampled_from(["forget", 0, 5]), min_size=2, max_size=6))
def test_after_any_runs_no_mark_is_lost_without_being_listed(tmp_path, grade, steps):
    shutil.rmtree(tmp_path)
    grade(write(tmp_path / "first", {"ann/a.ipynb": PART}), exercises=[1])
    for step in steps:
        before = students_in(tmp_path / "out")
        if isinstance(step, tuple):
            shutil.rmtree(tmp_path / step[0], ignore_errors=True)
            files = {f"{name}/a.ipynb": version for name, version in step[1].items()}
            graded = grade(write(tmp_path / step[0], files))
        elif step == "forget":
            graded = grade(forget=["a"] if (tmp_path / "a").exists() else [])
            shutil.rmtree(tmp_path / "a", ignore_errors=True)
        else:
            graded = grade(written_points=step)
        after = students_in(tmp_path / "out")
        shares = [
            {id: row["points"] / row["max_points"] for id, row in rows.items() if row["points"]}
            for rows in (before, after)
        ]
        lost = {id for id, share in shares[0].items() if shares[1].get(id, 0) < share}
        assert lost == graded.falls.keys()
        assert not lost or students_in(graded.kept.earlier) == before
        if isinstance(step, tuple):
            assert all(after[id]["held"] for id in lost)


@pytest.fixture
def second_release(tmp_path):
    """Two results folders and their hand-ins, all made by commit b6d49b2."""
    zipfile.ZipFile(ROOT / "tests/grader/second_results.zip").extractall(tmp_path)
    for record in tmp_path.glob("*/record.json"):
        moved = json.dumps(tmp_path.resolve().as_posix())[:-1]
        record.write_text(record.read_text("utf-8").replace('"/sample', moved), "utf-8")
    return {out: students_in(tmp_path / out) for out in ("week1", "week2")}


def kept(rows):
    keys = ["name", "points", "exercises", "written", "written_marks", "adjustments", "notebooks"]
    return {id: [row[key] for key in keys] for id, row in rows.items()}


def test_the_second_releases_results_open_whole(tmp_path, grade, second_release):
    for out, before in second_release.items():
        assert not grade(out=out).falls and kept(students_in(tmp_path / out)) == kept(before)
    held = [id for id, row in students_in(tmp_path / "week1").items() if row["held"]]
    assert sorted(held) == [
        "102",
        "107",
    ]  # Settled by a deduction, and joined by a part of a file's name.


def test_the_second_releases_students_keep_their_ids_when_graded_again(
    tmp_path, grade, second_release
):
    grade("loose", out="week2")
    assert kept(students_in(tmp_path / "week2")) == kept(second_release["week2"])
    graded = grade("submissions.zip", "emailed", out="week1")
    assert graded.falls == {"103": 24}
    rows, before = students_in(tmp_path / "week1"), second_release["week1"]
    assert (
        rows["103"]["held"]
        and "An earlier run gave exercise 1 20 points" in rows["103"]["notes"][0]
    )
    assert kept(rows | {"103": before["103"]}) == kept(before)
    assert grade("emailed", out="week1", seconds=9).notebooks_run
    assert students_in(tmp_path / "week1")["103"]["held"]


def test_the_second_releases_students_keep_their_ids_when_they_save_again(
    tmp_path, grade, second_release
):
    for path in (tmp_path / "loose").glob("*.ipynb"):
        path.write_bytes(path.read_bytes() + b"\n")
    assert grade("loose", out="week2").notebooks_run
    assert points_in(tmp_path / "week2") == {
        id: row["points"] for id, row in second_release["week2"].items()
    }


def test_an_old_loose_files_owner_gets_no_file_of_that_name_from_a_folder(
    tmp_path, grade, second_release
):
    write(tmp_path, {"loose/cy/ana_hw1_final.ipynb": ex1("# Cy's own")})
    grade("loose", out="week2")
    before = {id: row["points"] for id, row in second_release["week2"].items()}
    assert points_in(tmp_path / "week2") == before | {"cy": 20}


@pytest.fixture
def mixed(tmp_path):
    """Zips, sections and loose files, and the results that commit b6d49b2 made of them."""
    zipfile.ZipFile(ROOT / "tests/grader/second_results_mixed.zip").extractall(tmp_path)
    record, moved = tmp_path / "out/record.json", json.dumps(tmp_path.resolve().as_posix())[:-1]
    record.write_text(record.read_text("utf-8").replace('"/sample', moved), "utf-8")
    return points_in(tmp_path / "out")


def test_the_second_releases_zips_sections_and_late_files_keep_their_owners(tmp_path, grade, mixed):
    assert mixed == {"ana": 20, "bo": 18, "cy": 16, "di": 20, "ed": 18, "flo": 16}
    assert not any(mark.held for mark in grade("zips", "sections", "loose").results.marks)
    assert points_in(tmp_path / "out") == mixed
    write(tmp_path, {"zips/gus.zip": zipped({"ex1_by_hand.ipynb": PART})})
    write(tmp_path, {"zips/bo.zip": zipped({"ex1_by_hand.ipynb": FULL})})
    grade("zips")
    assert points_in(tmp_path / "out") == mixed | {"bo": 20, "gus": 18}


def test_a_newcomer_with_an_old_students_notebook_and_a_like_name_is_their_own(
    tmp_path, grade, mixed
):
    shutil.copy(tmp_path / "zips/ana.zip", tmp_path / "zips/diana.zip")
    write(tmp_path, {"zips/hal/bo/ex1.ipynb": FULL})
    assert not any(mark.held for mark in grade("zips").results.marks)
    assert points_in(tmp_path / "out") == mixed | {"diana": 20, "hal": 20}


def test_an_old_notebook_that_its_owner_renames_holds_nobody(tmp_path, grade, mixed):
    (tmp_path / "loose/ed_hw1.ipynb").rename(tmp_path / "loose/ed_ex1.ipynb")
    assert not any(mark.held for mark in grade("loose").results.marks)


def test_an_old_notebook_that_may_have_been_moved_holds_its_first_owner(tmp_path, grade, mixed):
    (tmp_path / "zips/ana.zip").rename(tmp_path / "zips/hal.zip")
    assert [mark.id for mark in grade("zips").results.marks if mark.held] == ["ana"]
    assert grade("zips", forget=["zips"]).falls == {"ana": None}


@pytest.fixture
def first_release(tmp_path):
    """A results folder, its download and notebooks, all made by commit c36fd89."""
    zipfile.ZipFile(ROOT / "tests/grader/first_results.zip").extractall(tmp_path)
    return students_in(tmp_path / "week1")


def test_the_first_releases_results_open_whole(tmp_path, grade, first_release):
    out, before = tmp_path / "week1", snapshot(tmp_path / "week1")
    grade(out="week1")
    assert not (out / "export.csv").exists()  # It would be out of date.
    assert before.items() <= snapshot(out / "earlier-1").items()
    for id, row in students_in(out).items():
        old = first_release[id]
        for name, task in old.pop("tasks").items():
            assert task.items() <= row["tasks"][name].items()
        if old["status"] == "no-submission":
            del old["notes"], old["feedback"]
        assert old.items() <= row.items()


def test_the_first_releases_results_take_a_latecomer_and_a_regrade(tmp_path, grade, first_release):
    before = {id: row["points"] for id, row in first_release.items()}
    grade(write(tmp_path / "emailed", {"106/a.ipynb": FULL}), out="week1")
    assert points_in(tmp_path / "week1") == before | {"106": 20}
    graded = grade("submissions.zip", out="week1", book="export.csv")
    assert points_in(tmp_path / "week1") == before | {"106": 20} and not graded.falls
    assert students_in(tmp_path / "week1")["101"]["notebooks"]


def test_the_first_releases_notebooks_keep_their_marks_and_answers(tmp_path, grade, first_release):
    grade("solved")
    (row,) = students_in(tmp_path / "out").values()
    assert (row["status"], row["points"], len(row["written"])) == ("graded", 100, 5)
    assert row["written"]["1"].startswith("The misses") and row["written"]["1"].endswith("size.")
    assert "solutions" in json.dumps(row["similar"])
