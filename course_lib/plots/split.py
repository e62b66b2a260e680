"""The training rows beside the test rows (lesson 8)."""

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import ORANGE, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import plot_data


def plot_split(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike,
    y_test: ArrayLike,
    *,
    labels: Labels = PLAIN,
) -> Figure:
    """The two sets on the same scales. After a fair split they have the same shape."""
    sets = {"training": examples(x_train, y_train), "test": examples(x_test, y_test)}
    xs, ys = zip(*sets.values(), strict=True)
    figure, grid = panels(2, size=(9.6, 3.6))
    for ax, (name, (x, y)) in zip(grid, sets.items(), strict=True):
        plot_data(x, y, labels=labels, ax=ax)
        ax.set(xlim=covering(*xs, margin=0.04), ylim=covering(*ys))
        ax.locator_params(axis="x", nbins=5)
        ax.set_title(f"{len(y):,} {name} rows", fontsize=11)
        ax.label_outer()
        describe(
            ax,
            f"The {len(y):,} {name} rows have a mean of {number(x.mean())} for {labels.x_axis}, "
            f"and {number(y.mean())} for {labels.y_axis}.",
        )
    grid[1].lines[0].set(color=ORANGE, marker="s")
    return figure
