"""Training error against test error, as the number of examples grows (lesson 8)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, row_counts
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.charts import plot_curves
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import Function, crosses, drawable, name_of
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, with_unit

DRAWS = 50
MOST_DOTS = 200


def explore_training_size(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike,
    y_test: ArrayLike,
    *,
    train_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "A line fitted to a few training examples, beside its training and test errors "
    "against the number of examples. The two errors come together as examples are added.",
) -> Explorer:
    """A line trained on some of the training rows. Sliders choose how many, and which.

    The curves are medians over the draws, as one draw can have its errors in either order.
    If `train_function(x, y)` does not give the best (w, b), its line is drawn too.
    """
    (x, y), (x_test, y_test) = examples(x_train, y_train), examples(x_test, y_test)
    counts, test = row_counts(2, len(x)), Landscape.of(x_test, y_test)
    orders = [np.random.default_rng(draw).permutation(len(x)) for draw in range(DRAWS)]
    fits = [[Landscape.of(x[rows[:k]], y[rows[:k]]) for k in counts] for rows in orders]
    costs = [[(f.lowest_cost, test.cost(f.best_w, f.best_b)) for f in draw] for draw in fits]
    errors = np.sqrt(2 * np.array(costs))
    errors[errors < 1e-9 * np.abs(y).max()] = 0  # an exact fit leaves rounding error

    figure, (data, curves) = panels(2, size=(9.2, 3.8))
    data.set(xlim=covering(x, x_test, margin=0.04), ylim=covering(y, y_test))
    data.set(xlabel=labels.x_axis, ylabel=labels.y_axis)
    data.locator_params(axis="x", nbins=5)
    data.set_title("One draw", fontsize=11)
    ends = np.array(data.get_xlim())
    faint = {"ms": 3, "alpha": 0.3} if len(x_test) > MOST_DOTS else {"ms": 6}
    data.plot(x_test, y_test, "s", color=ORANGE, mew=0, label="test", **faint)
    (dots,) = data.plot([], [], "o", color=BLUE, mec="white", ms=7, label="training", gid="data")
    (model,) = data.plot([], [], color=INK, lw=1.8, zorder=3, label="model", gid="model")
    # A right function would only repeat the model's line, and a slow one would delay each frame.
    wrong = train_function if train_function and _is_wrong(train_function, x, y) else None
    yours = crosses(data, f"from {name_of(wrong)}" if wrong else "")
    legend(data)

    usual = dict(zip(["training", "test"], np.median(errors, axis=0).T, strict=True))
    ylabel = with_unit("RMSE", labels.y_unit)
    plot_curves(counts, usual, "Training examples", ylabel, log="x", ax=curves)
    curves.set_ylim(covering(0, 2 * errors[0, -1], margin=0.03))
    curves.set_title(f"The median error of {DRAWS} draws", fontsize=11)
    legend(curves, "upper right")
    cursor = curves.axvline(counts[0], color=GREY, lw=6, alpha=0.3, zorder=1)
    unit = f" {labels.y_unit}".rstrip()

    def update(rows: int, draw: int) -> str:
        k, chosen = counts.index(rows), orders[draw - 1][:rows]
        w, b = fits[draw - 1][k].best_w, fits[draw - 1][k].best_b
        dots.set_data(x[chosen[:MOST_DOTS]], y[chosen[:MOST_DOTS]])
        model.set_data(ends, w * ends + b)
        cursor.set_xdata([rows, rows])
        training, held_out = map(number, errors[draw - 1, k])
        said = (
            f"Trained on {rows:,} examples: w = {number(w)}, b = {number(b)}. "
            f"The RMSE is {training}{unit} on those, and {held_out}{unit} on the test set."
        )
        if wrong:
            yours.set_data(ends, _heights(wrong, x[chosen], y[chosen], ends))
            said += f" {name_of(wrong)} gives another line, which is drawn in purple."
        return said

    controls = {
        "rows": ipywidgets.SelectionSlider(
            options=[(f"{count:,}", count) for count in counts],
            value=counts[min(2, len(counts) - 1)],
            description="examples",
            **LOOK,
        ),
        "draw": ipywidgets.IntSlider(1, 1, DRAWS, description="draw", **LOOK),
    }
    return Explorer(figure, update, controls=controls, moving=[dots, model, yours, cursor], alt=alt)


def _heights(train_function: Function, x: Array, y: Array, at: Array) -> Array:
    if np.ptp(x) == 0:  # examples of one size cannot be standardised
        return np.full_like(at, np.nan)
    with np.errstate(all="ignore"):
        w, b = train_function(x.copy(), y.copy())
        return drawable(w * at + b)


def _is_wrong(train_function: Function, x: Array, y: Array) -> bool:
    """Whether its line can be told from the best one, by eye."""
    land, ends = Landscape.of(x, y), np.array([x.min(), x.max()])
    gaps = _heights(train_function, x, y, ends) - (land.best_w * ends + land.best_b)
    return bool(land.x_spread) and not np.abs(gaps).max() <= 0.002 * np.abs(y).max()
