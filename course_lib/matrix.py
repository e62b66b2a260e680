"""The same model in matrix form (lessons 6 and 7)."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_matrix_problem, as_rows, require_matrix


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


def curvatures(X: ArrayLike) -> tuple[float, float]:
    """How sharply the cost bends along its valley and across it: (gentlest, steepest).

    Descent diverges above a rate of 2 / steepest. They are eigenvalues of X.T @ X / m.

    >>> np.round(curvatures(design_matrix([1.0, 2.0])), 5)
    array([0.07295, 3.42705])
    """
    X = as_array(X, "X")
    require_matrix(X)
    # The singular values of X are the square roots of those eigenvalues, with far less rounding.
    bends = np.linalg.svd(X, compute_uv=False) ** 2 / len(X)
    return float(bends[-1]) if len(X) >= X.shape[1] else 0.0, float(bends[0])
