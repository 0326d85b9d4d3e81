"""Lesson 13: one order for every day, when too few costs more than too many."""

from functools import cache

import numpy as np

from errorlab import datasets
from errorlab.display.style import (
    GREY,
    INK,
    LINES,
    TOO_HIGH,
    TOO_LOW,
    panel,
    sticks,
)
from errorlab.explorers.base import Explorer, Readout, draw
from errorlab.explorers.controls import Control, Handle, slider


@cache
def cost(order: int, lost_sale: float) -> float:
    """A day's mean cost, when a wasted loaf costs 1."""
    short = datasets.bread_demand() - order
    return float(np.mean(np.where(short > 0, lost_sale * short, -short)))


def bread_order() -> Explorer:
    demand, days = np.sort(datasets.bread_demand()), np.arange(1, 22)
    left = panel("Days, from quiet to busy", "Loaves", ylim=(7, 48), xticks=[1, 7, 14, 21])
    right = panel("Order (loaves)", "Cost a day (euros)", ylim=(0, 62))

    def move(order: int, lost_sale: float) -> Readout:
        short = demand > order
        draw(left, *sticks(days, demand, order), color=GREY)
        draw(left, [-1, 22], order, color=INK, label="Your order")
        draw(left, days[short], demand[short], label="Sold out", **TOO_LOW)
        draw(left, days[~short], demand[~short], label="Enough", **TOO_HIGH)
        return {
            "Cost a day (euros)": cost(order, lost_sale),
            "Days with enough (%)": 100 * np.mean(~short),
        }

    return Explorer(
        [left, right],
        move,
        "Twenty-one days of demand and one order for all of them. Beside them, the daily cost "
        "falls steeply as the order grows, and then rises slowly.",
        handles=[
            Handle(left, lambda order: (-1, order)),
            Handle(
                right,
                lambda order, lost_sale: (order, cost(order, lost_sale)),
                sets="order",
                track=LINES["Pinball"],
            ),
        ],
        order=slider("Your order (loaves)", 10, 45, 20),
        lost_sale=Control("A lost sale costs (euros)", [0.25, 0.5, 1, 2, 4, 9], 4),
    )
