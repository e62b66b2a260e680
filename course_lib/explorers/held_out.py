"""Training error against test error, as the rows and the model change (lessons 8 and 9)."""

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from numpy.typing import ArrayLike

from course_lib.evaluation import rmse
from course_lib.exact import least_squares
from course_lib.explorers.controls import LOOK, row_counts
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.charts import plot_curves
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, with_unit
from course_lib.scaling import Scaler

DEGREES = np.arange(1, 10)
MOST_DOTS = 200


def explore_degree(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike,
    y_test: ArrayLike,
    *,
    rows: int = 12,
    labels: Labels = PLAIN,
    alt: str = "A polynomial fitted to a few training examples, beside its training and test "
    "errors against its degree. The training error falls with the degree.",
) -> Explorer:
    """A polynomial trained on the first `rows` training rows. Sliders set its degree, and rows."""
    (x, y), (x_test, y_test) = examples(x_train, y_train), examples(x_test, y_test)
    if rows < 1:
        raise ValueError(f"rows is how many examples to train on, so it cannot be {rows}.")
    counts = row_counts(rows, len(x))
    view = TwoErrors(x, y, x_test, y_test, list(DEGREES), "Degree", labels, log_x=False)
    scaler = Scaler.fit(x)
    train, test, grid = (scaler.transform(v)[:, None] ** DEGREES for v in (x, x_test, view.grid))

    curves, errors = {}, np.zeros((len(counts), len(DEGREES), 2))
    for k, count in enumerate(counts):
        for degree in DEGREES.tolist():
            w, b = least_squares(train[:count, :degree], y[:count])
            curves[count, degree] = grid[:, :degree] @ w + b
            errors[k, degree - 1] = (
                rmse(y[:count], train[:count, :degree] @ w + b),
                rmse(y_test, test[:, :degree] @ w + b),
            )
    view.errors.set(ylim=covering(0, 2.5 * errors[-1, 0], margin=0.03), xticks=DEGREES)

    def update(degree: int, rows: int) -> str:
        shown = slice(min(rows, MOST_DOTS))
        curve, by_degree = curves[rows, degree], errors[counts.index(rows)]
        said = view.move(x[shown], y[shown], curve, by_degree, degree - 1)
        return f"Degree {degree}, trained on {rows:,} examples. {said}"

    controls = {
        "degree": ipywidgets.IntSlider(7, 1, int(DEGREES[-1]), description="degree", **LOOK),
        "rows": rows_slider(counts, counts[0]),
    }
    return Explorer(view.figure, update, controls=controls, moving=view.artists, alt=alt)


class TwoErrors:
    """A model among its training and test examples, beside its error on each set."""

    def __init__(
        self,
        x: Array,
        y: Array,
        x_test: Array,
        y_test: Array,
        along: list[int],
        name: str,
        labels: Labels,
        log_x: bool,
    ) -> None:
        self.along, self.unit = along, f" {labels.y_unit}".rstrip()
        self.figure, (left, self.errors) = panels(2)
        left.set(xlim=covering(x, x_test, margin=0.04), ylim=covering(y, y_test))
        left.set(xlabel=labels.x_axis, ylabel=labels.y_axis)
        left.locator_params(axis="x", nbins=5)
        self.grid = np.linspace(left.get_xlim()[0], left.get_xlim()[1], 200)
        faint = {"ms": 3, "alpha": 0.3} if len(x_test) > MOST_DOTS else {"ms": 6}
        left.plot(x_test, y_test, "s", color=ORANGE, mew=0, label="test", **faint)
        (self.dots,) = left.plot([], [], "o", color=BLUE, mec="white", ms=7, label="training")
        (self.model,) = left.plot([], [], color=INK, lw=1.8, zorder=3, label="model", gid="model")
        legend(left)

        blank = dict.fromkeys(["training", "test"], np.zeros(len(along)))
        ylabel = with_unit("RMSE", labels.y_unit)
        plot_curves(along, blank, name, ylabel, log="x" if log_x else "", ax=self.errors)
        legend(self.errors, "upper right" if log_x else "upper left")
        self.curves = list(self.errors.lines)
        self.cursor = self.errors.axvline(along[0], color=GREY, lw=6, alpha=0.3, zorder=1)
        self.artists: list[Artist] = [self.dots, self.model, self.cursor, *self.curves]

    def move(self, x: Array, y: Array, curve: Array, errors: Array, k: int) -> str:
        """Show a model and rows of (training error, test error). Returns row k in words."""
        self.dots.set_data(x, y)
        self.model.set_data(self.grid, curve)
        self.cursor.set_xdata([self.along[k]] * 2)
        for line, heights in zip(self.curves, errors.T, strict=True):
            line.set_ydata(heights)
        # An exact fit leaves rounding error, which should read as 0.
        training, test = np.where(errors[k] > 1e-9 * np.abs(y).max(), errors[k], 0)
        return (
            f"The RMSE is {number(training)}{self.unit} on those, "
            f"and {number(test)}{self.unit} on the test set."
        )


def rows_slider(counts: list[int], value: int) -> ipywidgets.SelectionSlider:
    options = [(f"{count:,}", count) for count in counts]
    return ipywidgets.SelectionSlider(options=options, value=value, description="examples", **LOOK)
