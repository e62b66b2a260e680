"""The model and its cost (lessons 2 and 3).

With one feature, x has shape (m,), w is a number, and np.dot(x, w) is simply w * x.
With n features, x has shape (m, n), w holds n numbers, and np.dot(x, w) adds up n such products.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_line_problem, as_number, as_slope


def compute_model_output(x: ArrayLike, w: ArrayLike, b: float) -> Array:
    """The prediction w * x + b for each example.

    >>> compute_model_output([1.0, 2.0], w=200, b=100)
    array([300., 500.])
    """
    x = as_array(x, "x")
    w, b = as_slope(w, x), as_number(b, "b")
    return np.dot(x, w) + b


def compute_cost(x: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> float:
    """The cost J(w, b): the sum of the squared residuals, divided by 2m.

    >>> compute_cost([1.0, 2.0], [300, 500], w=100, b=100)
    12500.0
    """
    x, y, w, b = as_line_problem(x, y, w, b)
    m = len(y)
    residuals = np.dot(x, w) + b - y
    return float((residuals**2).sum() / (2 * m))
