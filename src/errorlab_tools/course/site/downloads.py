"""The notebooks that the site offers and, when its address is known, the package that they need."""

import re
from pathlib import Path
from urllib.parse import quote

from errorlab_tools.course import files
from errorlab_tools.course.wheel import wheel

# The libraries have no versions here, so pip keeps whichever the machine already has.
INSTALL = """\
# Run this first. It installs the course's package if it is missing, as it is on Colab.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("errorlab") is None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    subprocess.check_call([*pip, "anywidget", "jinja2", "matplotlib", "pandas", "scikit-learn"])
    subprocess.check_call([*pip, "--no-deps", {wheel!r}])
    importlib.invalidate_caches()"""


def downloads(url: str | None) -> dict[str, bytes]:
    """With a `url`, each notebook installs the package from there, and links to the pages."""
    offered = {}
    if url:
        name, content = wheel()
        offered[name] = content
        install = files.new_cell("code", INSTALL.format(wheel=f"{url}/{name}"), "install")
    for path in files.course_order():
        notebook = files.read(path)
        if url:
            for cell in notebook["cells"]:
                cell["source"] = relinked(files.source_of(cell), path, f"{url}/{{}}.html")
            notebook["cells"].insert(0, install)
        offered[files.place_of(path)] = files.as_bytes(files.without_outputs(notebook))
    return offered


def relinked(text: str, path: Path, address: str = "{}.md") -> str:
    """Links from `path` to notebooks become links to pages. Of a dead link, the words are left."""

    def to_page(link: re.Match[str]) -> str:
        target = files.target_of(link, path)
        page = f"[{link['text']}]({address.format(quote(target.stem))})"
        return page if target.is_file() else link["text"]

    return files.LINK.sub(to_page, text)
