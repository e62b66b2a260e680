"""Pictures of the data, and of a straight line through it (lessons 1 to 3)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import examples, pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    comparison,
    crosses,
    drawable,
    name_of,
    widened,
)
from course_lib.plots.drawing.marks import FEW, ModelLine, Squares, note
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, GREEN, ORANGE, axes, legend, panels
from course_lib.plots.labels import PLAIN, Labels, listed, number, pair


def plot_data(
    x: ArrayLike,
    y: ArrayLike,
    *,
    numbered: bool = False,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """One dot for each example. `numbered` writes i = 1, 2, ... beside them."""
    x, y = examples(x, y)
    ax = axes(ax)
    (dots,) = ax.plot(x, y, "o", color=BLUE, mew=0, ms=7, label="data", gid="data", zorder=3)
    if len(x) > FEW:
        dots.set(markersize=3, alpha=0.6 if len(x) < 2000 else 0.25, zorder=1)
    ax.set(xlim=covering(x, margin=0.12), ylim=covering(y, margin=0.14))
    ax.set(xlabel=labels.x_axis, ylabel=labels.y_axis)
    if numbered:
        for i, where in enumerate(zip(x, y, strict=True), start=1):
            note(ax, f"i = {i}", where, left=False)
    describe(ax, f"{labels.y_axis} against {labels.x_axis}. {_scatter_in_words(x, y)}")
    return ax


def _scatter_in_words(x: np.ndarray, y: np.ndarray) -> str:
    if len(x) <= 12:
        return f"The points are {', '.join(map(pair, x, y))}."
    return (
        f"There are {len(x):,} points, from {number(x.min())} to {number(x.max())} across, "
        f"and from {number(y.min())} to {number(y.max())} up."
    )


def plot_anscombe(sets: Sequence[tuple[ArrayLike, ArrayLike]]) -> Figure:
    """Four data sets on the same scales, each with its best straight line."""
    if len(sets) != 4:
        raise ValueError(f"Expected four (x, y) data sets, but got {len(sets)}.")
    x_range = covering(*(x for x, _ in sets))
    y_range = covering(*(y for _, y in sets))
    figure, grid = panels(2, 2, size=(7.6, 5.4), sharex=True, sharey=True)
    for ax, name, (x, y) in zip(grid.flat, ["I", "II", "III", "IV"], sets, strict=True):
        land = Landscape.of(x, y)
        plot_data(x, y, ax=ax)
        heights = land.best_w * np.array(x_range) + land.best_b
        ax.plot(x_range, heights, color=ORANGE, lw=2, label="best line", gid="model")
        ax.set(xlim=x_range, ylim=y_range)
        ax.set_title(f"Set {name}", fontsize=11)
        ax.label_outer()
        line = f"slope {land.best_w:.2f} and intercept {land.best_b:.2f}"
        in_order = np.array(sorted(zip(*examples(x, y), strict=True))).T
        describe(ax, f"Set {name}, whose best line has {line}. {_scatter_in_words(*in_order)}")
    legend(grid[0, 0])
    return figure


def plot_model(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    *,
    residuals: bool = False,
    squares: bool = False,
    predict_at: float | None = None,
    model_function: Function | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """The data and the line f(x) = wx + b. `predict_at` marks the prediction for a new x.

    `squares` draws a square on each residual. Crosses mark what `model_function(x, w, b)` gives.
    """
    extra = [] if predict_at is None else [predict_at]
    ax, line = model_panel(x, y, w, b, residuals or squares, labels, ax, extra)
    predictions = w * line.x + b
    said = [description(ax), f"A line has w = {number(w)} and b = {number(b)}."]
    if len(line.x) <= 12:
        misses = _rounded(predictions - line.y, line.y)
        said.append(f"From left to right, its residuals are {listed(misses)}.")
    if model_function:
        theirs = drawable(model_function(line.x.copy(), w, b))
        crosses(ax, f"from {name_of(model_function)}", linestyle="").set_data(line.x, theirs)
        ax.set_ylim(widened(ax.get_ylim(), theirs))
        legend(ax, "upper left" if w >= 0 else "upper right")
        said.append(comparison(model_function, theirs, predictions))
    if squares:
        ax.set_xlim(covering(ax.get_xlim(), margin=0.12))
        line.move(w, b)
        line.predictions.set(visible=False, label="")  # their marks are squares too
        legend(ax, "upper left" if w >= 0 else "upper right")
        Squares(ax, shape=0.6).move(line.x, line.y, w, b)
        said.append("Each residual is the side of a shaded square.")
    for new_x in extra:
        new_y = w * new_x + b
        left, bottom = ax.get_xlim()[0], ax.get_ylim()[0]
        ax.plot([new_x, new_x, left], [bottom, new_y, new_y], "--", color=GREEN, lw=1.2)
        ax.plot(new_x, new_y, "^", color=GREEN, ms=10, zorder=4, gid="new")
        left_side = new_x > left + 0.8 * np.ptp(ax.get_xlim())
        text = f"f({number(new_x)}) = {number(new_y)}"
        note(ax, text, (new_x, new_y), left_side, below=left_side != (w > 0))  # clear of the line
        said.append(f"It marks {text}.")
    describe(ax, " ".join(said))
    ax.set_title(f"w = {number(w)}, b = {number(b)}", fontsize=11)
    return ax


def _rounded(residuals: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Residuals with 0 in the place of rounding error."""
    return np.where(np.abs(residuals) > 1e-9 * np.abs(y).max(), residuals, 0)


def model_panel(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    residuals: bool,
    labels: Labels,
    ax: Axes | None,
    extra_x: Sequence[float] = (),
) -> tuple[Axes, ModelLine]:
    """The data, with a line that can be moved afterwards."""
    x, y = examples(x, y)
    ((w, b),) = pairs([(w, b)])
    land = Landscape.of(x, y)
    ax = plot_data(x, y, labels=labels, ax=ax)
    shown = np.array([x.min(), x.max(), *extra_x])
    if np.abs(shown).min() <= 2 * np.ptp(shown):  # near enough to x = 0, where the height is b
        shown = np.append(shown, 0.0)
    low, high = covering(shown)
    ax.set_xlim(0 if shown.min() == 0 < x.min() else low, high)
    ax.set_ylim(covering(y, w * shown + b, land.best_w * shown + land.best_b, margin=0.14))
    line = ModelLine(ax, x, y, residuals)
    line.move(w, b)
    legend(ax, "upper left" if land.best_w >= 0 else "upper right")
    return ax, line
