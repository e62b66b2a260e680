"""One line, measured in the feature's own units and in standard deviations (lesson 7)."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import NOTE, note
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import GREEN, GREY, INK, ORANGE
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import plot_data


def plot_two_rulers(
    x: ArrayLike, y: ArrayLike, *, labels: Labels = PLAIN, ax: Axes | None = None
) -> Axes:
    """The best line, with x below and z above. It marks b at x = 0, b_z at z = 0, and w_z."""
    x, y = examples(x, y)
    land = Landscape.of(x, y)
    mean, std, w, b = land.x_mean, land.x_spread, land.best_w, land.best_b
    if not std:
        raise ValueError("Every x is the same, so x has no standard deviation to measure with.")
    w_z, b_z = w * std, b + w * mean
    ax = plot_data(x, y, labels=labels, ax=ax)
    ends = np.array(covering(x, 0, mean + 3 * std, margin=0.04))
    ax.plot(ends, w * ends + b, color=ORANGE, lw=2, gid="model")
    ax.set(xlim=ends, ylim=covering(y, w * ends + b))
    above = ax.secondary_xaxis(
        "top", (lambda x: np.subtract(x, mean) / std, lambda z: mean + np.multiply(std, z))
    )
    above.set_xlabel("z, the same feature standardised")
    above.tick_params(labelsize=9, color=GREY, labelcolor=INK)

    for at in (0, mean):
        ax.axvline(at, color=GREY, lw=1, linestyle=":")
    ax.plot([0, mean], [b, b_z], "D", color=INK, mfc="white", mew=1.5, zorder=5, gid="biases")
    ax.plot([mean, mean + std, mean + std], [b_z, b_z, b_z + w_z], color=GREEN, lw=2, gid="step")
    note(ax, f"b = {number(b)}, at x = 0", (0, b), left=False, below=w > 0)
    ax.annotate(  # well clear of the examples, which gather round their mean
        f"$b_z$ = {number(b_z)}, at z = 0",
        (mean, b_z),
        xytext=(-14, 30 if w > 0 else -36),
        ha="right",
        arrowprops={"arrowstyle": "-", "color": INK, "relpos": (1, 0.5), "shrinkB": 5},
        **NOTE,
    )
    note(ax, f"$w_z$ = {number(w_z)}", (mean + std, b_z + w_z / 2), left=False, below=w > 0)
    describe(
        ax,
        f"One line, with x on the lower axis and z on the upper. It gives {number(b)} at "
        f"x = 0, and {number(b_z)} at z = 0, where x is {number(mean)}. Over one standard "
        f"deviation, {number(std)}, it changes by {number(w_z)}.",
    )
    return ax
