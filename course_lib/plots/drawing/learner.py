"""Runs a learner's function for a picture, which shows its results beside the right ones."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.inputs import Array
from course_lib.plots.drawing.arguments import FAR
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import YOURS

Function = Callable[..., Any]


def results_at(function: Function, x: ArrayLike, y: ArrayLike, points: ArrayLike) -> Array:
    """`function(x, y, w, b)` at each (w, b). NaN stands for a number that cannot be drawn."""
    x, y = np.array(x, dtype=float).ravel(), np.array(y, dtype=float).ravel()
    with np.errstate(all="ignore"):
        return drawable([function(x, y, w, b) for w, b in np.asarray(points, dtype=float)])


def drawable(values: ArrayLike) -> Array:
    numbers = np.array(values, dtype=float)
    return np.where(np.abs(numbers) <= FAR, numbers, np.nan)


def agree(theirs: ArrayLike, right: ArrayLike) -> bool:
    """Whether the two would make the same picture."""
    theirs, right = np.asarray(theirs, dtype=float), np.asarray(right, dtype=float)
    if theirs.shape != right.shape:
        return False
    return bool(np.all(np.abs(theirs - right) <= 1e-6 * np.abs(right).max(initial=0)))


def name_of(function: Function) -> str:
    return getattr(function, "__name__", "your function")


def comparison(function: Function, theirs: ArrayLike, right: ArrayLike) -> str:
    """A sentence for the alt text or the read-out."""
    if agree(theirs, right):
        return f"{name_of(function)} agrees."
    return f"{name_of(function)} gives something else, which is drawn in purple."


def crosses(ax: Axes, label: str, linestyle: Literal["", "--", ":"] = "--") -> Line2D:
    """An empty line, with a cross at each of a learner's results."""
    (line,) = ax.plot([], [], **YOURS, lw=1.2, ms=6, mew=1.6, label=label, gid="yours")
    line.set_linestyle(linestyle)
    return line


def widened(view: tuple[float, float], theirs: ArrayLike) -> tuple[float, float]:
    """A range stretched towards a learner's values, though not so far as to lose the right ones."""
    values, size = np.ravel(theirs), view[1] - view[0]
    values = np.clip(values[np.isfinite(values)], view[0] - 1.5 * size, view[1] + 1.5 * size)
    low, high = covering(view, values, margin=0)
    return low - 0.05 * size * (low < view[0]), high + 0.05 * size * (high > view[1])
