"""The pages for the instructor: the class report, and the guide for marking written answers."""

import statistics
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass

from errorlab.checking.verdicts import Cause, Status, Verdict
from errorlab.display.wording import format_number, listed
from errorlab_tools.course.files import PACKAGE
from errorlab_tools.grader.marking.marks import Lists, Mark
from errorlab_tools.grader.similar.resemblances import Resemblance
from errorlab_tools.pages import render

MARKING = PACKAGE / "data/marking.toml"


@dataclass(frozen=True)
class Mistake:
    """Within one exercise, in however many of its tasks."""

    cause: Cause
    lesson: str | None
    tasks: dict[str, None]
    made_by: dict[str, tuple[Mark, str, str | None]]  # Each with a task, and its code.


def class_report(
    marks: list[Mark], links: dict[str, str], similar: list[Resemblance], lists: Lists
) -> bytes:
    scheme = marks[0].scheme
    totals = [mark.points for mark in marks if mark.points is not None]
    tenths = Counter(min(9, 10 * total // scheme.maximum) for total in totals)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for mark in marks:
        for name, verdict in mark.verdicts.items():
            outcomes[name][verdict.status] += 1
    return render(
        "report.html",
        marks=marks,
        by_id={mark.id: mark for mark in marks},
        scheme=scheme,
        links=links,
        lists=lists,
        marked=len(totals),
        median=statistics.median(totals or [0]),
        bins=[(scheme.maximum * tenth / 10, tenths[tenth]) for tenth in range(10)],
        outcomes=outcomes,
        mistakes=mistakes_of(marks),
        similar=similar,
    ).encode()


def mistakes_of(marks: list[Mark]) -> list[Mistake]:
    """The commonest first. One that only follows from another wrong answer is not counted."""
    found: dict[object, Mistake] = {}
    for mark in marks:
        for key, counted in mark.counted.items():
            for task, verdict in counted.attempt.verdicts.items():
                for cause in own_causes(verdict):
                    new = Mistake(cause, counted.part.lessons.get(task), {}, {})
                    mistake = found.setdefault((key, cause.name or task), new)
                    mistake.tasks[task] = None
                    code = counted.attempt.code.get(task)
                    mistake.made_by.setdefault(mark.id, (mark, task, code))
    return sorted(found.values(), key=lambda mistake: -len(mistake.made_by))


def own_causes(verdict: Verdict) -> list[Cause]:
    if verdict.mistakes or verdict.status in (Status.CORRECT, Status.MISSING):
        return [cause for cause in verdict.causes if cause.name and not cause.inherited]
    return [Cause(None, "Wrong, for no cause that the grader could name.")]


def marking_guide(marks: list[Mark]) -> bytes:
    scheme, guides = marks[0].scheme, tomllib.loads(MARKING.read_text("utf-8"))
    for solution in scheme.solutions:
        guides[solution.name] = {"answer": solution.model_answer, "look_for": [solution.look_for]}
    cases = {mark.label: facts_of(mark.case) for mark in marks if mark.case}
    return render("marking_guide.html", scheme=scheme, guides=guides, cases=cases).encode()


def facts_of(student: str) -> dict[str, str]:
    """What a marker needs to know of this name's case."""
    from errorlab.exercises.case_study.cases import last_week, planted_for  # It needs pandas.

    case = planted_for(student)
    scores = case.left.apply(case.score).sort_index()
    return {
        "student": student,
        "metric": case.costs.metric,
        "baseline": format_number(case.score(last_week(case.test))),
        "leak": f"{case.leaker}, by {listed(sorted(case.leaking_feeds))}",
        "faults": listed(f"{letter}: {fault}" for letter, fault in case.faults.items()),
        "left": listed(f"{letter}: {format_number(score)}" for letter, score in scores.items()),
        "verdict": case.winner or "can't tell",
    }
