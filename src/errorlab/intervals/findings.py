"""Shows a result the same way in a notebook and in a terminal."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from errorlab.display.pages import render


@dataclass(frozen=True, repr=False)
class Findings:
    headlines: list[str]
    table: pd.DataFrame
    notes: list[str]
    draw: Callable[[], object] | None  # Left until it is shown, as it is slower than the rest.

    def __repr__(self) -> str:
        headlines = [textwrap.fill(headline, 88) for headline in self.headlines]
        notes = [textwrap.fill(f"- {note}", 88, subsequent_indent="  ") for note in self.notes]
        return "\n".join([*headlines, "", self.table.to_string(), "", *notes])

    def _repr_html_(self) -> str:
        return render("findings.html", picture=self.draw and self.draw(), **vars(self))
