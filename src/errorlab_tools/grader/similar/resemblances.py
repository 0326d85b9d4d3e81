"""Finds the four kinds of resemblance, in a time that grows in step with the class."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, groupby

from errorlab.display.wording import numbered
from errorlab_tools.grader.similar.passages import Passages, in_all, of_code, of_text, quoted
from errorlab_tools.grader.similar.published import Published

SOLUTIONS = "solutions"
SOLUTION_MARKER = "# End of solution."
MOST_LISTED = 10  # Classmates, for one student.

# How many passages make a resemblance. Fifteen passages of text are twenty words in a row.
ENOUGH_TEXT, ENOUGH_CODE = 15, 30
ENOUGH_SHARE = 0.6  # Of the shorter of the two.
FEW = 5  # A passage that more answers have is a usual way to put it.
CHANCE_MATCHES = 0.1  # How many pairs in a whole class may be expected to match by chance.


class Kind(StrEnum):
    """Each says what is alike, and never why: only a person can find that out."""

    SOLUTION_TEXT = "In {}, a passage has the wording of the published solutions."
    WRITTEN_ANSWER = "In {}, the written answers share most of their wording."
    UNUSUAL_CODE = "In {}, both have code that few others have, apart from names and spacing."
    ALL_CODE = "In {}, all the code is the same, apart from names and spacing. That is rare."


@dataclass(frozen=True, eq=False)
class Work:
    """The notebook that counted for one student in one exercise."""

    student: str
    exercise: str
    code_cells: Sequence[str]
    markdown_cells: Sequence[str]
    written: str

    @property
    def texts(self) -> list[str]:
        return [*self.code_cells, *self.markdown_cells, self.written]


@dataclass(frozen=True)
class Resemblance:
    """All that is alike in the work of one pair."""

    student: str
    to: str  # A student's id, or SOLUTIONS.
    why: str
    passages: list[str]  # As each of the two has it.


@dataclass(frozen=True)
class Match:
    kind: Kind
    works: list[Work]  # Two, or one that is like the solutions.
    shared: Passages


Evidence = dict[Work, Passages]


def resemblances(works: Iterable[Work], known: Published) -> list[Resemblance]:
    """The works of one student follow each other."""
    matches, written, code = [], {}, {}
    for work in works:
        # Within one cell: everyday phrases from all over a notebook must not add up.
        for text in work.texts:
            shared = known.solution_text.intersection(of_text(text))
            if len(shared) >= ENOUGH_TEXT or SOLUTION_MARKER in text:
                matches.append(Match(Kind.SOLUTION_TEXT, [work], shared))
        written[work] = in_all(of_text, [work.written]) - known.text
        code[work] = in_all(of_code, work.code_cells) - known.code
    for exercise in {work.exercise for work in code}:
        answers = {work: own for work, own in written.items() if work.exercise == exercise}
        # The same answer word for word is evidence, however many have it.
        versions = Counter(answers.values())
        usual = usual_in(versions)
        answers = {w: own if versions[own] > 1 else own - usual for w, own in answers.items()}
        matches += alike(Kind.WRITTEN_ANSWER, answers, ENOUGH_TEXT)
        usual = usual_in(code[work] for work in answers)
        matches += alike(Kind.UNUSUAL_CODE, {w: code[w] - usual for w in answers}, ENOUGH_CODE)
    return [*by_pair([*matches, *same_code_throughout(code)])]


def usual_in(answers: Iterable[Passages]) -> set[int]:
    times_seen = Counter(chain.from_iterable(answers))
    return {passage for passage, times in times_seen.items() if times > FEW}


def alike(kind: Kind, evidence: Evidence, enough: int) -> Iterator[Match]:
    """Two works that have most of their passages in common."""
    holders: dict[int, list[Work]] = defaultdict(list)
    for work, own in evidence.items():
        # Only a passage's first few holders are tried, so no student meets the whole class.
        met = Counter(other for passage in own for other in holders[passage][:MOST_LISTED])
        for other, _ in met.most_common(MOST_LISTED):
            shared = own & evidence[other]
            if len(shared) >= max(enough, ENOUGH_SHARE * min(len(own), len(evidence[other]))):
                yield Match(kind, [other, work], shared)
        for passage in own:
            holders[passage].append(work)


def same_code_throughout(code: Evidence) -> Iterator[Match]:
    """Each answer may be a usual one, but the same choice of them in every exercise is not."""
    by_student = [list(works) for _, works in groupby(code, lambda work: work.student)]
    first: dict[object, list[Work]] = {}
    handed_in = Counter(work.exercise for work in code)
    times_seen = Counter((work.exercise, own) for work, own in code.items())
    for works in by_student:
        versions = tuple((work.exercise, code[work]) for work in works)
        chance = math.prod(times_seen[version] / handed_in[version[0]] for version in versions)
        is_enough = sum(len(code[work]) for work in works) >= ENOUGH_CODE
        others = first.setdefault(versions, works)
        if (
            others != works
            and is_enough
            and chance * math.comb(len(by_student), 2) < CHANCE_MATCHES
        ):
            for work, other in zip(works, others, strict=True):
                yield Match(Kind.ALL_CODE, [other, work], code[work])


def by_pair(matches: list[Match]) -> Iterator[Resemblance]:
    pairs = defaultdict(list)
    for match in matches:
        match.works.sort(key=lambda work: work.student)
        student, other, *_ = [*(work.student for work in match.works), SOLUTIONS]
        pairs[student, other].append(match)
    for pair, found in sorted(pairs.items()):
        exercises = {kind: {m.works[0].exercise for m in found if m.kind is kind} for kind in Kind}
        why = " ".join(kind.format(numbered(keys)) for kind, keys in exercises.items() if keys)
        longest = max(found, key=lambda match: len(match.shared))
        yield Resemblance(*pair, why, [quote(work, longest) for work in longest.works])


def quote(work: Work, match: Match) -> str:
    if match.kind in (Kind.UNUSUAL_CODE, Kind.ALL_CODE):
        return quoted(of_code, work.code_cells, match.shared)
    return quoted(of_text, work.texts, match.shared) if match.shared else SOLUTION_MARKER
