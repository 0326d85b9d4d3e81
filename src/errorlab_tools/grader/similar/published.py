"""What anyone could have read: the lessons, the hand-outs and the solutions of every release."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

from errorlab_tools.authoring.solutions import Solution
from errorlab_tools.course.files import PACKAGE, sources_in
from errorlab_tools.course.site.downloads import INSTALL
from errorlab_tools.grader.scheme import Part
from errorlab_tools.grader.similar.passages import Passages, in_all, of_code, of_text

# The package carries checksums, and not the solutions themselves. scripts/refresh.py writes them.
PUBLISHED = PACKAGE / "data/published.json"
RECORDED = json.loads(PUBLISHED.read_bytes())


@dataclass(frozen=True)
class Published:
    text: Passages
    solution_text: Passages  # Only what the lessons and hand-outs do not have.
    code: Passages  # What was given, and the solutions' answers: the ordinary ways to answer.


def published(*own: Solution) -> Published:
    """With the hand-outs and answers of an instructor's `own` exercises."""
    given = [*sources_in("notebooks"), *sources_in("exercises"), INSTALL]
    given += [source for solution in own for source in [*solution.handed_out, *solution.code]]
    text = in_all(of_text, given)
    solutions = frozenset(RECORDED["text"])
    return Published(
        text | solutions, solutions - text, in_all(of_code, given).union(RECORDED["code"])
    )


@lru_cache(8192)
def checksum(line: str) -> int:
    """Without where its links lead, which the site changes."""
    words = re.findall(r"\w+", re.sub(r"\]\(.*?\)", "", line))
    return crc32(" ".join(words).encode())


@cache
def given_lines(part: Part) -> set[int]:
    sources = part.solution.handed_out if part.solution else sources_in("exercises")
    lines = "\n".join(sources).split("\n")
    return {*map(checksum, lines), *RECORDED["lines"]} - {0}  # An empty line is anyone's.


def not_handed_out(text: str, part: Part) -> str:
    """The lines of a cell that are the student's own."""
    return "\n".join(line for line in text.split("\n") if checksum(line) not in given_lines(part))
