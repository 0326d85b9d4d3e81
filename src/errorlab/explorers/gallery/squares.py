"""Lesson 01: the squares drawn as squares, beside the loss bowl."""

from functools import cache

from errorlab import datasets, metrics
from errorlab.display.style import (
    DOTS,
    INK,
    LINES,
    SQUARES,
    panel,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Handle, slider

END = 9  # The line is drawn from 0 km to here.
ASPECT = 0.14  # A minute is drawn as long as this many km.


def squares() -> Explorer:
    x, y = datasets.deliveries()
    left = panel(
        "Distance (km)", "Delivery time (minutes)", xlim=(-0.6, 12), ylim=(0, 62), aspect=ASPECT
    )
    right = panel("Slope w (minutes per km)", "MSE (minutes²)", ylim=(0, 260))
    tiles = left.bar(x, 0, animated=True, **SQUARES)
    left.plot(x, y, animated=True, **DOTS)

    @cache
    def on_bowl(b: float, w: float) -> tuple[float, float]:
        return w, metrics.mse(y, b + w * x)

    def move(b: float, w: float) -> Readout:
        r = y - (b + w * x)
        for tile, distance, time, side in zip(tiles, x, y, r, strict=True):
            tile.set_bounds(distance, time, abs(side) * ASPECT, -side)
        draw(left, [0, END], [b, b + END * w], color=INK)
        return {"MSE (minutes²)": (r**2).mean(), "Largest square (minutes²)": (r**2).max()}

    return Explorer(
        [left, right],
        move,
        "Each residual of a line is drawn as a square. Beside them, MSE against slope is a bowl.",
        handles=[
            Handle(left, lambda b: (0, b)),
            Handle(left, lambda b, w: (END, b + END * w), sets="w"),
            Handle(right, on_bowl, sets="w", track=LINES["MSE"]),
        ],
        w=slider("Slope w (minutes per km)", 1, 5, 2, 0.25),
        b=slider("Intercept b (minutes)", 5, 15, 10, 0.5),
    )
