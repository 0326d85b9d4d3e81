"""Reads the markers in one cell of a solution, and leaves blanks in their place."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from errorlab.checking.blanks import sets
from errorlab_tools import Refusal
from errorlab_tools.course.files import Cell, source_of

GAP = r"[^\S\n]*"  # Any spaces within a line.
OPENING = re.compile(rf"(?im)^(?P<indent>{GAP})#+{GAP}solution{GAP}:(?P<answers>.*)")
CLOSING = rf"^{GAP}#+{GAP}end\s+of\s+solution{GAP}\.?{GAP}$"
BLOCK = re.compile(rf"{OPENING.pattern}\n(?P<code>(?s:.*?)){CLOSING}")
ANSWER = re.compile(r"(?i)([^\W\d]\w*)\s*\(\s*(\d+(?:[.,]\d+)?)\s*(?:points?|pts?)\s*\)")
NEAR_MISS = re.compile(r"(?i)(^|\s)#+\s*((begin|start|end)[\s_]*(of\s*)?(the\s*)?)?solution")
HIDDEN = re.compile(r"(?i)\s*[#*_]+\s*solution\s+only[*_.:]*(?!\w)")
# The model answer may follow on the same line. "Your answer should be short" is no marker.
WRITTEN = re.compile(
    r"(?im)[\s*_#]*your answer(?: to exercise [^*:\n]+)?(?:[. ]*$|[. ]*[*_:][*_.: ]*)"
)
PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
HOW_TO_MARK = (
    "Put `# Solution: mae (2 points), bias (1 point)` above the answers that it names, and "
    "`# End of solution.` below them, each on a line of its own."
)


@dataclass(frozen=True)
class SolutionCell:
    kind: str
    source: str
    tags: list[str]
    where: str  # As a message names it.
    saved: Cell

    @property
    def is_hidden(self) -> bool:
        """Colab has no way to tag a cell, so a first line can say it too."""
        return "solution" in self.tags or bool(HIDDEN.match(self.source))

    @property
    def is_written(self) -> bool:
        is_tagged = any(tag.partition("-")[0] == "answer" for tag in self.tags)
        return self.kind == "markdown" and bool(is_tagged or WRITTEN.match(self.source))

    @property
    def blank(self) -> str:
        """What is left of it for a student."""
        if self.is_hidden:
            return ""
        return PLACEHOLDER if self.is_written else BLOCK.sub(blanks_for, self.source)


@dataclass(frozen=True)
class Marked:
    """An answer that a marker names."""

    name: str
    points: float
    code: str  # Between its markers.
    cell: SolutionCell


def read_cell(saved: Cell, place: str) -> SolutionCell:
    source = source_of(saved).replace("\r\n", "\n")
    tags = [str(tag).strip().lower() for tag in saved.get("metadata", {}).get("tags", [])]
    start = textwrap.shorten(source.strip().partition("\n")[0], 50, placeholder=" …")
    cell = SolutionCell(saved["cell_type"], source, tags, f"{place} (`{start}`)", saved)
    refuse_stray_markers(cell)
    return cell


def refuse_stray_markers(cell: SolutionCell) -> None:
    """One that is left in the blank has hidden nothing."""
    is_for_answers = cell.kind == "code" and not cell.is_hidden
    if not is_for_answers and any(ANSWER.search(m[0]) for m in OPENING.finditer(cell.source)):
        raise Refusal(f"{cell.where} has a marker, but is hidden or is no code cell. Move it.")
    for line in cell.blank.split("\n"):
        if is_for_answers and NEAR_MISS.search(line):
            raise Refusal(
                f"{cell.where}: `{line.strip()}` is not understood, or is not one of a pair. "
                f"{HOW_TO_MARK} If it is no marker, reword it."
            )
        if not is_for_answers and (HIDDEN.match(line) or WRITTEN.match(line)):
            raise Refusal(
                f"{cell.where} would hand out `{line.strip()}` and what follows. Split it there, "
                "or reword it."
            )


def marked_in(cell: SolutionCell) -> Iterator[Marked]:
    for block in BLOCK.finditer(cell.source):
        answers = ANSWER.findall(block["answers"])
        if not answers or ANSWER.sub("", block["answers"]).strip(" ,;.\t"):
            raise Refusal(f"{cell.where}: `{block['answers']}` is not understood. {HOW_TO_MARK}")
        if OPENING.search(block["code"]):
            raise Refusal(f"{cell.where} has a marker that is not closed. {HOW_TO_MARK}")
        for name, number in answers:
            worth = float(number.replace(",", "."))
            points = int(worth) if worth.is_integer() else worth
            yield Marked(name, points, textwrap.dedent(block["code"]), cell)


def blanks_for(block: re.Match[str]) -> str:
    code, above = textwrap.dedent(block["code"]), block.string[: block.start()]
    blanks = []
    for name, _points in ANSWER.findall(block["answers"]):
        if head := head_of(name, code):
            blanks.append(f"{head}\n    return ...")
        elif block["indent"] and head_of(name, above):
            blanks.append("return ...")
        elif sets(code, name):
            blanks.append(f"{name} = ...")
        else:
            blanks.append(f"...  # Change {name} here.")  # `name = ...` would wipe what was given.
    return textwrap.indent("\n".join(blanks), block["indent"])


def head_of(function: str, code: str) -> str:
    """Its `def` line, or lines."""
    found = re.search(rf"(?m)^def +{function} *\((?s:.*?)\)(?: *->[^:\n]+)? *:", code)
    return found[0] if found else ""
