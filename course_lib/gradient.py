"""The slope of the cost, by formula and by measurement (lesson 4)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, Slope, as_array, as_line_problem, as_number


def compute_gradient(x: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> tuple[Slope, float]:
    """(dj_dw, dj_db): how fast the cost rises with w, and with b. dj_dw is shaped like w.

    >>> compute_gradient([1.0, 2.0], [300, 500], w=0, b=0)
    (-650.0, -400.0)
    """
    x, y, w, b = as_line_problem(x, y, w, b)
    m = len(y)
    residuals = np.dot(x, w) + b - y
    dj_dw = np.dot(residuals, x) / m  # the mean of residual times x
    dj_db = residuals.sum() / m  # the mean residual
    return dj_dw if x.ndim == 2 else float(dj_dw), float(dj_db)


def numerical_gradient(f: Callable[[Array], float], point: ArrayLike, h: float = 1e-5) -> Array:
    """The gradient of `f` at `point`, measured by a small step each way along each axis.

    `f` takes a flat array. The step is `h`, times the coordinate's size if that is above 1:
    a fixed step would be lost in rounding beside a large coordinate.

    >>> numerical_gradient(lambda p: p[0] ** 2 + 3 * p[1], [2.0, 0.0]).round(6)
    array([4., 3.])
    """
    point = as_array(point, "point").ravel()
    if as_number(h, "h") <= 0:
        raise ValueError(f"The step h must be above 0, but it is {h}.")
    gradient = np.zeros(len(point))
    for j in range(len(point)):
        step = np.zeros(len(point))
        step[j] = h * max(1.0, abs(point[j]))
        rise = as_number(f(point + step), "f(point)") - as_number(f(point - step), "f(point)")
        gradient[j] = rise / (2 * step[j])
    return gradient
