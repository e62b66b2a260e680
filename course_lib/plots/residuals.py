"""What a line gets wrong, example by example (lesson 8)."""

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.model import compute_model_output
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import ORANGE
from course_lib.plots.labels import PLAIN, Labels, with_unit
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
    residuals = compute_model_output(x, w, b) - y
    ax = plot_data(x, residuals, labels=labels, ax=ax)
    ax.axhline(0, color=ORANGE, lw=2, zorder=2)
    ax.set(ylim=covering(residuals, 0), ylabel=with_unit("Residual", labels.y_unit))
    return ax
