"""Drag the examples, and watch their residuals' squares grow and shrink (lesson 3)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, slider, slider_along
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import Function, name_of, results_at
from course_lib.plots.drawing.marks import FEW, Squares
from course_lib.plots.drawing.ranges import covering, round_to
from course_lib.plots.drawing.style import INK, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import model_panel

GRAB = 0.3  # how near a press has to be to an example, in inches


def explore_squares(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    cost_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "The data and a line. Each residual is the side of a square, so a miss twice as "
    "large has four times the area.",
) -> Explorer:
    """Examples that move by dragging or by slider, and a line that can follow the lowest cost."""
    x, y = (values.copy() for values in examples(x, y))
    if len(x) > FEW:
        raise ValueError(f"There is room for {FEW} squares, not {len(x):,}. Pass x[:20], y[:20].")
    w_range, b_range = Landscape.of(x, y).window([(w, b)])
    figure, ax = panels(1, size=(8.4, 4.2))
    _, line = model_panel(x, y, w, b, True, labels, ax)
    line.x, line.y = x, y  # the same arrays, so that it follows the examples as they move
    line.predictions.set(visible=False, label="")
    ax.set(xlim=covering(ax.get_xlim(), margin=0.1), ylim=covering(ax.get_ylim(), margin=0.05))
    ax.set_title("Drag a dot", fontsize=11)
    squares = Squares(ax, shape=0.45)
    legend(ax)
    dots = next(drawn for drawn in ax.lines if drawn.get_gid() == "data")
    (ring,) = ax.plot([], [], "o", color=INK, mfc="none", ms=14, zorder=4)

    def update(w: float, b: float, best: bool, example: int, x_i: float, y_i: float) -> str:
        x[example - 1], y[example - 1] = x_i, y_i
        land = Landscape.of(x, y)
        if best:
            w, b = land.best_w, land.best_b
        controls["w"].disabled = controls["b"].disabled = best
        dots.set_data(x, y)
        ring.set_data([x_i], [y_i])
        line.move(w, b)
        squares.move(x, y, w, b)
        cost = land.cost(w, b)
        readout = (
            f"With w = {number(w)} and b = {number(b)}, the {len(x)} squares add up to "
            f"{number(2 * len(x) * cost)}, so the cost is {number(cost)}."
        )
        if cost_function:
            (theirs,) = results_at(cost_function, x, y, [(w, b)])
            readout += f" {name_of(cost_function)} gives {number(theirs)}."
        return readout

    def choose(example: int) -> None:
        explorer.set(example=example, x_i=x[example - 1], y_i=y[example - 1])

    def grab(*where: float) -> bool:
        gaps = ax.transData.transform(np.column_stack([x, y])) - ax.transData.transform(where)
        inches = np.hypot(*gaps.T) / figure.dpi
        if inches.min() <= GRAB:
            choose(int(inches.argmin()) + 1)
        return inches.min() <= GRAB

    def drag(x_i: float, y_i: float) -> None:
        explorer.set(
            x_i=round_to(x_i, controls["x_i"].step), y_i=round_to(y_i, controls["y_i"].step)
        )

    controls = {
        "w": slider("w", *w_range, w),
        "b": slider("b", *b_range, b),
        "best": ipywidgets.Checkbox(description="use the line of lowest cost", indent=False),
        "example": ipywidgets.IntSlider(1, 1, len(x), description="example", **LOOK),
        "x_i": slider_along("its x", ax.xaxis, x[0]),
        "y_i": slider_along("its y", ax.yaxis, y[0]),
    }
    # This comes before the explorer's own observer, which would move the new example to the old.
    controls["example"].observe(lambda change: choose(change.new), "value")
    moving = [squares.artist, *line.artists, dots, ring]
    explorer = Explorer(figure, update, controls=controls, moving=moving, alt=alt)
    explorer.on_drag(ax, drag, grab)
    return explorer
