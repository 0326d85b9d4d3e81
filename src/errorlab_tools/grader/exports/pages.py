"""One student's feedback: as a page, as plain text, and as a comment in Moodle."""

import os
import re
import sys
import textwrap
from collections.abc import Collection, Iterator, Mapping

from errorlab_tools.grader.marking.marks import Mark
from errorlab_tools.pages import render

# What some system forbids in a file's name, or takes for a device, and what would break a link.
UNSAFE = re.compile(r'[\s<>:"/\\|?*.#%,]+|^(?=(con|prn|aux|nul|com\d|lpt\d)$)', re.IGNORECASE)


def feedback_page(mark: Mark, notebooks: Mapping[str, str] = {}) -> bytes:
    """A page in the results folder links to the `notebooks` that counted, by exercise."""
    return render("feedback.html", mark=mark, notebooks=notebooks).encode()


def feedback_text(mark: Mark, keys: Collection[str]) -> str:
    lines = render("feedback.txt", mark=mark, keys=keys).strip().split("\n")
    return "\n".join(textwrap.fill(line, 96, subsequent_indent="    ") for line in lines)


def moodle_comment(mark: Mark) -> str:
    return render("moodle.html", mark=mark).replace("\n", "")


def page_stems(marks: list[Mark]) -> Iterator[str]:
    """Names that are safe and distinct on every system, whatever the students are called."""
    taken = set[str]()
    for mark in marks:
        label = mark.id[:50] if mark.id == mark.name else f"{mark.name[:30]}_{mark.id[:20]}"
        stem = UNSAFE.sub("_", os.fsdecode(label.encode(sys.getfilesystemencoding(), "replace")))
        while stem.casefold() in taken:
            stem += f"-{len(taken)}"
        taken.add(stem.casefold())
        yield stem
