"""Pictures of the cost: a curve, a contour map and a surface (lesson 3)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d import Axes3D
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    agree,
    comparison,
    crosses,
    name_of,
    results_at,
    widened,
)
from course_lib.plots.drawing.marks import curve_note, note, point
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import Range, covering, round_step, round_to
from course_lib.plots.drawing.style import (
    BLUE,
    GREY,
    HEIGHTS,
    INK,
    PALE,
    PURPLE,
    WholeTicks,
    axes,
    legend,
    new_figure,
)
from course_lib.plots.labels import PLAIN, Labels, number, pair

RINGS = (
    np.array([0.03, 0.06, 0.115, 0.2, 0.33, 0.5, 0.72]) ** 2
)  # as shares of the rise in the picture


def plot_cost_curve(
    x: ArrayLike,
    y: ArrayLike,
    b: float,
    *,
    marks: Sequence[float] = (),
    include: Sequence[float] = (),
    cost_function: Function | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The cost against w, with b held still. Each w in `marks` is labelled with its cost.

    Those in `include` are only kept in view. Crosses mark what `cost_function(x, y, w, b)` gives.
    """
    land = Landscape.of(x, y)
    ax = cost_against_w(land, b, [*marks, *include], labels, ax)
    said = [description(ax)]
    for w in marks:
        point(ax, w, land.cost(w, b))
        curve_note(ax, f"J = {number(land.cost(w, b))}", w, land.cost(w, b))
        said.append(f"At w = {number(w)} it is {number(land.cost(w, b))}.")
    if cost_function:
        along = np.linspace(*ax.get_xlim(), 23)[1:-1]
        theirs = results_at(cost_function, x, y, [(w, b) for w in along])
        is_right = agree(theirs, land.cost(along, b))
        line = crosses(ax, f"from {name_of(cost_function)}", "" if is_right else "--")
        line.set_data(along, theirs)
        ax.lines[0].set_label("the cost")
        ax.set_ylim(widened(ax.get_ylim(), theirs))
        legend(ax, "upper center")
        said.append(comparison(cost_function, theirs, land.cost(along, b)))
    describe(ax, " ".join(said))
    return ax


def cost_against_w(
    land: Landscape, b: float, include: Sequence[float], labels: Labels, ax: Axes | None
) -> Axes:
    """The bare curve, centred on its lowest point and wide enough for each w in `include`."""
    pairs([(w, b) for w in [0, *include]])
    centre = land.best_w_for(b)
    reach = max([0.8 * land.w_reach, *(1.25 * abs(w - centre) for w in include)])
    w = np.linspace(centre - reach, centre + reach, 201)
    ax = cost_slice(w, land.cost(w, b), labels.w_axis, labels, ax)
    ax.set_title(f"Cost against w, with b = {number(b)}", fontsize=11)
    describe(ax, f"The cost against w is a U-shaped curve, lowest at w = {number(centre)}.")
    return ax


def cost_slice(
    along: np.ndarray, costs: np.ndarray, name: str, labels: Labels, ax: Axes | None
) -> Axes:
    """A curve of costs against one parameter."""
    ax = axes(ax)
    ax.plot(along, costs, color=BLUE, lw=2, gid="cost")
    ax.set(xlim=(along[0], along[-1]), ylim=covering(costs, 0, margin=0.12))
    ax.set(xlabel=name, ylabel=labels.cost_axis)
    return ax


def plot_contours(
    x: ArrayLike,
    y: ArrayLike,
    *,
    marks: ArrayLike = (),
    include: ArrayLike = (),
    equal: bool = False,
    numbered: bool = True,
    window: tuple[Range, Range] | None = None,
    cost_function: Function | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The cost seen from above, with a star at its minimum.

    Each (w, b) in `marks` is labelled with its cost; those in `include` are only kept in view.
    `equal` gives w and b the same scale, so that right angles look like right angles.
    `numbered` writes the cost on the rings. If `cost_function(x, y, w, b)` is not the cost, its
    own rings are drawn too. `window` gives the ranges of w and b, in place of the whole bowl's.
    """
    land = Landscape.of(x, y)
    w_range, b_range = window or land.window(np.vstack([pairs(marks), pairs(include)]))
    ax = contour_map(land, w_range, b_range, labels, ax, numbered, equal, pairs(include)[:1])
    for w, b in pairs(marks):
        point(ax, w, b)
        note(ax, f"J = {number(land.cost(w, b))}", (w, b))
    if cost_function:
        describe(ax, f"{description(ax)} {_their_rings(ax, land, x, y, cost_function)}")
    return ax


def _their_rings(ax: Axes, land: Landscape, x: ArrayLike, y: ArrayLike, function: Function) -> str:
    """Dashed rings, at the same costs as the map's, if a first few points show a difference."""
    for count in (4, 41):
        w, b = np.meshgrid(np.linspace(*ax.get_xlim(), count), np.linspace(*ax.get_ylim(), count))
        theirs = results_at(function, x, y, np.column_stack([w.flat, b.flat])).reshape(w.shape)
        if agree(theirs, land.cost(w, b)):
            break
    else:
        levels = next((rings.levels for rings in ax.collections if rings.get_gid()), None)  # type: ignore[attr-defined]
        if np.isfinite(theirs).all():
            ax.contour(
                w, b, theirs, levels, colors=PURPLE, linestyles="--", linewidths=1, zorder=2
            ).set_gid("yours")
        ax.plot([], [], "--", color=PURPLE, lw=1, label=f"from {name_of(function)}")
        legend(ax, "lower left")
    return comparison(function, theirs, land.cost(w, b))


def contour_map(
    land: Landscape,
    w_range: Range,
    b_range: Range,
    labels: Labels,
    ax: Axes | None,
    numbered: bool = True,
    equal: bool = False,
    clear_of: ArrayLike = (),
) -> Axes:
    """Rings of equal cost over the given ranges. `equal` widens the shorter to match the longer.

    No ring is numbered close to a (w, b) in `clear_of`, such as the start of a path.
    """
    ax = axes(ax)
    if equal:
        half = max(np.ptp(w_range), np.ptp(b_range)) / 2
        w_range = (np.mean(w_range) - half, np.mean(w_range) + half)
        b_range = (np.mean(b_range) - half, np.mean(b_range) + half)
        ax.set_aspect("equal")
    ax.grid(False)
    ax.set(xlim=w_range, ylim=b_range, xlabel=labels.w_axis, ylabel=labels.b_axis)
    if not (1e-3 < np.ptp(w_range) < 1e5 and np.ptp(w_range) > abs(w_range[0]) / 100):
        ax.locator_params(axis="x", nbins=4)  # long numbers need more room
    w, b = np.meshgrid(np.linspace(*w_range, 151), np.linspace(*b_range, 151))
    costs = land.cost(w, b)
    low, high = costs.min(), costs.max()
    if high - low > 1e-11 * high:  # any closer, and the rings would be rounding error
        levels = [round_to(low + rise, round_step(rise / 3)) for rise in RINGS * (high - low)]
        shades = HEIGHTS(np.linspace(0, 1, len(levels) + 1))
        ax.contourf(w, b, costs, [low, *levels, high], colors=shades, zorder=0)
        rings = ax.contour(w, b, costs, levels, colors=GREY, linewidths=0.7, zorder=1)
        rings.set_gid("contours")
        if numbered:
            _number_rings(ax, rings, land, clear_of)
    if land.x_spread:
        ax.plot(land.best_w, land.best_b, "*", color=INK, mew=0, ms=16, zorder=5, gid="minimum")
    else:  # with only one x, a whole line of (w, b) is equally good
        floor = land.best_b - land.x_mean * (np.array(w_range) - land.best_w)
        ax.plot(w_range, floor, "-.", color=INK, lw=1.2, gid="minimum")
    describe(ax, f"Contours of the cost, which is lowest at (w, b) = {_best(land)}.")
    return ax


def _best(land: Landscape) -> str:
    """The best (w, b) in words, with 0 in the place of rounding error."""
    w = land.best_w if abs(land.best_w) > 1e-9 * land.w_reach else 0
    return pair(w, land.best_b if abs(land.best_b) > 1e-9 * land.w_reach * land.x_size else 0)


def _number_rings(ax: Axes, rings: ContourSet, land: Landscape, clear_of: ArrayLike) -> None:
    """Write each ring's cost on alternate sides of the valley, clear of the star."""
    levels = list(rings.levels)
    if len({number(level) for level in levels}) < len(levels):
        return  # the rings differ only in digits that there is no room for
    places = []
    star = ax.transLimits.transform((land.best_w, land.best_b)) - 0.5
    for i, path in enumerate(rings.get_paths()[3:]):  # the smallest rings have no room either
        vertices = np.asarray(path.vertices)
        offsets = ax.transLimits.transform(vertices) - 0.5
        inside = (np.abs(offsets).max(axis=1) < 0.4) & (np.hypot(*(offsets - star).T) > 0.2)
        for mark in ax.transLimits.transform(pairs(clear_of)) - 0.5:
            inside &= np.hypot(*(offsets - mark).T) > 0.12
        on_its_side = (land.gradient(*vertices.T)[1] > 0) == (i % 2 == 0)
        usable = inside & on_its_side if (inside & on_its_side).any() else inside
        if usable.any():
            places.append(vertices[usable][np.hypot(*offsets[usable].T).argmin()])
    if places:
        ax.clabel(rings, manual=places, fmt=number, fontsize=10, colors=INK, inline_spacing=2)


def plot_surface(
    x: ArrayLike,
    y: ArrayLike,
    *,
    marks: ArrayLike = (),
    include: ArrayLike = (),
    window: tuple[Range, Range] | None = None,
    labels: Labels = PLAIN,
    ax: Axes3D | None = None,
) -> Axes3D:
    """The cost as a height above each (w, b). An `ax` must have `projection="3d"`."""
    land = Landscape.of(x, y)
    w_range, b_range = window or land.window(np.vstack([pairs(marks), pairs(include)]))
    if ax is None:
        ax = new_figure((6.4, 4.8)).add_subplot(projection="3d")
    w, b = np.meshgrid(np.linspace(*w_range, 25), np.linspace(*b_range, 25))
    costs = land.cost(w, b)
    ax.computed_zorder = False
    surface = ax.plot_surface(w, b, costs, cmap=HEIGHTS, edgecolor=BLUE, linewidth=0.25, alpha=0.9)
    surface.set_gid("surface")
    if land.x_spread:
        lowest = land.best_w, land.best_b, land.lowest_cost
        ax.plot(*lowest, "*", color=INK, ms=10, zorder=5, gid="minimum")
    for w_mark, b_mark in pairs(marks):
        point(ax, w_mark, b_mark, land.cost(w_mark, b_mark))
    ax.set(xlim=w_range, ylim=b_range, zlim=(0, costs.max()))
    ax.view_init(elev=26, azim=-62 if land.x_mean >= 0 else -118)  # looking along the valley
    ax.set_box_aspect((4, 4, 3), zoom=0.9)
    names = [labels.w_axis, labels.b_axis, labels.cost_axis]
    for axis, name in zip([ax.xaxis, ax.yaxis, ax.zaxis], names, strict=True):
        axis.set_label_text(name.replace(" (", "\n(", 1), fontsize=8)
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(WholeTicks())
        axis.set_pane_color(PALE, alpha=0.7 if axis is ax.zaxis else 0.3)
        axis.line.set_color(GREY)
    ax.grid(False)
    ax.tick_params(labelsize=8, color=GREY, labelcolor=INK, pad=0)
    ax.tick_params(axis="z", pad=7)
    ax.zaxis.labelpad = 18
    describe(ax, f"The cost as a bowl-shaped surface, lowest at (w, b) = {_best(land)}.")
    return ax


def plot_bowls(x: ArrayLike, y: ArrayLike, *, labels: Labels = PLAIN) -> Figure:
    """The round bowl of textbook drawings beside the cost of real data, each above its contours."""
    Landscape.of(x, y)
    figure = new_figure((9.6, 7.6))
    round_bowl = ([-1.0, 1.0], [0.0, 0.0])  # these two examples give J = (w² + b²) / 2
    bowls = [("A round bowl", round_bowl, PLAIN), ("The cost of this data", (x, y), labels)]
    for column, (title, data, names) in enumerate(bowls, start=1):
        above = figure.add_subplot(2, 2, column, projection="3d")
        plot_surface(*data, labels=names, ax=above).set_title(title, fontsize=11)
        plot_contours(*data, equal=True, labels=names, ax=figure.add_subplot(2, 2, column + 2))
    describe(
        figure,
        "A round bowl, whose contours are circles, beside the cost of this data, whose contours "
        f"are ovals round (w, b) = {_best(Landscape.of(x, y))}.",
    )
    return figure
