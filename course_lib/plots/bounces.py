"""Steps of gradient descent on one parabola: the cost against w, with b held still (lesson 5)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_count, as_rate
from course_lib.plots.cost import cost_slice
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import arrow, start_mark, trail
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.paths import descent_path
from course_lib.plots.drawing.style import panels
from course_lib.plots.labels import PLAIN, Labels, listed, number


def plot_bounces(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    alphas: Sequence[float],
    *,
    steps: int = 4,
    labels: Labels = PLAIN,
) -> Figure:
    """A panel for each rate, with an arrow for each step from `w`."""
    land, steps = Landscape.of(x, y), as_count(steps, "steps", least=1)
    runs = [bounces(land, w, b, as_rate(alpha), steps) for alpha in alphas]
    if not runs:
        raise ValueError("Give at least one learning rate.")
    figure, grid = panels(
        len(runs), size=(min(9.6, 5.6 * len(runs)), 3.5), sharey=True, squeeze=False
    )
    for ax, alpha, run in zip(grid.flat, alphas, runs, strict=True):
        parabola(land, w, b, labels, ax).set_title(f"α = {number(alpha)}", fontsize=11)
        places = np.column_stack([run, land.cost(run, b)])
        trail(ax).set(data=places.T, linestyle="", markersize=6)
        for tail, head in zip(places, places[1:], strict=False):
            arrow(ax, tail, head)
        ax.label_outer()
        describe(ax, f"At rate {number(alpha)}, w goes along the cost curve: {listed(run)}.")
    return figure


def bounces(land: Landscape, w: float, b: float, alpha: float, steps: int) -> Array:
    """The start, and w after each step."""
    pairs([(w, b)])
    return descent_path([lambda w, b: (land.gradient(w, b)[0], 0.0)] * steps, w, b, alpha)[:, 0]


def parabola(land: Landscape, w: float, b: float, labels: Labels, ax: Axes | None) -> Axes:
    """The curve, with a ring at the start and room for steps to land further out than that."""
    bottom = land.best_w_for(b)
    reach = 1.7 * (abs(w - bottom) or land.w_reach)
    along = np.linspace(bottom - reach, bottom + reach, 201)
    ax = cost_slice(along, land.cost(along, b), labels.w_axis, labels, ax)
    start_mark(ax, w, land.cost(w, b))
    return ax
