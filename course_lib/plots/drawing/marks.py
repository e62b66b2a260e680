"""The things that are drawn at one (w, b). A plot places them once; an explorer moves them."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.inputs import Array
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.style import BACKING, INK, ORANGE

NOTE: dict[str, Any] = {
    "textcoords": "offset points",
    "size": 9,
    "color": INK,
    "bbox": BACKING,
    "zorder": 5,
}
FEW = 60  # with more examples than this, a mark for each would hide the data


def point(ax: Axes, *where: ArrayLike) -> Line2D:
    """The diamond that stands for a choice of (w, b), on flat or 3-D axes."""
    (mark,) = ax.plot(*where, "D", color=ORANGE, mec="white", ms=9, zorder=6, gid="point")
    return mark


def note(
    ax: Axes, text: str, where: tuple[float, float], left: bool | None = None, below: bool = False
) -> None:
    """A few words beside a point: by default above it, and towards the middle of the picture."""
    if left is None:
        left = bool(where[0] > np.mean(ax.get_xlim()))
    shift = (-9 if left else 9, -7 if below else 7)
    ha, va = "right" if left else "left", "top" if below else "bottom"
    ax.annotate(text, where, xytext=shift, ha=ha, va=va, **NOTE)


def start_mark(ax: Axes, *where: ArrayLike) -> Line2D:
    """The open circle where a path begins."""
    (mark,) = ax.plot(*where, "o", color=INK, mfc="white", mew=1.5, ms=8, zorder=4, gid="start")
    return mark


def trail(ax: Axes) -> Line2D:
    """An empty line for a path, with a dot at each step."""
    (line,) = ax.plot([], [], "o-", color=ORANGE, lw=1.4, ms=4, mew=0, zorder=3, gid="path")
    return line


def curve_note(ax: Axes, text: str, at: float, cost: float) -> None:
    """A note on a cost curve: outside the U or above its bottom, clear of its neighbours."""
    offset = (at - np.mean(ax.get_xlim())) / np.ptp(ax.get_xlim())
    if abs(offset) > 0.3:  # no room outside
        note(ax, text, (at, cost))
    elif abs(offset) > 0.04:
        ax.annotate(
            text,
            (at, cost),
            xytext=(math.copysign(16, offset), -3),
            ha="left" if offset > 0 else "right",
            va="center",
            **NOTE,
        )
    else:
        ax.annotate(text, (at, cost), xytext=(0, 9), ha="center", va="bottom", **NOTE)


def arrow(ax: Axes, tail: ArrayLike, head: ArrayLike, bend: float = 0) -> None:
    """An arrow from one point to another: straight, or bent to one side."""
    look = {"arrowstyle": "-|>", "color": ORANGE, "connectionstyle": f"arc3,rad={bend}"}
    ax.annotate("", tuple(np.ravel(head)), tuple(np.ravel(tail)), arrowprops=look, zorder=4)


class ModelLine:
    """The line f(x) = wx + b across `ax`, its predictions and, if asked for, its residuals."""

    def __init__(self, ax: Axes, x: ArrayLike, y: ArrayLike, residuals: bool) -> None:
        x, y = examples(x, y)
        count = min(len(x), FEW)
        rows = np.argsort(x)[((np.arange(count) + 0.5) * len(x) / count).astype(int)]
        self.x, self.y = x[rows], y[rows]
        self.ax = ax
        (self.line,) = ax.plot([], [], color=ORANGE, lw=2, label="model", gid="model")
        (self.predictions,) = ax.plot([], [], "s", color=ORANGE, mfc="none", mew=1.4, ms=9)
        self.predictions.set(gid="predictions", visible=len(x) <= FEW)
        (self.residuals,) = ax.plot([], [], ":", color=INK, lw=1.5, gid="residuals")
        self.residuals.set_visible(residuals)
        if len(x) <= FEW:
            self.predictions.set_label("predictions")
        if residuals:
            self.residuals.set_label("residuals" if len(x) <= FEW else f"{FEW} of the residuals")
        self.gone = ax.text(0.5, 0.5, "", transform=ax.transAxes, ha="center", size=9, bbox=BACKING)
        self.artists: list[Artist] = [self.residuals, self.line, self.predictions, self.gone]

    def move(self, w: float, b: float) -> None:
        predictions = w * self.x + b
        ends, (bottom, top) = np.array(self.ax.get_xlim()), self.ax.get_ylim()
        heights = w * ends + b
        self.line.set_data(ends, heights)
        above, below = heights.min() > top, heights.max() < bottom
        self.gone.set_text(f"The line is {'above' if above else 'below'} this view")
        self.gone.set_visible(above or below)
        self.predictions.set_data(self.x, predictions)
        # One broken line, with NaN for the breaks, is much quicker to draw than many short ones.
        gaps = np.column_stack([self.y, predictions, np.full_like(self.y, np.nan)])
        self.residuals.set_data(np.repeat(self.x, 3), gaps.ravel())


class Squares:
    """A square on each residual. Fix the limits of `ax` first; its shape is fixed here."""

    def __init__(self, ax: Axes, shape: float = 0.75) -> None:
        ax.set_box_aspect(shape)
        self.width_per_height = shape * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())
        self.artist = PolyCollection([], facecolors=(ORANGE, 0.2), edgecolors=(ORANGE, 0.7))
        self.artist.set(linewidth=0.8, zorder=1.5, gid="squares")
        ax.add_collection(self.artist, autolim=False)

    def move(self, x: Array, y: Array, w: float, b: float) -> None:
        predictions = w * x + b
        # Each lies on the side where the line does not cut through it.
        far = x + (predictions - y) * math.copysign(self.width_per_height, w)
        corners = np.array([(x, y), (x, predictions), (far, predictions), (far, y)])
        self.artist.set_verts(list(corners.transpose(2, 0, 1)))


class Hops:
    """A dot for each step of a run, joined up except where many zigzags would fill in solid."""

    MOST_ZIGZAGS = 12

    def __init__(self, ax: Axes) -> None:
        self.dots = trail(ax)
        self.dots.set_linestyle("")
        (self.line,) = ax.plot([], [], color=ORANGE, lw=1.1, zorder=3, gid="hops")
        self.artists: list[Artist] = [self.line, self.dots]

    def move(self, path: Array) -> None:
        self.dots.set_data(*path.T)
        steps = np.diff(path, axis=0)
        turns_back = np.append(False, (steps[1:] * steps[:-1]).sum(axis=1) < 0)[: len(steps)]
        drawn = ~turns_back | (turns_back.cumsum() <= self.MOST_ZIGZAGS)
        strokes = np.stack([path[:-1], path[1:], np.full_like(steps, np.nan)], axis=1)
        self.line.set_data(*strokes[drawn].reshape(-1, 2).T)


class Tangent:
    """A short straight line that touches a curve at one point."""

    def __init__(self, ax: Axes) -> None:
        self.reach = np.ptp(ax.get_xlim()) * np.array([-0.14, 0.14])
        (self.line,) = ax.plot([], [], "--", color=ORANGE, lw=2, zorder=4, gid="tangent")
        self.point = point(ax, [], [])
        self.artists: list[Artist] = [self.line, self.point]

    def move(self, at: float, height: float, slope: float) -> None:
        self.line.set_data(at + self.reach, height + slope * self.reach)
        self.point.set_data([at], [height])
