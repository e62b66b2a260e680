"""How long one gradient takes, in a Python loop and as a matrix product (lesson 6)."""

import timeit
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from course_lib.inputs import Array
from course_lib.matrix import design_matrix
from course_lib.plots.charts import plot_curves
from course_lib.plots.drawing.learner import Function, name_of
from course_lib.plots.drawing.output import describe

SIZES = [10, 100, 1_000, 10_000, 100_000]


def plot_gradient_times(gradient_function: Function, *, ax: Axes | None = None) -> Axes:
    """The time of `gradient_function(X, y, weights)` on made-up examples, beside a loop's."""
    name = name_of(gradient_function)
    functions = {"a Python loop": loop_gradient, name: gradient_function}
    times = {key: [milliseconds(f, m) for m in SIZES] for key, f in functions.items()}
    ax = plot_curves(SIZES, times, "Examples", "Time for one gradient (ms)", log="xy", ax=ax)
    # Times differ from run to run, so the description gives none.
    describe(ax, f"The time for one gradient, by a Python loop and by {name}, against m.")
    return ax


def loop_gradient(X: Array, y: Array, weights: Array) -> Array:
    """The gradient for one feature, a row at a time, as in lesson 4."""
    w, b = weights
    dj_dw = dj_db = 0.0
    for i in range(len(y)):
        residual = w * X[i, 0] + b - y[i]
        dj_dw += residual * X[i, 0]
        dj_db += residual
    return np.array([dj_dw, dj_db]) / len(y)


def milliseconds(gradient_function: Function, m: int) -> float:
    """The quickest of three tries. A browser's clock is coarse, so small tasks are repeated."""
    x = np.linspace(80, 135, m)
    task = partial(gradient_function, design_matrix(x), x + 120, np.ones(2))
    calls = max(1, 10_000 // max(m, 100))
    return 1000 * min(timeit.repeat(task, number=calls, repeat=3)) / calls
