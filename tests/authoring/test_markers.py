"""Solutions as people type and save them, and those that `assign` refuses."""

import json

import pytest
from helpers import BLANKS, SOLUTIONS, errorlab, ex1, markdown, notebook, write

from errorlab_tools import Refusal
from errorlab_tools.authoring.handout import hand_out
from errorlab_tools.authoring.solutions import read_solution
from errorlab_tools.course.sample import filled_in
from errorlab_tools.grader.sandbox.protocol import Limits
from scripts import refresh


def marked(code, names="a (1 point)"):
    return f"# Solution: {names}\n{code}\n# End of solution."


def hidden(source):
    return {"cell_type": "code", "metadata": {"tags": ["solution"]}, "source": source}


@pytest.fixture
def assign(tmp_path, machine):
    def run(*cells, text=None):
        write(tmp_path, {"own.ipynb": text or notebook("import numpy as np", *cells)})
        limits = Limits(seconds=1, confined=machine.confined)
        machine.processes.warm_up(limits.confined)
        solution = read_solution(tmp_path / "own.ipynb")
        files, warnings = hand_out(solution, False, limits, machine.processes)
        write(tmp_path / "handout", files)
        return [
            "".join(cell["source"]) for cell in json.loads(files["own.ipynb"])["cells"]
        ], warnings

    return run


@pytest.mark.parametrize(
    ("cells", "cell", "cure"),
    [
        ([marked("a = 1"), "1 / 0"], 3, "ZeroDivisionError.*Mend it"),
        ([marked("a = open('elsewhere.csv')")], 2, "no files but those in data/"),
        ([marked("a = 1"), "while True: pass"], 3, "too slow"),
        ([marked("a = np.random.rand()")], 2, "differs between two runs. Fix the seed"),
        ([marked("a = np.random.default_rng().normal(size=9)")], 2, "differs between two runs"),
        ([marked("b = 1")], 2, "`a` is marked, but never set"),
        ([marked("def a(x):\n    return x")], 2, "`a` is never called.*Call it"),
        ([marked("def a(x):\n    print(x)"), "a(1)"], 2, "returns nothing.*Let it give"),
        (
            [marked("def a(f):\n    return f(1)"), "a(abs)", hidden("a(lambda x: x)")],
            2,
            "has an argument that cannot be given",
        ),
        (
            [marked("def a(x):\n    return 1 / x"), hidden("a(1)\ntry: a(0)\nexcept: pass")],
            2,
            "`a` raises an error in one of its calls.*take it out",
        ),
        ([marked("a = 1"), markdown("Why?\n\n**Your answer**\n\nSecret.")], 3, "Split it there"),
        ([marked("a = 1"), markdown("Why?\n# Solution only\nSecret.")], 3, "Split it there"),
        ([marked("a = object()")], 2, "Mark a value that is computed from it"),
        (["# Solution: a (1 point)\na = 1"], 2, "not one of a pair.*`# End of solution.`"),
        (["# Solution: b (1 point)\nb = 1\n" + marked("a = 1")], 2, "not closed"),
        (["a = 1\n# End of solution."], 2, "not one of a pair"),
        ([marked("a = 1", "a")], 2, "not understood. Put `# Solution: mae \\(2 points"),
        ([marked("a = b = 1", "a, b (2 points)")], 2, "not understood"),
        ([marked("a = 1", "")], 2, "not understood"),
        (["# Solution a (1 point)\na = 1"], 2, "not understood"),
        (["a = 1  # Solution: a (1 point)"], 2, "on a line of its own"),
        (["### BEGIN SOLUTION\na = 1\n### END SOLUTION"], 2, "not understood"),
        ([markdown(marked("a = 1"))], 2, "no code cell"),
        ([marked("a = 1", "a (1 point), a (2 points)")], 2, "marks `a` again"),
        ([marked("a = 1"), markdown("Why?\n\nYour answer:")], 3, "Split it there"),
        ([marked("a = 1"), "b = 2\n# Solution only\nc = 3"], 3, "not understood"),
        ([marked("a = 1"), *[markdown("**Your answer**")] * 2], 4, "a second written answer"),
        ([hidden("b = 1"), "c = b", marked("a = 1")], 2, "sets `b` where students will not see"),
        ([marked("a = 1"), marked("a = 2")], 3, "marks `a` again"),
        ([hidden(marked("a = 1"))], 2, "is hidden.*Move it"),
        ([hidden("b = 1"), marked("a = b")], 3, "Move what it needs"),
        ([marked("a = 7"), "a = 7"], 3, "the blank earns the points for `a`"),
    ],
)
def test_a_refusal_names_the_cell_and_the_cure(assign, cells, cell, cure):
    with pytest.raises(Refusal, match=rf"own\.ipynb, cell {cell} \(`.*{cure}"):
        assign(*cells)


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [("a = 1", "out", "marks no answer"), (marked("a = 1 / 0"), "out", "fails")]
    + [(marked("a = 1"), ".", "holds the solution")],
)
def test_a_refusal_writes_nothing(tmp_path, source, out, cause):
    write(tmp_path, {"own.ipynb": notebook(source), "data/a.csv": "1"})
    result = errorlab("assign", "own.ipynb", "--out", out, cwd=tmp_path)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "own.ipynb"]


@pytest.mark.parametrize(
    "start", ["**Your answer:** ", "**Your answer** ", "**Your answer**: ", "## Your answer: "]
)
def test_a_model_answer_on_the_markers_line_is_not_handed_out(tmp_path, start):
    cells = [marked("a = 1"), markdown("Your answer should be short."), markdown(f"{start}Secret.")]
    solution = read_solution(write(tmp_path, {"own.ipynb": notebook(*cells)}) / "own.ipynb")
    assert (solution.question, solution.model_answer) == ("Your answer should be short.", "Secret.")
    assert "Secret" not in "".join(solution.handed_out)


def test_notes_for_markers_are_hidden_however_they_begin(assign):
    notes = [
        markdown("# Solution only: for markers\nSecret."),
        markdown("**Solution only**\nSecret."),
    ]
    handed, _ = assign(marked("a = 1"), markdown("Why?"), *notes)
    assert handed[-2:] == ["Why?", "check()"]


def test_the_author_is_told_of_a_value_that_counts_as_zero(assign):
    assert "so 0 passes for it" in assign(marked("a = 3e-13"))[1][0]
    assert not assign(marked("a = 3e-7"))[1]


def test_a_blank_does_not_wipe_what_the_answer_is_to_change(assign):
    handed, _ = assign("a = [1]", marked("a.append(2)"))
    assert handed[-2] == "...  # Change a here."


def test_another_exercise_with_a_variable_of_an_answers_name_does_not_count(
    assign, tmp_path, grade
):
    assign("n = 3", marked("a = 1"))
    other = (tmp_path / "handout/own.ipynb").read_text("utf-8").replace("`own`", "`other`")
    assign(marked("n = 3", "n (1 point)"))
    right = filled_in(tmp_path / "handout/own.ipynb", {"n": "3"})
    files = {"both/a.ipynb": right, "both/b.ipynb": other, "both/c.ipynb": ex1("n = 4")}
    graded = grade(
        write(tmp_path / "in", files | {"wrong/b.ipynb": other}), exercises=["own.ipynb"]
    )
    found = [(mark.points, mark.standing) for mark in graded.results.marks]
    assert found == [(1, "graded"), (None, "needs-review")]


def test_a_step_that_later_code_needs_must_be_marked_too(assign):
    with pytest.raises(Refusal, match=r"cell 2 .* sets `step` where .*`step \(0 points\)`"):
        assign(marked("step = 2\na = step + 1"), "b = step")
    assign(marked("step = 2\na = step + 1", "a (1 point), step (0 points)"), "b = step")
    assign(marked("i = step = 2\na = i + 1"), "b = [i for i in range(2)]", "print(step)")
    assign("def a(x):\n  # Solution: a (1 point)\n  y = x\n  # End of solution.\n  return y\na(1)")


def test_markers_in_any_spacing_and_case_as_colab_and_vs_code_save_them(assign):
    cells = [
        "%matplotlib inline\r\n#solution:a(1 Point);b ( 0,5 pts )\r\n"
        "a = b = 2\r\n#  END OF  SOLUTION",
        "def f(x,\n      y=2):\n\t# SOLUTION : f (2 points)\n"
        "\treturn x * y\n\t#end of solution.\nf(1)",
        marked("def g(x):\n    return -x", "g (1 point)") + "\ng(2)",
    ]
    colab = json.loads(notebook(*cells, nbformat_minor=0, metadata={"colab": {"provenance": []}}))
    for cell in colab["cells"]:
        cell["metadata"] = {"id": "x", "outputId": "y", "vscode": {"languageId": "python"}}
    handed, _ = assign(text="\ufeff" + json.dumps(colab))
    assert handed[1:] == [
        "%matplotlib inline\na = ...\nb = ...",
        "def f(x,\n      y=2):\n\treturn ...\nf(1)",
        "def g(x):\n    return ...\ng(2)",
        "check()",
    ]


def test_a_function_is_judged_on_text_tables_keywords_and_unfitted_models(assign, tmp_path, grade):
    setup = (
        "import pandas as pd\nfrom sklearn.linear_model import Ridge\n"
        "table = pd.DataFrame({'x': [1.0, 2, 4], 'y': [2.0, 3, 9], 'z': [1.0, 0, 1]})"
    )
    body = "return model.fit(table[['x']], table[column]).coef_[0] * scale"
    head = "def slope(model, table, column, scale=1):\n"
    function = head + "    " + marked(body, "slope (2 points)").replace("\n", "\n    ")
    calls = ["slope(Ridge(1), table, 'y')", hidden("slope(Ridge(9), table, column='z', scale=2)")]
    assign(setup, function, *calls)
    ways = {"right": body, "seen only": body.replace("[column]", "['y']")}
    blank = tmp_path / "handout/own.ipynb"
    write(
        tmp_path, {f"in/{n}/a.ipynb": filled_in(blank, {"slope": way}) for n, way in ways.items()}
    )
    marks = grade("in", exercises=["own.ipynb"], written_points=5).results.marks
    assert [(mark.points, mark.scheme.maximum) for mark in marks] == [(2, 2), (0, 2)]


def test_a_written_answer_that_is_left_blank_raises_no_doubt(assign, tmp_path, grade):
    model = markdown("**Your answer**\n\n![](attachment:a.png)")
    assign(marked("a = 1"), markdown("Why?"), model | {"attachments": {"a.png": {"x": "Secret"}}})
    blank = tmp_path / "handout/own.ipynb"
    assert "Secret" not in blank.read_text("utf-8")
    write(tmp_path, {"in/ann/a.ipynb": filled_in(blank, {"a": "1"})})
    (mark,) = grade("in", exercises=["own.ipynb"]).results.marks
    assert (mark.points, mark.standing) == (1, "graded")


def test_the_calls_that_a_function_makes_of_itself_are_no_cases(assign, tmp_path, grade):
    body = marked("return a(n - 1, total + n) if n else total").replace("\n", "\n    ")
    assign(f"def a(n, total=0):\n    {body}", "a(3), a(4)")
    right = filled_in(tmp_path / "handout/own.ipynb", {"a": "return n * (n + 1) // 2"})
    write(tmp_path, {"in/ann/a.ipynb": right})
    assert grade("in", exercises=["own.ipynb"]).results.marks[0].points == 1


def test_an_answer_that_builds_on_a_wrong_one_is_told_so(assign, tmp_path, grade):
    assign("x = np.array([1.0, 2, 6])", marked("a = x.mean()"), marked("b = a * 7", "b (1 point)"))
    blank = tmp_path / "handout/own.ipynb"
    ways = {"ann": {"a": "x.sum()", "b": "a * 7"}, "bo": {"b": "x.mean() + 7"}}
    write(tmp_path, {f"in/{n}/a.ipynb": filled_in(blank, way) for n, way in ways.items()})
    ann, bo = (m.verdicts["b"] for m in grade("in", exercises=["own.ipynb"]).results.marks)
    assert ann.mistakes == ["wrong-helper"] and ann.causes[0].inherited
    assert not bo.right and "wrong-helper" not in bo.mistakes


def test_an_answer_that_shows_in_the_hand_out_gets_a_warning(assign):
    cells = [
        markdown("Use 5 rows. You should get about 1.41."),
        marked("a = np.sqrt(np.arange(5).var())\nb = 5\nc = 'up'", "a (1 pt), b (1 pt), c (1 pt)"),
        "print(c == 'up')\nassert c is ... or c == 'up'",
    ]
    _, warnings = assign(*cells)
    assert len(warnings) == 2 and "cell 2" in warnings[0] and "shows `1.41`" in warnings[0]
    assert "cell 4" in warnings[1] and "give `c` away" in warnings[1]


def test_calls_that_a_constant_would_pass_get_a_warning(assign):
    function = marked("def a(x):\n    return x > 0")
    assert "returning that would pass" in assign(function, "a(1), a(2)")[1][0]
    assert not assign(function, "a(1)", hidden("a(-1)"))[1]


@pytest.mark.parametrize(("solution", "blank"), [*zip(SOLUTIONS, BLANKS, strict=True)])
def test_the_courses_exercises_are_derived_by_the_same_code(solution, blank):
    assert refresh.exercise_from(read_solution(solution)) == blank.read_bytes()


def test_a_refresh_refuses_a_solution_that_lost_points(tmp_path, machine):
    text = SOLUTIONS[0].read_text("utf-8").replace("6.0]", "8.0]")
    changed = read_solution(write(tmp_path, {SOLUTIONS[0].name: text}) / SOLUTIONS[0].name)
    with pytest.raises(Refusal, match="cell 4 .* no longer earns the points for `hand_residuals`"):
        refresh.require_full_marks(changed, machine)


def test_a_refresh_refuses_a_lesson_whose_worked_answer_fails(tmp_path):
    practice = 'took = np.array([1, 2, 3])\nevening_residuals = ...\ncheck("evening_residuals")'
    cells = ["import numpy as np\nfrom errorlab import check\npromised = 1", practice]
    with pytest.raises(Refusal, match="evening_residuals no longer passes"):
        refresh.executed(write(tmp_path, {"a.ipynb": notebook(*cells)}) / "a.ipynb")
