"""Training error against held-out error, as a curve gains freedom or is held back (lesson 11)."""

from functools import cache

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.evaluation import rmse
from course_lib.explorers.controls import LOOK, row_counts
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array, as_count
from course_lib.penalty import ridge
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.learner import Function
from course_lib.plots.drawing.style import GREY, legend, panels
from course_lib.plots.fits import ErrorCurves, Fitted, best_by_degree, polynomial_columns
from course_lib.plots.labels import PLAIN, Labels, number

DEGREES = np.arange(10)
DRAWS = 20
PENALTIES = [float(f"{digit}e{power}") for power in range(-9, 2) for digit in (1, 3)][:-1]


def explore_degree(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike,
    y_test: ArrayLike,
    *,
    rows: int = 12,
    held_out: str = "test",
    labels: Labels = PLAIN,
    alt: str = "A polynomial fitted to a few training examples, beside its errors against its "
    "degree. The training error falls with the degree, while the other error turns and rises.",
) -> Explorer:
    """A polynomial trained on `rows` training rows. Sliders set its degree, how many, and which.

    The first draw takes the rows in the order given. `held_out` names the second set.
    """
    view = CurveAndErrors(x_train, y_train, x_test, y_test, DEGREES, held_out, labels)
    view.errors.set(xlabel="Degree", xticks=DEGREES)
    x, y = view.x, view.y
    counts = row_counts(as_count(rows, "rows", least=1), len(x))
    columns = polynomial_columns(x, int(DEGREES[-1]))
    train, test, grid = columns(x), columns(view.x_test), columns(view.fitted.grid)

    @cache
    def fits(count: int, draw: int) -> tuple[np.ndarray, Array, Array]:
        order = np.random.default_rng(draw).permutation(len(x)) if draw > 1 else np.arange(len(x))
        chosen = order[:count]
        X, targets = train[chosen], y[chosen]
        weights = best_by_degree(X, targets)
        errors = [(rmse(targets, X @ w), rmse(view.y_test, test @ w)) for w in weights]
        return chosen, weights, np.array(errors)

    def update(degree: int, rows: int, draw: int) -> str:
        chosen, weights, errors = fits(rows, draw)
        said = view.move(chosen, grid @ weights[degree], errors, degree)
        return f"Degree {degree}, trained on {rows:,} examples. {said}"

    controls = {
        "degree": ipywidgets.IntSlider(1, 0, int(DEGREES[-1]), description="degree", **LOOK),
        "rows": ipywidgets.SelectionSlider(
            options=[(f"{count:,}", count) for count in counts], description="examples", **LOOK
        ),
        "draw": ipywidgets.IntSlider(1, 1, DRAWS, description="draw", **LOOK),
    }
    return Explorer(view.figure, update, controls=controls, moving=view.artists, alt=alt)


def explore_penalty(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_val: ArrayLike,
    y_val: ArrayLike,
    columns: Function,
    *,
    labels: Labels = PLAIN,
    alt: str = "A curve fitted with a penalty, beside its errors against the penalty. The "
    "training error rises with the penalty, while the validation error falls and then rises.",
) -> Explorer:
    """The curve `columns(x) @ weights`, fitted with the penalty that a slider sets."""
    view = CurveAndErrors(x_train, y_train, x_val, y_val, PENALTIES, "validation", labels)
    view.errors.set(xlabel="Penalty λ", xscale="log", xticks=PENALTIES[::4])
    view.errors.xaxis.set_major_formatter("{x:g}")
    view.errors.minorticks_off()
    X, X_val, grid = columns(view.x), columns(view.x_test), columns(view.fitted.grid)
    fits = [ridge(X, view.y, penalty) for penalty in PENALTIES]
    errors = np.array([(rmse(view.y, X @ w), rmse(view.y_test, X_val @ w)) for w in fits])

    def update(penalty: float) -> str:
        k = PENALTIES.index(penalty)
        said = view.move(np.arange(len(X)), grid @ fits[k], errors, k)
        largest = number(np.abs(fits[k][:-1]).max(initial=0))
        return (
            f"Penalty {penalty:g}, trained on {len(X):,} examples. {said} "
            f"The largest weight is {largest}."
        )

    options = [(f"{penalty:g}", penalty) for penalty in PENALTIES]
    controls = {
        "penalty": ipywidgets.SelectionSlider(options=options, description="penalty", **LOOK)
    }
    return Explorer(view.figure, update, controls=controls, moving=view.artists, alt=alt)


class CurveAndErrors:
    """A model among its training and held-out examples, beside its error on each set."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x_test: ArrayLike,
        y_test: ArrayLike,
        along: ArrayLike,
        name: str,
        labels: Labels,
    ) -> None:
        (self.x, self.y), (self.x_test, self.y_test) = examples(x, y), examples(x_test, y_test)
        self.name, self.unit = name, f" (in {labels.y_unit})" if labels.y_unit else ""
        self.figure, (left, self.errors) = panels(2)
        self.fitted = Fitted(left, self.x, self.y, (self.x_test, self.y_test), name)
        left.set(xlabel=labels.x_axis, ylabel=labels.y_axis)
        legend(left)
        top = 1.5 * rmse(self.y_test, self.y.mean())
        self.curves = ErrorCurves(self.errors, np.asarray(along, dtype=float), top, name, labels)
        # Above the axes, since the cursor would cross it anywhere inside them.
        self.errors.legend(
            loc="lower center", bbox_to_anchor=(0.5, 1.02), ncols=2, fontsize=9, frameon=False
        )
        self.cursor = self.errors.axvline(self.curves.along[0], color=GREY, lw=6, alpha=0.3)
        self.cursor.set_zorder(1)
        self.artists = [self.fitted.dots, self.fitted.curve, self.cursor, *self.curves.artists]

    def move(self, chosen: np.ndarray, heights: Array, errors: Array, k: int) -> str:
        """Show a model and rows of (training error, held-out error). Returns row k in words."""
        self.fitted.move(self.x[chosen], self.y[chosen], heights)
        self.curves.move(errors)
        self.cursor.set_xdata([self.curves.along[k]] * 2)
        # An exact fit leaves rounding error, which should read as 0.
        training, other = np.where(errors[k] > 1e-9 * np.abs(self.y).max(), errors[k], 0)
        return (
            f"The RMSE{self.unit} is {number(training)} on those, "
            f"and {number(other)} on the {self.name} set."
        )
