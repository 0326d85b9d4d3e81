"""Cuts text and code into short overlapping passages, which two notebooks can have in common."""

import keyword
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from zlib import crc32

from errorlab.display.wording import printable

Passages = frozenset[int]  # Their checksums.
Places = dict[int, tuple[int, int]]  # By its checksum, where each passage starts and ends.
Cutter = Callable[[str], Places]

WORDS_IN_A_PASSAGE, TOKENS_IN_A_PASSAGE = 6, 10
TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | (?P<prose>(?P<quotes>\"\"\"|''')(?s:.*?)(?:(?P=quotes)|\Z))
      | ["'](?P<string>[^"'\n]*)["']
      | (?P<attribute>\.[^\W\d]\w*)
      | (?P<call>[^\W\d]\w*(?=\ ?\())
      | (?P<name>[^\W\d]\w*)
      | (?P<other>\d+|\S)""",
    re.VERBOSE,
)


def overlapping(found: list[re.Match[str]], parts: list[str], length: int) -> Places:
    return {
        crc32(" ".join(parts[i : i + length]).encode()): (first.start(), last.end())
        for i, (first, last) in enumerate(zip(found, found[length - 1 :], strict=False))
    }


# Most cells of most notebooks are the exercise's own, so they are cut only once.
@lru_cache(4096)
def of_text(text: str) -> Places:
    """The same words give the same passages, whatever their case, spacing and punctuation."""
    words = list(re.finditer(r"\w+", text))
    return overlapping(words, [word[0].casefold() for word in words], WORDS_IN_A_PASSAGE)


@lru_cache(4096)
def of_code(code: str) -> Places:
    """The same code gives the same passages, whatever its variables' names, spacing and comments.

    A pattern is used and not a parser, so that code with a syntax error is read too.
    """
    tokens = [
        token for token in TOKEN.finditer(code) if token.lastgroup not in ("comment", "prose")
    ]
    parts = [
        "name"
        if token.lastgroup == "name" and not keyword.iskeyword(token[0])
        else ascii(token["string"] or token[0])
        for token in tokens
    ]
    return overlapping(tokens, parts, TOKENS_IN_A_PASSAGE)


def in_all(cut: Cutter, texts: Iterable[str]) -> Passages:
    return frozenset().union(*map(cut, texts))


def quoted(cut: Cutter, texts: Iterable[str], shared: Passages) -> str:
    """From the first shared passage to the last, in the text that has most of them."""
    text = max(texts, key=lambda text: len(shared.intersection(cut(text))))
    places = [place for passage, span in cut(text).items() if passage in shared for place in span]
    return printable(text[min(places) : max(places)][:1000], "\n\t")
