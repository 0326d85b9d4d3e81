"""CSV files as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from errorlab.display.wording import listed
from errorlab_tools import Refusal
from errorlab_tools.grader.names import folded

LARGEST_SHEET = 50_000_000
BOM = "\ufeff"  # Without it, Excel garbles accents.
Table = list[list[Any]]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Table
    start: int = 0  # The header's row. A title may stand above it.
    delimiter: str = ","
    bom: str = BOM

    @property
    def header(self) -> list[str]:
        return self.rows[self.start]

    @cached_property
    def titles(self) -> list[str]:
        return [folded(title) for title in self.header]

    def numbered(self) -> Iterator[tuple[str, list[str]]]:
        """Each row below the header, with its place, and with a cell for every title."""
        for index in range(self.start + 1, len(self.rows)):
            row = self.rows[index]
            yield f"{self.name}, row {index + 1}", row + [""] * (len(self.header) - len(row))

    def value(self, row: list[str], title: str | None) -> str:
        return row[self.titles.index(title)].strip() if title in self.titles else ""

    def to_bytes(self) -> bytes:
        file = io.StringIO()
        csv.writer(file, delimiter=self.delimiter).writerows(self.rows)
        return (self.bom + file.getvalue()).encode()


def read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_SHEET:
        raise Refusal(f"{path.name} is larger than 50 MB.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise Refusal(f'{path.name} is not in UTF-8. Save the sheet as "CSV UTF-8".') from None


def read_table(path: Path, needed: list[str]) -> Sheet:
    """A sheet whose header is the first row with all the `needed` titles."""
    expected = f"a table with the columns {listed(needed)}"
    return parse_sheet(path.name, read_text(path), lambda s: {*needed} <= {*s.titles}, expected)


def parse_sheet(name: str, text: str, fits: Callable[[Sheet], bool], expected: str) -> Sheet:
    """With the first separator, and the first row as its header, with which it `fits`."""
    bom = BOM if text.startswith(BOM) else ""
    csv.field_size_limit(LARGEST_SHEET)  # Moodle puts whole online texts into one cell.
    for delimiter in ",;\t":
        with suppress(csv.Error):
            lines = io.StringIO(text.lstrip(BOM), newline="")
            rows = list(csv.reader(lines, delimiter=delimiter, strict=True))
            for start in range(len(rows)):
                if fits(sheet := Sheet(name, rows, start, delimiter, bom)):
                    return sheet
    raise Refusal(f"{name} is not {expected}, or has a quotation mark that is never closed.")


def number(text: str, where: str, grouped: bool = True) -> float:
    """`grouped` says whether it could have thousands separators."""
    typed = "".join(text.split()).replace("\N{MINUS SIGN}", "-").replace(",", ".").lstrip("'")
    if grouped and re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", typed):
        raise Refusal(
            f"{where}: {text} could have a decimal mark or a thousands separator. "
            "Write it with no separator and at most two decimals."
        )
    typed = re.sub(r"\.(?=\d{3}\.\d\d?$)", "", typed)  # As in 1,000.00.
    if not re.fullmatch(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)", typed):
        raise Refusal(f"{where}: {text!r} is not a number.")
    return float(typed)


def as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running someone's text as a formula."""
    return f"'{text}" if re.match(r"\s*[=+@-]", text) else text
