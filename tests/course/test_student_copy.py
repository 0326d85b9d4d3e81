import json
import os
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from helpers import BLANKS, LESSONS, cells_of, errorlab, outputs_of

from errorlab_tools.course import files
from errorlab_tools.course.student_copy import Outcome, copy_course, left_off

LESSON, EXERCISE = "notebooks/02_rmse.ipynb", "exercises/ex1_by_hand.ipynb"
FIRST_RELEASE = Path(__file__).with_name("first_release.zip")  # Those two, as it copied them.


def code_cell(notebook):
    return next(cell for cell in notebook.cells if cell.cell_type == "code")


def only_saved(notebook):
    notebook.metadata.language_info.version = "3.13.1"
    notebook.metadata.kernelspec.display_name = "Python 3"
    code_cell(notebook).metadata.update(trusted=True, scrolled=True, tags=[])


def edit(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")  # Laid out as no copy of ours is.


WORK = {
    "typed": lambda n: code_cell(n).update(source=code_cell(n).source + " "),
    "wrote a note": lambda n: n.cells[0].update(source=n.cells[0].source + "\nAsk about this."),
    "added a cell": lambda n: n.cells.append(nbformat.v4.new_raw_cell("mine")),
    "deleted a cell": lambda n: n.cells.pop(),
    "moved cells": lambda n: n.cells.reverse(),
    "ran a cell": lambda n: code_cell(n).update(execution_count=41),
    "has an output": lambda n: code_cell(n).outputs.append(
        nbformat.v4.new_output("stream", text="7")
    ),
    "tagged a cell": lambda n: n.cells[0].metadata.update(tags=["hard"]),
    "signed it": lambda n: n.metadata.update(authors=[{"name": "Sample student"}]),
}


@pytest.fixture
def upgraded(tmp_path, monkeypatch):
    """A student's folder, after which the package got newer notebooks."""
    folder, home = tmp_path / "mine", tmp_path / "package"
    for place in (LESSON, EXERCISE):
        (home / place).parent.mkdir(parents=True)
        shutil.copy(files.HOME / place, home / place)
    monkeypatch.setattr(files, "HOME", home)
    copy_course(folder)
    for place in (LESSON, EXERCISE):
        edit(home / place, lambda n: n.cells.append(nbformat.v4.new_markdown_cell("Newer.")))
    return folder


def test_the_copy_has_every_cell_and_no_output_and_is_completed_later(tmp_path):
    originals = LESSONS + BLANKS
    said = errorlab("start", tmp_path / "a b", "--no-launch").stdout
    assert f"{len(originals)} notebooks added" in said and "newer" not in said
    for original in originals:
        copy = tmp_path / "a b" / files.place_of(original)
        nbformat.validate(nbformat.read(copy, as_version=4))
        assert not outputs_of(copy)
        assert not any(cell.get("execution_count") for cell in files.read(copy)["cells"])
        for kind in ("code", "markdown"):
            assert cells_of(copy, kind) == cells_of(original, kind)
    (tmp_path / "a b" / LESSON).unlink()
    outcomes = copy_course(tmp_path / "a b")
    assert outcomes.pop(tmp_path / "a b" / LESSON) == Outcome.ADDED
    assert set(outcomes.values()) == {Outcome.UNTOUCHED}


@pytest.mark.parametrize("saved", [False, True])
def test_an_untouched_notebook_is_brought_up_to_date(upgraded, saved):
    for place in (LESSON, EXERCISE) if saved else ():
        edit(upgraded / place, only_saved)
    assert set(copy_course(upgraded).values()) == {Outcome.UPDATED}
    for place in (LESSON, EXERCISE):
        assert cells_of(upgraded / place, "markdown")[-1] == "Newer."
        assert not outputs_of(upgraded / place)
    assert set(copy_course(upgraded).values()) == {Outcome.UNTOUCHED}


@pytest.mark.parametrize("work", WORK)
def test_a_notebook_that_was_worked_in_is_never_changed(upgraded, work):
    edit(upgraded / LESSON, WORK[work])
    before = (upgraded / LESSON).read_bytes()
    assert copy_course(upgraded) == {
        upgraded / LESSON: Outcome.WORKED_IN_OLDER,
        upgraded / EXERCISE: Outcome.UPDATED,
    }
    assert (upgraded / LESSON).read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"my work", b"[]", b'{"cells": [', b"\xff\xfe\x00"])
def test_a_damaged_notebook_is_left_alone(upgraded, content):
    (upgraded / LESSON).write_bytes(content)
    assert copy_course(upgraded)[upgraded / LESSON] == Outcome.WORKED_IN
    assert (upgraded / LESSON).read_bytes() == content


def test_notebooks_of_the_first_release_have_no_edition_and_are_left_alone(tmp_path):
    ZipFile(FIRST_RELEASE).extractall(tmp_path)
    copy_course(tmp_path)
    for place in (LESSON, EXERCISE):
        assert (tmp_path / place).read_bytes() == ZipFile(FIRST_RELEASE).read(place)


def test_starting_in_the_clone_leaves_the_originals_alone(upgraded):
    before = (files.HOME / LESSON).read_bytes()
    copy_course(files.HOME)
    assert (files.HOME / LESSON).read_bytes() == before


def test_the_student_is_told_of_a_newer_version_only_if_there_is_one(tmp_path):
    copy_course(tmp_path)
    edit(tmp_path / LESSON, lambda n: n.metadata.errorlab.update(edition="an older one"))
    for place in (LESSON, EXERCISE):
        edit(tmp_path / place, WORK["typed"])
    said = errorlab("start", tmp_path, "--no-launch").stdout
    assert "newer version" in said and "02_rmse.ipynb" in said and "ex1" not in said
    (tmp_path / LESSON).rename(tmp_path / "notebooks/my_rmse.ipynb")
    said = errorlab("start", tmp_path, "--no-launch").stdout
    assert "1 notebook added" in said and "newer version" not in said


def test_the_notebook_last_worked_in_opens(tmp_path):
    assert left_off(copy_course(tmp_path)).name == "00_start_here.ipynb"
    for age, place in enumerate([LESSON, EXERCISE]):
        edit(tmp_path / place, WORK["typed"])
        os.utime(tmp_path / place, (1e9, 1e9 - 60 * age))
    assert left_off(copy_course(tmp_path)) == tmp_path / LESSON


def test_start_and_sample_refuse_a_place_that_is_taken(tmp_path):
    (tmp_path / "file").write_text("mine")
    for command in (["start", "--no-launch"], ["sample"]):
        result = errorlab(*command, tmp_path / "file")
        assert result.returncode == 1 and result.stderr.startswith("Error:")
    assert (tmp_path / "file").read_text() == "mine"
