"""The names that learning platforms give to downloaded files, and what they say of the owner."""

import re
from collections import defaultdict
from dataclasses import dataclass
from os.path import commonprefix
from time import strptime

from errorlab.display.wording import printable
from errorlab_tools.grader import Layout
from errorlab_tools.grader.notes import Say
from errorlab_tools.grader.submissions.uploads import Parts, Upload, is_zip


@dataclass(frozen=True)
class Owner:
    """What a path says. Of two files in one `series`, that with the higher `when` is the later."""

    layout: Layout
    id: str
    name: str
    late: bool = False
    when: tuple[int, ...] = ()
    series: str = ""
    attachment: str = ""  # The name under which Canvas takes this file back.
    sure: bool = True  # If not, the id counts only together with that student's name.
    rest: str = ""  # What else in the path could be a name, as "bo" in late/bo_ex1.ipynb.
    doubt: Say | None = None


Owners = dict[Parts, Owner]
Found = dict[Parts, re.Match[str]]

CANVAS = re.compile(
    r"""(?: (?:LATE_)?anon_(?P<anonymous>[^\W_]+)
          | (?P<name>.*?)(?:_LATE)?_(?P<id>[1-9][0-9]{0,19}) )
        _ (?: (?P<file>[1-9][0-9]{0,19})_ | (?=(?:link|text)\.html$) ) (?P<original>.+)""",
    re.VERBOSE,
)
# People type capitals, spaces and dates, and Canvas puts none of them before its numbers.
TYPED = re.compile(r"(?!anon_)\D*?([A-Z\s.()]|_\d\d?_\d\d?_20[2-9]\d\D|_20[2-9]\d_\d\d?_\d\d?\D)")
A_CLASS = 3  # So many ids in one folder are not a coincidence of students' own numbering.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]")
BLACKBOARD = re.compile(r"(?P<head>.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_|\.txt$)")
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<user>.+)\)\s*$", re.MULTILINE)
BRIGHTSPACE = re.compile(
    r"(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?) - (?P<time>[^-]*\b[0-9]{4}\b[^-]*?)(?: - |$)"
)
CLOCK = re.compile(r"(\d\d?)[_:]?(\d\d)\s(?=[AP]M)")


def canvas(uploads: list[Upload], named: bool) -> Owners:
    """`leesam_LATE_123_456_file.ipynb`: a name in small letters, the user's id and the file's.

    Students number their own files much like that, so each folder must look like a download.
    """
    folders: dict[Parts, Found] = defaultdict(dict)
    for parts, found in named_like(CANVAS, uploads).items():
        is_a_file = found.string == parts[-1] or is_zip(found.string)
        if is_a_file and (named or not TYPED.match(found.string.replace("LATE_", ""))):
            folders[parts[: parts.index(found.string)]][parts] = found
    owners: Owners = {}
    for folder, files in folders.items():
        people = {found.group("anonymous", "id", "name") for found in files.values()}
        ids, names = {person[:2] for person in people}, {person[::2] for person in people}
        # Canvas never gives one student two files of one name. stat_301_4711_ex1 and its like do.
        attachments = {f.string: f.group("anonymous", "id", "original") for f in files.values()}
        distinct = 2 * len({*attachments.values()}) > len(attachments)
        if named or (distinct and (len(names) > 1 or not folder)):
            sure = named or A_CLASS <= len(ids) == len(people)
            owners |= {parts: canvas_owner(found, sure) for parts, found in files.items()}
    return owners


def canvas_owner(found: re.Match[str], sure: bool) -> Owner:
    id = found["id"] or found["anonymous"]
    return Owner(
        Layout.CANVAS,
        id,
        f"anon_{id}" if found["anonymous"] else found["name"] or id,
        late="LATE_" in found.string[: found.start("original")],
        # A higher number is a later upload, but only a file of the same name is surely a new
        # version. Canvas adds -1, -2 to such a name.
        when=(int(found["file"]),) if found["file"] else (),
        series=re.sub(r"-\d+(?=\.\w+$)", "", found["original"]),
        attachment=found.string if found["file"] else "",
        sure=sure and bool(found["id"]),  # An anonymous id is not the gradebook's.
    )


def moodle(uploads: list[Upload], named: bool) -> Owners:
    """`Full Name_123_assignsubmission_file/`. For a group, the name and number are the group's."""
    return {
        parts: Owner(Layout.MOODLE, id, found["name"] or id, sure=named)
        for parts, found in named_like(MOODLE, uploads).items()
        if (id := found["id"] or found["name"])
    }


def blackboard(uploads: list[Upload], _named: bool) -> Owners:
    """`assignment_user_attempt_2026-12-05-11-49-00_file.ipynb`, each attempt with a receipt.

    Assignment and username may both hold underscores. The receipt says where one ends.
    """
    files, people = named_like(BLACKBOARD, uploads), {}
    for upload in uploads:
        found, receipt = files.get(upload.parts), RECEIPT.match(upload.receipt)
        if found and receipt and found["head"].endswith(receipt["user"]):
            people[found["head"]] = receipt["user"], printable(receipt["name"])
    assignment = commonprefix([found["head"] for found in files.values()]).rfind("_") + 1
    owners = {}
    for parts, found in files.items():
        user = found["head"][assignment:] or found["head"]
        when = tuple(map(int, found["time"].split("-")))
        owners[parts] = Owner(
            Layout.BLACKBOARD, *people.get(found["head"], (user, user)), when=when
        )
    return owners


def brightspace(uploads: list[Upload], _named: bool) -> Owners:
    """`123-456 - Full Name - Dec 5, 2026 1149 AM - file.ipynb`, or a folder of that name."""
    return {
        parts: Owner(Layout.BRIGHTSPACE, found["id"], found["name"], when=moment(found["time"]))
        for parts, found in named_like(BRIGHTSPACE, uploads).items()
    }


def moment(text: str) -> tuple[int, ...]:
    """Empty in another language."""
    try:
        time = strptime(CLOCK.sub(r"\1:\2 ", text.strip()), "%b %d, %Y %I:%M %p")
    except ValueError:
        return ()
    return time.tm_year, time.tm_mon - 1, *time[2:5]


def named_like(pattern: re.Pattern[str], uploads: list[Upload]) -> Found:
    """The uploads with a part of their path that matches, each with its outermost match."""
    return {
        upload.parts: found
        for upload in uploads
        if (found := next(filter(None, map(pattern.match, upload.parts)), None))
    }


PLATFORMS = {
    Layout.MOODLE: moodle,
    Layout.BLACKBOARD: blackboard,
    Layout.BRIGHTSPACE: brightspace,
    Layout.CANVAS: canvas,
}
