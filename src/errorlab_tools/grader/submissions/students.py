"""Gathers the files of every path by student. An owner must be a whole id or name in the class."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count, product

from errorlab.display.wording import listed
from errorlab_tools import Refusal
from errorlab_tools.grader import Layout
from errorlab_tools.grader.gradebooks.model import Entry, Gradebook
from errorlab_tools.grader.names import as_excel_saves, in_order, spellings, tidy, unseparated
from errorlab_tools.grader.notes import Note, Say
from errorlab_tools.grader.submissions.deliveries import HandIn
from errorlab_tools.grader.submissions.platforms import Owner

DROPPED_BY_MOODLE = re.compile(r"""[&<>"`|':\\/]""")  # From the name of a file.


@dataclass(eq=False)
class Student:
    id: str
    name: str
    source: Layout
    entry: Entry = Entry()  # Their row in the gradebook, or an empty one.
    files: list[HandIn] = field(default_factory=list)
    doubt: Note | None = None  # About whose the files are.

    @property
    def team(self) -> str:
        """The same for all the members of a group, and for nobody else."""
        uploads = (f"{f.owner.name} {f.owner.when}" for f in self.files if f.owner.attachment)
        return self.entry.group or min(uploads, default=f"id {self.id}")

    @property
    def label(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"


class Roll:
    """Finds students by a whole id or a whole name."""

    def __init__(self, students: Collection[Student]) -> None:
        self.by_id = {student.id: student for student in students}
        self.by_text, self.groups = defaultdict(set), defaultdict(list)
        for student in students:
            id, entry = student.id, student.entry
            for spelling in spellings(id, as_excel_saves(id), student.name, *entry.other_ids):
                self.by_text[spelling].add(student)
            if entry.group:
                self.groups[unseparated(DROPPED_BY_MOODLE.sub("", entry.group))].append(student)

    def called(self, text: str) -> set[Student]:
        return {student for spelling in spellings(text) for student in self.by_text[spelling]}

    def place(self, owner: Owner) -> Collection[Student] | Say:
        """Whose a file is, or why that cannot be said."""
        if not owner.layout.is_platform:
            found = self.called(owner.id)
            if found and owner.layout == Layout.FILES:  # 301_ex1_Ana_Ruiz may not be 301's.
                found |= self.called(owner.rest)
            return Say.SEVERAL if len(found) > 1 else found or Say.NOBODY
        if owner.layout == Layout.MOODLE and (members := self.groups.get(unseparated(owner.name))):
            return members
        student = self.by_id.get(owner.id)
        if not student or student.source != owner.layout:
            return Say.NOBODY
        is_sure = owner.sure and not self.groups  # A group's number may be a participant's too.
        return [student] if is_sure or agree(owner, student) else Say.OTHER_NAME

    def meant_by(self, who: str, name: str = "") -> set[Student]:
        """In a row of a sheet. Its `name` tells apart ids that Excel has rounded alike."""
        who = tidy(who).removeprefix("'")
        if who in self.by_id:
            return {self.by_id[who]}
        return self.called(who) & self.called(name) or self.called(who)

    def id_of(self, who: str, where: str, name: str = "") -> str:
        ids = sorted(student.id for student in self.meant_by(who, name))
        if len(ids) != 1:
            raise Refusal(
                f"{where}: {who!r} fits {listed(ids[:10]) or 'no student'}. Use one id from "
                "grades.csv or, if Excel rounds it, the name. Change or remove a row for an old id."
            )
        return ids[0]


def agree(owner: Owner, student: Student) -> bool:
    """A platform may leave out a part of a name, or all of it."""
    unnamed = owner.name == owner.id or student.name == student.id
    pairs = product(spellings(owner.name), spellings(student.name))
    return unnamed or any(a in b or b in a for a, b in pairs)


def students_of(files: list[HandIn], book: Gradebook | None) -> list[Student]:
    enrolled = class_of(files, book)
    roll, others = Roll(enrolled), {}
    holders = {f.notebook: f.owner for f in files if f.is_kept and f.arrival and not f.gone}
    for file in files:
        owner, doubt = file.owner, file.owner.doubt
        place = roll.place(owner) if enrolled else []
        if isinstance(place, Say):
            doubt, place = doubt or place, []
        is_elsewhere = file.gone and holders.get(file.notebook, owner).id != owner.id
        if is_elsewhere and doubt:
            continue  # It was renamed, as its note asked.
        if is_elsewhere and file.arrival == 0:  # 0.2.0 kept no inode, which would show a move.
            doubt = Say.PERHAPS_MOVED
        if not place:
            key = unseparated(owner.id), unseparated(owner.name), owner.doubt
            if key not in others:
                others[key] = Student(owner.id, owner.name, owner.layout)
            place = [others[key]]
        for student in place:
            student.files.append(file)
            if doubt and file.name:
                student.doubt = doubt.note(file=file.name, owner=owner.id, layout=owner.layout)
    if book and not any(student.files for student in enrolled):
        raise Refusal(
            f"Nobody who handed in is in {book.sheet.name}. Use the download and the sheet of one "
            "assignment, or name each file or folder with a student's whole id or name. An "
            "anonymous Canvas download cannot be matched, and a group's may need --layout canvas."
        )
    everyone, taken = [*enrolled, *others.values()], set()
    for student in everyone:  # The first keeps an id that others have too.
        id, copies = student.id, count(1)
        while student.id in taken:
            student.id = f"{id}#{next(copies)}"
        taken.add(student.id)
    return sorted(everyone, key=lambda student: (in_order(student.name), student.id))


def class_of(files: list[HandIn], book: Gradebook | None) -> list[Student]:
    """Those in the gradebook or, without one, those in the platforms' downloads."""
    if book:
        return [Student(e.id, e.name or e.id, book.platform, e) for e in book.entries]
    first = {file.owner.id: file.owner for file in files[::-1] if file.owner.layout.is_platform}
    return [Student(owner.id, owner.name, owner.layout) for owner in first.values()]
