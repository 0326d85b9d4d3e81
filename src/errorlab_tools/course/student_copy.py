"""A student's own copy of the course. A notebook that they have worked in is never changed.

Each notebook is handed out with its own fingerprint in its metadata, which we call its edition.
So the file itself tells whether it is still as it was handed out, and whether there is a newer one.
"""

import hashlib
import json
import os
from enum import StrEnum
from pathlib import Path

from errorlab_tools.course import files
from errorlab_tools.course.files import Cell, Notebook

NOT_THE_STUDENTS = {"errorlab", "kernelspec", "language_info", "widgets"}  # Metadata keys.


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNTOUCHED = "untouched"
    WORKED_IN = "worked-in"
    WORKED_IN_OLDER = "worked-in-older"


def copy_course(folder: Path) -> dict[Path, Outcome]:
    """Adds the missing files, and updates the untouched notebooks. Says what became of those."""
    for place, content in files.files_in(files.HOME / "notebooks").items():
        companion = folder / "notebooks" / place  # The lessons' data and pictures.
        if companion.suffix != ".ipynb" and not companion.exists():
            write(content, companion)
    targets = {folder / files.place_of(source): source for source in files.course_order()}
    return {target: hand_out(source, target) for target, source in targets.items()}


def left_off(outcomes: dict[Path, Outcome]) -> Path:
    """The notebook that was last worked in, or else the first."""
    begun = (Outcome.WORKED_IN, Outcome.WORKED_IN_OLDER)
    worked_in = [path for path, outcome in outcomes.items() if outcome in begun]
    return max(worked_in, key=os.path.getmtime, default=next(iter(outcomes)))


def hand_out(source: Path, target: Path) -> Outcome:
    newest = files.without_outputs(files.read(source))
    newest_edition = fingerprint(newest)
    newest["metadata"]["errorlab"] = {"edition": newest_edition}
    outcome = outcome_for(target, newest_edition)
    if outcome in (Outcome.ADDED, Outcome.UPDATED):
        write(files.as_bytes(newest), target)
    return outcome


def write(content: bytes, path: Path) -> None:
    """All or nothing. Half a notebook, left by a full disk, would pass for a student's own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)


def outcome_for(target: Path, newest_edition: str) -> Outcome:
    if not target.exists():
        return Outcome.ADDED
    try:
        theirs = files.read(target)
        edition = theirs["metadata"]["errorlab"]["edition"]
        untouched = fingerprint(theirs) == edition
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Outcome.WORKED_IN  # Whatever this is, it may be all that they have left.
    if edition == newest_edition:
        return Outcome.UNTOUCHED if untouched else Outcome.WORKED_IN
    return Outcome.UPDATED if untouched else Outcome.WORKED_IN_OLDER


def fingerprint(notebook: Notebook) -> str:
    """Changes with whatever a student types or runs, but not when Jupyter only saves the file."""
    metadata = {k: v for k, v in notebook["metadata"].items() if k not in NOT_THE_STUDENTS}
    content = json.dumps([metadata, [work_in(cell) for cell in notebook["cells"]]], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def work_in(cell: Cell) -> list[object]:
    shown = [
        "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        for output in cell.get("outputs", [])
    ]
    tags = cell["metadata"].get("tags", [])
    return [cell["cell_type"], files.source_of(cell), tags, cell.get("execution_count"), shown]
