"""The look that every figure shares. It is applied axis by axis: no global setting changes."""

from decimal import Decimal
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import Formatter, MaxNLocator

INK = "#1f2933"
GREY = "#66727f"
PALE = "#e6eaee"
BLUE = "#0b69a8"
ORANGE = "#d55e00"
GREEN = "#00805e"
PURPLE = "#a04a8c"

# Low cost is light and high cost darker, so that the order survives in black and white.
HEIGHTS = LinearSegmentedColormap.from_list("heights", ["#ffffff", "#b3cfe5"])

# One look for each of several curves. They differ in line and marker as well as in colour.
SERIES: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-", "marker": "o"},
    {"color": ORANGE, "linestyle": "--", "marker": "s"},
    {"color": GREEN, "linestyle": "-.", "marker": "^"},
    {"color": PURPLE, "linestyle": ":", "marker": "D"},
    {"color": INK, "linestyle": (0, (5, 1, 1, 1, 1, 1)), "marker": "v"},
]

# What a learner's function gives, where that differs from the right answer beside it.
YOURS: dict[str, Any] = {"color": PURPLE, "linestyle": "--", "marker": "x", "zorder": 5}

# A white patch behind words that stand on top of lines.
BACKING = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}


def new_figure(size: tuple[float, float]) -> Figure:
    """An empty white figure, `size` inches wide and high."""
    layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.07)
    return plt.figure(figsize=size, layout=layout, facecolor="white")


def panels(
    columns: int, rows: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its grid of styled axes. `options` go to matplotlib's `subplots`."""
    figure = new_figure(size or (6.4 if columns == 1 else 9.6, 0.6 + 3.2 * rows))
    grid = figure.subplots(rows, columns, **options)
    for ax in figure.axes:
        axes(ax)
    return figure, grid


def axes(ax: Axes | None = None) -> Axes:
    """Give `ax` the course's look and return it. With no `ax`, start a new figure."""
    if ax is None:
        ax = new_figure((6.4, 3.9)).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(which="both", color=GREY, labelcolor=INK, labelsize=9)
    ax.grid(color=PALE, linewidth=0.7)
    ax.set_axisbelow(True)
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "linear" and axis.isDefault_majloc:
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
            axis.set_major_formatter(WholeTicks())
            axis.isDefault_majloc = axis.isDefault_majfmt = True  # so names or dates can take over
    return ax


class WholeTicks(Formatter):
    """Each tick's whole value: no offset or power of ten in a corner, where it is overlooked."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert self.axis is not None
        size = max(map(abs, self.axis.get_view_interval()))
        x = x if abs(x) > 1e-12 * size else 0.0
        if size < 1e-3 or size >= 1e8:
            return self.fix_minus(f"{Decimal(f'{x:.12g}').normalize():e}" if x else "0")
        return self.fix_minus(f"{x:,.12g}" if size >= 1e4 else f"{x:.12g}")


def legend(ax: Axes, where: str = "upper left") -> None:
    """A quiet legend of everything on `ax` that has a label."""
    ax.legend(loc=where, fontsize=9, framealpha=0.9, edgecolor=PALE, facecolor="white")  # type: ignore[call-overload]
