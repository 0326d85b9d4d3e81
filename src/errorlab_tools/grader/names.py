"""When two spellings are the same name."""

import re
import unicodedata
from collections.abc import Iterator

from errorlab.display.wording import printable

# Between spaces and punctuation. \w would lose the vowel signs of Hindi or Thai.
WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2010-\u201f·]+")
ACCENT = re.compile("[\u0300-\u036f]")


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", printable(name))  # macOS writes accents as two characters.


def folded(text: str) -> str:
    """For comparing what was typed: without letter case or stray spaces."""
    return " ".join(text.split()).casefold()


def unseparated(name: str) -> str:
    """The same for "Ana Ruiz" and "ana_ruiz"."""
    return re.sub(r"[\s_.,-]", "", name).casefold() or name


def spellings(*names: str) -> Iterator[str]:
    """With the surname first or last, and without accents: "ruizana" and "anaruiz"."""
    for name in names:
        bare = ACCENT.sub("", unicodedata.normalize("NFKD", name))
        words = WORD.findall(bare.casefold())
        for turn in range(1 if re.search(r"\d", name) else len(words)):  # 12_34 is not 34_12.
            yield "".join(words[turn:] + words[:turn])


def as_excel_saves(id: str) -> str:
    """It drops the zeros of 007, and turns twelve digits into 1.23457E+11."""
    return f"{int(id):.6g}" if re.fullmatch(r"\d{12,99}", id) else id.lstrip("0")


def in_order(name: str) -> str:
    """A sort key under which s9 comes before s10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())
