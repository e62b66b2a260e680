"""A cost that also charges for large weights (lesson 11).

The penalised cost is J + penalty / 2 * (w_1**2 + ... + w_n**2). The bias, which is the last
weight, goes free.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_matrix_problem, as_number, as_rows
from course_lib.matrix import matrix_gradient


def ridge_gradient(X: ArrayLike, y: ArrayLike, weights: ArrayLike, penalty: float) -> Array:
    """The gradient of the penalised cost, shaped like `weights`.

    >>> ridge_gradient([[1, 1], [2, 1]], [300, 500], weights=[200, 100], penalty=0.5)
    array([100.,   0.])
    """
    X, y, weights = as_matrix_problem(X, y, weights)
    gradient = matrix_gradient(X, y, weights)
    gradient[:-1] += as_penalty(penalty) * weights[:-1]
    return gradient


def ridge(X: ArrayLike, y: ArrayLike, penalty: float) -> Array:
    """The weights at which `ridge_gradient` is zero, found without any descent.

    A penalty on a weight acts like one more example, which asks for that weight to be 0.

    >>> ridge([[-1, 1], [1, 1]], [300, 500], penalty=1).round(9)
    array([ 50., 400.])
    """
    X = as_rows(X, "X")
    X, y, _ = as_matrix_problem(X, y, np.zeros(X.shape[-1]))
    m, columns = X.shape
    extra_rows = np.sqrt(m * as_penalty(penalty)) * np.eye(columns)[:-1]
    return np.linalg.lstsq(np.vstack([X, extra_rows]), np.append(y, np.zeros(columns - 1)))[0]


def as_penalty(penalty: float) -> float:
    penalty = as_number(penalty, "penalty")
    if penalty < 0:
        raise ValueError(f"penalty is {penalty:g}, but a negative one would reward large weights.")
    return penalty
