"""Pictures of the slope of the cost: chords, tangents and the gradient (lesson 4)."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.plots.cost import cost_against_w, cost_slice, plot_contours
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import Tangent, curve_note, note, point
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import ORANGE, SERIES, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number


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
    return figure


def plot_gradient_field(
    x: ArrayLike, y: ArrayLike, *, labels: Labels = PLAIN, ax: Axes | None = None
) -> Axes:
    """The gradient as arrows on the contours. They point uphill, and are longer where steeper."""
    land = Landscape.of(x, y)
    ax = ax or panels(1, size=(5.6, 5.2))[1]
    plot_contours(x, y, equal=True, numbered=False, labels=labels, ax=ax)
    count = 10
    shares = (np.arange(count) + 0.5) / count
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    w, b = np.meshgrid(left + shares * (right - left), bottom + shares * (top - bottom))
    dj_dw, dj_db = land.gradient(w, b)
    longest = 1.3 * (right - left) / count
    scale = np.hypot(dj_dw, dj_db).max() / longest
    ax.quiver(
        w, b, dj_dw, dj_db, angles="xy", scale_units="xy", scale=scale, pivot="middle",
        color=ORANGE, width=0.0055, headwidth=3.5, headlength=4, headaxislength=3.6, zorder=3,
        gid="gradient",
    )  # fmt: skip
    return ax
