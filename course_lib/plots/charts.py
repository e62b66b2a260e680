"""Plain charts of numbers that a lesson has worked out: curves and bars (lessons 6 to 10)."""

from collections.abc import Mapping
from itertools import cycle
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array
from course_lib.plots.drawing.learner import drawable
from course_lib.plots.drawing.marks import FEW
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, INK, ORANGE, SERIES, axes, legend
from course_lib.plots.labels import number


def plot_curves(
    along: ArrayLike,
    curves: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    *,
    log: Literal["", "x", "y", "xy"] = "",
    ax: Axes | None = None,
) -> Axes:
    """Each named curve against `along`. `log` names the axes that are logarithmic."""
    along = as_array(along, "along")
    heights = {name: as_array(values, name) for name, values in curves.items()}
    if not heights or any(values.shape != along.shape for values in heights.values()):
        raise ValueError(f"Give one or more curves, each with {along.size} values, one a point.")
    ax = axes(ax)
    every = 1 if along.size <= FEW else along.size // 10
    for (name, values), look in zip(heights.items(), cycle(SERIES)):
        ax.plot(along, values, **look, ms=4.5, markevery=every, label=name, gid=name)
    for name, axis, set_scale in [("x", ax.xaxis, ax.set_xscale), ("y", ax.yaxis, ax.set_yscale)]:
        if name in log:
            set_scale("log")
            axis.set_major_formatter(lambda value, _: in_millions(value))
    ax.set(xlabel=xlabel, ylabel=ylabel)
    legend(ax, "best")
    courses = [_course(name, along, values) for name, values in heights.items()]
    describe(ax, " ".join([f"{ylabel} against {xlabel}.", *courses]))
    return ax


def _course(name: str, along: Array, values: Array) -> str:
    """Where a curve starts and ends, and its lowest point if that lies in between."""
    noise = 1e-12 * abs(values).max()  # digits that would differ from one computer to the next
    first, last, low = (
        "almost 0" if 0 < abs(value) < noise else number(value)
        for value in (values[0], values[-1], values.min())
    )
    course = f'"{name}" goes from {first} to {last}'
    if low in (first, last, "almost 0"):
        return f"{course}."
    return f"{course}, and is lowest, {low}, at {number(along[values.argmin()])}."


def in_millions(value: float) -> str:
    return f"{value / 1e6:,.6g} million" if value >= 1e6 else f"{value:,.6g}"


def plot_bars(values: Mapping[str, float], xlabel: str, *, ax: Axes | None = None) -> Axes:
    """A bar for each name, from the top down, with its value. Negative bars are hatched."""
    if not values:
        raise ValueError("values is empty, so there are no bars to draw.")
    lengths = np.nan_to_num(drawable(list(values.values())))  # a run that diverged gets no bar
    ax = axes(ax)
    bars = ax.barh(list(values), lengths, height=0.6, color=BLUE, gid="bar")
    for bar, length in zip(bars, lengths, strict=True):
        if length < 0:
            bar.set(facecolor=ORANGE, edgecolor="white", hatch="///", linewidth=0)
    ax.bar_label(bars, [*map(number, values.values())], padding=4, fontsize=9, color=INK)
    ax.axvline(0, color=INK, lw=0.8)
    low, high = covering(lengths, 0, margin=0.25)
    ax.set(xlim=(low if lengths.min() < 0 else 0, high), xlabel=xlabel)
    ax.xaxis.set_major_formatter(lambda value, _: number(value))
    ax.locator_params(axis="x", nbins=5)
    ax.grid(axis="y", visible=False)
    ax.invert_yaxis()
    bars_in_words = "; ".join(f"{name}: {number(value)}" for name, value in values.items())
    describe(ax, f"Bars that show {xlabel}. {bars_in_words}.")
    return ax
