"""Two days with `errorlab start`, in JupyterLab itself."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from helpers import markdown, notebook, write
from lab import chromium, close_notebook, jupyterlab, menu, open_notebook, ready_notebook, run_all
from playwright.sync_api import expect

from errorlab_tools.course import files
from errorlab_tools.course.student_copy import Outcome, copy_course

OLD, NEW, WORKED = [
    "notebooks/02_rmse.ipynb",
    "notebooks/03_mae.ipynb",
    "exercises/ex1_by_hand.ipynb",
]


def run_in_second_cell(page, code):
    cell = ready_notebook(page).locator(".jp-CodeCell").nth(1)
    editor = cell.locator(".cm-content")
    editor.click()
    editor.fill(code)
    editor.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_the_second_day_begins_where_the_first_ended(tmp_path):
    course = tmp_path / "course"
    with chromium() as page:
        with jupyterlab(tmp_path) as address:
            page.goto(address)
            expect(page.locator(".jp-Notebook h1")).to_contain_text("How wrong is my model?")
            expect(page.locator(".jp-OutputArea-child")).to_have_count(0)
            open_notebook(page, address, WORKED)
            expect(run_in_second_cell(page, "np.pi")).to_contain_text("Run the cells above first")
            close_notebook(page)
            ZipFile(Path(__file__).with_name("first_release.zip")).extract(OLD, course)
            for place in (NEW, OLD):
                before = (course / place).read_bytes()
                open_notebook(page, address, place)
                close_notebook(page)
                assert (course / place).read_bytes() != before

        outcomes = copy_course(course)
        assert [outcomes[course / place] for place in (OLD, NEW, WORKED)] == [
            Outcome.WORKED_IN,
            Outcome.UNTOUCHED,
            Outcome.WORKED_IN,
        ]

        with jupyterlab(tmp_path) as address:
            page.goto(address)
            expect(page.locator(".jp-Notebook:visible h1")).to_contain_text("02 ·")
            expect(run_in_second_cell(page, "np.pi")).to_contain_text("Run the cells above first")
            expect(run_in_second_cell(page, "pn.pi")).to_contain_text("'pn' is not defined")


@pytest.mark.slow
def test_a_student_comes_back_to_their_place_and_has_the_command_in_a_terminal(tmp_path):
    course = tmp_path / "course"
    copy_course(course)
    exercise = files.read(course / WORKED)
    *_, reached = [c for c in exercise["cells"] if c["cell_type"] == "code"][:-1]
    reached["execution_count"] = 1
    (course / WORKED).write_text(json.dumps(exercise))
    with chromium() as page, jupyterlab(tmp_path) as address:
        page.goto(address)
        cell = page.locator(".jp-CodeCell", has_text=files.source_of(reached).split()[0])
        expect(cell).to_be_in_viewport()
        expect(page.locator(".jp-Notebook h1")).not_to_be_in_viewport()

        with page.expect_websocket(lambda socket: "/terminals/" in socket.url) as opened:
            menu(page, "File", "New", "Terminal")
        page.locator(".jp-Terminal .xterm-screen").click()
        expect(page.locator(".jp-Terminal textarea")).to_be_focused()
        with opened.value.expect_event("framereceived", lambda text: "Usage" in text):
            page.keyboard.type("errorlab --help\n")
    assert "eavesdropping" not in (tmp_path / "log.txt").read_text()


@pytest.mark.slow
def test_a_guess_is_answered_in_view_and_is_saved_whole_without_widget_state(tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    cells = [markdown("Text.\n\n" * 60), "from errorlab import guess\nguess('accuracy')"]
    settings = "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyter-widgets/jupyterlab-manager"
    write(tmp_path, {f"{settings}/plugin.jupyterlab-settings": '{"saveState": true}'})
    write(tmp_path, {"course/ask.ipynb": notebook(*cells, cells[0], metadata=kernel)})
    with chromium() as page, jupyterlab(tmp_path) as address:
        shown = open_notebook(page, address, "ask.ipynb")
        run_all(page, 1)
        option = shown.locator(".question button").last
        option.evaluate("option => option.scrollIntoView({block: 'end'})")
        option.click()
        for part in ("Not that one", "(your guess)"):
            expect(shown.get_by_text(part)).to_be_in_viewport(ratio=1)
        close_notebook(page)
    saved = files.read(tmp_path / "course/ask.ipynb")
    assert "widgets" not in saved["metadata"]
    # The question is saved with its own answer, so a later wording cannot be laid over it.
    (output,) = saved["cells"][1]["outputs"]
    assert set(output["data"]) == {"text/html", "text/plain"}
    assert "Right: Model B" in "".join(output["data"]["text/html"])
