"""Doubts about a mark that only the rest of the class, or the record, can show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from errorlab.display.wording import numbered
from errorlab.exercises.case_study.names import SAMPLE_STUDENT
from errorlab_tools.grader import Layout
from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.grader.names import unseparated
from errorlab_tools.grader.notes import Note, Say
from errorlab_tools.grader.submissions.students import Roll, Student


def add_doubts_from_the_class(marks: list[Mark]) -> None:
    everyone = Roll([mark for mark in marks if not mark.doubt])
    holders, versions = defaultdict(list), defaultdict(set)
    for mark in marks:
        holders[mark.case].append(mark)
        versions[mark.team].add(tuple(file.notebook for file in mark.kept.values()))
    has_a_class = any(mark.source.is_platform for mark in marks)
    for mark in marks:
        notes = mark.noted
        if mark.doubt:
            notes.insert(0, mark.doubt)
        if mark.case:
            notes += about_the_case(mark, holders[mark.case], everyone.called(mark.case))
        if not has_a_class:
            notes += about_loose_names(mark)
        if len(versions[mark.team]) > 1:
            notes.append(Say.GROUP_DIFFERS.note())
        if mark.entry.draft and any(file.owner.layout == Layout.MOODLE for file in mark.files):
            notes.append(Say.DRAFT.note())


def about_loose_names(mark: Mark) -> Iterator[Note]:
    """With no class to hold them against, names may part one student's work, or join several's."""
    lacking = set(mark.scheme.keys).difference(mark.counted)
    if lacking and mark.source == Layout.FILES:
        yield Say.PERHAPS_SPLIT.note(exercises=numbered(lacking))
    files = [file for file in mark.kept.values() if any(map(str.isalpha, file.owner.rest))]
    if len({unseparated(file.owner.rest) for file in files}) > 1:
        yield Say.PERHAPS_JOINED.note(files=[file.name for file in files])


def about_the_case(mark: Mark, holders: list[Mark], named: set[Student]) -> Iterator[Note]:
    """One `student` gives one case. It belongs to whoever has that name or id."""
    team = mark.team
    if mark.case == SAMPLE_STUDENT:
        yield Say.SAMPLE_CASE.note()
    elif others := sorted(s.label for s in {*holders, *named} if s.team != team):
        if all(student.team != team for student in named):
            yield Say.BORROWED_CASE.note()
        yield Say.CASE_SHARED_WITH.note(case=mark.case, others=others[:10])


@dataclass(frozen=True)
class Basis:
    """A student's settling lines in adjustments.csv, and their work when those were added."""

    lines: list[float]
    earned: float  # Before any reweighting.
    doubts: list[str]  # Their kinds.


def doubt_outdated_lines(marks: list[Mark], recorded: Mapping[str, Basis]) -> dict[str, Basis]:
    """Returns what to record. Points given for a PDF must not add to its later notebook's."""
    bases = {}
    for mark in (mark for mark in marks if mark.granted):
        earned = sum(counted.points for counted in mark.counted.values())
        then = recorded.get(mark.id)
        if not then or then.lines != mark.granted:
            then = Basis(mark.granted, earned, mark.doubts)
        bases[mark.id] = then
        perhaps_twice = earned > then.earned and any(mark.granted)
        new_doubt = {*mark.doubts} - {*then.doubts} or (mark.doubts and earned != then.earned)
        if perhaps_twice or new_doubt:
            mark.noted.insert(0, Say.LINES_OUTDATED.note())
    return bases
