"""A finished figure, and how it appears in a notebook or on a page."""

import base64
import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from errorlab.display.pages import render
from errorlab.display.svg import DPI, Pen

# In pixels, and small enough for a phone. A page enlarges the panels where it has room.
PANEL_HEIGHT = 200
PANEL_WIDTHS = {1: 380, 2: 270}
NARROWEST_PANEL = 180


@dataclass(frozen=True)
class Drawing:
    """Some SVG, and its size in pixels."""

    svg: str
    width: int
    height: int

    def holding(self, svg: str) -> "Drawing":
        return replace(self, svg=svg)

    def address(self, scale: float = 1) -> str:
        """For an <img>, which unlike inline SVG is shown in notebooks that are not trusted."""
        image = render("drawing.svg", drawing=self, scale=scale, alone=True)
        return "data:image/svg+xml;base64," + base64.b64encode(image.encode()).decode()


def drawn(figure: Figure, width: int, height: int) -> Drawing:
    """Whatever an explorer moves is left out. From now on the layout stays as it is."""
    figure.set_size_inches(width / DPI, height / DPI)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    return Drawing(Pen(figure).svg(figure), width, height)


def legend(samples: dict[str, Any], **settings: Any) -> Figure:
    """A figure that holds nothing but a legend."""
    figure = Figure((2.2, PANEL_HEIGHT / DPI), DPI, frameon=False)
    figure.legend(samples.values(), samples, loc="center", frameon=False, **settings)
    return figure


def pixels(figure: Figure) -> Any:
    file = io.BytesIO()
    figure.set_frameon(True)  # White paper, where a page would show through.
    figure.savefig(file, format="tiff", dpi=1.5 * DPI)
    return Image.open(file).convert("RGB")


class Picture:
    """Panels with their alt text. Whatever has a label goes into the key above them."""

    def __init__(self, panels: Collection[Any], alt: str) -> None:
        self.figures, self.alt = [ax.figure for ax in panels], alt
        self.samples: dict[str, Any] = {}
        for ax in panels:
            ax.title.set(fontsize="medium")
            samples, labels = ax.get_legend_handles_labels()
            self.samples.update(zip(labels, samples, strict=True))
        width = PANEL_WIDTHS.get(len(panels), NARROWEST_PANEL)
        self.drawings = [drawn(figure, width, PANEL_HEIGHT) for figure in self.figures]
        # Each entry is a drawing of its own, so that a page can wrap them.
        self.key = {
            label: drawn(legend({"": sample}, handletextpad=0), 28, 16)
            for label, sample in self.samples.items()
        }

    def html(self, drawings: list[Drawing]) -> str:
        return render("picture.html", picture=self, drawings=drawings)

    def __repr__(self) -> str:
        return f"[Figure: {self.alt}]"

    def _repr_html_(self) -> str:
        return self.html(self.drawings)

    def _repr_png_(self) -> bytes:
        """For viewers that show no HTML. The key stands beside the panels."""
        figures = [*self.figures, legend(self.samples)] if self.samples else self.figures
        row, file = Image.fromarray(np.hstack(list(map(pixels, figures)))), io.BytesIO()
        row.quantize(64, Image.Quantize.MAXCOVERAGE).save(file, "png")
        return file.getvalue()
