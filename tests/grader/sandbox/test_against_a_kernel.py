"""The grader gives what Run All in a real kernel gives, with the three allowances and no more."""

import json
import tempfile
from pathlib import Path

import pytest
from helpers import EX1, notebook, write
from hypothesis import given, settings
from hypothesis import strategies as st
from jupyter_client.manager import run_kernel

from errorlab_tools.grader.running import grade_one_student
from errorlab_tools.grader.sandbox.protocol import Limits
from errorlab_tools.grader.scheme import COURSE, Scheme

# The allowances for a blank and for a missing package, as a student could have written them.
ALLOWED = {
    "hand_mse = ...": "hand_mse = globals().get('hand_mse', ...)",
    "def compute_mse(a, b):\n    return ...": (
        "compute_mse = globals().get('compute_mse', lambda a, b: ...)"
    ),
    "import not_installed_anywhere": "not_installed_anywhere = None",
}
LINES = [
    *EX1.values(),
    *ALLOWED,
    "sklearn_scores = [0.375, 0.612, 0.5]",
    "sklearn_scores.pop()",
    "hand_mse = hand_mse * 100",
    "hand_rmse = np.sqrt(hand_mse)",
    "hand_mae = compute_mae(np.ones(2), np.full(2, 0.5))",
    "hand_mae = _",
    "1 / 2",
    "r = np.array([0.5, -0.5, 0, 1])",
    "r = r - np.avg(r)",
    "hand_residuals = r",
    "'''\nhand_mae = 0.5\n'''",
    "def compute_rmse(a, b):\n    return compute_mse(a, b) ** 0.5",
    "def compute_mae(a, b):\n    return sum(err(a, b)) / len(a)",
    "def err(a, b):\n    return abs(a - b)",
    "def err(a, b):\n    return a - b",
    "sum = 0",
    "np = None",
    "del hand_mae",
    "not_installed_anywhere.plot()",
    "print(scors)",
    "1 / 0",
    "x = (",
    "%time hand_mse = 0.375",
    "%reset -f",
]
REPORT = """
def _report():
    import json
    from errorlab.checking.judge import judge
    from errorlab.checking.observe import observe
    from errorlab.exercises import EXERCISES
    tasks = EXERCISES[1].tasks
    print(json.dumps({t.name: judge(t, observe(t, globals(), 1), 1).status for t in tasks}))
_report()
"""


@pytest.fixture(scope="module")
def right_in_a_kernel():
    with run_kernel() as kernel:

        def execute(cell, **options):
            printed = []
            reply = kernel.execute_interactive(
                cell,
                output_hook=lambda message: printed.append(message["content"].get("text", "")),
                stop_on_error=False,
                timeout=120,
                **options,
            )
            return reply["content"]["status"] == "ok", "".join(printed)

        def statuses():
            return json.loads(execute(REPORT, store_history=False)[1])

        def run(cells):
            execute("get_ipython().reset()")
            failed = [cell for cell in cells if not execute(cell)[0]]
            first = statuses()
            for cell in failed:
                execute(cell)
            final = {n: now if first[n] == "missing" else first[n] for n, now in statuses().items()}
            return {name for name, status in final.items() if status == "correct"}

        yield run


@settings(max_examples=120)
@given(st.lists(st.lists(st.sampled_from(LINES), min_size=1, max_size=3), min_size=3, max_size=12))
def test_the_same_answers_are_right(right_in_a_kernel, machine, lines):
    lines = [["import numpy as np", "hand_residuals = ..."], *lines]
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder), {"a.ipynb": notebook(*map("\n".join, lines))})
        limits = Limits(confined=machine.confined)
        mark = grade_one_student(path, Scheme([COURSE["1"]]), limits, machine)
    verdicts = mark.counted["1"].attempt.verdicts
    allowed = ["\n".join(ALLOWED.get(line, line) for line in cell) for cell in lines]
    assert {name for name in verdicts if verdicts[name].right} == right_in_a_kernel(allowed)
