"""Pictures of a run of gradient descent: its cost and its path (lesson 5)."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from course_lib.plots.cost import contour_map
from course_lib.plots.inputs import pairs
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.landscape import Landscape
from course_lib.plots.marks import FEW, point
from course_lib.plots.ranges import covering
from course_lib.plots.style import INK, ORANGE, SERIES, axes, legend, panels

Start = tuple[float, float] | None


def plot_cost_history(
    J_history: ArrayLike | Mapping[str, ArrayLike],
    *,
    log: bool = False,
    start: int = 0,
    stop: int | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """`J_history[start:stop]` against the iteration. For several runs, give a dict by name."""
    runs = J_history if isinstance(J_history, Mapping) else {"": J_history}
    histories = {name: np.asarray(history, dtype=float) for name, history in runs.items()}
    if any(costs.ndim != 1 or not costs[start:stop].size for costs in histories.values()):
        raise ValueError("A cost history must be a flat list with costs between start and stop.")
    ax = axes(ax)
    for (name, costs), look in zip(histories.items(), cycle(SERIES)):
        shown = np.arange(len(costs))[start:stop]
        every = 1 if len(shown) <= FEW else len(shown) // 10
        ax.plot(shown, costs[shown], **look, ms=4, markevery=every, label=name, gid="cost")
    if log:
        ax.set_yscale("log")
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="Iteration", ylabel=labels.cost_axis)
    if isinstance(J_history, Mapping):
        legend(ax, "best")
    return ax


def plot_path(
    x: ArrayLike,
    y: ArrayLike,
    p_history: ArrayLike,
    *,
    start: Start = None,
    last: int | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """A run's (w, b) on the contours, from `start` if given. `last` zooms in on that many points."""
    land = Landscape.of(x, y)
    path = _whole_path(p_history, start)
    if last is None:
        ranges = land.window(path)
    elif last < 1:
        raise ValueError(f"last is how many points to show, so it cannot be {last}.")
    else:
        path = path[-last:]
        w, b = path.T
        ranges = covering(w, land.best_w, margin=0.2), covering(b, land.best_b, margin=0.2)
    ax = contour_map(land, *ranges, labels, ax)
    trail(ax).set_data(*path.T)
    first = "start" if last is None else f"{len(path) - 1:,} steps before the end"
    ax.plot(*path[0], "o", color=INK, mfc="white", mew=1.5, ms=8, zorder=4, label=first)
    point(ax, *path[-1]).set(label="end", markersize=8)
    for line in ax.lines:
        if line.get_gid() == "minimum":
            line.set_label("lowest cost")
    legend(ax, "lower left" if last else "lower right")
    return ax


def trail(ax: Axes) -> Line2D:
    """An empty line for a path, with a dot at each step."""
    (line,) = ax.plot([], [], "o-", color=ORANGE, lw=1.4, ms=3.5, mew=0, zorder=3, gid="path")
    return line


def _whole_path(p_history: ArrayLike, start: Start) -> np.ndarray:
    path = np.vstack([pairs([] if start is None else [start]), pairs(p_history)])
    if len(path) == 0:
        raise ValueError("p_history is empty, so there is no path to draw.")
    return path


def plot_path_with_zoom(
    x: ArrayLike,
    y: ArrayLike,
    p_history: ArrayLike,
    *,
    start: Start = None,
    last: int | None = None,
    labels: Labels = PLAIN,
) -> Figure:
    """The whole path beside a close view of its `last` points: by default, the last nine tenths."""
    count = len(_whole_path(p_history, start))
    figure, (whole, close) = panels(2, size=(9.6, 4.2))
    plot_path(x, y, p_history, start=start, labels=labels, ax=whole)
    last = count - count // 10 if last is None else last
    plot_path(x, y, p_history, start=start, last=last, labels=labels, ax=close)
    (left, right), (bottom, top) = close.get_xlim(), close.get_ylim()
    frame = Rectangle((left, bottom), right - left, top - bottom, fill=False, color=INK, zorder=7)
    whole.add_artist(frame)
    whole.set_title("The whole run", fontsize=11)
    close.set_title("A close view of its end", fontsize=11)
    return figure


def plot_divergence(
    x: ArrayLike, y: ArrayLike, p_history: ArrayLike, *, start: Start = None, labels: Labels = PLAIN
) -> Figure:
    """A run that overshoots: its path beside its cost. Six to ten steps show it best."""
    path = _whole_path(p_history, start)
    costs = Landscape.of(x, y).cost(*path.T)
    figure, (left, right) = panels(2, size=(9.6, 4.2))
    plot_path(x, y, path, labels=labels, ax=left).set_title("The path", fontsize=11)
    plot_cost_history(costs, log=True, labels=labels, ax=right)
    right.set_title("The cost, on a log scale", fontsize=11)
    if start is not None:
        right.set_xlabel("Steps taken")
    return figure


def plot_learning_rates(
    x: ArrayLike,
    y: ArrayLike,
    alphas: Sequence[float],
    *,
    start: tuple[float, float] = (0, 0),
    steps: int = 30,
    labels: Labels = PLAIN,
) -> Figure:
    """The same descent at each rate: its path above and its cost below, on shared scales."""
    land = Landscape.of(x, y)
    ranges = land.window([start])
    figure, grid = panels(len(alphas), 2, size=(9.6, 6), sharey="row", squeeze=False)
    for alpha, (above, below) in zip(alphas, grid.T, strict=True):
        path = land.descend(*start, alpha, steps)
        contour_map(land, *ranges, labels, above)
        trail(above).set_data(*path.T)
        above.plot(*start, "o", color=INK, mfc="white", mew=1.5, ms=8, zorder=4)
        above.set_title(f"α = {number(alpha)}", fontsize=11)
        plot_cost_history(land.cost(*path.T), labels=labels, ax=below).set_xlabel("Steps taken")
    # A run that diverges leaves by the top of the picture, and does not flatten the others.
    grid[1, 0].set_ylim(covering(0, 2 * land.cost(*start), margin=0.04))
    for ax in grid[:, 1:].flat:
        ax.set_ylabel("")
    return figure
