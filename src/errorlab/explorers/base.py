"""What every explorer shares. Python makes each frame, and display/templates/live.js shows it.

A state is one value for every control. States are numbered in the order of `itertools.product`.
A frame is a state's numbers, and a piece of SVG for each artist that moves.
"""

import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from inspect import signature
from itertools import product, takewhile
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from errorlab.display.live import Json, in_notebook
from errorlab.display.pages import render
from errorlab.display.picture import Picture
from errorlab.display.style import DOTS
from errorlab.display.svg import Pen
from errorlab.explorers.controls import Control, Handle, PairFrom

Readout = Mapping[str, float | int | str]
SECONDS_PER_REPLY = 0.025  # A cell that the student runs may have to wait for one reply.


def draw(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Like `ax.plot`, for what moves. It replaces the last line of this look on these axes."""
    name, points = repr(look), np.broadcast_arrays(np.ravel(x), y)
    same = [line for line in ax.lines if line.get_gid() == name]
    (line,) = same or ax.plot(*points, animated=True, gid=name, **look)
    line.set_data(points)


class Explorer:
    """`move` takes the controls' values, draws what moves and returns the numbers.

    It is called for states in any order. The rest of each panel is drawn once, at the start, so an
    axis needs limits if other states would not fit the first.
    """

    def __init__(
        self,
        panels: list[Axes],
        move: Callable[..., Readout],
        alt: str,
        decimals: int = 2,
        handles: Sequence[Handle] = (),
        **controls: Control,
    ) -> None:
        self.panels, self.move, self.decimals = panels, move, decimals
        self.handles, self.controls = handles, controls
        self.states = self.states_of(controls)
        self.start = {name: control.start for name, control in controls.items()}
        self.readout = self.numbers_at()
        self.picture = Picture(panels, alt)
        self.pen = Pen(self.picture.figures[0])
        self.artists = [ax.findobj(Artist.get_animated) for ax in panels]

    def states_of(self, names: Collection[str]) -> list[dict[str, Any]]:
        """Every way to set these controls."""
        choices = [self.controls[name].values for name in names]
        return [dict(zip(names, values, strict=True)) for values in product(*choices)]

    def numbers_at(self, **values: Any) -> dict[str, str]:
        """Draws a state, and returns its numbers as text. A control not named is at its start."""
        state = self.start | values
        readout = self.move(**state)
        for handle in self.handles:
            if handle.track:
                stops = self.controls[handle.sets].values
                track = [handle.at(**state | {handle.sets: stop}) for stop in stops]
                draw(handle.ax, *np.transpose(track), **handle.track)
                draw(handle.ax, *handle.at(**state), **DOTS)
        return {
            label: f"{value:z,.{self.decimals}f}" if isinstance(value, float) else str(value)
            for label, value in readout.items()
        }

    def frames(self, wanted: Iterable[int]) -> Json:
        frames = {}
        for number in wanted:
            readout = self.numbers_at(**self.states[number])
            pieces = [self.pen.svg(artist) for panel in self.artists for artist in panel]
            frames[str(number)] = {"pieces": pieces, "numbers": list(readout.values())}
        return frames

    def reply(self, wanted: list[int]) -> Json:
        """The first of the wanted frames, and as many more as there is time for."""
        deadline = time.perf_counter() + SECONDS_PER_REPLY
        in_time = takewhile(lambda n: n == wanted[0] or time.perf_counter() < deadline, wanted)
        return self.frames(in_time)

    def table(self, function: PairFrom) -> Json:
        """A function of some controls as a list of all its results, for the script to look up."""
        names = signature(function).parameters
        return {
            "of": [list(self.controls).index(name) for name in names],
            "rows": [function(**state) for state in self.states_of(names)],
        }

    def handle_setup(self, handle: Handle) -> Json:
        """A ring's places are percentages of its panel. It never leaves the chart."""
        ax, places = handle.ax, self.table(handle.at)
        pixels = ax.transData.transform(places["rows"]).clip(ax.bbox.min, ax.bbox.max)
        places["rows"] = (100 * pixels / ax.figure.bbox.size).round(1).tolist()
        sets = [list(self.controls).index(handle.sets)] if handle.sets else places["of"]
        return {"panel": self.panels.index(ax), "sets": sets, "places": places}

    def setup(self, steps_ahead: int = 0) -> Json:
        """What the script starts with, including the frames so many steps from the start."""
        start = [control.values.index(control.start) for control in self.controls.values()]
        positions = product(*(range(len(control.values)) for control in self.controls.values()))
        near = [n for n, at in enumerate(positions) if math.dist(at, start) <= steps_ahead]
        return {
            "start": start,
            "controls": [
                {"texts": control.texts, "limits": control.limits and self.table(control.limits)}
                for control in self.controls.values()
            ],
            "handles": list(map(self.handle_setup, self.handles)),
            "first": self.frames(near),
        }

    def html(self) -> str:
        return render("explorer.html", **vars(self))

    def __repr__(self) -> str:
        numbers = [f"{label}: {value}" for label, value in self.readout.items()]
        return "\n".join([f"[Explorer: {self.picture.alt}]", *numbers])

    def _repr_mimebundle_(self, **_options: Any) -> tuple[Json, Json]:
        self.numbers_at()
        whole = [
            background.holding(background.svg + "".join(map(self.pen.svg, moving)))
            for background, moving in zip(self.picture.drawings, self.artists, strict=True)
        ]
        still = {
            "text/html": render(
                "still.html", picture=self.picture.html(whole), readout=self.readout
            ),
            "image/png": self.picture._repr_png_(),
            "text/plain": repr(self),
        }
        # With the frames next to the start at hand, a first move never waits.
        return in_notebook(self.html(), self.setup(steps_ahead=1), still, self.reply)
