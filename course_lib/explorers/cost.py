"""Move a line and watch its cost (lesson 3)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import pick_by_click, slider_along
from course_lib.explorers.explorer import Explorer
from course_lib.plots.cost import plot_contours, plot_cost_curve, plot_surface
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    name_of,
    results_at,
)
from course_lib.plots.drawing.marks import Squares, point
from course_lib.plots.drawing.ranges import Range, covering
from course_lib.plots.drawing.style import INK, legend, new_figure, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import model_panel


def explore_cost_curve(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    cost_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "A line with a square on each residual, beside the U-shaped cost against w.",
) -> Explorer:
    """A slider for w, with b held still: the residuals on the left and the cost on the right."""
    land = Landscape.of(x, y)
    figure, (left, right) = panels(2)
    _, line = model_panel(x, y, w, b, True, labels, left)
    left.set_title("The line and its squared residuals", fontsize=11)
    plot_cost_curve(x, y, b, include=[w], cost_function=cost_function, labels=labels, ax=right)
    here = point(right, [], [])
    # There is room for the predictions, and their squares, wherever the slider stands.
    predictions = np.outer(right.get_xlim(), line.x) + b
    left.set_ylim(covering(left.get_ylim(), covering(predictions, margin=0.05), margin=0))
    left.set_xlim(covering(left.get_xlim(), covering(line.x, margin=0.75), margin=0))
    squares = Squares(left)
    line.predictions.set(visible=False, label="")  # their marks are squares too
    legend(left)

    def update(w: float) -> str:
        line.move(w, b)
        squares.move(line.x, line.y, w, b)
        here.set_data([w], [land.cost(w, b)])
        return _readout(land, x, y, w, b, cost_function)

    controls = {"w": slider_along("w", right.xaxis, w)}
    moving = [squares.artist, *line.artists, here]
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt)


def _readout(
    land: Landscape, x: ArrayLike, y: ArrayLike, w: float, b: float, function: Function | None
) -> str:
    readout = f"With w = {number(w)} and b = {number(b)}, the cost is {number(land.cost(w, b))}."
    if not function:
        return readout
    (theirs,) = results_at(function, x, y, [(w, b)])
    return f"{readout} {name_of(function)} gives {number(theirs)}."


def explore_cost(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    window: tuple[Range, Range] | None = None,
    star: bool = True,
    cost_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "One choice of w and b, seen three ways: as a line through the data, as a point "
    "on the contours of the cost, and as a point on its surface.",
) -> Explorer:
    """The line, the contours and the surface, linked. Click the contours or use the sliders.

    `window` gives the ranges of w and b. Without `star`, the minimum is hidden until asked for.
    """
    land = Landscape.of(x, y)
    figure = new_figure((9.2, 3.5))
    grid = figure.add_gridspec(1, 3, width_ratios=[1, 1.2, 1.1])
    left, middle = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    right = figure.add_subplot(grid[2], projection="3d")
    _, line = model_panel(x, y, w, b, True, labels, left)
    plot_contours(
        x, y, include=[(w, b)], window=window, cost_function=cost_function, labels=labels, ax=middle
    )
    plot_surface(x, y, include=[(w, b)], window=window, ax=right).set_zlabel("")
    stars = [mark for mark in [*middle.lines, *right.lines] if mark.get_gid() == "minimum"]
    left.legend().remove()  # it would cover the data in so narrow a panel
    left.set_title("The line and its residuals", fontsize=11)
    middle.set_title("From above: click it", fontsize=11)
    right.set_title("The cost as a surface", fontsize=11)
    right.set_anchor("N")  # so that the three titles are level
    on_map = point(middle, [], [])
    on_surface = point(right, [], [], [])
    (stem,) = right.plot([], [], [], ":", color=INK, lw=1.5, zorder=5)

    def update(w: float, b: float, star: bool) -> str:
        for mark in stars:
            mark.set_visible(star)
        cost = land.cost(w, b)
        line.move(w, b)
        on_map.set_data([w], [b])
        on_surface.set_data_3d([w], [b], [cost])  # type: ignore[attr-defined]
        stem.set_data_3d([w, w], [b, b], [0, cost])
        return _readout(land, x, y, w, b, cost_function)

    controls = {
        "w": slider_along("w", middle.xaxis, w),
        "b": slider_along("b", middle.yaxis, b),
        "star": ipywidgets.Checkbox(star, description="show the lowest point", indent=False),
    }
    moving = [*line.artists, *stars, on_map, on_surface, stem]
    explorer = Explorer(figure, update, controls=controls, moving=moving, alt=alt)
    pick_by_click(explorer, middle)
    return explorer
