"""Every file of a results folder, made from the marks."""

import re
from collections import defaultdict
from dataclasses import dataclass

from errorlab.display.wording import numbered
from errorlab_tools.authoring.solutions import files_of
from errorlab_tools.grader.exports import pages, report, tables
from errorlab_tools.grader.exports.archives import archive_of
from errorlab_tools.grader.exports.gradebook import NOTHING, UNMARKED, fill
from errorlab_tools.grader.gradebooks.model import Gradebook
from errorlab_tools.grader.marking.marks import Lists, Mark, Standing
from errorlab_tools.grader.notes import Say
from errorlab_tools.grader.similar.published import published
from errorlab_tools.grader.similar.resemblances import Resemblance, Work, resemblances
from errorlab_tools.grader.submissions.notebooks import Store

REPORT, GUIDE, ARCHIVE = "report.html", "marking-guide.html", "feedback.zip"
RESERVED = re.compile(r"(?i)(grades|adjustments|written.*)\.csv|\..*|[^.]*|.*\.(json|html|zip)")


@dataclass(frozen=True)
class Results:
    marks: list[Mark]
    similar: list[Resemblance]
    book: Gradebook | None
    lists: Lists
    files: dict[str, bytes]


def results_of(marks: list[Mark], book: Gradebook | None, store: Store) -> Results:
    similar, lists, files, links = alike(marks, store), lists_of(marks), {}, {}
    if book:
        files[book.sheet.name] = fill(book, marks, lists)
    if archive := archive_of(marks, store, lists):
        files[ARCHIVE] = archive
    for mark, stem in zip(marks, pages.page_stems(marks), strict=True):
        link = links[mark.id] = f"feedback/{stem}.html"
        notebooks = {key: store.link(file.notebook, stem) for key, file in mark.kept.items()}
        files[link] = pages.feedback_page(mark, notebooks)
    files[REPORT] = report.class_report(marks, links, similar, lists)
    files[tables.GRADES] = tables.grades_csv(marks)
    files[tables.JSON] = tables.results_json(marks, links, similar)
    if store.scheme.written_points:
        files[GUIDE] = report.marking_guide(marks)
    for solution in store.scheme.solutions:
        files |= files_of(solution)
    return Results(marks, similar, book, lists, files)


def alike(marks: list[Mark], store: Store) -> list[Resemblance]:
    """A group's work is compared once, under one of its members."""
    works = []
    for mark in {mark.team: mark for mark in marks}.values():
        for key, file in mark.kept.items():
            notebook, written = store.notebook(file.notebook), mark.written.get(key, "")
            works.append(Work(mark.id, key, notebook.code, notebook.prose, written))
    return resemblances(works, published(*store.scheme.solutions))


def lists_of(marks: list[Mark]) -> Lists:
    """The students who need a word. The summary and the report show the same."""
    lists: Lists = defaultdict(dict)
    for mark in marks:
        if mark.unmarked:
            lists[UNMARKED][mark] = numbered(mark.unmarked)
        if mark.own_points and mark.has_mark:
            before = "no mark" if mark.unadjusted is None else mark.unadjusted
            lists["Adjusted"][mark] = f"from {before} to {mark.points} of {mark.scheme.maximum}"
        if mark.late and not mark.own_points:
            lists["Late, with no points taken off"][mark] = ""
        if any(note.kind == Say.LATER_COUNTS for note in mark.noted):
            lists["A later attempt replaced an earlier one"][mark] = ""
        if mark.standing == Standing.NO_SUBMISSION and not mark.has_mark:
            lists[NOTHING][mark] = ""
    return lists
