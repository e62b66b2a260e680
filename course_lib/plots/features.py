"""The weights and the predictions of a model with many features (lesson 9)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_vector, require_same_length
from course_lib.plots.charts import in_millions, plot_bars
from course_lib.plots.drawing.learner import agree, crosses, drawable, widened
from course_lib.plots.drawing.marks import FEW, note
from course_lib.plots.drawing.output import describe, description
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, INK, ORANGE, axes, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, with_unit

MOST_CROSSES = 100  # more would hide the right predictions


def plot_weights(
    names: Sequence[str],
    weights: ArrayLike,
    xlabel: str,
    *,
    right: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A bar for each weight. Where `right` differs, it has the bars and `weights` are crosses."""
    yours = drawable(weights)
    bars = as_vector(weights if right is None else right, "weights")
    require_same_length(np.asarray(names), bars, "names", "weights")
    ax = plot_bars(dict(zip(names, bars, strict=True)), xlabel, ax=ax)
    if not agree(yours, bars):
        crosses(ax, "your weights", linestyle="").set_data(yours, np.arange(len(yours)))
        ax.set_xlim(widened(ax.get_xlim(), yours))
        legend(ax, "best")
        describe(ax, f"{description(ax)} Your weights differ, and are drawn as purple crosses.")
    return ax


def plot_categories(
    categories: ArrayLike,
    weights: ArrayLike,
    xlabel: str,
    ylabel: str,
    *,
    right: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each category's weight above the middle one's, in order. The two ends are named.

    Where `right` differs, it has the bars and `weights` are crosses.
    """
    categories, yours = np.asarray(categories), drawable(weights).ravel()
    weights = as_vector(weights if right is None else right, "weights")
    require_same_length(categories, yours, "categories", "weights")
    require_same_length(categories, weights, "categories", "weights")
    order = np.argsort(weights, kind="stable")
    heights = weights[order] - np.median(weights)
    names = [str(name).removesuffix(".0") for name in categories[order]]
    ax = axes(ax)
    ax.bar(range(len(order)), heights, color=np.where(heights < 0, ORANGE, BLUE), gid="bar")
    ax.axhline(0, color=INK, lw=0.8)
    ax.set(xticks=[], xlabel=xlabel, ylabel=ylabel, ylim=covering(heights, 0, margin=0.12))
    said = []
    for place in {0: None, len(order) - 1: None}:
        said.append(f"{number(heights[place])} for {names[place]}")
        note(ax, said[-1], (place, heights[place]), left=place > 0, below=place == 0)
    describe(ax, f"{len(order)} bars in rising order. {ylabel} runs from {' to '.join(said)}.")
    yours = yours[order] - np.median(yours)
    if not agree(yours, heights):
        crosses(ax, "your weights", linestyle="").set_data(np.arange(len(yours)), yours)
        ax.set_ylim(widened(ax.get_ylim(), yours))
        legend(ax)
        describe(ax, f"{description(ax)} Your weights differ, and are drawn as purple crosses.")
    return ax


def plot_predictions(
    y: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    *,
    right: ArrayLike | None = None,
    labels: Labels = PLAIN,
) -> Figure:
    """A panel for each named model: its predictions against the targets, on logarithmic axes.

    Where `right` differs from the last model's predictions, it has the dots and they are crosses.
    """
    y = as_array(y, "y").ravel()
    if y.min() <= 0 or not predictions:
        raise ValueError("Give targets above 0, for the logarithmic axes, and one or more models.")
    low, high = y.min() / 1.5, y.max() * 1.5
    size = (min(9.6, 0.8 + 3.4 * len(predictions)), 3.7)
    figure, grid = panels(len(predictions), size=size, sharey=True, squeeze=False)
    last = list(predictions)[-1]
    dotted = predictions if right is None else {**predictions, last: right}
    said = []
    for ax, (name, values) in zip(grid[0], dotted.items(), strict=True):
        guesses = drawable(values).ravel()
        require_same_length(guesses, y, name, "y")
        seen = (guesses >= low) & (guesses <= high)
        look = {"ms": 2.5, "alpha": 0.25} if len(y) > FEW else {"ms": 6}
        ax.loglog(y[seen], guesses[seen], "o", color=BLUE, mew=0, gid="predictions", **look)
        ax.plot([low, high], [low, high], "--", color=ORANGE, lw=1.6, label="exactly right")
        ax.set(xlim=(low, high), ylim=(low, high), xlabel=f"True {labels.y_axis.lower()}")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3) if high < 300 * low else (1,)))
            axis.set_major_formatter(lambda value, _: in_millions(value))
        ax.minorticks_off()
        ax.tick_params(labelsize=8)
        ax.set_title(name, fontsize=11)
        if not seen.all():
            gone = f"{np.sum(~seen):,} outside this view"
            ax.text(0.97, 0.03, gone, transform=ax.transAxes, ha="right", size=9, color=INK)
        said.append(f"{name}, {np.mean(np.abs(guesses - y) <= 0.2 * y):.0%}")
    grid[0, 0].set_ylabel(with_unit("Prediction", labels.y_unit))
    legend(grid[0, 0])
    describe(
        figure,
        "Predictions against true values, in clouds along the diagonal. "
        f"The share that miss by a fifth or less: {'; '.join(said)}.",
    )
    yours = drawable(predictions[last]).ravel()
    require_same_length(yours, y, last, "y")
    if right is not None and not agree(yours, guesses):
        describe(figure, f"{description(figure)} {_cross_predictions(ax, y, yours)}")
    return figure


def _cross_predictions(ax: Axes, y: Array, yours: Array) -> str:
    """Draw a learner's predictions, with those beyond the view on its edge, and say so."""
    rows = np.arange(len(y))[:: math.ceil(len(y) / MOST_CROSSES)]
    shown = np.clip(yours, *ax.get_ylim())
    label = "yours" if len(rows) == len(y) else f"{len(rows)} of yours"
    text = "Your predictions differ, and are drawn as purple crosses."
    if outside := np.sum(shown != yours):
        label += "\n(on the edge: out of view)"
        text += f" Outside the view: {outside:,}."
    crosses(ax, label, linestyle="").set(
        data=(y[rows], shown[rows]), clip_on=False, in_layout=False
    )
    legend(ax)
    return text
