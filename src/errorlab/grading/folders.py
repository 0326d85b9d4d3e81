"""Finds the student in plain folders and loose files."""

import re

from errorlab.checks import EXERCISES
from errorlab.grading.platforms import Owner
from errorlab.grading.uploads import NOTEBOOK, Parts, Upload, is_zip

GAP = r"[\s_.-]"
FULL_NAMES = "|".join(exercise.file.replace("_", GAP) for exercise in EXERCISES)
SHORT_NAMES = rf"(?:ex|exercise|hw|homework|assignment){GAP}?0?\d"
EXERCISE = re.compile(rf"(?:{FULL_NAMES}|(?<![^\W_]){SHORT_NAMES}(?![^\W_]))(?:[-_ ]\d$)?", re.I)
COPY = re.compile(
    rf"^copy{GAP}of{GAP}|\(\d+\)|(?<![^\W_])(?:copy{GAP}?\d*|final|v\d+|untitled\d*|checkpoint"
    r"|solutions?|solved|answers|homework|exercises|notebooks|my-course)(?![^\W_])",
    re.IGNORECASE,
)
# Other loose files, such as a class list, are nobody's hand-in.
HAND_IN = re.compile(r"(?<!^index)\.(pdf|html?|py|docx?|url|webloc|zip|rar|7z)$", re.IGNORECASE)


def person_in(name: str) -> str:
    """What is left of a name without the exercise's name and the marks of a copy."""
    stem = COPY.sub(" ", HAND_IN.sub("", NOTEBOOK.sub("", name))).strip(" _.-")
    return " ".join(part.strip(" _.-") for part in EXERCISE.split(stem)).strip(" _.-()")


def is_part_of_a_hand_in(folder: str) -> bool:
    """A folder such as exercises/ or ex1/ is not a student."""
    return folder.lower() in ("exercises", "notebooks", "my-course") or bool(
        EXERCISE.fullmatch(folder)
    )


def folder_owners(uploads: list[Upload], root: str) -> dict[Parts, Owner]:
    paths = {upload.parts: upload.parts for upload in uploads if not is_ignored(upload)}
    while True:
        paths = {parts: without_structure(below) for parts, below in paths.items()}
        folders = {below[0] for below in paths.values() if len(below) > 1}
        loose = [below[0] for below in paths.values() if len(below) == 1 and is_hand_in(below[0])]
        if loose or len(folders) != 1:
            break
        inside = {parts: below[1:] for parts, below in paths.items() if len(below) > 1}
        if not holds_a_class([without_structure(below) for below in inside.values()]):
            break
        root, paths = folders.pop().removesuffix(".zip"), inside
    problems = {upload.parts for upload in uploads if upload.problem}
    owners = {}
    for parts, (first, *rest) in paths.items():
        if rest and not is_zip(first):
            owners[parts] = Owner("folder", first, first)
        elif rest or is_hand_in(first) or (first and parts in problems):
            name = person_in(first) or root
            owners[parts] = Owner("file", name, name)
    return owners


def is_ignored(upload: Upload) -> bool:
    """A loose lesson must not be taken for a student. In a folder, it shows that they exist."""
    lesson = upload.notebook and upload.notebook.is_lesson
    return bool(lesson and len(without_structure(upload.parts)) == 1)


def is_hand_in(name: str) -> bool:
    return bool(NOTEBOOK.search(name) or HAND_IN.search(name))


def without_structure(parts: Parts) -> Parts:
    while len(parts) > 1 and is_part_of_a_hand_in(parts[0]):
        parts = parts[1:]
    return parts


def holds_a_class(paths: list[Parts]) -> bool:
    """Whether a lone folder wraps several students' work, or is one student's."""
    loose = [parts[0] for parts in paths if len(parts) == 1 and NOTEBOOK.search(parts[0])]
    if not loose:
        return any(len(parts) > 1 and is_hand_in(parts[-1]) for parts in paths)
    people = {person_in(name).casefold() for name in loose}
    people |= {parts[0] for parts in paths if len(parts) > 1 and NOTEBOOK.search(parts[-1])}
    return len(people - {""}) > 1 or any(EXERCISE.search(n) and person_in(n) for n in loose)
