"""Where a line is wrong on average, and how far real prices spread round it (lesson 8)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.inputs import as_array
from course_lib.plots.charts import plot_bars
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.learner import drawable
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import BLUE, INK, ORANGE, PALE, axes, legend
from course_lib.plots.labels import PLAIN, Labels, number, with_unit


def plot_mean_residuals(
    x: ArrayLike,
    residuals: ArrayLike,
    edges: Sequence[float],
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """A bar for the mean residual in each band of x. `edges` are where one band meets the next."""
    x, residuals = examples(x, residuals)
    cuts = np.unique(as_array(edges, "edges"))
    between = [f"{number(a)} to {number(b)}" for a, b in zip(cuts, cuts[1:], strict=False)]
    names = [f"under {number(cuts[0])}", *between, f"{number(cuts[-1])} or more"]
    bands = np.digitize(x, cuts)
    means = {names[band]: residuals[bands == band].mean() for band in np.unique(bands)}
    ax = plot_bars(means, with_unit("Mean residual", labels.y_unit), ax=ax)
    ax.set_ylabel(labels.x_axis)
    ax.set_title("Left of zero, the line is too low. Right of zero, too high", fontsize=11)
    return ax


def plot_range(
    y: ArrayLike,
    prediction: float,
    low_middle_high: ArrayLike,
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """A histogram of the targets, with a model's prediction, a range and that range's middle."""
    y = as_array(y, "y").ravel()
    low, middle, high = drawable(low_middle_high)
    ax = axes(ax)
    span = f"the range, {number(low)} to {number(high)}"
    ax.axvspan(low, high, color=PALE, zorder=0, label=span, gid="range")
    ax.hist(y, bins=40, color=(BLUE, 0.6), edgecolor="white", linewidth=0.5)
    ax.axvline(
        middle, color=INK, lw=2, ls="--", label=f"its middle, {number(middle)}", gid="middle"
    )
    ax.axvline(
        prediction, color=ORANGE, lw=2.5, label=f"the line, {number(prediction)}", gid="model"
    )
    ax.set(xlabel=labels.y_axis, ylabel="Number of examples")
    ax.locator_params(axis="x", nbins=7)
    legend(ax, "upper right")
    describe(
        ax,
        f"A histogram of {labels.y_axis} for {len(y):,} examples. It marks {span}, and its middle, "
        f"{number(middle)}. {np.mean(y < prediction):.0%} lie below the line's "
        f"{number(prediction)}.",
    )
    return ax
