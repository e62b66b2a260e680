"""The units of a small network, their sum, and the chain rule (lesson 12).

The weights are (w, b, height) for each unit in turn, and then the bias of the sum.
"""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_number
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SERIES,
    legend,
    new_figure,
    panels,
)
from course_lib.plots.labels import PLAIN, Labels, listed, number, with_unit


def require_units(count: int) -> None:
    if count < 4 or count % 3 != 1:
        raise ValueError(f"A network has 3 weights for each unit and then a bias, not {count}.")


def unit_outputs(x: Array, weights: Array) -> Array:
    """A row for each unit: what it adds to the prediction at each x."""
    w, b, height = weights[:-1].reshape(-1, 3).T[:, :, None]
    return height * np.maximum(0, w * x + b)


def unit_lines(ax: Axes, x: Array, count: int) -> list[Line2D]:
    """A line at zero for each unit, in a look of its own."""
    return [
        ax.plot(x, 0 * x, **{**look, "marker": ""}, lw=2, label=f"unit {k}", gid=f"unit {k}")[0]
        for k, look in zip(range(1, count + 1), cycle(SERIES[:3] + SERIES[4:]))
    ]


def plot_units(weights: ArrayLike, low: float, high: float, *, labels: Labels = PLAIN) -> Figure:
    """From x = `low` to `high`: how the first unit is made, all the units, and their sum."""
    weights = as_array(weights, "weights").ravel()
    require_units(len(weights))
    x = np.linspace(as_number(low, "low"), as_number(high, "high"), 401)
    outputs, (w, b) = unit_outputs(x, weights), weights[:2]
    total = weights[-1] + outputs.sum(axis=0)
    figure, (one, each, together) = panels(3, size=(9.6, 3.4))

    one.plot(x, w * x + b, "--", color=GREY, lw=1.5, label="the line, wx + b")
    one.plot(x, np.maximum(0, w * x + b), color=BLUE, lw=2, label="relu(wx + b)", gid="relu")
    for line, heights in zip(unit_lines(each, x, len(outputs)), outputs, strict=True):
        line.set_ydata(heights)
    together.plot(x, total, color=INK, lw=2, gid="network")
    bends = np.array([-b / w for w, b, _ in weights[:-1].reshape(-1, 3) if w])
    bends = np.sort(bends[(bends > x[0]) & (bends < x[-1])])
    together.plot(bends, np.interp(bends, x, total), "o", color=INK, mfc="white", label="bends")
    each.set(ylim=covering(outputs, total, 0), ylabel=with_unit("Adds", labels.y_unit))
    together.set(ylim=each.get_ylim(), ylabel=labels.y_axis)
    titles = ["Inside unit 1", "Each unit, times its height", "Their sum, plus the bias"]
    for ax, title in zip(figure.axes, titles, strict=True):
        ax.set_xlabel(labels.x_axis)
        ax.set_title(title, fontsize=11)
        legend(ax)
    describe(
        figure,
        f"A unit is a line with its negative part replaced by zero. The sum of {len(outputs)} goes "
        f"from {number(total[0])} to {number(total[-1])}, with bends at {listed(bends) or 'no x'}.",
    )
    return figure


def plot_chain(x: float, y: float, w: float, b: float) -> Figure:
    """One example's loss as a chain of small steps, with each value and each slope."""
    x, y, w, b = map(as_number, (x, y, w, b), "xywb")
    r = w * x + b - y
    boxes = ["weight\n$w$", "product\n$p = wx$", "prediction\n$f = p + b$", "residual\n$r = f - y$"]
    boxes.append("loss\n$L = r^2 / 2$")
    values, local = [w, w * x, w * x + b, r, r**2 / 2], [x, 1, 1, r]
    slopes = np.cumprod([1, *local[::-1]])[::-1]

    figure = new_figure((9.6, 2.7))
    ax = figure.add_subplot(xlim=(-1.15, 4.4), ylim=(-1.25, 0.95))
    ax.set_axis_off()
    middle: dict[str, Any] = {"ha": "center", "va": "center", "size": 11}
    frame = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": GREY}
    for k, (name, value, slope) in enumerate(zip(boxes, values, slopes, strict=True)):
        ax.text(k, 0, name, color=INK, bbox=frame, **middle)
        ax.text(k, 0.68, number(value), color=BLUE, weight="bold", gid="value", **middle)
        ax.text(k, -0.95, number(slope), color=ORANGE, weight="bold", gid="slope", **middle)
    for k, factor in enumerate(local):
        forward = {"arrowstyle": "-|>", "color": BLUE}
        ax.annotate("", (k + 0.7, 0.68), (k + 0.3, 0.68), arrowprops=forward)
        ax.plot([k, k + 1], [0, 0], color=GREY, lw=1, zorder=0)
        back = {"arrowstyle": "-|>", "color": ORANGE, "linestyle": "--"}
        ax.annotate("", (k + 0.28, -0.95), (k + 0.72, -0.95), arrowprops=back)
        times = f"× ({number(factor)})" if factor < 0 else f"× {number(factor)}"
        ax.text(k + 0.5, -0.7, times, color=INK, **middle)
    ax.text(-1.15, 0.68, "Forward:\nits value", color=BLUE, va="center", size=10)
    ax.text(-1.15, -0.95, "Backward:\nthe slope of $L$", color=ORANGE, va="center", size=10)
    describe(
        figure,
        f"A chain from weight to product, prediction, residual and loss. The values are "
        f"{listed(values)}. Going back, the local slopes {listed(local[::-1])} multiply to "
        f"{number(slopes[0])}.",
    )
    return figure
