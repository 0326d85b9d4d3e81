import json
from dataclasses import replace

import pytest
from helpers import BLANKS, LESSONS, SOLUTIONS, cells_of
from lone_workers import class_of, copy_of, lone_worker

from errorlab_tools.authoring.solutions import read_solution
from errorlab_tools.course.sample import make_sample_class
from errorlab_tools.course.site.downloads import INSTALL
from errorlab_tools.grader.similar.published import PUBLISHED, published
from errorlab_tools.grader.similar.resemblances import Work
from errorlab_tools.grader.similar.resemblances import resemblances as find
from scripts.refresh import checksums

OWN_FOLDS = """def cv_rmse(model, X, y, folds):
    out = []
    for rows in np.array_split(np.arange(len(y)), folds):
        a = clone(model).fit(np.delete(X, rows, axis=0), np.delete(y, rows))
        out.append(float(np.mean((y[rows] - a.predict(X[rows])) ** 2) ** 0.5))
    return out"""
OWN_WORDS = (
    "Think of the fourth repair as a heavy child on a seesaw: squaring moves that child further "
    "out along the plank, and the plank only balances when all the children weigh the same."
)


@pytest.fixture(scope="module")
def alone():
    return class_of(300)


def resemblances(works):
    return {(pair.student, pair.to): pair for pair in find(works, published())}


def whole(student, path):
    return Work(student, "1", cells_of(path, "code"), cells_of(path, "markdown"), "")


def test_at_most_one_in_a_hundred_who_work_alone_is_named(alone):
    assert len(resemblances(alone)) <= 1
    for exercise in "12345":
        assert len(resemblances(work for work in alone if work.exercise == exercise)) <= 1


def test_copies_with_other_names_and_spacing_are_found(alone):
    sources = [f"sample {number}" for number in range(20)]
    copies = [work for s in sources for work in copy_of(lone_worker(s), f"copy of {s}")]
    assert {(f"copy of {s}", s) for s in sources} <= resemblances([*alone, *copies]).keys()


def test_one_unusual_function_is_enough_and_is_shown_once(alone):
    source = Work("source", "4", ["import numpy as np", OWN_FOLDS], [], "")
    (pair,) = [
        p
        for p in find([*alone, source, *copy_of([source], "copy")], published())
        if p.to == "source"
    ]
    assert "In exercise 4, both have code that few others have" in pair.why
    assert "for my_rows in np.array_split" in pair.passages[0] and pair.passages[1] in OWN_FOLDS


def test_a_written_answer_is_found_inside_a_longer_one(alone):
    longer = f"In my opinion...  {OWN_WORDS.upper().replace(',', '')} That is what I think."
    found = resemblances(
        [*alone, Work("a", "1", [], [], OWN_WORDS), Work("b", "1", [], [], longer)]
    )
    assert found["a", "b"].passages == [OWN_WORDS[:-1], OWN_WORDS[:-1].upper().replace(",", "")]


def test_everyone_in_a_large_ring_is_named_in_a_list_that_grows_with_it():
    found = resemblances(Work(f"s{number}", "1", [], [], OWN_WORDS) for number in range(200))
    assert len({student for pair in found for student in pair}) == 200 and len(found) <= 2000


def test_short_right_answers_and_what_was_handed_out_are_no_evidence():
    code = ["def compute_mse(y_true, y_pred):\n    return np.mean((y_true - y_pred) ** 2)"]
    code.append(INSTALL.format(wheel="https://example.org/errorlab.whl"))
    quotation = max(cells_of(LESSONS[2], "markdown"), key=len)
    for written in (quotation, "RMSE squares the errors, so the large ones count for more."):
        assert not resemblances(Work(student, "1", code, [], written) for student in "ab")


def test_the_sample_class_has_one_broken_upload_and_nobody_who_looks_alike(tmp_path, grade):
    make_sample_class(tmp_path / "class", 12)
    results = grade("class").results
    assert [mark.id for mark in results.marks if mark.held] == ["Sample student 03"]
    assert not results.similar


@pytest.mark.parametrize("path", [*LESSONS, *BLANKS], ids=lambda path: path.stem)
def test_the_courses_own_text_is_no_evidence(path):
    assert not resemblances([whole("a", path), whole("b", path)])


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_a_solution_is_known_by_its_prose_and_by_its_marked_code(path):
    copy = whole("a", path)
    for part in (replace(copy, code_cells=[]), replace(copy, markdown_cells=[])):
        found = resemblances([part, replace(part, student="b")])
        assert found.keys() == {("a", "solutions"), ("b", "solutions")}
    recorded = json.loads(PUBLISHED.read_bytes())
    for kind, present in checksums(read_solution(path), BLANKS[0].with_name(path.name)).items():
        assert present <= set(recorded[kind]), "Run python scripts/refresh.py"


def test_the_written_answer_of_an_earlier_releases_solution_is_known():
    written = (
        "Our own folds differ from each other by far more than 0.01, so the two means alone prove "
        "little. I would score both models on the very same folds."
    )
    assert resemblances([Work("a", "4", [], [], written)]).keys() == {("a", "solutions")}
