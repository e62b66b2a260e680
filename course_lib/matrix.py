"""The same model in matrix form (lesson 6)."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_matrix_problem, as_rows


def design_matrix(x: ArrayLike) -> Array:
    """The feature columns, then a column of ones, so that the last weight plays the part of b.

    >>> design_matrix([80, 95])
    array([[80.,  1.],
           [95.,  1.]])
    """
    x = as_rows(x, "x")
    return np.column_stack([x, np.ones(len(x))])


def matrix_gradient(X: ArrayLike, y: ArrayLike, weights: ArrayLike) -> Array:
    """The mean gradient, shaped like `weights`. Both y and weights may be flat or columns.

    >>> matrix_gradient(design_matrix([1.0, 2.0]), [300, 500], [0, 0])
    array([-650., -400.])
    """
    X, y, weights = as_matrix_problem(X, y, weights)
    m = len(y)
    return X.T @ (X @ weights - y) / m
