"""What a line gets wrong, example by example (lesson 8)."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.learner import drawable
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import ORANGE, axes
from course_lib.plots.labels import PLAIN, Labels, number, with_unit
from course_lib.plots.scatter import plot_data


def plot_residuals(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """Each residual, prediction minus target, against x. A good model leaves no pattern."""
    x, y = examples(x, y)
    with np.errstate(all="ignore"):
        residuals = drawable(w * x + b - y)
    if np.isnan(residuals).any():
        ax = axes(ax)
        ax.set_title("The line has diverged, so its residuals cannot be drawn", fontsize=11)
        return ax
    ax = plot_data(x, residuals, labels=labels, ax=ax)
    ax.axhline(0, color=ORANGE, lw=2, zorder=2)
    ax.set(ylim=covering(residuals, 0), ylabel=with_unit("Residual", labels.y_unit))
    sizes = np.abs(residuals[np.argsort(x, kind="stable")])
    count = -(-len(x) // 4)  # a quarter, rounded up
    describe(
        ax,
        f"The residuals against {labels.x_axis}. They run from {number(residuals.min())} to "
        f"{number(residuals.max())}. Their mean size is {number(sizes[:count].mean())} for the "
        f"leftmost quarter of the examples, and {number(sizes[-count:].mean())} for the rightmost.",
    )
    return ax
