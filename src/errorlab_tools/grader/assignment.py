"""`errorlab grade`. A hand-in passes each step once: read, run, judge, record, export."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import msgspec

from errorlab.display.wording import listed, printable
from errorlab_tools import Refusal
from errorlab_tools.grader import Layout, refusals
from errorlab_tools.grader.exports import results
from errorlab_tools.grader.exports.results import Results
from errorlab_tools.grader.gradebooks import read_gradebook
from errorlab_tools.grader.gradebooks.model import Gradebook
from errorlab_tools.grader.marking import adjustments, doubts, written_marks
from errorlab_tools.grader.marking.attempts import Run
from errorlab_tools.grader.marking.choosing import mark_of, to_run
from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.grader.record import contents, folder
from errorlab_tools.grader.record.contents import Points, Record, Settings
from errorlab_tools.grader.record.upgrades import open_record
from errorlab_tools.grader.running import Machine, grade_notebooks, stamp_for
from errorlab_tools.grader.sheets import read_text
from errorlab_tools.grader.submissions.deliveries import read_delivery
from errorlab_tools.grader.submissions.notebooks import FOLDER, Store
from errorlab_tools.grader.submissions.students import Roll, students_of


@dataclass(frozen=True)
class Request:
    out: Path
    paths: list[Path]
    settings: Settings
    layout: Layout | None
    forget: list[Path]


@dataclass(frozen=True)
class Graded:
    results: Results
    before: Record
    record: Record
    notebooks_run: int
    falls: Points  # Under each student's earlier id, what they have now.
    rises: Points  # Only where notebooks were run, as for a changed solution.
    kept: folder.Kept


def grade(request: Request, machine: Machine) -> Graded:
    """What can be refused is, before any notebook runs."""
    out = request.out
    refusals.refuse_bad_places(request.paths, request.settings, out, machine.confined)
    with folder.locked(out) as incoming:
        before, is_upgrade = open_record(out)
        settings = before.settings.updated(request.settings)
        refusals.refuse_unread_sheets(out, settings)
        book, scheme = gradebook_of(settings), refusals.scheme_of(settings, out)
        store, record = Store(out / FOLDER, incoming, scheme), replace(before, settings=settings)
        add_paths(record, request, store)
        refusals.refuse_another_assignment(out, before, record, store)
        roll = Roll(students_of(record.files, book))
        adjustments.read_adjustments(out, roll, scheme.maximum)
        written_marks.read_rows(out, roll, scheme)

        new_runs = run_what_changed(roll, record, store, machine, bool(request.paths))
        record.runs |= new_runs
        marks, sheets = marks_of(roll, record, store, out)
        doubts.add_doubts_from_the_class(marks)
        record.adjusted = doubts.doubt_outdated_lines(marks, record.adjusted)
        record.points = {mark.id: mark.points for mark in marks}
        record.maximum = scheme.maximum

        made = results.results_of(marks, book, store)
        falls, rises = changes(before, record, roll)
        made.files[contents.FILE] = msgspec.json.encode(record)
        kept = folder.publish(out, made.files, sheets, bool(falls) or is_upgrade)
    return Graded(made, before, record, len(new_runs), falls, rises if new_runs else {}, kept)


def add_paths(record: Record, request: Request, store: Store) -> None:
    record.deliveries = known = dict(record.deliveries)  # The earlier record keeps its own.
    for path in request.forget:
        if not known.pop(key_of(path), None):
            raise Refusal(f"Nothing in {request.out} came from {path}. Its paths: {listed(known)}.")
    for path in request.paths:
        old = known.get(key_of(path))
        layout = request.layout or (old.layout if old and old.layout_was_named else None)
        record.add(key_of(path), read_delivery(path.resolve(), store, layout))
    if not known:
        raise Refusal(f"{request.out} would hold nobody's work. Give a download or a folder.")


def key_of(path: Path) -> str:
    return printable(str(path.resolve()))


def gradebook_of(settings: Settings) -> Gradebook | None:
    """A sheet that was downloaded again replaces the recorded one, which serves if it is gone."""
    if (path := Path(settings.gradebook_path or "")).is_file():
        settings.gradebook = path.name, read_text(path)
    if not settings.gradebook:
        return None
    name, text = settings.gradebook
    if results.RESERVED.fullmatch(name):
        raise Refusal(f"The results have a {name} of their own. Rename the gradebook.")
    return read_gradebook(name, text, settings.column, settings.feedback_column)


def run_what_changed(
    roll: Roll, record: Record, store: Store, machine: Machine, has_paths: bool
) -> dict[str, Run]:
    """A new exercise or solution is always graded. New versions and limits wait for a path."""
    scheme, limits = store.scheme, record.settings.limits(machine.confined)

    def is_due(digest: str) -> bool:
        run = record.runs.get(digest)
        if run and scheme.keys.items() <= run.editions.items():
            return has_paths and run.stamp != stamp_for(limits)
        return True

    if not has_paths and any(file.is_inherited and is_due(file.notebook) for file in record.files):
        raise Refusal("The earlier results kept no notebooks. Give the hand-ins' path again.")
    due = [n for s in roll.by_id.values() for n in to_run(s.files, store) if is_due(n.digest)]
    runs = grade_notebooks(due, scheme, limits, machine) if due else {}
    # A notebook that earns less than it once did, by the same key, is to be held.
    for digest, part in product(runs.keys() & record.runs, scheme.parts):
        old = record.runs[digest]
        then, now = old.attempts.get(part.key), runs[digest].attempts.get(part.key)
        if then and now and old.editions.get(part.key) == scheme.keys[part.key]:
            now.most_before = max(then.most_before, then.points(part))
    return runs


def marks_of(
    roll: Roll, record: Record, store: Store, out: Path
) -> tuple[list[Mark], dict[str, bytes]]:
    """With the sheets for the instructor. They are read again, as one may have been saved since."""
    scheme, marks = store.scheme, []
    rows = written_marks.read_rows(out, roll, scheme)
    lines = adjustments.read_adjustments(out, roll, scheme.maximum)
    for id, student in roll.by_id.items():
        mark = mark_of(student, record.runs, store)
        mark.own_lines, mark.lines_for_everyone = lines[id], lines[None]
        written_marks.add_to(mark, rows)
        marks.append(mark)
    sheets = written_marks.with_new_rows(out, marks, rows) if scheme.written_points else {}
    if not (out / adjustments.FILE).exists():
        sheets[adjustments.FILE] = adjustments.EMPTY
    return marks, sheets


def changes(before: Record, now: Record, roll: Roll) -> tuple[Points, Points]:
    """The marks that fell or vanished, and those that rose, as shares of the maximum."""
    falls: Points = {}
    rises: Points = {}
    for id, points in before.points.items():
        if points is not None:
            after = next((now.points[student.id] for student in roll.meant_by(id)), None)
            gain = -1 if after is None else round(after / now.maximum - points / before.maximum, 6)
            if gain:
                (falls if gain < 0 else rises)[id] = after
    return falls, rises
