"""What `errorlab grade` prints at its end."""

from collections import Counter
from pathlib import Path

from errorlab.display.wording import count, numbered
from errorlab_tools.cli.terminal import say, show_list
from errorlab_tools.grader.assignment import Graded
from errorlab_tools.grader.exports import results, tables
from errorlab_tools.grader.gradebooks.model import Gradebook
from errorlab_tools.grader.marking import adjustments, written_marks
from errorlab_tools.grader.marking.marks import Standing


def show_summary(graded: Graded, out: Path) -> None:
    made, marks = graded.results, graded.results.marks
    scheme = marks[0].scheme
    for path, delivery in graded.record.deliveries.items():
        say(f"{path}: layout {delivery.layout}")
    standings = Counter(mark.standing for mark in marks)
    review = [m for m in marks if m.standing == Standing.NEEDS_REVIEW and not m.settled]
    counts = [f"{standings[Standing.GRADED]:,} graded", f"{len(review):,} to review"]
    if settled := standings[Standing.NEEDS_REVIEW] - len(review):
        counts.append(f"{settled:,} settled")
    counts.append(f"{standings[Standing.NO_SUBMISSION]:,} with no submission")
    say(f"Ran {count(graded.notebooks_run, 'notebook')}, for {numbered(scheme.keys)}.")
    say(f"{count(len(marks), 'student')}: {', '.join(counts)}.", "bold")
    if nobody_did := set(scheme.keys).difference(*(mark.counted for mark in marks)):
        say(
            f"Nobody handed in {numbered(nobody_did)}, yet every total is out of "
            f"{scheme.maximum}. Use --exercise to name what you set.",
            "bold red",
        )
    show_list("Needs a look", [f"{m.label}: {m.notes[0].sentence()}" for m in review])
    for heading, students in made.lists.items():
        lines = [f"{m.label}: {words}".removesuffix(": ") for m, words in students.items()]
        show_list(heading, lines)
    show_changes(graded)
    if made.similar:
        say(f"\nThe report lists {count(len(made.similar), 'case')} of work that looks alike.")
    places = {"Class report": results.REPORT, "Marks": tables.GRADES, "Feedback": "feedback"}
    if results.ARCHIVE in made.files:
        places["To upload"] = results.ARCHIVE
    if scheme.written_points:
        places |= {"Written marks": written_marks.FILE, "Marking guide": results.GUIDE}
    places["Adjustments"] = adjustments.FILE
    say()
    for label, name in places.items():
        say(f"{label:14}{out / name}")
    if made.book:
        show_gradebook(made.book, out)
    say(f'After editing a sheet, run: errorlab grade --out "{out}"')


def show_changes(graded: Graded) -> None:
    labels = {mark.id: mark.label for mark in graded.results.marks}
    for heading, changes in [
        ("Marks that fell or vanished", graded.falls),
        ("Marks that rose", graded.rises),
    ]:
        lines = []
        for id, points in changes.items():
            before = f"{graded.before.points[id]:g} of {graded.before.maximum:g}"
            now = "no mark" if points is None else f"{points:g} of {graded.record.maximum:g}"
            lines.append(f"{labels.get(id, id)}: from {before} to {now}")
        show_list(heading, lines, len(lines))
    if graded.kept.earlier:
        say(f"\nThe earlier results are kept whole in {graded.kept.earlier}.")
    show_list("Files that you had edited are now in", graded.kept.edited)


def show_gradebook(book: Gradebook, out: Path) -> None:
    title, maximum = book.sheet.header[book.column], book.maximum
    scale = f"out of {maximum:g}" if maximum else "unscaled, as the sheet gives no maximum"
    say(f"{'Gradebook':14}{out / book.sheet.name} ({title!r}, {scale})")
    for remark in book.remarks:
        say(remark, "bold")
