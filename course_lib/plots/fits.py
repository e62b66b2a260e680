"""Curves fitted to a few examples, and their errors on others (lesson 11)."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.evaluation import rmse
from course_lib.inputs import Array, as_array, as_count
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.learner import Function, agree, crosses, drawable
from course_lib.plots.drawing.marks import FEW
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, SERIES, axes, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, with_unit

MOST_DOTS = 200
DRAWS = 20


class Fitted:
    """A curve among training examples and held-out ones. An explorer moves curve and examples."""

    def __init__(self, ax: Axes, x: Array, y: Array, others: tuple[Array, Array], name: str):
        # Among thousands of examples, the odd extreme one would squash all the others.
        usual = np.quantile(np.append(y, others[1]), [0, 0.999], method="higher")
        ax.set(xlim=covering(x, others[0], margin=0.04), ylim=covering(0, usual))
        ax.locator_params(axis="x", nbins=5)
        self.grid = np.linspace(*ax.get_xlim(), 300)
        faint = {"ms": 3.5, "alpha": 0.4} if len(others[0]) > FEW else {"ms": 6}
        ax.plot(*others, "s", color=ORANGE, mew=0, label=name, gid=name, **faint)
        (self.dots,) = ax.plot([], [], "o", color=BLUE, mec="white", ms=6.5, zorder=4)
        self.dots.set(label="training", gid="training")
        (self.curve,) = ax.plot([], [], color=INK, lw=1.8, zorder=3, gid="model")

    def move(self, x: Array, y: Array, heights: Array) -> None:
        self.dots.set_data(x[:MOST_DOTS], y[:MOST_DOTS])
        self.curve.set_data(self.grid, heights)


def plot_fits(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_val: ArrayLike,
    y_val: ArrayLike,
    columns: Function,
    fits: Mapping[str, ArrayLike],
    *,
    yours: ArrayLike | None = None,
    labels: Labels = PLAIN,
) -> Figure:
    """A panel for each named set of weights, with the curve `columns(x) @ weights`.

    `yours` is a learner's version of the last weights. It is drawn too, if it differs.
    """
    (x, y), (x_val, y_val) = examples(x_train, y_train), examples(x_val, y_val)
    if not fits:
        raise ValueError("Give one or more sets of weights, each with a name.")
    size = (min(9.6, 1 + 4 * len(fits)), 3.6)
    figure, grid = panels(len(fits), size=size, sharey=True, squeeze=False)
    said = []
    for ax, (name, values) in zip(grid[0], fits.items(), strict=True):
        weights, view = as_array(values, name), Fitted(ax, x, y, (x_val, y_val), "validation")
        view.move(x, y, columns(view.grid) @ weights)
        ax.set_xlabel(labels.x_axis)
        ax.set_title(name, fontsize=11)
        errors = rmse(y, columns(x) @ weights), rmse(y_val, columns(x_val) @ weights)
        said.append(f"{name}, {number(errors[0])} and {number(errors[1])}")
    grid[0, 0].set_ylabel(labels.y_axis)
    legend(grid[0, 0])
    text = f"Curves through the examples. Training and validation RMSE: {'; '.join(said)}."
    if yours is not None and not agree(yours, weights):
        line = crosses(ax, "your curve")
        line.set(data=(view.grid, drawable(columns(view.grid) @ drawable(yours))), markevery=20)
        legend(ax)
        text += " Your weights give another curve, which is drawn in purple."
    describe(figure, text)
    return figure


def plot_degrees(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_val: ArrayLike,
    y_val: ArrayLike,
    degrees: Sequence[int],
    *,
    labels: Labels = PLAIN,
) -> Figure:
    """A panel for each degree, with the polynomial that best fits the training examples."""
    x, y = examples(x_train, y_train)
    degrees = [as_count(degree, "degree", least=0) for degree in degrees]
    columns = polynomial_columns(x, max(degrees, default=0))
    weights = best_by_degree(columns(x), y)
    fits = {f"degree {degree}": weights[degree] for degree in degrees}
    return plot_fits(x, y, x_val, y_val, columns, fits, labels=labels)


def plot_draws(
    x: ArrayLike, y: ArrayLike, degrees: Sequence[int], rows: int, *, labels: Labels = PLAIN
) -> Figure:
    """A panel for each degree, with a curve for each of 20 random draws of `rows` examples."""
    x, y = examples(x, y)
    degrees = [as_count(degree, "degree", least=0) for degree in degrees]
    if not degrees or as_count(rows, "rows", least=1) > len(y):
        raise ValueError(f"Give one or more degrees, and draw at most the {len(y)} rows there are.")
    columns, rng = polynomial_columns(x, max(degrees)), np.random.default_rng(0)
    draws = [rng.permutation(len(y))[:rows] for _ in range(DRAWS)]
    weights = np.array([best_by_degree(columns(x[draw]), y[draw]) for draw in draws])
    size = (min(9.6, 1 + 4 * len(degrees)), 3.6)
    figure, grid = panels(len(degrees), size=size, sharey=True, squeeze=False)
    along, said = np.linspace(x.min(), x.max(), 200), []
    for ax, degree in zip(grid[0], degrees, strict=True):
        curves = columns(along) @ weights[:, degree].T
        ax.plot(x, y, "o", color=GREY, mew=0, ms=3, alpha=0.5, label="all the examples")
        ax.plot(along, curves, color=BLUE, lw=0.9, alpha=0.55, gid="draw")
        ax.lines[-1].set_label(f"fitted to {rows} of them")
        ax.set(ylim=covering(0, y), xlabel=labels.x_axis)
        ax.set_title(f"degree {degree}", fontsize=11)
        said.append(f"{number(np.median(np.ptp(curves, axis=1)))} at degree {degree}")
    grid[0, 0].set_ylabel(labels.y_axis)
    legend(grid[0, 0])
    describe(
        figure,
        f"{DRAWS} curves for each degree, each fitted to {rows} random examples. The highest and "
        f"the lowest curve typically differ by {', '.join(said)}.",
    )
    return figure


def polynomial_columns(x: Array, degree: int) -> Function:
    """Columns that make the same curves as 1, x, x**2, ... do, with far less rounding error."""
    middle, reach = (x.min() + x.max()) / 2, np.ptp(x) / 2 or 1.0
    return lambda values: np.polynomial.chebyshev.chebvander((values - middle) / reach, degree)


def best_by_degree(X: Array, y: Array) -> Array:
    """Row d has the best weights for columns 0 to d, and zeros for the rest."""
    weights = np.zeros((X.shape[1], X.shape[1]))
    q, r = np.linalg.qr(X)  # one pass over the rows serves every degree
    for degree in range(X.shape[1]):
        weights[degree, : degree + 1] = np.linalg.lstsq(r[:, : degree + 1], y @ q)[0]
    return weights


class ErrorCurves:
    """Training and held-out error against a setting. An error above the view becomes a triangle."""

    def __init__(self, ax: Axes, along: Array, top: float, name: str, labels: Labels) -> None:
        self.along, self.top = along, top or 1.0
        self.lines = [
            ax.plot(along, 0 * along, **look, ms=5, label=label, gid=label)[0]
            for label, look in zip(["training", name], SERIES, strict=False)
        ]
        (self.above,) = ax.plot([], [], "^", color=ORANGE, ms=8, gid="above", clip_on=False)
        ax.set(ylim=(0, self.top), ylabel=with_unit("RMSE", labels.y_unit))
        self.artists: list[Line2D] = [*self.lines, self.above]

    def move(self, errors: Array) -> None:
        for line, heights in zip(self.lines, errors.T, strict=True):
            line.set_ydata(heights)
        gone = self.along[errors[:, 1] > self.top]
        self.above.set_data(gone, np.full(len(gone), self.top))


def plot_errors(
    along: ArrayLike,
    errors: ArrayLike,
    xlabel: str,
    *,
    right: ArrayLike | None = None,
    labels: Labels = PLAIN,
    ax: Axes | None = None,
) -> Axes:
    """Pairs of (training error, validation error) against `along`, with the lowest one marked.

    Where `right` differs, it has the two curves and `errors` are crosses.
    """
    along, yours = as_array(along, "along"), drawable(errors)
    table = yours if right is None else drawable(right)
    for shape in (yours.shape, table.shape):
        if shape != (along.size, 2):
            raise ValueError(f"Give {along.size} pairs of errors, not a table of shape {shape}.")
    ax = axes(ax)
    top = 1.5 * np.nan_to_num(table[0]).max()
    curves = ErrorCurves(ax, along, top, "validation", labels)
    curves.move(table)
    best = int(np.nan_to_num(table[:, 1], nan=np.inf).argmin())
    ax.plot(along[best], table[best, 1], "o", color=INK, mfc="none", ms=14, label="lowest")
    for place in np.flatnonzero(table[:, 1] > curves.top):
        text, where = number(table[place, 1]), (along[place], curves.top)
        ax.annotate(text, where, (0, 7), textcoords="offset points", ha="center", size=9, color=INK)
    ax.set(xlabel=xlabel, xticks=along)
    legend(ax, "lower left")
    (first, last), lowest = table[[0, -1]], number(table[best, 1])
    describe(
        ax,
        f"Errors against {xlabel.lower()}. The training error goes from {number(first[0])} to "
        f"{number(last[0])}. The validation error starts at {number(first[1])}, is lowest, "
        f"{lowest}, at {number(along[best])}, and ends at {number(last[1])}.",
    )
    if right is not None and not agree(yours, table):
        _cross_errors(ax, along, yours)
    return ax


def _cross_errors(ax: Axes, along: Array, yours: Array) -> None:
    """Draw a learner's two errors. One beyond the view goes on its edge."""
    training, validation = np.clip(yours, *ax.get_ylim()).T
    crosses(ax, "your training", ":").set(data=(along, training), marker="+", ms=9, clip_on=False)
    crosses(ax, "your validation").set(data=(along, validation), clip_on=False)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    describe(ax, f"{description(ax)} Your errors differ, and are drawn as purple crosses.")
