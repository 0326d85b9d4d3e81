"""Which of a student's notebooks counts for each exercise, and what may be missing."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from errorlab.display.wording import numbered
from errorlab_tools.grader.marking.attempts import Run
from errorlab_tools.grader.marking.marks import Counted, Mark
from errorlab_tools.grader.notes import Note, Say
from errorlab_tools.grader.submissions.deliveries import HandIn
from errorlab_tools.grader.submissions.notebooks import Notebook, Store
from errorlab_tools.grader.submissions.students import Student
from errorlab_tools.grader.submissions.written import own_prose

MOST_NOTEBOOKS = 50
DATA = re.compile(r"\.(csv|gz|toml|ya?ml|lock|cfg|npy|npz|pkl)$|^$", re.IGNORECASE)


def to_run(files: list[HandIn], store: Store) -> list[Notebook]:
    kept = dict.fromkeys(store.notebook(file.notebook) for file in files if file.is_kept)
    return [notebook for notebook in kept if not notebook.is_lesson][:MOST_NOTEBOOKS]


def mark_of(student: Student, runs: Mapping[str, Run], store: Store) -> Mark:
    """Before any marker has had a say."""
    first: dict[object, HandIn] = {}  # The same download under another path is no later attempt.
    for file in sorted(student.files, key=lambda file: file.gone):
        first.setdefault((file.owner.when, file.contents), file)
    files = list(first.values())
    mark = Mark(
        **vars(student), scheme=store.scheme, counted={}, written={}, written_marks={}, noted=[]
    )
    ran = {file: runs[file.notebook] for file in files if file.notebook in runs}
    for part in store.scheme.parts:
        key = part.key
        writers = latest([file for file in ran if key in ran[file].written])
        attempts = [
            Counted(part, file, attempt, attempt.points(part), run.written.get(key, ""))
            for file, run in ran.items()
            if (attempt := run.attempts.get(key))
        ]
        if attempts:
            chosen = mark.counted[key] = choose(attempts)
            notes = [*about_the_choice(chosen, attempts), *chosen.attempt.notes]
            if chosen.file in writers:
                writers = [chosen.file]
            if not writers:
                notes += unread_prose(chosen, store)
            mark.noted += [note.about(chosen.file.name, key) for note in notes]
        if writers:
            mark.written[key] = ran[writers[-1]].written[key]
    if not mark.kept:  # Then the notes of old results still hold.
        mark.noted += [note for file in ran if file.is_inherited for note in ran[file].notes]
    if not (files and all(file.is_inherited for file in files)):
        mark.noted += missing(files, mark, store)
    return mark


def is_later(new: HandIn, old: HandIn) -> bool:
    """By the platform's own times and numbers, or else by the order of the paths."""
    a, b = new.owner, old.owner
    if a.when and b.when and a.when != b.when and a.series == b.series:
        return a.when > b.when
    return new.arrival > old.arrival


def latest(files: list[HandIn]) -> list[HandIn]:
    return [old for old in files if not any(is_later(new, old) for new in files)] or files


def choose(attempts: list[Counted]) -> Counted:
    """The later, and of those in no known order the better. A blank copy replaces nothing."""
    begun = [a for a in attempts if a.attempt.answered] or attempts
    last = latest([a.file for a in begun])
    return max(
        (a for a in begun if a.file in last),
        key=lambda a: (a.points, a.attempt.answered, bool(a.written), not a.file.owner.late),
    )


def about_the_choice(chosen: Counted, attempts: list[Counted]) -> Iterator[Note]:
    if chosen.attempt.most_before > chosen.points:
        yield Say.EARNED_MORE_BEFORE.note(before=chosen.attempt.most_before, points=chosen.points)
    for other in (a for a in attempts if a.attempt.answered):
        both = {"points": chosen.points, "other": other.file.name, "its": other.points}
        if not is_later(chosen.file, other.file):
            if differ(other, chosen):
                yield Say.BETTER_COUNTS.note(**both)
        elif other.points > chosen.points:
            yield Say.LATER_EARNS_LESS.note(**both)
        elif other.file.is_kept:
            yield Say.LATER_COUNTS.note()


def differ(rival: Counted, chosen: Counted) -> bool:
    """Only a platform's name on both shows that two notebooks are one person's."""
    if not (rival.file.owner.layout.is_platform and chosen.file.owner.layout.is_platform):
        return rival.file.notebook != chosen.file.notebook
    return rival.points != chosen.points or rival.written not in ("", chosen.written)


def unread_prose(chosen: Counted, store: Store) -> Iterator[Note]:
    prose = store.notebook(chosen.file.notebook).prose if chosen.file.is_kept else []
    if chosen.part.question and (text := own_prose(prose, chosen.part)):
        kind = Say.UNMARKED_PROSE if store.scheme.written_points else Say.UNSCORED_PROSE
        yield kind.note(text=" ".join(text[:200].split()))


def missing(files: list[HandIn], mark: Mark, store: Store) -> Iterator[Note]:
    """Files that were not graded, and the exercises that they might hold."""
    notebooks = {file: store.notebook(file.notebook) for file in files if file.is_kept}
    unreadable = [file for file in files if file.problem and not file.gone]
    for file in unreadable[:10]:
        yield Say.UNREADABLE.note(file=file.name, why=file.problem)
    absent = set(store.scheme.keys).difference(mark.counted)
    lacking = absent | {key for key, c in mark.counted.items() if not c.attempt.answered}
    if unreadable and (absent or not all(verdict.right for verdict in mark.verdicts.values())):
        yield Say.PERHAPS_TOO_LOW.note()
    if len(to_run(files, store)) == MOST_NOTEBOOKS:
        yield Say.TOO_MANY_NOTEBOOKS.note(most=MOST_NOTEBOOKS)
    if lacking and (others := [*unread(files, notebooks, lacking)]):
        yield Say.UNREAD.note(exercises=numbered(lacking), files=others[:5])
    elif notebooks and not mark.counted:
        found = [f"{file.name} ({what_it_is(notebook)})" for file, notebook in notebooks.items()]
        yield Say.ONLY_OTHERS.note(exercises=numbered(absent), files=found[:5])
    elif absent and (mark.counted or not unreadable):
        yield Say.NO_NOTEBOOK.note(exercises=numbered(absent))


def what_it_is(notebook: Notebook) -> str:
    keys = [part.key for part in notebook.parts] or notebook.written
    return "a lesson" if notebook.is_lesson else numbered(keys)


def unread(
    files: list[HandIn], notebooks: Mapping[HandIn, Notebook], lacking: set[str]
) -> Iterator[str]:
    """Other kinds of file but a notebook's export, unknown notebooks, and answers in a lesson."""

    def stem(file: HandIn) -> str:
        return PurePosixPath(file.owner.series or file.name).stem.casefold()

    for file, notebook in notebooks.items():
        if notebook.is_lesson and lacking.intersection(notebook.answered):
            yield f"{file.name} (a lesson)"
        elif not (notebook.is_lesson or notebook.parts or notebook.written):
            yield file.name
    exported = {stem(file) for file in notebooks if notebooks[file].answered}
    for file in files:
        if not (file.notebook or file.problem or DATA.search(file.name) or stem(file) in exported):
            yield file.name
