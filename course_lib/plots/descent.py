"""Pictures of a run of gradient descent: its cost and its path (lesson 5)."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    agree,
    crosses,
    drawable,
)
from course_lib.plots.drawing.marks import FEW, Hops, arrow, note, point, start_mark, trail
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import INK, SERIES, axes, legend, panels
from course_lib.plots.labels import PLAIN, Labels, listed, number, pair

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
    said = [
        "The cost against the iteration, on a log scale."
        if log
        else "The cost against the iteration."
    ]
    for (name, costs), look in zip(histories.items(), cycle(SERIES)):
        shown = np.arange(len(costs))[start:stop]
        every = 1 if len(shown) <= FEW else len(shown) // 10
        heights = drawable(costs[shown])
        ax.plot(shown, heights, **look, ms=4, markevery=every, label=name, gid="cost")
        first, last = costs[shown[[0, -1]]]
        ending = "almost 0" if abs(last) < 1e-15 * abs(first) else number(last)
        said.append(f"{name or 'It'} goes from {number(first)} to {ending}.")
    describe(ax, " ".join(said))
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
    right: ArrayLike | None = None,
    equal: bool = False,
    numbered: bool = True,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """A run's (w, b) on the contours, from `start` if given. `last` zooms in on the last few.

    `right` is the history that `p_history` should be. If they differ, both are drawn.
    `equal` and `numbered` are as in `plot_contours`.
    """
    land = Landscape.of(x, y)
    is_wrong = right is not None and not agree(p_history, right)
    path = _whole_path(right if right is not None and is_wrong else p_history, start)
    steps = len(path) - (start is not None)
    if last is None:
        ranges = land.window(path)
    elif last < 1:
        raise ValueError(f"last is how many points to show, so it cannot be {last}.")
    else:
        path = path[-last:]
        w, b = path.T
        ranges = covering(w, land.best_w, margin=0.2), covering(b, land.best_b, margin=0.2)
    if equal:
        ax = ax or panels(1, size=(5.4, 5))[1]
    ax = contour_map(land, *ranges, labels, ax, numbered, equal)
    line = trail(ax)
    line.set_data(*path.T)
    if len(path) > 5 * FEW:  # the dots would run together
        line.set(marker="", linewidth=2)
    skipped = steps - (len(path) - 1)
    start_mark(ax, *path[0]).set_label(f"after step {skipped:,}" if skipped else "start")
    point(ax, *path[-1]).set(label="end", markersize=6, mew=0)
    next(mark for mark in ax.lines if mark.get_gid() == "minimum").set_label("lowest cost")
    tenth = pair(*path[len(path) // 10])
    said = (
        f"A path starts at {pair(*path[0])}, is at {tenth} after a tenth of its steps, "
        f"and ends at {pair(*path[-1])}."
    )
    if is_wrong:
        theirs = np.vstack(
            [pairs([] if start is None else [start]), drawable(p_history).reshape(-1, 2)]
        )
        crosses(ax, "your path").set(
            data=theirs.T,
            markevery=np.unique(np.geomspace(1, len(theirs), 20).astype(int) - 1).tolist(),
        )
        line.set_label("the right path")
        said += " Your path differs, and is drawn in purple."
    describe(ax, f"{description(ax)} {said}")
    legend(ax, "lower left")
    return ax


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
    right: ArrayLike | None = None,
    labels: Labels = PLAIN,
) -> Figure:
    """The whole path beside a close view of its `last` points: by default, the last nine tenths."""
    count = len(_whole_path(p_history if right is None else right, start))
    figure, (whole, close) = panels(2, size=(9.6, 4.2))
    draw = partial(plot_path, x, y, p_history, start=start, right=right, numbered=False)
    draw(labels=labels, ax=whole)
    draw(last=count - count // 10 if last is None else last, labels=labels, ax=close)
    corner, size = close.viewLim.min, close.viewLim.size
    frame = Rectangle(tuple(corner), *size, fill=False, color=INK, zorder=7)
    whole.add_artist(frame)
    whole.set_title("The whole run", fontsize=11)
    close.set_title("A close view of its end", fontsize=11)
    return figure


def plot_divergence(
    x: ArrayLike, y: ArrayLike, p_history: ArrayLike, *, start: Start = None, labels: Labels = PLAIN
) -> Figure:
    """A run that overshoots: its hops beside its cost. A few steps show it best."""
    path = _whole_path(p_history, start)
    land = Landscape.of(x, y)
    figure, (left, right) = panels(2, size=(9.6, 4.2))
    contour_map(land, *land.window(path), labels, left, numbered=False)
    left.set_title("The path, with its steps numbered", fontsize=11)
    dots = trail(left)
    dots.set(data=path.T, linestyle="", markersize=6)
    start_mark(left, *path[0])
    # The steps lie almost on one line. Straight arrows would hide each other, so they are arcs.
    for step in range(1, len(path))[-12:]:
        arrow(left, path[step - 1], path[step], bend=0.3 if step % 2 else -0.3)
        note(left, str(step), tuple(path[step]), left=path[step, 0] < land.best_w)
    describe(left, f"Numbered steps on the contours of the cost. w goes: {listed(path[-13:, 0])}.")
    plot_cost_history(land.cost(*path.T), log=True, labels=labels, ax=right)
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
    said = [f"Paths and costs of {steps} steps towards {pair(land.best_w, land.best_b)}."]
    lowest = np.inf
    for alpha, (above, below) in zip(alphas, grid.T, strict=True):
        path = land.descend(*start, alpha, steps)
        contour_map(land, *ranges, labels, above, numbered=False)
        Hops(above).move(path)
        start_mark(above, *start)
        above.set_title(f"α = {number(alpha)}", fontsize=11)
        costs = land.cost(*path.T)
        plot_cost_history(costs, log=True, labels=labels, ax=below).set_xlabel("Steps taken")
        lowest = min(lowest, costs.min())
        ending = "diverges" if alpha > land.largest_rate else f"ends at {pair(*path[-1])}"
        said.append(f"At rate {number(alpha)} the run {ending}.")
    # A run that diverges leaves by the top of the picture, and does not flatten the others.
    top = 30 * land.cost(*start) or 1.0
    grid[1, 0].set_ylim(max(lowest / 3, top / 1e10), top)
    for ax in grid[:, 1:].flat:
        ax.set_ylabel("")
    describe(figure, " ".join(said))
    return figure
