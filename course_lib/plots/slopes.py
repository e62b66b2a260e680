"""Pictures of the slope of the cost: chords, tangents and the gradient (lesson 4)."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.plots.cost import cost_against_w, cost_slice, plot_contours
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    agree,
    comparison,
    name_of,
    results_at,
)
from course_lib.plots.drawing.marks import Tangent, curve_note, note, point
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import ORANGE, PURPLE, SERIES, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, pair

ARROWS = 7  # along each side of the gradient field


def plot_secant(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    steps: Sequence[float],
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """A chord of the cost curve from w to w + h for each h in `steps`, and the tangent at w."""
    if len(steps) == 0 or 0 in steps:
        raise ValueError("Give at least one step h, and none of 0: the slope is the rise over h.")
    land = Landscape.of(x, y)
    pairs([(w + h, b) for h in steps])
    along = np.linspace(*covering(w, np.add(w, steps), margin=0.25), 201)
    ax = cost_slice(along, land.cost(along, b), labels.w_axis, labels, ax)
    cost, slope = land.cost(w, b), land.gradient(w, b)[0]
    for h, look in zip(steps, cycle(SERIES[2:])):
        rise = land.cost(w + h, b) - cost
        name = f"h = {number(h)}: slope {number(rise / h)}"
        ax.plot([w, w + h], [cost, cost + rise], **look, markevery=[1], label=name, gid="chord")
    name = f"tangent: slope {number(slope)}"
    ax.plot(along, cost + slope * (along - w), "--", color=ORANGE, lw=2, label=name, gid="tangent")
    point(ax, w, cost)
    legend(ax, "upper right" if slope < 0 else "upper left")
    lines = "; ".join(ax.get_legend_handles_labels()[1])
    describe(ax, f"Straight lines from the cost curve at w = {number(w)}, for each step: {lines}.")
    return ax


def plot_tangents(
    x: ArrayLike,
    y: ArrayLike,
    b: float,
    at: Sequence[float],
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The cost against w, with the tangent and its slope at each w in `at`."""
    land = Landscape.of(x, y)
    ax = cost_against_w(land, b, at, labels, ax)
    for w in at:
        cost, slope = land.cost(w, b), land.gradient(w, b)[0]
        Tangent(ax).move(w, cost, slope)
        curve_note(ax, f"slope {number(slope)}", w, cost)
        describe(ax, f"{description(ax)} At w = {number(w)} its slope is {number(slope)}.")
    return ax


def plot_slices(
    x: ArrayLike, y: ArrayLike, w: float, b: float, *, labels: Labels = PLAIN
) -> Figure:
    """The two partial derivatives at (w, b): the tangents to the cost against w and against b."""
    land = Landscape.of(x, y)
    pairs([(w, b)])
    cost, (dj_dw, dj_db) = land.cost(w, b), land.gradient(w, b)
    figure, (left, right) = panels(2)
    best_w, best_b = land.best_w_for(b), b - dj_db  # each with the other held still
    w_reach, b_reach = 0.4 * np.ptp(land.window(), axis=1)
    w_reach, b_reach = max(w_reach, 1.25 * abs(w - best_w)), max(b_reach, 1.25 * abs(b - best_b))
    if 1 / 3 < w_reach / b_reach < 3:  # on one scale, the steeper slope also looks steeper
        w_reach = b_reach = max(w_reach, b_reach)
    ws = best_w + np.linspace(-w_reach, w_reach, 201)
    bs = best_b + np.linspace(-b_reach, b_reach, 201)
    cost_slice(ws, land.cost(ws, b), labels.w_axis, labels, left)
    cost_slice(bs, land.cost(w, bs), labels.b_axis, labels, right)
    left.set_title(f"Cost against w, with b = {number(b)}", fontsize=11)
    right.set_title(f"Cost against b, with w = {number(w)}", fontsize=11)
    for ax, name, at, slope in [(left, "dj_dw", w, dj_dw), (right, "dj_db", b, dj_db)]:
        Tangent(ax).move(at, cost, slope)
        note(ax, f"{name} = {number(slope)}", (at, cost))
        ax.set_ylim(covering(left.get_ylim(), right.get_ylim(), margin=0))
    describe(
        figure,
        f"Two slices of the cost through (w, b) = {pair(w, b)}. Along w the tangent has slope "
        f"{number(dj_dw)}, and along b it has slope {number(dj_db)}.",
    )
    return figure


def plot_gradient_field(
    x: ArrayLike,
    y: ArrayLike,
    *,
    gradient_function: Function | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The gradient as arrows on the contours. They point uphill, and are longer where steeper.

    With a `gradient_function(x, y, w, b)`, the arrows are its own, and stand beside the right ones
    if they differ.
    """
    land = Landscape.of(x, y)
    ax = ax or panels(1, size=(5.8, 5.6))[1]
    plot_contours(x, y, equal=True, numbered=False, labels=labels, ax=ax)
    shares = (np.arange(ARROWS) + 0.5) / ARROWS
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    w, b = np.meshgrid(left + shares * (right - left), bottom + shares * (top - bottom))
    places = np.column_stack([w.flat, b.flat])
    gradients = np.transpose(land.gradient(*places.T))
    steepest = np.hypot(*gradients.T).max() or 1.0

    def arrows(slopes: np.ndarray, **look: Any) -> None:
        # In proportion to the slope, the arrows near the valley floor would be too short to see.
        size = np.hypot(*slopes.T)[:, None]
        length = 0.3 + 0.55 * np.minimum(size / steepest, 2)
        reach = slopes / np.where(size > 1e-9 * steepest, size, np.inf) * length
        ax.quiver(
            *places.T, *reach.T, angles="xy", scale_units="xy", scale=ARROWS / (right - left),
            pivot="middle", headwidth=4, headlength=4, headaxislength=3.6, **look,
        )  # fmt: skip

    said = (
        "Arrows on the contours of the cost cross them at right angles, and point away from the "
        "valley floor. They are long on the walls and short near the floor."
    )
    label = "the gradient"
    if gradient_function:
        theirs = results_at(gradient_function, x, y, places)
        source = f"from {name_of(gradient_function)}"
        said += f" {comparison(gradient_function, theirs, gradients)}"
        if agree(theirs, gradients):
            gradients, label = theirs, f"the gradient, {source}"
        else:
            hollow = {"facecolor": "white", "edgecolor": PURPLE, "linewidth": 1}
            arrows(theirs, **hollow, width=0.008, zorder=3, label=source, gid="yours")
    arrows(gradients, color=ORANGE, width=0.007, zorder=4, label=label, gid="gradient")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize=9, frameon=False)
    describe(ax, said)
    return ax
