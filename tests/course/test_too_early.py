"""In the kernel that `errorlab start` gives a notebook, with cell ids sent as JupyterLab does."""

import os

import nbformat
import pytest
from jupyter_client import KernelManager

from errorlab_tools.course.lab import CourseKernels

CELLS = {
    "imports": "%xmode Context\nimport math as m\nfrom statistics import mean",
    "unfinished": "def broken(:",
    "data": "hours, days = [1, 2], range(3)\ndef total(): inner = 1; return later",
    "failing": "1 / 0\nratio = 2",
    "edited": "old_name = 1",
    "here": "",
    "below": "later = 3",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("too_early")
    cells = [nbformat.v4.new_code_cell(source, id=id) for id, source in CELLS.items()]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "é.ipynb")
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=CourseKernels())
    own = {"JPY_SESSION_NAME": str(folder / "é.ipynb"), "IPYTHONDIR": str(folder)}
    manager.start_kernel(env=os.environ | own)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(id, code=None):
        """The error as it is shown, or None."""
        content = {"code": code or CELLS[id], "silent": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": id})
        client.shell_channel.send(request)
        shown = None
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["msg_type"] == "error":
                assert shown is None
                shown = "\n".join(message["content"]["traceback"])
            answers_it = message["parent_header"].get("msg_id") == request["msg_id"]
            if answers_it and message["content"].get("execution_state") == "idle":
                return shown

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("code", ["m.pi", "mean([1])", "total()", "(lambda: days)()"])
@pytest.mark.parametrize("cell", ["here", "new and unsaved"])
def test_a_name_from_a_cell_above_says_to_run_it(run, cell, code):
    shown = run(cell, code)
    assert shown.startswith("Run the cells above first.") and "Traceback" not in shown


@pytest.mark.parametrize("code", ["huors", "later", "inner"])
def test_any_other_missing_name_is_an_ordinary_error(run, code):
    shown = run("here", code)
    assert "is not defined" in shown and "Traceback" in shown and "above" not in shown


def test_a_cell_that_has_run_is_not_blamed(run):
    assert "old_name = 1" in run("here", "old_name")
    assert run("edited", "new_name = 1") is None  # The edit is not saved yet.
    assert "is not defined" in run("here", "old_name")
    assert "ZeroDivisionError" in run("failing")
    assert "stopped with an error" in run("here", "ratio")
