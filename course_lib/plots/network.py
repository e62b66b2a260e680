"""The units of a small network, and their sum (lesson 12).

The weights are (w, b, u) for each unit in turn, and then the bias of the sum.
"""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_number
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, GREY, INK, SERIES, legend, panels
from course_lib.plots.labels import PLAIN, Labels, listed, number, with_unit


def require_units(count: int) -> None:
    if count < 4 or count % 3 != 1:
        raise ValueError(f"A network has 3 weights for each unit and then a bias, not {count}.")


def unit_outputs(x: Array, weights: Array) -> Array:
    """A row for each unit: what it adds to the prediction at each x."""
    w, b, u = weights[:-1].reshape(-1, 3).T[:, :, None]
    return u * np.maximum(0, w * x + b)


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
    for line, added in zip(unit_lines(each, x, len(outputs)), outputs, strict=True):
        line.set_ydata(added)
    together.plot(x, total, color=INK, lw=2, gid="network")
    bends = np.array([-b / w for w, b, _ in weights[:-1].reshape(-1, 3) if w])
    bends = np.sort(bends[(bends > x[0]) & (bends < x[-1])])
    together.plot(bends, np.interp(bends, x, total), "o", color=INK, mfc="white", label="bends")
    each.set(ylim=covering(outputs, total, 0), ylabel=with_unit("Adds", labels.y_unit))
    together.set(ylim=each.get_ylim(), ylabel=labels.y_axis)
    titles = ["Inside unit 1", "Each unit, times its output weight", "Their sum, plus the bias"]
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
