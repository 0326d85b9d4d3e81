"""Changes a results folder safely: one run at a time, and from all old to all new.

The new files are written to `new` in a stage, and those that they replace are moved to `old`. Then
`old` is renamed `replaced`. A run that ends before that is undone, and one that ends after it is
finished, if need be by the next run.
"""

import json
import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from errorlab_tools import Refusal
from errorlab_tools.archives import write_files
from errorlab_tools.grader import MANIFEST, STAGE
from errorlab_tools.grader.sandbox.processes import uninterrupted
from errorlab_tools.grader.submissions.notebooks import FOLDER as NOTEBOOKS

LOCK = ".lock"


@dataclass(frozen=True)
class Kept:
    earlier: Path | None  # A copy of the results as they were.
    edited: list[str]  # Where files that the instructor had changed are now.


@contextmanager
def locked(out: Path) -> Iterator[Path]:
    """Gives a folder in which new notebooks can wait."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK).acquire(timeout=0)
    except Timeout:
        raise Refusal(f"Another run is writing to {out}. Wait until it has ended.") from None
    with lock:
        settle(out)
        try:
            (out / STAGE / NOTEBOOKS).mkdir(parents=True)
            yield out / STAGE / NOTEBOOKS
        finally:
            settle(out)
            if is_new and not (out / MANIFEST).exists():
                shutil.rmtree(out, ignore_errors=True)


def settle(out: Path) -> None:
    stage = out / STAGE
    with uninterrupted(signal.SIGTERM):
        for path in stage.glob("new/*" if (stage / "replaced").exists() else "old/*"):
            path.replace(out / path.name)
        shutil.rmtree(stage, ignore_errors=True)


def publish(out: Path, ours: Mapping[str, bytes], theirs: Mapping[str, bytes], keep: bool) -> Kept:
    """`theirs` are files that the instructor is meant to edit. `keep` saves the earlier results."""
    stage, before = out / STAGE, last_written(out)
    after = {name: sha256(data).hexdigest() for name, data in ours.items()}
    files = {**ours, **theirs, MANIFEST: json.dumps(after).encode()}
    # Where names ignore letter case, a file may be in the way under another spelling.
    tops = {name.partition("/")[0].casefold() for name in [*before, *files]}
    leaving = [path for path in out.iterdir() if path.name.casefold() in tops]
    shelf, earlier, edited = unused(out, "edited"), unused(out, "earlier"), {}
    for path in filter(Path.is_file, [p for top in leaving for p in [top, *top.rglob("[!.]*")]]):
        name, data = path.relative_to(out).as_posix(), path.read_bytes()
        is_unchanged = sha256(data).hexdigest() in (before.get(name), after.get(name))
        if not is_unchanged and name not in [*theirs, MANIFEST]:
            edited[f"{shelf}/{name}"] = data
    write_files(stage / "new", files | edited)
    if keep:
        others = shutil.ignore_patterns(LOCK, STAGE, "earlier-[0-9]*", "edited-[0-9]*")
        shutil.copytree(out, stage / "new" / earlier, symlinks=True, ignore=others)
    shutil.copytree(
        stage / NOTEBOOKS, out / NOTEBOOKS, dirs_exist_ok=True, copy_function=os.replace
    )
    (stage / "old").mkdir()
    with uninterrupted(signal.SIGTERM):
        for path in leaving:
            try:
                path.replace(stage / "old" / path.name)
            except OSError as error:
                raise Refusal(
                    f"Cannot replace {path} ({error.strerror}). If it is open in Excel or another "
                    "program, close it and run this again. The results are as they were."
                ) from None
        (stage / "old").replace(stage / "replaced")
        settle(out)
    return Kept(out / earlier if keep else None, [*edited])


def last_written(out: Path) -> dict[str, str]:
    try:
        return json.loads((out / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}  # Then every file counts as edited, and none is lost.


def unused(out: Path, stem: str) -> str:
    return next(name for n in count(1) if not (out / (name := f"{stem}-{n}")).exists())
