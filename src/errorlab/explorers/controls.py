"""What a reader moves. Each control has a short list of values, so the states can be listed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes

from errorlab.display.style import Look

# A function of the controls that its parameters name, such as `lambda b: (0, b)`.
PairFrom = Callable[..., tuple[float, float]]


@dataclass(frozen=True)
class Control:
    """A slider that stops only at these values, or a menu of them.

    `limits` gives the first and the last position in `values` that the other controls allow.
    """

    label: str
    values: Sequence[Any]
    start: Any
    is_menu: bool = False
    limits: PairFrom | None = None

    @property
    def texts(self) -> list[str]:
        return [v if isinstance(v, str) else f"{v:,g}".replace("-", "−") for v in self.values]


def slider(label: str, low: float, high: float, start: float, step: float = 1) -> Control:
    values = [round(low + n * step, 9) for n in range(round((high - low) / step) + 1)]
    return Control(label, values, start)


@dataclass(frozen=True)
class Handle:
    """A ring to drag, which is `at` an x and a y.

    Dragging picks the values that bring the ring nearest to the pointer: of the control that it
    `sets`, or else of all that `at` names. With a `track`, the curve that the ring runs along is
    drawn in that look, with a dot inside the ring.
    """

    ax: Axes
    at: PairFrom
    sets: str = ""
    track: Look | None = None
