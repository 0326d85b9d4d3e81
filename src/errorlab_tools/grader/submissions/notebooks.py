"""Reads a notebook's code and prose, and keeps a copy. Saved outputs earn nothing."""

import json
import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from errorlab.checking.blanks import answered
from errorlab.checking.verdicts import saved_points
from errorlab_tools.authoring.solutions import NAME_LINE
from errorlab_tools.course.files import lesson_titles
from errorlab_tools.grader.scheme import Part, Scheme
from errorlab_tools.grader.submissions.written import written_answers

FOLDER = "notebooks"
MOST_CODE = 1_000_000  # characters


class Unreadable(Exception):
    """Its message follows the file's name."""


@dataclass(frozen=True, eq=False)
class Notebook:
    digest: str
    code: list[str]
    prose: list[str]  # Its Markdown and Raw cells.
    parts: list[Part]  # The exercises that it is for, if only as a blank copy.
    answered: list[str]  # The keys of those in which it fills a blank.
    written: dict[str, str]
    saved: dict[str, int]  # The points that its saved checks show.
    is_lesson: bool


def read_json(data: bytes) -> Any:
    """In format 4."""
    notebook = json.loads(data)
    if "worksheets" in notebook:
        import nbformat  # Slow to import, and needed only for the formats before 4.

        return nbformat.reads(json.dumps(notebook), as_version=4)
    return notebook


def read_notebook(data: bytes, scheme: Scheme) -> Notebook:
    if not data.strip():
        raise Unreadable("is empty")
    code: list[str] = []
    prose, shown = [], []
    try:
        cells = read_json(data)["cells"]
        for cell in cells:
            cell["source"] = "".join(cell.get("source", "")).replace("\r\n", "\n")
            cell["tags"] = [*map(str, (cell.get("metadata") or {}).get("tags") or ())]
            if cell["cell_type"] == "code":
                code.append(cell["source"])
            else:
                prose.append(cell["source"])
            for output in cell.get("outputs") or ():
                text = output.get("text") or (output.get("data") or {}).get("text/plain", "")
                shown.append("".join(text))
    except Exception:  # Any part of it may be missing, or be of another kind.
        raise Unreadable("is cut short, damaged, or not a notebook") from None
    all_code = "\n".join(code)
    if len(all_code) > MOST_CODE:
        raise Unreadable(f"has over {MOST_CODE:,} characters of code")
    parts = parts_named_in(all_code, scheme)
    first_lines = {text.partition("\n")[0].strip() for text in prose[:3]}
    return Notebook(
        digest=digest_of(data),
        code=code,
        prose=prose,
        parts=parts,
        answered=[part.key for part in parts if answered(all_code, part.points)],
        written=written_answers(cells, parts, scheme),
        saved=saved_points(shown),
        is_lesson=any(f"# {title}" in first_lines for title in lesson_titles().values()),
    )


def parts_named_in(code: str, scheme: Scheme) -> list[Part]:
    """A function may be a helper pasted from another exercise, so functions decide last."""
    words = set(re.findall(r"\w+", re.sub(r"(?m)^[ \t]*#.*", "", code)))
    # An instructor's own hand-out may use the course's names for other answers.
    is_own = "use_tasks" in words
    named = [p for p in scheme.known if words & p.points.keys() and (p.solution or not is_own)]
    parts = [part for part in named if words & part.values or not part.values] or named
    if not is_own and all(part.solution for part in parts):
        return parts
    # It is some exercise's hand-out, where an own answer's name, such as `n`, may mean anything.
    return [
        part
        for part in parts
        if not part.solution
        or NAME_LINE.format(part.key) in code
        or (len(part.points) > 1 and words.issuperset(part.points))
    ]


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


@dataclass
class Store:
    """Every notebook under its digest. New ones wait in `incoming` until results are written."""

    kept: Path
    incoming: Path
    scheme: Scheme
    read: dict[str, Notebook] = field(default_factory=dict)

    def add(self, data: bytes) -> Notebook:
        digest = digest_of(data)
        if digest not in self.read:
            self.read[digest] = read_notebook(data, self.scheme)
            self.keep(digest, data)
        return self.read[digest]

    def keep(self, stem: str, data: bytes) -> None:
        if not self.path(stem).exists():
            (self.incoming / f"{stem}.ipynb").write_bytes(data)

    def path(self, stem: str) -> Path:
        new = self.incoming / f"{stem}.ipynb"
        return new if new.exists() else self.kept / new.name

    def notebook(self, digest: str) -> Notebook:
        return self.read.get(digest) or self.add(self.path(digest).read_bytes())

    def link(self, digest: str, name: str) -> str:
        """To a copy under this name. A browser saves a local file under the name that it has."""
        stem = f"{name}_{digest[:6]}"
        self.keep(stem, self.path(digest).read_bytes())
        return stem
