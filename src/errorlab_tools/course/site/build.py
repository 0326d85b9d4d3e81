"""The steps of `errorlab site`: frames, Python, pages, downloads, and then Sphinx."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from errorlab import explorers
from errorlab.display.live import SCRIPT
from errorlab_tools.archives import write_files
from errorlab_tools.course import files
from errorlab_tools.course.site.downloads import downloads, relinked
from errorlab_tools.course.site.frames import write_frames
from errorlab_tools.course.site.pages import Pages
from errorlab_tools.course.site.runtime import write_runtime

Progress = Callable[..., Iterable[Any]]
TITLE = "How Wrong Is My Model?"
SETTINGS = {
    "project": TITLE,
    "extensions": ["myst_parser", "errorlab_tools.course.site.formulas"],
    "myst_enable_extensions": ["dollarmath"],
    "smartquotes": False,
    "html_theme": "furo",
    "html_title": TITLE,
    "html_static_path": [f"{files.PACKAGE}/data/site"],
    "html_css_files": ["site.css"],
    "templates_path": [f"{files.PACKAGE}/templates/theme"],
    "html_copy_source": False,
    "html_permalinks": False,
    "html_show_copyright": False,
    "html_use_index": False,
}


def is_free_for_a_site(folder: Path) -> bool:
    """Hidden files do not count, so that a new clone will do."""
    in_use = any(not path.name.startswith(".") for path in folder.glob("*"))
    return not in_use or (folder / "live/live.js").exists()


def build(folder: Path, url: str | None, has_python: bool, progress: Progress) -> None:
    """`folder` is written only once the whole site is ready, and nothing in it is removed."""
    with tempfile.TemporaryDirectory() as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        names, course = explorers.__all__, files.course_order()
        with ProcessPoolExecutor() as pool:
            written = pool.map(partial(write_frames, site / "live"), names)
            drawn = progress(written, len(names), "Drawing the explorers' frames")
            pages = Pages(dict(zip(names, drawn, strict=True)), has_python, bool(url))
        texts = {
            path.stem: pages.of_notebook(path)
            for path in progress(course, len(course), "Writing the pages")
        }
        metrics = files.HOME / "docs/metrics.md"
        texts |= {"index": pages.front(), "metrics": relinked(metrics.read_text("utf-8"), metrics)}
        write_files(source, files.files_in(files.HOME / "notebooks"))  # For the pages' pictures.
        write_files(source, {f"{name}.md": text.encode() for name, text in texts.items()})
        # Without .nojekyll, GitHub Pages would leave out _static.
        write_files(site, downloads(url) | {"live/live.js": SCRIPT.encode(), ".nojekyll": b""})
        if has_python:
            write_runtime(site / "python")
        with docutils_namespace():
            Sphinx(source, None, site, scratch, "html", SETTINGS, status=None).build()
        shutil.copytree(site, folder, dirs_exist_ok=True)
