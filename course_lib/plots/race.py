"""Several ways of descending, on one contour map (lesson 10)."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.inputs import Array
from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.arguments import pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import start_mark
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import SERIES, legend
from course_lib.plots.labels import PLAIN, Labels


def plot_race(
    x: ArrayLike,
    y: ArrayLike,
    paths: Mapping[str, ArrayLike],
    *,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """Each named list of (w, b) on the contours, with a ring at its start and a mark at its end."""
    tracks = {name: pairs(path) for name, path in paths.items()}
    if not tracks or not all(map(len, tracks.values())):
        raise ValueError("Give one or more paths, each with at least one (w, b).")
    ax = race_track(Landscape.of(x, y), list(tracks.values()), labels, ax)
    for line, track in zip(lanes(ax, list(tracks)), tracks.values(), strict=True):
        line.set_data(*track.T)
        start_mark(ax, *track[0])
    legend(ax, "lower left")
    return ax


def race_track(land: Landscape, paths: list[Array], labels: Labels, ax: Axes | None) -> Axes:
    """Contours drawn closely round the paths and the minimum."""
    w, b = np.vstack([*paths, (land.best_w, land.best_b)]).T
    ranges = covering(w, margin=0.15), covering(b, margin=0.25)
    return contour_map(land, *ranges, labels, ax, numbered=False)


def lanes(ax: Axes, names: list[str]) -> list[Line2D]:
    """An empty line for each runner, marked only at its head. The first is drawn on top."""
    lines = []
    for place, (name, look) in enumerate(zip(names, cycle(SERIES))):
        (line,) = ax.plot([], [], **look, lw=1.6, ms=8, mec="white", markevery=[-1])
        line.set(label=name, gid=name, zorder=7 - place / len(names))
        lines.append(line)
    return lines
