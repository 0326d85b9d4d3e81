"""One look for every figure: its palette, its lines and dots, and its panels."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from errorlab.display.svg import DPI
from errorlab.display.svg import INK as INK
from errorlab.display.svg import PALE as PALE

Look = dict[str, Any]  # Keywords for matplotlib, as in `ax.plot(x, y, **DOTS)`.

# INK and PALE follow the page's theme. Every other colour shows on both white and black.
GREY = "#808080"

# Okabe and Ito's colour-blind-safe palette. Each metric has its own dash as well as its colour.
COLOURS = {
    "MSE": "#D55E00",
    "RMSE": "#E69F00",
    "MAE": "#0072B2",
    "Huber": "#009E73",
    "MAPE": "#CC79A7",
    "Pinball": "#9467BD",
    "Median": "#56B4E9",  # The median absolute error is only ever a bar.
}
DASHES = {
    "MSE": "-",
    "RMSE": (0, (6, 1.5)),
    "MAE": "--",
    "Huber": "-.",
    "MAPE": ":",
    "Pinball": (0, (5, 1, 1, 1)),
}
LINES: dict[str, Look] = {
    metric: {"color": COLOURS[metric], "linestyle": dash, "linewidth": 2}
    for metric, dash in DASHES.items()
}

# Colours that belong to no metric. Each comes with its own shape.
TOO_LOW: Look = {"color": "#CC3377", "marker": "^", "linestyle": "none"}
TOO_HIGH: Look = {"color": "#2A9D9F", "marker": "v", "linestyle": "none"}
TRAIN: Look = {"color": GREY, "marker": "o", "linestyle": "--", "markersize": 4}
TEST: Look = {"color": "#7A5FE0", "marker": "s", "markersize": 4}
HELD_OUT: Look = TEST | {"marker": "o", "linestyle": "none", "markersize": 7}
DOTS: Look = {"color": INK, "marker": "o", "linestyle": "none", "markersize": 5}
CROSSES: Look = DOTS | {"marker": "X", "markersize": 7, "markeredgewidth": 0}
SPECKS: Look = DOTS | {"color": GREY, "markersize": 3}
DUST: Look = SPECKS | {"markersize": 1.5}  # For thousands of rows.
BAR: Look = {"linewidth": 10, "solid_capstyle": "butt"}
SQUARES: Look = {"facecolor": (COLOURS["MSE"], 0.25), "edgecolor": COLOURS["MSE"]}
HISTOGRAM: Look = {"color": GREY, "histtype": "stepfilled"}
RULE: Look = {"color": INK, "linewidth": 1}


def panel(xlabel: str = "", ylabel: str = "", **settings: Any) -> Any:
    """The axes of one chart, in a figure of its own so that a narrow page can stack them.

    `settings` are those of `ax.set`, such as `xlim`.
    """
    ax = Figure(dpi=DPI, frameon=False, layout="constrained").subplots()
    ax.set(xlabel=xlabel, ylabel=ylabel, facecolor="none", **settings)
    ax.tick_params(length=2.5, pad=1.5)
    ax.spines[["top", "right"]].set_visible(False)
    for axis in ax.xaxis, ax.yaxis:
        axis.labelpad = 1
        if axis.get_scale() == "log":
            axis.set_major_formatter("{x:,g}")  # 100, and not 10 with an exponent.
            axis.minorticks_off()
    return ax


def titled_panels(
    xlabel: str, ylabel: str, contents: dict[str, Any], **settings: Any
) -> dict[Any, Any]:
    """One panel for each title in `contents`, all on one scale. Returns {panel: its content}."""
    panels = {panel(xlabel, ylabel, title=title, **settings): contents[title] for title in contents}
    for first, second in pairwise(panels):
        second.sharex(first)
        second.sharey(first)
    return panels


def sticks(x: Any, bottom: Any, top: Any) -> tuple[Any, Any]:
    """Many upright lines as one line with gaps, which is much quicker to draw."""
    x, *heights = np.broadcast_arrays(x, bottom, top, np.nan)
    return np.repeat(x, 3), np.column_stack(heights).ravel()
