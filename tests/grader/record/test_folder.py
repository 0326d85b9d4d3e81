"""The files that grading writes: what they hold, and what a second or broken run does to them."""

import csv
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import COMMAND, UNCONFINED_IF_NEEDED, ex1, snapshot, students_in, write, zipped

from errorlab_tools import Refusal
from errorlab_tools.grader.record import folder

WRONG = ex1(hand_mse="hand_mse = 1.5", last=["ex1_explanation = 'Because of <b>squares</b>'"])


def publish(out, files):
    with folder.locked(out):
        return folder.publish(out, files, {}, keep=False)


def test_what_each_file_holds(tmp_path, grade):
    write(tmp_path / "in", {"Zoë/a.ipynb": WRONG, "Yusuf/a.ipynb": WRONG, "Xena/a.ipynb": ""})
    out = tmp_path / "out"
    grade("in", exercises=[1, 2])
    assert (out / "grades.csv").read_bytes().decode().splitlines() == [
        "\ufeffid,name,status,ex1,ex2,adjustment,total,late,notes",
        "Xena,Xena,needs-review,,,,,,Xena/a.ipynb is empty. "
        "Points are missing that the unreadable file might have earned.",
        "Yusuf,Yusuf,graded,18,,,18,,No notebook for exercise 2.",
        "Zoë,Zoë,graded,18,,,18,,No notebook for exercise 2.",
    ]
    assert '"format": 1' in (out / "results.json").read_text("utf-8")
    task = students_in(out)["Zoë"]["tasks"]["hand_mse"]
    assert task["message"].startswith("`hand_mse` is 1.5.")
    wanted = {"status": "wrong", "points": 0, "max_points": 2, "mistake": "sum-not-mean"}
    assert wanted.items() <= task.items()
    page, report = ((out / n).read_text("utf-8") for n in ("feedback/Zoë.html", "report.html"))
    assert "18 of 40" in page and "Revisit lesson 01" in page and "Yusuf" not in page
    assert "<pre>hand_mse = 1.5</pre>" in page
    linked = out / "feedback" / unquote(re.search(r'href="(.*?)"', page)[1])
    assert linked.read_text() == WRONG and linked.name.startswith("Zoë_")
    for expected in ("a.ipynb is empty", "0 of 2 right", "What should a big miss"):
        assert expected in report
    assert re.search(r"sum-not-mean.*Yusuf.*hand_mse = 1.5.*Zoë.*</details>", report, re.S)
    assert report.count("Because of &lt;b&gt;squares") == 2
    assert "http:" not in page + report and "https:" not in page + report


def test_students_text_stays_text_and_picks_no_path(tmp_path, grade):
    names = ["=1+1", "@x", "<script>alert(1)", "../../up", "/abs", "CON", "a\x1b[2Jb", "A", "a"]
    names += ["é" * 300, "😀" * 100, "a:b", "a?b", "..."]
    answer = ex1(
        hand_mse="hand_mse = '<script>`\\ud800'  # \ud800", last=["ex1_explanation = '=<script>'"]
    )
    write(tmp_path, {"in.zip": zipped({f"{name}/<script>.ipynb": answer for name in names})})
    out = tmp_path / "deep/out"
    marks = grade("in.zip", out="deep/out", exercises=[1], written_points=2.0).results.marks
    assert {p.name for p in tmp_path.iterdir()} == {"in.zip", "deep"}
    assert len({p.name.casefold() for p in (out / "feedback").iterdir()}) == len(marks) >= 12
    assert not any("<script" in page.read_text("utf-8") for page in out.rglob("*.html"))
    for sheet in ("grades.csv", "written.csv"):
        cells = [
            c for row in csv.reader((out / sheet).read_text("utf-8").splitlines()) for c in row
        ]
        assert "'=1+1" in cells and not any(c.startswith(("=", "@")) or "\x1b" in c for c in cells)
    before = snapshot(out)
    grade(out="deep/out")
    assert snapshot(out) == before


def test_a_new_run_keeps_what_the_instructor_edited(tmp_path):
    first = dict.fromkeys(["grades.csv", "old.csv", "feedback/a.html", "feedback/b.html"], b"1")
    assert publish(tmp_path, first).edited == []
    write(tmp_path, {"grades.csv": "mine", "feedback/b.html": "mine", "feedback/notes.txt": "mine"})
    write(tmp_path, {"book.csv": "mine"})
    kept = publish(tmp_path, dict.fromkeys(["grades.csv", "feedback/c.html", "book.csv"], b"2"))
    assert {name: (tmp_path / name).read_text() for name in kept.edited} == {
        f"edited-1/{name}": "mine"
        for name in ("grades.csv", "feedback/b.html", "feedback/notes.txt", "book.csv")
    }
    assert [p.name for p in (tmp_path / "feedback").iterdir()] == ["c.html"]
    assert (tmp_path / "grades.csv").read_text() == "2" and not (tmp_path / "old.csv").exists()
    write(tmp_path, {"grades.csv": "mine again"})
    assert publish(tmp_path, {"grades.csv": b"3"}).edited == ["edited-2/grades.csv"]


NAMES = ["a.csv", "feedback/a.html", "grades.csv", "z.json"]


def from_the_nth_rename(monkeypatch, first, last, error):
    calls, replace = itertools.count(), Path.replace

    def failing(source, target):
        if first <= next(calls) <= last:
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)


@pytest.mark.parametrize("rename", range(5))
def test_a_file_held_open_leaves_all_old(tmp_path, monkeypatch, rename):
    publish(tmp_path, dict.fromkeys(NAMES, b"old"))
    before = snapshot(tmp_path)
    from_the_nth_rename(monkeypatch, rename, rename, PermissionError)
    with pytest.raises(Refusal, match="open in Excel"):
        publish(tmp_path, dict.fromkeys(NAMES, b"new"))
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("rename", range(11))
def test_after_a_kill_the_next_run_finds_all_old_or_all_new(tmp_path, monkeypatch, rename):
    publish(tmp_path, dict.fromkeys(NAMES, b"old"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        from_the_nth_rename(patch, rename, 99, SystemExit)
        publish(tmp_path, dict.fromkeys(NAMES, b"new"))
    with folder.locked(tmp_path):
        found = {(tmp_path / name).read_bytes() for name in NAMES}
    assert found == {b"old" if rename <= 5 else b"new"}


def test_a_second_run_at_the_same_time_is_refused(tmp_path, grade):
    write(tmp_path, {"in/ann/a.ipynb": ex1()})
    with folder.locked(tmp_path / "out"), pytest.raises(Refusal, match="Another run"):
        grade("in")


def test_results_inside_the_class_folder_are_not_a_student(tmp_path, grade):
    write(tmp_path, {"ann/a.ipynb": ex1(), "bo/a.ipynb": ex1()})
    for out in ("out", "out", "other"):
        assert [m.id for m in grade(".", out=out).results.marks] == ["ann", "bo"]


def family_of(pid):
    children = []
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            children += map(int, (task / "children").read_text().split())
    return [member for child in children for member in (child, *family_of(child))]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


@pytest.fixture
def short_tmp(tmp_path):
    """tmp_path/tmp under a short name, as the path of the fork server's socket has 107 bytes."""
    with tempfile.TemporaryDirectory() as folder:
        (tmp_path / "tmp").symlink_to(folder)
        yield folder


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("moment", "sent"), [("start", signal.SIGINT), ("run", signal.SIGINT), ("run", signal.SIGTERM)]
)
def test_stopping_leaves_no_process_and_the_old_results(tmp_path, short_tmp, moment, sent):
    stuck = "import threading\nopen('running', 'w')\nthreading.Event().wait()"
    write(tmp_path, {f"in/s{n}/a.ipynb": ex1(stuck, f"# {n}") for n in range(5)} | {"tmp/keep": ""})
    publish(tmp_path / "out", {"grades.csv": b"earlier"})
    before = snapshot(tmp_path / "out")
    grader = subprocess.Popen(
        [*COMMAND, "grade", "in", "--out", "out", "--time-limit", "3600", *UNCONFINED_IF_NEEDED],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": short_tmp},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        if moment == "run":
            wait_until(lambda: any((tmp_path / "tmp").glob("*/*/running")))
        else:
            wait_until(lambda: len(family_of(grader.pid)) == 2)
            time.sleep(0.3)
        family = family_of(grader.pid)
        os.killpg(grader.pid, sent)
        errors = grader.communicate(timeout=120)[1].decode()
    finally:
        grader.kill()
    assert len(family) >= 2 and grader.returncode != 0 and "Traceback" not in errors, errors
    wait_until(lambda: not any(map(is_running, family)))
    with folder.locked(tmp_path / "out"):  # It clears what a killed run has left in its stage.
        assert snapshot(tmp_path / "out") == before
    if sent == signal.SIGINT:
        assert "Stopped" in errors and [p.name for p in (tmp_path / "tmp").iterdir()] == ["keep"]
