"""Reads one path, and each file's owner: a platform's id, a folder's name, or a file's."""

import re
from dataclasses import dataclass
from pathlib import Path

from errorlab_tools import Refusal
from errorlab_tools.course.files import lesson_titles
from errorlab_tools.grader import Layout
from errorlab_tools.grader.names import tidy
from errorlab_tools.grader.notes import Say
from errorlab_tools.grader.scheme import Scheme
from errorlab_tools.grader.submissions.notebooks import Store
from errorlab_tools.grader.submissions.platforms import PLATFORMS, Owner, Owners
from errorlab_tools.grader.submissions.uploads import Parts, Upload, is_zip, read_uploads

GAP = r"[\s_.-]"
EXTENSION = re.compile(r"\.(ipynb(\.txt|\.json)?|tar\.gz|(?=\d?[a-z])[a-z\d]{1,6})$", re.IGNORECASE)
# What a browser, Jupyter and Colab add to the name of a copy.
COPY = re.compile(r" ?\(\d+\)|-Copy\d+$|^Copy[ _]of[ _]")
# Other loose files, such as a class list, are nobody's work.
HAND_IN = re.compile(
    r"(?<!^index)\.(pdf|html?|py|docx?|url|zip|rar|7z|tar(\.gz)?|tgz)$", re.IGNORECASE
)
INHERITED = "inherited"  # Begins the name of a notebook that is known only from old results.
COURSE_FOLDERS = ("my-course", "exercises", "notebooks")


@dataclass(frozen=True)
class HandIn:
    """`name` is empty for a student's folder itself. `notebook` is its name in the store."""

    name: str
    owner: Owner
    notebook: str = ""
    problem: str = ""
    inode: str = ""
    arrival: int = 0  # Each path that is given gets a higher number than those before it.
    gone: bool = False  # It was not there when its path was last given.

    @property
    def is_inherited(self) -> bool:
        return self.notebook.startswith(INHERITED)

    @property
    def is_kept(self) -> bool:
        """Whether it is a notebook in the store."""
        return bool(self.notebook) and not self.is_inherited

    @property
    def contents(self) -> tuple[str, str]:
        return self.name.rpartition("/")[2], self.notebook

    @property
    def identity(self) -> object:
        """The same for this file in a later download."""
        return self.owner.id, self.owner.name, self.owner.when, self.contents


@dataclass(frozen=True)
class Delivery:
    """All that one path has given."""

    layout: Layout
    files: list[HandIn]
    layout_was_named: bool = False


def read_delivery(path: Path, store: Store, named: Layout | None) -> Delivery:
    uploads = read_uploads(path, store)
    owners = from_a_platform(uploads, named)
    if named and named.is_platform and not owners:
        raise Refusal(f"No name in {path} is one that {named.title()} makes. Omit --layout.")
    download = {parts[:depth] for parts in owners for depth in range(len(parts))}
    rest = [
        u for u in uploads if u.parts not in owners and (u.is_work or u.parts[:-1] not in download)
    ]
    root, exercise = root_name(path), exercise_pattern(store.scheme)
    places = unwrapped(rest, root, exercise)
    by_name = {u.parts: o for u in rest if (o := by_its_name(u, places[u.parts], named, exercise))}
    if not owners and all(owner.doubt for owner in by_name.values()):
        by_name = dict.fromkeys(by_name, Owner(Layout.FOLDERS, root, root))  # It is one student's.
    owners |= by_name
    if not owners:
        raise Refusal(f"Found nobody's work in {path}. Give a download, a folder or a notebook.")
    files = [hand_in(upload, owners[upload.parts]) for upload in uploads if upload.parts in owners]
    with_files = {file.owner.id for file in files if file.name}
    files = [file for file in files if file.name or file.owner.id not in with_files]
    first, *_ = owners.values()
    return Delivery(named or first.layout, files, bool(named))


def hand_in(upload: Upload, owner: Owner) -> HandIn:
    name = "/".join(upload.parts) if upload.parts[-1] and not upload.receipt else ""
    digest = upload.notebook.digest if upload.notebook else ""
    return HandIn(name, owner, digest, upload.problem, upload.inode)


def from_a_platform(uploads: list[Upload], named: Layout | None) -> Owners:
    """A path is a platform's download if at least half of the work in it is named so."""
    work = [upload for upload in uploads if upload.is_work] or uploads
    for layout, read in PLATFORMS.items():
        owners = read(uploads, bool(named)) if named in (None, layout) else {}
        if owners and (named or 2 * sum(upload.parts in owners for upload in work) >= len(work)):
            return owners
    return {}


def by_its_name(
    upload: Upload, place: Parts, named: Layout | None, exercise: re.Pattern[str]
) -> Owner | None:
    """A folder is a student, and so is a loose file's name."""
    file = next(filter(is_zip, place), place[-1])
    stem = EXTENSION.sub("", file) or file
    before, *after = (side.strip(" _.-()") for side in exercise.split(COPY.sub("", stem), 1))
    if place[0] != file and named != Layout.FILES:
        folder = COPY.sub("", place[0]) or place[0]
        rest = place[1] if place[1] != file else before if after else ""
        return Owner(Layout.FOLDERS, folder, folder, rest=rest)
    if not (upload.notebook or upload.problem or HAND_IN.search(file) or after):
        return None
    if name := before or "".join(after):
        return Owner(Layout.FILES, name, name, rest="".join(after) if before else "")
    return Owner(Layout.FILES, stem, stem, doubt=Say.NAMELESS)


def exercise_pattern(scheme: Scheme) -> re.Pattern[str]:
    """`ex1`, or the whole name of an exercise's or a lesson's file, as a word of its own.

    A last digit, as in `ex1-2`, numbers a copy, and is no student's id.
    """
    files = sorted([*(part.file for part in scheme.known), *lesson_titles()], key=len, reverse=True)
    names = "|".join(GAP.join(map(re.escape, re.split(GAP, file))) for file in files)
    word = rf"(?<![^\W_])(?:{names}|ex(?:ercise)?[\s_.-]?0?\d)(?![^\W_])(?:[ -]\d$)?"
    return re.compile(word, re.IGNORECASE)


def unwrapped(uploads: list[Upload], root: str, exercise: re.Pattern[str]) -> dict[Parts, Parts]:
    """Each path without the course's own folders, and without a folder around the whole class.

    That is one around all the work, which has the path's name or holds only several folders.
    """
    places = {}
    for upload in uploads:
        *folders, file = upload.parts
        kept = [f for f in folders if f not in COURSE_FOLDERS and not exercise.fullmatch(f)]
        places[upload.parts] = (*kept, file)
    while work := [places[upload.parts][:-1] for upload in uploads if upload.is_work]:
        top, inside = work[0][:1], {folders[1:2] for folders in work}
        is_wrapper = top in [(root,), (f"{root}.zip",)] or (len(inside) > 1 and all(inside))
        if not is_wrapper or any(folders[:1] != top for folders in work):
            break
        places |= {parts: place[1:] for parts, place in places.items() if place[:-1][:1] == top}
    return places


def root_name(path: Path) -> str:
    folder = path if path.is_dir() or is_zip(path.name) else path.parent
    name = folder.parent.name if folder.name == "exercises" else folder.name
    return tidy(COPY.sub("", name.removesuffix(".zip"))) or "student"
