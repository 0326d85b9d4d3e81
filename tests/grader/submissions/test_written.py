"""Written answers arrive as they were typed."""

import json
import zipfile

import pytest
from helpers import BLANKS, ROOT, ex1, markdown, notebook, students_in, write

from errorlab_tools.course.sample import filled_in
from errorlab_tools.course.site.downloads import downloads
from errorlab_tools.grader.scheme import COURSE, Scheme
from errorlab_tools.grader.submissions.notebooks import read_notebook
from errorlab_tools.grader.submissions.written import own_prose

SCHEME = Scheme([*COURSE.values()])
TEXTS = [
    r"$\frac{1}{n} \times \sum r^2$ is \underline{not} the \beta of C:\users\new",
    'They call it "robust"',
    "Two lines,\n\n# and a heading with `code` and 王芳",
    "word " * 1000 + "end",
]
FIRST_RELEASE = zipfile.ZipFile(ROOT / "tests/grader/first_results.zip").read(
    "blank/ex1_by_hand.ipynb"
)


def written(text):
    return {int(n): answer for n, answer in read_notebook(text.encode(), SCHEME).written.items()}


def first_release_with(change):
    book = json.loads(FIRST_RELEASE)
    (place,) = [i for i, c in enumerate(book["cells"]) if "ex1_explanation" in "".join(c["source"])]
    book["cells"][place : place + 1] = change(book["cells"][place])
    return json.dumps(book)


def test_an_untouched_exercise_has_no_answer():
    second_release = zipfile.ZipFile(ROOT / "tests/grader/second_results.zip")
    earlier = [FIRST_RELEASE, second_release.read("blank/ex3_mape.ipynb")]
    offered = downloads("https://example.org/course")
    for data in [
        *earlier,
        *(path.read_bytes() for path in BLANKS),
        *(offered[f"exercises/{path.name}"] for path in BLANKS),
    ]:
        read = read_notebook(data, SCHEME)
        assert not read.written and not own_prose(read.prose, read.parts[0])


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_the_text_arrives_whole(text):
    for number, path in enumerate(BLANKS, 1):
        assert written(filled_in(path, {f"answer-{number}": text})) == {number: text}
    for change in [
        lambda cell: [cell | {"source": f'ex1_explanation = """{text}"""'}],
        lambda cell: [cell | {"source": f'ex1_explanation = """\n{text}\n"""'}, cell],
        lambda cell: [cell, markdown(text)],
        lambda cell: [markdown(f'ex1_explanation = """\n{text}\n"""')],
    ]:
        assert written(first_release_with(change)) == {1: text}


def test_other_places():
    comment = first_release_with(
        lambda cell: [cell | {"source": ["# It is\n# so.\n", *cell["source"]]}]
    )
    assert written(comment) == {1: "It is\nso."}
    unfilled = first_release_with(lambda cell: [cell | {"source": "# So.\nex1_explanation = ..."}])
    assert written(unfilled) == {1: "So."}
    assert written(ex1(markdown("Just this.", "answer-1"))) == {1: "Just this."}
    assert written(ex1(markdown("Your answer to exercise 1: this."))) == {1: "this."}
    assert written(ex1(r"ex1_explanation = 'It\'s \times 2'  # done")) == {1: r"It's \times 2"}
    assert written(ex1(markdown("My scratch notes."))) == {}


def test_a_second_notebook_a_computed_text_and_one_that_is_too_long(tmp_path, grade):
    files = {
        "second/a.ipynb": ex1(),
        "second/b.ipynb": notebook(markdown("**Your answer to exercise 1**\n\nElsewhere.")),
        "computed/a.ipynb": ex1(last=['ex1_explanation = (f"MSE is {hand_mse}, "\n  "a half")']),
        "long/a.ipynb": ex1(markdown("x" * 30_001, "answer-1")),
        "silent/a.ipynb": ex1(),
    }
    grade(write(tmp_path / "in", files), exercises=[1])
    rows = students_in(tmp_path / "out")
    assert rows["second"]["written"] == {"1": "Elsewhere."} and rows["second"]["status"] == "graded"
    assert rows["computed"]["written"] == {"1": "MSE is 0.375, a half"}
    assert "longer than 30,000" in rows["long"]["written"]["1"][30_000:]
    assert (
        "silent"
        in (tmp_path / "out/report.html").read_text("utf-8").partition("No written answer:")[2]
    )


def test_an_answer_in_a_code_cell():
    book = json.loads(filled_in(BLANKS[0], {"answer-1": "Squares count more."}))
    (place,) = [i for i, c in enumerate(book["cells"]) if "answer-1" in str(c["metadata"])]
    book["cells"][place]["cell_type"] = "code"
    assert written(json.dumps(book)) == {1: "Squares count more."}
    for text in ["Large misses count for more.", 'print("Large misses count for more.")']:
        book["cells"][place] = {"cell_type": "code", "source": text}
        assert written(json.dumps(book)) == {1: text}
    book["cells"][place]["source"] = "sizes = [abs(r) for r in hand_residuals if r is not None]"
    assert written(json.dumps(book)) == {}
