"""Where training ended, beside where it should have ended (lessons 6 to 8)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_count, as_rate
from course_lib.matrix import design_matrix
from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.arguments import examples, pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    agree,
    comparison,
    crosses,
    drawable,
    name_of,
    widened,
)
from course_lib.plots.drawing.marks import FEW, note, point, start_mark, trail
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.paths import descent_path
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import INK, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, pair
from course_lib.plots.scatter import plot_data


def plot_against_best(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    *,
    name: str = "the trained line",
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The line wx + b and the best line, through the data. w and b may have diverged."""
    x, y = examples(x, y)
    land = Landscape.of(x, y)
    ax = plot_data(x, y, labels=labels, ax=ax)
    ends = np.array(covering(x, margin=0.04))
    with np.errstate(all="ignore"):
        heights, best = drawable(w * ends + b), land.best_w * ends + land.best_b
    ax.plot(ends, heights, color=ORANGE, lw=2.5, label=name, gid="model")
    ax.plot(ends, best, ":", color=INK, lw=2, label="the best line", gid="best")
    ax.set(xlim=ends, ylim=widened(covering(y, best), heights))
    legend(ax, "upper left" if land.best_w >= 0 else "upper right")

    bottom, top = ax.get_ylim()
    in_view = heights.max() > bottom and heights.min() < top
    title = f"w = {number(w)}, b = {number(b)}"
    ax.set_title(title if in_view else f"{title}: outside this view", fontsize=11)
    best_line = f"The best line has w = {number(land.best_w)}, b = {number(land.best_b)}"
    verdict = "It lies on the best line" if agree(heights, best) else best_line
    describe(ax, f"{labels.y_axis} against {labels.x_axis}, and {name}, {title}. {verdict}.")
    return ax


def plot_matrix_descent(
    x: ArrayLike,
    y: ArrayLike,
    start: ArrayLike,
    alpha: float,
    steps: int,
    *,
    gradient_function: Function | None = None,
    labels: Labels = PLAIN,
) -> Figure:
    """The line after a run, beside the run's path. `gradient_function(X, y, weights)` steers it.

    If that function goes wrong, its path and its line are drawn beside the right ones.
    """
    x, y = examples(x, y)
    ((w, b),) = pairs([np.ravel(start)])
    alpha, steps = as_rate(alpha), as_count(steps, "steps", least=1)
    land = Landscape.of(x, y)
    path = right = land.descend(w, b, alpha, steps)
    if gradient_function:
        path = _steered_by(gradient_function, x, y, (w, b), alpha, steps)
    wrong = not agree(path, right)

    figure, (lines, contours) = panels(2, size=(9.6, 4.2))
    after = f"after {len(right) - 1:,} steps"
    plot_against_best(x, y, *right[-1], name=f"the line {after}", labels=labels, ax=lines)
    contour_map(land, *land.window(right), labels, contours)
    trail(contours).set_data(*right.T)
    start_mark(contours, w, b)
    point(contours, *right[-1])
    note(contours, "start", (w, b), left=bool(w < right[-1, 0]), below=True)
    note(contours, after, right[-1], below=True)
    contours.set_title("The path on the contours of the cost", fontsize=11)
    said = [description(lines), f"The path runs from {pair(w, b)} to {pair(*right[-1])}."]
    if gradient_function:
        said.append(comparison(gradient_function, path, right))
    if gradient_function and wrong:
        label = f"from {name_of(gradient_function)}"
        if draw_wrong_path(contours, path, label):
            ends = np.array(lines.get_xlim())
            heights = path[-1, 0] * ends + path[-1, 1]
            crosses(lines, label).set_data(ends, heights)
            lines.set_ylim(widened(lines.get_ylim(), heights))
            legend(lines)
        legend(contours, "upper right")
    describe(figure, " ".join(said))
    return figure


def draw_wrong_path(ax: Axes, path: Array, label: str) -> bool:
    """Draw a learner's path until it leaves the map for good. Returns whether it ends in view."""
    inside = (np.abs(ax.transLimits.transform(path) - 0.5) <= 0.5).all(axis=1)
    count = min(len(path), 2 + np.flatnonzero(inside).max(initial=0))
    shown = np.unique(np.geomspace(1, count, FEW).round().astype(int)) - 1
    crosses(ax, label if inside[-1] else f"{label}: leaves the map").set_data(*path[shown].T)
    return bool(inside[-1])


def _steered_by(
    function: Function, x: Array, y: Array, start: tuple[float, float], alpha: float, steps: int
) -> Array:
    X = design_matrix(x)

    def gradient(w: float, b: float) -> tuple[float, float]:
        dj_dw, dj_db = function(X, y, np.array([w, b]))
        return dj_dw, dj_db

    with np.errstate(all="ignore"):
        return descent_path([gradient] * steps, *start, alpha)
