"""Walks folders and zips, and reads each notebook in them."""

import io
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from errorlab_tools import Refusal
from errorlab_tools.grader import MANIFEST, STAGE
from errorlab_tools.grader.names import tidy
from errorlab_tools.grader.submissions.notebooks import FOLDER, Notebook, Store, Unreadable

MB = 1_000_000
LARGEST_FILE = 200  # MB
DEEPEST_ZIP, DEEPEST_FOLDER = 3, 30
BATCH_LIMITS = 200_000, 20_000  # Files, and MB unpacked, for one PATH.
INNER_LIMITS = 50_000, 1_000  # The same for a zip inside a zip, with all that is inside it.

# A browser may add .txt or .json when it saves a notebook.
NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
OPENED = re.compile(rf"{NOTEBOOK.pattern}|\.zip$|_attempt_[\d-]+\.txt$", re.IGNORECASE)
CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini|\.(?!.*\.ipynb$).*|\._.*"
)

Parts = tuple[str, ...]


@dataclass
class Upload:
    """A file, by its path below the PATH. A last part of "" stands for a folder itself."""

    parts: Parts
    size: int = 0  # Of what will be unpacked or read.
    read: Callable[[], bytes] = bytes
    on_disk: Path | None = None
    inode: str = ""  # With its time. The same after a move, and another in any copy.
    problem: str = ""
    notebook: Notebook | None = None
    receipt: str = ""  # The start of a Blackboard receipt.

    @property
    def is_work(self) -> bool:
        """A notebook of the student's own, or a file that may have been one."""
        if self.notebook:
            return not self.notebook.is_lesson or bool(self.notebook.answered)
        return bool(self.problem)


@dataclass
class Allowance:
    most_files: int
    most_megabytes: int
    files: int = 0
    size: int = 0

    def spend(self, files: int, size: int) -> None:
        if self.files + files > self.most_files:
            raise Unreadable(f"holds more than {self.most_files:,} files")
        if self.size + size > self.most_megabytes * MB:
            raise Unreadable(f"unpacks to more than {self.most_megabytes:,} MB")
        self.files += files
        self.size += size


def read_uploads(path: Path, store: Store) -> list[Upload]:
    """Everything in a notebook, folder or zip, except folders of results and the solutions."""
    results = path.parent if path.name in (FOLDER, "feedback", "feedback.zip") else path
    if (results / MANIFEST).exists():
        raise Refusal(f"{path} holds results, not hand-ins. To add to them, put --out before it.")
    if is_a_zip := is_zip(path.name) and path.is_file():
        found = in_zip(path, Upload(()))
    else:
        found = on_disk(path.iterdir() if path.is_dir() else [path], ())
    try:
        uploads = opened(found, store, [Allowance(*BATCH_LIMITS)], int(is_a_zip))
    except Unreadable as error:
        raise Refusal(f"{path} {error}.") from None
    clones = {upload.parts[:-2] for upload in uploads if upload.parts[-2:-1] == ("exercises",)}
    return [upload for upload in uploads if not is_a_clones_solution(upload, clones)]


def is_a_clones_solution(upload: Upload, clones: set[Parts]) -> bool:
    """Someone who zips their whole clone has not done the work in its solutions/ folder."""
    is_there = upload.parts[-2:-1] == ("solutions",) and upload.parts[:-2] in clones
    code = upload.notebook.code if upload.notebook and is_there else []
    return "# End of solution." in "".join(code)


def on_disk(paths: Iterable[Path], above: Parts) -> Iterator[Upload]:
    for path in paths:
        parts, status = (*above, tidy(path.name)), path.lstat()
        if stat.S_ISREG(status.st_mode):
            inode = f"{status.st_ino} {status.st_mtime_ns}"
            yield Upload(parts, status.st_size, path.read_bytes, path, inode)
        elif not stat.S_ISDIR(status.st_mode) or CLUTTER.fullmatch(path.name):
            # A link could lead to a classmate's notebook.
            yield Upload(parts, problem="is a link or a special file, and was not followed")
        elif len(parts) > DEEPEST_FOLDER:
            yield Upload(parts, problem=f"is more than {DEEPEST_FOLDER} folders deep")
        else:
            yield Upload((*parts, ""))
            yield from on_disk(path.iterdir(), parts)


def in_zip(file: Path | io.BytesIO, zip: Upload) -> Iterator[Upload]:
    """zipfile never unpacks more than an entry declares, so its sizes can be trusted."""
    try:
        archive = zipfile.ZipFile(file)
    except Exception:  # zipfile raises all kinds of errors on a damaged file.
        raise Unreadable("is not a zip, or is cut short") from None
    for info in archive.infolist():
        name = info.filename
        with suppress(UnicodeError):  # macOS writes names in UTF-8, and does not say so.
            name = name.encode("cp437").decode()
        *folders, last = re.split(r"[/\\]", tidy(name))
        folders = [folder for folder in folders if folder.strip(".")][:DEEPEST_FOLDER]
        read = partial(unpack, archive, info)
        yield Upload((*zip.parts, *folders, last), info.file_size, read, inode=zip.inode)


def unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type > zipfile.ZIP_DEFLATED:
        raise Unreadable("is compressed in an unusual way, and needs zipping again")
    try:
        return archive.open(info).read(info.file_size + 1)
    except Exception:
        raise Unreadable("is damaged, or is protected by a password") from None


def opened(
    found: Iterable[Upload], store: Store, allowances: list[Allowance], zips: int
) -> list[Upload]:
    """`zips` says how deep in zips these files lie. A bad file is its owner's problem alone."""
    uploads = without_clutter(sorted(found, key=lambda upload: upload.parts))
    wanted = [u for u in uploads if OPENED.search(u.parts[-1]) and not u.problem]
    size = sum(upload.size for upload in wanted if upload.size <= LARGEST_FILE * MB)
    for allowance in allowances:
        allowance.spend(len(uploads), size)
    for upload in wanted:
        name = upload.parts[-1]
        try:
            if upload.size > LARGEST_FILE * MB and not (is_zip(name) and upload.on_disk):
                raise Unreadable(f"is larger than {LARGEST_FILE} MB")
            if NOTEBOOK.search(name):
                upload.notebook = store.add(upload.read())
            elif not is_zip(name):
                upload.receipt = upload.read()[:1000].decode("utf-8-sig", "replace")
            elif zips == DEEPEST_ZIP:
                raise Unreadable(f"is a zip nested more than {DEEPEST_ZIP} deep")
            else:
                inside = in_zip(upload.on_disk or io.BytesIO(upload.read()), upload)
                # Zips inside a student's zip share its limits, so nesting cannot multiply them.
                own = [Allowance(*INNER_LIMITS)] if zips == 1 else []
                uploads += opened(inside, store, own + allowances, zips + 1)
                upload.parts += ("",)
        except Unreadable as error:
            upload.problem = str(error)
    for upload in uploads:
        upload.read = bytes  # So that its zip can leave the memory.
    return uploads


def without_clutter(uploads: list[Upload]) -> list[Upload]:
    """Nor a folder of results, which has hidden files of ours."""
    results = {upload.parts[:-1] for upload in uploads if upload.parts[-1] in (MANIFEST, STAGE)}
    return [
        upload
        for upload in uploads
        if not any(map(CLUTTER.fullmatch, upload.parts))
        and not any(upload.parts[: len(folder)] == folder for folder in results)
    ]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")
