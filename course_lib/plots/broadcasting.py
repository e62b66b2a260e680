"""What NumPy makes of a column minus a flat array (lesson 6)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, new_figure
from course_lib.plots.labels import listed, number
from course_lib.plots.product import MOST_SHOWN


def plot_broadcasting(predictions: ArrayLike, y: ArrayLike) -> Axes:
    """The first few predictions as a column, y as a row, and the table of all their differences."""
    column, row = (values[:MOST_SHOWN] for values in examples(np.ravel(predictions), y))
    m = len(row)
    ax = new_figure((6.4, 1.5 + 0.38 * m)).add_subplot(xlim=(-2.6, m + 0.1), ylim=(m + 0.1, -2.1))
    ax.set_axis_off()

    def cell(value: float, left: float, top: float, color: str | None) -> None:
        face = (color, 0.15) if color else "none"
        ax.add_patch(Rectangle((left, top), 1, 1, fc=face, ec=GREY, lw=0.6))
        look = {"color": INK, "weight": "bold"} if color else {"color": GREY}
        ax.text(left + 0.5, top + 0.5, number(value), look, ha="center", va="center")

    for i in range(m):
        cell(column[i], -1.8, i, BLUE)
        cell(row[i], i, -1.4, BLUE)
        for j in range(m):
            cell(column[i] - row[j], j, i, ORANGE if i == j else None)
    ax.text(-1.3, -0.2, f"predictions\nshape ({m}, 1)", ha="center", va="bottom", color=INK)
    ax.text(m / 2, -1.55, f"y, shape ({m},)", ha="center", va="bottom", color=INK)
    describe(
        ax,
        f"A column of {m} predictions and a row of {m} targets make a table of {m * m} "
        f"differences. Only its diagonal holds the residuals: {listed(column - row)}.",
    )
    return ax
