"""Reads the written answers out of a notebook as text, exactly as they were typed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from errorlab_tools.authoring.markers import PLACEHOLDER
from errorlab_tools.course.files import Cell
from errorlab_tools.grader.scheme import Part, Scheme
from errorlab_tools.grader.similar.published import not_handed_out

HEADING = re.compile(r"\s*#{1,6} .*In your own words.*")
END = re.compile(r"^#{1,6} +Your points|^# Exercise|^\*\*Next:", re.MULTILINE)
MARKER = re.compile(
    r"\*\*Your answer to exercise (.+?)[.:]?\*\*[.:]?|Your answer to exercise (\d)[.:]?"
)
# 0.1.0 asked for `ex1_explanation = "..."`. Python would read \times in a formula as a tab, so a
# text that stands alone is read from the source. One that code puts together needs a run.
VARIABLE = re.compile(
    r"""^[ \t]*ex(?P<key>\d)_explanation\ *=\ *[rR]?
        (?: (?P<three>\"\"\"|\'\'\')  (?P<long>(?s:(?!(?P=three)[^"']).)*?)  (?:(?P=three)|\Z)
          | (?P<one>["'])(?!(?P=one){2})  (?P<short>(?:(?!["']\ *[+%*.]\ *[\w"']).)*)  (?P=one) )
        [ \t]*(?:\#.*)?$
        (?!(?s:.*)^ex\d_explanation\ (?:\+=|=\ *[rf]?(?:\"\"\"\s*|["'])\w))""",
    re.MULTILINE | re.VERBOSE,
)
NAMED = re.compile(r"^ex\d_explanation", re.MULTILINE)
OWN_COMMENT = re.compile(r"^[ \t]*#+(?! Solution:| End of solution\.) ?(.*)", re.MULTILINE)
# A line of code that is, or prints, several plain words in a row.
SENTENCE = re.compile(r"^(print\(f?)?[\"']*[A-Z]\w*,? (\w+,? ){3}", re.MULTILINE)
NOT_PROSE = re.compile(r"^\s*[|#<].*", re.MULTILINE)  # A table's row, a heading or a badge.
FEWEST_WORDS = 5


def written_answers(cells: list[Cell], parts: list[Part], scheme: Scheme) -> dict[str, str]:
    """By exercise. `parts` are those that the notebook's code is for."""
    asked = {part.key for part in scheme.known if part.question}
    found = defaultdict(list)
    for key, text in pieces(cells, parts, asked):
        if key in asked and text.strip():
            found[key].append(text.strip())
    return {key: "\n\n".join(dict.fromkeys(texts)) for key, texts in found.items()}


def pieces(cells: list[Cell], parts: list[Part], asked: set[str]) -> Iterator[tuple[str, str]]:
    """From cells that say which answer they hold, and all in the section "In your own words"."""
    section = None
    for cell in cells:
        source, tags = cell["source"], cell["tags"]
        is_code = cell["cell_type"] == "code" and not MARKER.match(source.lstrip())
        for found in VARIABLE.finditer(source):
            yield found["key"], found["long"] or re.sub(r"\\(['\"])", r"\1", found["short"] or "")
        source = VARIABLE.sub("", source)
        if not is_code and END.search(source):
            section = None
        elif not is_code and HEADING.match(source) and len(parts) == 1:
            section = parts[0]
        keys = [*map("".join, MARKER.findall(source))]
        keys += [tag.removeprefix("answer-") for tag in tags if tag.startswith("answer-")]
        keys = [key for key in keys if key in asked]
        if "solution" in tags:
            continue
        if keys and not is_code:
            yield keys[0], MARKER.sub("", source).replace(PLACEHOLDER, "")
        elif section:
            own = not_handed_out(HEADING.sub("", source), section)
            is_prose = not is_code or (SENTENCE.search(own) and not NAMED.search(own))
            yield section.key, own if is_prose else "\n".join(OWN_COMMENT.findall(own))


def own_prose(prose: list[str], part: Part) -> str:
    """The longest stretch of prose that the student added to the notebook, if any."""
    added = (NOT_PROSE.sub("", not_handed_out(text, part)).strip() for text in prose)
    longest = max(added, key=len, default="")
    return longest if len(re.findall(r"[^\W\d]{2,}", longest)) >= FEWEST_WORDS else ""
