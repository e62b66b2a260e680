"""The two directions of a valley, across it and along it (lesson 7)."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_count, as_rate
from course_lib.plots.charts import plot_curves
from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import NOTE, note, start_mark, trail
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import round_step
from course_lib.plots.drawing.style import BLUE, GREEN, GREY, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number

NAMES = ("across", "along")
LOOKS: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-"},
    {"color": GREEN, "linestyle": "--"},
]


def valley_directions(mean: float, spread: float) -> tuple[Array, Array]:
    """The curvatures across and along, and a row (w, b) of length 1 for each direction."""
    (_, steepest), vectors = np.linalg.eigh([[mean**2 + spread**2, mean], [mean, 1]])
    across = vectors[:, 1] * (1 if vectors[0, 1] >= 0 else -1)
    # The two curvatures multiply to the variance, which gives the gentle one without rounding.
    curvatures = np.array([steepest, spread**2 / steepest])
    return curvatures, np.array([across, [-across[1], across[0]]])


def plot_directions(x: ArrayLike, y: ArrayLike, *, labels: Labels = PLAIN) -> Figure:
    """The two directions on the contours, beside the cost on a walk in each."""
    land = Landscape.of(x, y)
    figure, (contours, walks) = panels(2, size=(9.6, 4.4))
    curvatures, directions, reach = _directions_on_contours(land, labels, contours)
    distances = np.linspace(-1.5 * reach, 1.5 * reach, 201)
    rise = curvatures[0] * reach**2 / 2
    for name, look, c, (w, b) in zip(NAMES, LOOKS, curvatures, directions, strict=True):
        costs = land.cost(land.best_w + w * distances, land.best_b + b * distances)
        costs[costs > land.lowest_cost + 0.6 * rise] = np.nan  # leaves room for the legend
        walks.plot(distances, costs, **look, lw=2, label=f"{name}: curvature {number(c)}", gid=name)
    walks.set(ylim=(land.lowest_cost - 0.02 * rise, land.lowest_cost + 0.75 * rise))
    walks.set(xlabel="Distance from the star", ylabel=labels.cost_axis)
    walks.set_title("The cost on each walk", fontsize=11)
    legend(walks, "upper center")
    describe(
        figure,
        "Two lines cross at right angles at the lowest point of the contours. On the line across "
        f"the valley the cost is a parabola with curvature {number(curvatures[0])}. On the line "
        f"along it, the curvature is {number(curvatures[1])}.",
    )
    return figure


def plot_gaps(
    x: ArrayLike, y: ArrayLike, alpha: float, *, steps: int = 20, labels: Labels = PLAIN
) -> Figure:
    """A run that starts as far across the valley as along it, beside those two distances."""
    land, alpha, steps = Landscape.of(x, y), as_rate(alpha), as_count(steps, "steps", least=1)
    figure, (contours, parts) = panels(2, size=(9.6, 4.4))
    _, directions, reach = _directions_on_contours(land, labels, contours)
    best = np.array([land.best_w, land.best_b])
    w, b = best + reach * directions.sum(axis=0)
    path = land.descend(w, b, alpha, steps)
    trail(contours).set_data(*path.T)
    start_mark(contours, w, b)
    note(contours, "start", (w, b), left=False, below=True)
    contours.set_title(f"{steps:,} steps at rate {number(alpha)}", fontsize=11)

    gaps = dict(zip(NAMES, directions @ (path - best).T, strict=True))
    plot_curves(np.arange(len(path)), gaps, "Steps taken", "Gap", ax=parts)
    for line, look in zip(parts.lines, LOOKS, strict=True):
        line.set(**look)
    parts.axhline(0, color=GREY, lw=0.8, zorder=1)
    parts.locator_params(axis="x", integer=True)
    parts.set_title("The gap in each direction", fontsize=11)
    legend(parts, "upper right")
    across, along = (number(round(gap[-1] / reach, 6) * reach) for gap in gaps.values())
    describe(
        figure,
        f"A run at rate {number(alpha)} starts with a gap of {number(reach)} in each direction. "
        f"After {len(path) - 1:,} steps it is {across} across the valley and {along} along it.",
    )
    return figure


def _directions_on_contours(
    land: Landscape, labels: Labels, ax: Axes
) -> tuple[Array, Array, float]:
    """Draw the map. Returns the curvatures, their directions, and a round distance on the map."""
    curvatures, directions = valley_directions(land.x_mean, land.x_spread)
    reach = round_step(0.6 * land.w_reach * max(1, land.x_size) / 2)
    best, view = np.array([land.best_w, land.best_b]), 1.7 * reach * np.array([-1, 1])
    contour_map(land, tuple(best[0] + view), tuple(best[1] + view), labels, ax, numbered=False)
    ax.set_aspect("equal")  # or the right angle would not look like one
    ax.set_title("The two directions", fontsize=11)
    for name, look, direction in zip(NAMES, LOOKS, directions, strict=True):
        ax.plot(*(best + np.outer(2 * view, direction)).T, **look, lw=2, zorder=2, gid=name)
        words: dict[str, Any] = NOTE | {"color": look["color"], "size": 11, "weight": "bold"}
        where = tuple(best - 1.2 * reach * direction)
        ax.annotate(name, where, xytext=(0, 0), ha="center", va="center", **words)
    return curvatures, directions, reach
