"""The course is the files in notebooks/ and exercises/. They say its order, by names and links."""

import json
import re
from functools import cache
from os.path import normpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from errorlab_tools import Refusal

Notebook = dict[str, Any]  # The JSON of an .ipynb file.
Cell = dict[str, Any]

PACKAGE = Path(__file__).parents[1]
HELPER = PACKAGE.with_name("errorlab")
# A wheel carries the notebooks inside the package. An editable install leaves them in the clone.
HOME = PACKAGE / "course_files" if (PACKAGE / "course_files").is_dir() else PACKAGE.parents[1]
# In Markdown, to another notebook that is not on the web.
LINK = re.compile(r"\[(?P<text>[^][]*)\]\(<?(?P<target>[^:)]+\.ipynb)(#[^)>]*)?>?\)")


def notebooks(folder: str) -> list[Path]:
    return sorted((HOME / folder).glob("[!.]*.ipynb"))


def course_order() -> list[Path]:
    """Lessons go by file name. An exercise follows the notebook whose last link leads to it.

    If there is none, it follows the last lesson that it links back to, or ends the course.
    """
    links = all_links()
    positions = {path: path.name for path in notebooks("notebooks")}
    for exercise in notebooks("exercises"):
        leading_here = [positions[path] for path in positions if links[path][-1:] == [exercise]]
        linked_back_to = [target.name for target in links[exercise][:-1]]
        positions[exercise] = max(leading_here or linked_back_to, default="~") + "+"
    return sorted(positions, key=positions.__getitem__)


def dead_links() -> list[str]:
    return [
        f"{place_of(path)} links to {target.name}, which is not there."
        for path, targets in all_links().items()
        for target in sorted(set(targets))
        if not target.is_file()
    ]


def all_links() -> dict[Path, list[Path]]:
    """For each notebook, those that it links to."""
    return {
        path: [
            target_of(link, path) for c in cells_in(path) for link in LINK.finditer(source_of(c))
        ]
        for path in notebooks("notebooks") + notebooks("exercises")
    }


def target_of(link: re.Match[str], path: Path) -> Path:
    return Path(normpath(path.parent / unquote(link["target"])))


def place_of(path: Path) -> str:
    """Where a notebook is in any copy of the course, such as notebooks/01_mse.ipynb."""
    return f"{path.parent.name}/{path.name}"


def read(path: Path) -> Notebook:
    return json.loads(path.read_bytes())


def cells_in(path: Path) -> list[Cell]:
    try:
        return read(path)["cells"]
    except (ValueError, LookupError, TypeError):
        raise Refusal(f"{path} is not a notebook. Mend it, or take it out.") from None


def as_bytes(notebook: Notebook) -> bytes:
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)}\n".encode()


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """By their places in the folder, after the prefix. Hidden files and caches are left out."""
    places = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        prefix + place: path.read_bytes()
        for place, path in sorted(places.items())
        if path.is_file() and not re.search(r"(^|/)\.|__pycache__", place)
    }


def new_cell(kind: str, source: str, id: str, tags: list[str] | None = None) -> Cell:
    cell = {"cell_type": kind, "id": id, "metadata": {"tags": tags} if tags else {}}
    return not_run(cell | {"source": source.splitlines(keepends=True)})


def not_run(cell: Cell) -> Cell:
    return cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def sources_in(folder: str, kind: str = "") -> list[str]:
    cells = (cell for path in notebooks(folder) for cell in cells_in(path))
    return [source_of(cell) for cell in cells if kind in cell["cell_type"]]


def title_of(path: Path) -> str:
    """The heading that it opens with, or else the file's name."""
    heading = re.match("# (.+)", "".join(map(source_of, cells_in(path)[:1])))
    return heading[1].strip() if heading else path.stem


@cache
def lesson_titles() -> dict[str, str]:
    """By file name, such as 01_mse."""
    return {path.stem: title_of(path) for path in notebooks("notebooks")}


def without_outputs(notebook: Notebook) -> Notebook:
    """Saved outputs would give the guesses away, and make cells look as if they had run."""
    return notebook | {"cells": [not_run(cell) for cell in notebook["cells"]]}


def keep_still_pictures(model: dict[str, Any], **_: object) -> None:
    """Before saving. A saved widget has no kernel behind it, and would reopen as an error."""
    if model.get("type") != "notebook" or "content" not in model:
        return
    model["content"]["metadata"].pop("widgets", None)  # The state of every widget ever shown.
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop("application/vnd.jupyter.widget-view+json", None)
