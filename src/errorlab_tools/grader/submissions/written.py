"""Reads the written answers out of a notebook as text, exactly as they were typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from errorlab_tools.authoring.markers import PLACEHOLDER
from errorlab_tools.grader.scheme import Part, Scheme
from errorlab_tools.grader.similar.published import not_handed_out

HEADING = re.compile(r"\s*#{1,6} .*In your own words.*")
END = re.compile(r"^#{1,6} +Your points|^# Exercise|^\*\*Next:", re.MULTILINE)
MARKER = re.compile(
    r"\*\*Your answer to exercise (.+?)[.:]?\*\*[.:]?|Your answer to exercise (\d)[.:]?"
)
OWN_COMMENT = re.compile(r"^[ \t]*#+(?! Solution:| End of solution\.) ?(.*)", re.MULTILINE)
NOT_PROSE = re.compile(r"^\s*[|#<].*", re.MULTILINE)  # A table's row, a heading or a badge.
# A line of code that is, or prints, several plain words in a row.
SENTENCE = re.compile(r"^(print\(f?)?[\"']*[A-Z]\w*,? (\w+,? ){3}", re.MULTILINE)
FEWEST_WORDS = 5


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    tags: tuple[str, ...] = ()


def written_answers(cells: list[Cell], parts: list[Part], scheme: Scheme) -> dict[str, str]:
    """By exercise. `parts` are those that the notebook's code is for."""
    found: dict[str, dict[str, None]] = {}
    for part, text in pieces(cells, parts, scheme):
        if text.strip():
            found.setdefault(part.key, {})[text.strip()] = None
    return {key: "\n\n".join(texts) for key, texts in found.items()}


def pieces(cells: list[Cell], parts: list[Part], scheme: Scheme) -> Iterator[tuple[Part, str]]:
    """From cells that say which answer they hold, and all in the section "In your own words"."""
    by_key = {part.key: part for part in scheme.known if part.question}
    section = None
    for cell in cells:
        source = cell.source
        if cell.is_code and not MARKER.match(source.lstrip()):
            for part in by_key.values():
                if statement := explanation_in(source, part):
                    yield part, text_of(statement)
                    source = source.replace(statement[0], "")
            if section:
                own = not_handed_out(source, section)
                is_prose = section.explanation not in own and SENTENCE.search(own)
                yield section, own if is_prose else "\n".join(OWN_COMMENT.findall(own))
            continue
        if END.search(source):
            section = None
        elif HEADING.match(source) and len(parts) == 1:
            section = by_key.get(parts[0].key)
        keys = [*map("".join, MARKER.findall(source))]
        keys += [tag.removeprefix("answer-") for tag in cell.tags if tag.startswith("answer-")]
        marked = next((by_key[key] for key in keys if key in by_key), section)
        if marked and "solution" not in cell.tags:
            if statement := explanation_in(source, marked):  # Its cell was changed to Markdown.
                source = source.replace(statement[0], text_of(statement))
            if not keys:
                source = not_handed_out(HEADING.sub("", source), marked)
            yield marked, MARKER.sub("", source).replace(PLACEHOLDER, "")


def explanation_in(source: str, part: Part) -> re.Match[str] | None:
    """The last `ex1_explanation = "..."` that has a text, unless code puts the text together."""
    if part.explanation not in source or f"{part.explanation} +=" in source:
        return None
    start = rf"^[ \t]*{re.escape(part.explanation)} *= *[rR]?"
    end = r"[ \t]*(?:#.*)?$"
    long = rf"(?P<three>\"\"\"|''')(?P<long>(?s:.*?))(?:(?P=three){end}|\Z)"
    short = rf"(?P<one>[\"'])(?P<short>(?:(?![\"'] *[+%*.] *[\w\"']).)*)(?P=one){end}"
    found = re.finditer(f"{start}(?:{long}|{short})", source, re.MULTILINE)
    return next((match for match in reversed([*found]) if text_of(match).strip()), None)


def text_of(statement: re.Match[str]) -> str:
    r"""Python's escapes are not applied, as \times in a formula is no tab."""
    return statement["long"] or re.sub(r"\\([\"'])", r"\1", statement["short"] or "")


def own_prose(prose: list[str], part: Part) -> str:
    """The longest stretch of prose that the student added to the notebook, if any."""
    added = (NOT_PROSE.sub("", not_handed_out(text, part)).strip() for text in prose)
    longest = max(added, key=len, default="")
    return longest if len(re.findall(r"[^\W\d]{2,}", longest)) >= FEWEST_WORDS else ""
