"""Draws matplotlib's artists as short pieces of SVG that take their ink from the page.

matplotlib's own SVG has fixed colours and an element for every dot. Here a cloud of dots is one
path, which is a fraction of the size and quick for a browser to swap.
"""

from html import escape
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path

DPI = 96
INK, PALE = "#222222", "#d4d4d4"
# These are drawn in the page's text colour, at this strength. Black is the axes' default.
SHADES_OF_TEXT = {INK: 1.0, "#000000": 1.0, PALE: 0.22}
CROWD = 1000  # So many dots are placed to the nearest pixel, and those that coincide drawn once.
STEPS = {Path.MOVETO: "M{:.1f} {:.1f}", Path.LINETO: " {:.1f} {:.1f}"}
ANCHORS = {"left": (0.0, "start"), "center": (0.5, "middle"), "right": (1.0, "end")}


def paint(part: str, colour: Any) -> str:
    """The attributes that give a `fill` or a `stroke` its colour."""
    name, opacity = to_hex(colour), to_rgba(colour)[3]
    if name in SHADES_OF_TEXT:
        name, opacity = "currentColor", opacity * SHADES_OF_TEXT[name]
    return f' {part}="{name}" {part}-opacity="{opacity:.2g}"'


class Pen(RendererBase):
    """Units are the figure's pixels. matplotlib's y runs upwards, and SVG's downwards."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.height = figure.bbox.height

    def svg(self, artist: Artist) -> str:
        self.elements: list[str] = []
        artist.draw(self)
        return "".join(self.elements)

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        path, chart, look = path.transformed(transform), gc.get_clip_rectangle(), ""
        if rgbFace is not None:
            look = paint("fill", rgbFace)
            if chart:
                path, chart = path.clip_to_bbox(chart), None
        if width := self.points_to_pixels(gc.get_linewidth()):
            look += paint("stroke", gc.get_rgb()) + f' stroke-width="{width:.1f}"'
        if dashes := gc.get_dashes()[1]:
            lengths = " ".join(f"{self.points_to_pixels(dash):.1f}" for dash in dashes)
            look += f' stroke-dasharray="{lengths}"'
        steps = path.iter_segments(clip=chart and chart.extents, simplify=True, curves=False)
        outline = "".join(STEPS.get(code, "z").format(x, self.height - y) for (x, y), code in steps)
        self.elements.append(f'<path d="{outline}"{look}/>')

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        """All of a line's dots at once. Other markers are drawn one by one, and must be filled."""
        if marker_path is not Path.unit_circle() or rgbFace is None:
            return super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
        centres = trans.transform(path.vertices)
        if chart := gc.get_clip_rectangle():
            centres = centres[((centres > chart.min - 1) & (centres < chart.max + 1)).all(axis=1)]
        centres = centres.round(0 if len(centres) > CROWD else 1)
        places = np.unique(centres @ [1, 1j]).tolist()  # As complex numbers, which sort quickly.
        # A line of no length with round ends is the shortest way to write a dot.
        dots = "".join(f"M{at.real:g} {self.height - at.imag:g}h0" for at in places)
        across = 2 * marker_trans.get_matrix()[0, 0] + self.points_to_pixels(gc.get_linewidth())
        look = f'{paint("stroke", rgbFace)} stroke-width="{across:.1f}" stroke-linecap="round"'
        self.elements.append(f'<path d="{dots}"{look}/>')

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """All text has the page's colour, and one size."""
        # The browser's font is not matplotlib's, so text is pinned by the side that it aligns to.
        share, anchor = ANCHORS[mtext.get_ha() if mtext and not angle else "center"]
        along = share * self.get_text_width_height_descent(s, prop, False)[0]
        self.elements.append(
            f'<text transform="translate({x:.1f} {self.height - y:.1f}) rotate({-angle:g})"'
            f' x="{along:.1f}" text-anchor="{anchor}" fill="currentColor">{escape(s)}</text>'
        )
