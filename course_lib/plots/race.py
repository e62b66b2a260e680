"""Several ways of descending, on contour maps (lesson 10)."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from course_lib.inputs import Array
from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import Function, agree, crosses, drawable
from course_lib.plots.drawing.marks import start_mark
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import Range, covering
from course_lib.plots.drawing.runs import Run, Runs
from course_lib.plots.drawing.style import BACKING, PURPLE, SERIES, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, pair
from course_lib.steps import minibatch_epoch

YOURS_DIFFERS = "Your function takes another path, which is drawn in purple."


def plot_race(
    x: ArrayLike,
    y: ArrayLike,
    paths: Mapping[str, ArrayLike],
    *,
    yours: ArrayLike | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """Each named list of (w, b) on the contours, with a ring at its start and a mark at its end.

    `yours` is a learner's version of the last path. It is drawn too, if it differs.
    """
    tracks = {name: pairs(path) for name, path in paths.items()}
    if not tracks or not all(map(len, tracks.values())):
        raise ValueError("Give one or more paths, each with at least one (w, b).")
    land = Landscape.of(x, y)
    ax = contour_map(land, *around(land, list(tracks.values())), labels, ax, numbered=False)
    said = [f"Paths on the contours of the cost, lowest at {pair(land.best_w, land.best_b)}."]
    for (name, track), look in zip(tracks.items(), cycle(SERIES)):
        ax.plot(*track.T, **look, lw=1.6, ms=8, mec="white", markevery=[-1], label=name, gid=name)
        ax.lines[-1].set_zorder(6)
        start_mark(ax, *track[0])
        said.append(f'"{name}" ends at {pair(*track[-1])}.')
    if yours is not None and not agree(yours, track):
        crosses(ax, "your path").set_data(*on_the_map(ax, drawable(yours)).T)
        said.append(YOURS_DIFFERS)
    legend(ax, "lower left")
    describe(ax, " ".join(said))
    return ax


def around(land: Landscape, paths: Sequence[Array]) -> tuple[Range, Range]:
    """Ranges of w and b that lie closely round the paths and the minimum."""
    w, b = np.vstack([*paths, (land.best_w, land.best_b)]).T
    return covering(w, margin=0.15), covering(b, margin=0.25)


def on_the_map(ax: Axes, path: Array) -> Array:
    """A path without its points far off the map, which would scribble over all of it."""
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    near = np.abs(path - limits.mean(axis=1)) <= 2 * np.ptp(limits, axis=1)
    return np.where(near.all(axis=1, keepdims=True), path, np.nan)


class Lanes:
    """A column for each run, on shared scales: its path above, and its cost by step below."""

    def __init__(
        self, runs: Runs, names: Sequence[str], view: tuple[Range, Range], labels: Labels
    ) -> None:
        self.land = runs.land
        size = (min(9.6, 1 + 3.2 * len(names)), 4.7)
        self.figure, grid = panels(
            len(names), 2, size=size, sharey="row", height_ratios=[3, 2], squeeze=False
        )
        top = self.land.cost(*np.meshgrid(*view)).max() - self.land.lowest_cost
        self.floor = top / 1e6
        self.columns: list[tuple[Axes, list[Line2D], list[Line2D], Text]] = []
        self.artists: list[Artist] = []
        for name, above, below, look in zip(names, *grid, cycle(SERIES[:3] + SERIES[4:])):
            contour_map(self.land, *view, labels, above, numbered=False)
            above.set_title(name, fontsize=11)
            above.set_xlabel(labels.w_axis, fontsize=9)
            start_mark(above, *runs.start)
            below.set(xlim=covering(0, runs.steps, margin=0.04), xlabel="Steps taken")
            below.set(yscale="log", ylim=(self.floor, top), ylabel="Cost above\nthe lowest")
            below.yaxis.set_major_formatter(lambda value, _: number(value))
            below.minorticks_off()
            if self.columns:
                above.set_ylabel("")
                below.set_ylabel("")
            head = {**look, "linestyle": "-", "lw": 1.1, "ms": 7, "mec": "white", "zorder": 4}
            lines = [ax.plot([], [], **head, markevery=[-1], gid=name)[0] for ax in (above, below)]
            yours = [crosses(ax, "") for ax in (above, below)]
            for line in yours:
                line.set(markevery=max(1, runs.steps // 15))
            key = above.text(0.04, 0.9, "purple crosses: yours", transform=above.transAxes)
            key.set(size=9, color=PURPLE, bbox=BACKING, zorder=7)
            self.columns.append((above, lines, yours, key))
            self.artists += [*lines, *yours, key]

    def move(self, runs: Sequence[Run], steps: int) -> None:
        for (above, lines, yours, key), run in zip(self.columns, runs, strict=True):
            for (track, curve), whole in zip([lines, yours], run, strict=True):
                path = whole[: steps + 1]
                track.set_data(*on_the_map(above, path).T)
                excess = self.land.cost(*path.T) - self.land.lowest_cost
                curve.set_data(np.arange(len(path)), np.maximum(excess, self.floor / 10))
            key.set_visible(len(run[1]) > 0)


def plot_noise(
    x: ArrayLike,
    y: ArrayLike,
    settings: Sequence[tuple[int, float]],
    *,
    steps: int = 300,
    epoch_function: Function = minibatch_epoch,
    labels: Labels = PLAIN,
) -> Figure:
    """Mini-batch descent from (0, 0) for each (batch size, rate): its path, and its cost."""
    if not len(settings):
        raise ValueError("Give one or more pairs of (batch size, rate).")
    runs = Runs(x, y, 0, 0, steps)
    land = runs.land
    results = [runs.with_batches(alpha, size, epoch_function) for size, alpha in settings]
    names = [f"batches of {size}, rate {alpha:g}" for size, alpha in settings]
    # Room on both sides of the minimum, at about the scale that shows the rings' true shape.
    reach = max(land.w_reach, 0.8 * abs(land.best_b) / (land.x_size or 1))
    view = (
        covering(0, land.best_w - reach, land.best_w + reach),
        covering(0, 1.3 * land.best_b, land.best_b + 0.3 * reach * land.x_size),
    )
    lanes = Lanes(runs, names, view, labels)
    lanes.move(results, steps)
    said = [
        f"{name}, {number(np.median(land.cost(*path[len(path) // 2 :].T)) - land.lowest_cost)}"
        for name, (path, _) in zip(names, results, strict=True)
    ]
    describe(
        lanes.figure,
        "Paths of mini-batch descent, and their costs. In the second half of each run, the cost "
        f"is typically this far above the lowest: {'; '.join(said)}."
        + (f" {YOURS_DIFFERS}" if any(len(yours) for _, yours in results) else ""),
    )
    return lanes.figure
