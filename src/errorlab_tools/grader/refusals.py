"""Slips on the command line, or in the results folder, that would lose work or give wrong marks."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

from errorlab.display.wording import listed, numbered
from errorlab_tools import Refusal
from errorlab_tools.authoring.solutions import kept_copy, read_solution
from errorlab_tools.grader.marking import adjustments, written_marks
from errorlab_tools.grader.record.contents import Record, Settings
from errorlab_tools.grader.sandbox import confinement
from errorlab_tools.grader.scheme import COURSE, USUAL, Part, Scheme, own_part
from errorlab_tools.grader.submissions.notebooks import Store

# A name that a spreadsheet or a browser may give to one of our sheets. Lock files begin otherwise.
LIKE_A_SHEET = re.compile(r"(?![.~]).*(adjustment|written).*\.(csv|tsv|xls.?|ods|numbers)", re.I)
# What differs between two downloads of one gradebook.
DOWNLOAD_MARK = re.compile(r"^\d{4}-\d\d-\d\dT\d{4}_| ?\(\d+\)(?=\.\w+$)")


def refuse_bad_places(paths: list[Path], given: Settings, out: Path, confined: bool) -> None:
    if out.resolve() in map(Path.resolve, paths):
        raise Refusal(f"{out} holds the hand-ins. Give --out a folder of its own.")
    solutions = map(Path, given.exercises or [])
    for path, library in product([*paths, *solutions, out], confinement.readable()):
        if confined and path.resolve().is_relative_to(library.resolve()):
            raise Refusal(f"Students' code may read {library}. Move {path} out of it.")


def refuse_unread_sheets(out: Path, settings: Settings) -> None:
    book = Path(settings.gradebook_path or "")
    for path in out.iterdir():
        is_written = (
            written_marks.SHEET.fullmatch(path.name) and settings.written_points is not None
        )
        is_read = is_written or path.name in (adjustments.FILE, book.name)
        if LIKE_A_SHEET.fullmatch(path.name) and not is_read:
            raise Refusal(
                f'{path} would not be read. Save what it holds as "CSV UTF-8", in adjustments.csv '
                "or, with --written-points, in a file such as written-a.csv. Then move it away."
            )
    for path in book.parent.iterdir() if book.is_file() else []:
        alike = DOWNLOAD_MARK.sub("", path.name) == DOWNLOAD_MARK.sub("", book.name)
        if alike and path.stat().st_mtime > book.stat().st_mtime:
            raise Refusal(f"{path} is newer than {book.name}. Give it as --gradebook, or move it.")


def scheme_of(settings: Settings, out: Path | None = None) -> Scheme:
    parts = [part_of(exercise, out) for exercise in settings.exercises or USUAL]
    names = Counter(name for part in parts for name in [f"exercise {part.key}", *part.points])
    if twice := [name for name, times in names.items() if times > 1]:
        raise Refusal(f"Two of the exercises have {listed(twice)}. Grade each into its own --out.")
    scheme = Scheme(parts, settings.points, settings.written_points or 0)
    if unknown := settings.points.keys() - scheme.worth:
        raise Refusal(
            f"--points names {listed(unknown)}, but the tasks are {listed(scheme.worth)}."
        )
    if not scheme.maximum:
        raise Refusal("With these --points, the assignment is worth nothing.")
    if settings.gradebook and not settings.exercises:
        raise Refusal(
            "A gradebook needs the exercises named, or one that was never set would lower every "
            "mark. Add --exercise for each, as in --exercise 2 --exercise 4."
        )
    if (settings.column or settings.feedback_column) and not settings.gradebook:
        raise Refusal("--column and --feedback-column choose from the file that --gradebook names.")
    return scheme


def part_of(exercise: str, out: Path | None) -> Part:
    """A solution is read from where it was given, or else from the results folder's copy."""
    if exercise in COURSE:
        return COURSE[exercise]
    if exercise.isdigit():
        raise Refusal(f"The exercises are numbered 1 to {len(COURSE)}.")
    path = Path(exercise)
    if out and not (path.is_absolute() and path.exists()) and (out / kept_copy(path.stem)).exists():
        path = out / kept_copy(path.stem)
    return own_part(read_solution(path))


def refuse_another_assignment(out: Path, before: Record, now: Record, store: Store) -> None:
    """Its marks would be replaced, and its adjustments applied to the new one."""
    named = {Path(exercise).stem for exercise in before.settings.exercises or []}
    done = {key for run in before.runs.values() for key, a in run.attempts.items() if a.answered}
    had, keys = named or done, set(store.scheme.keys)
    new = {f.notebook for f in now.files if f.is_kept} - {file.notebook for file in before.files}
    new_work = {key for digest in new for key in store.notebook(digest).answered}
    wanted = keys if now.settings.exercises else had
    if had and (named - keys or not had & wanted or (new_work and not new_work & wanted)):
        raise Refusal(
            f"{out} holds the marks for {numbered(had)}, and this run is for other work. "
            "Give --out a new folder or, to add an exercise, name them all with --exercise."
        )
