"""Least squares in exact fractions: a route to the answer that shares nothing with course_lib."""

from fractions import Fraction

import numpy as np


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def exact_least_squares(x, y):
    """The weights and then b, by Gauss-Jordan elimination on the normal equations."""
    X = fractions(np.column_stack([x, np.ones(len(y))]))
    system = np.column_stack([X.T @ X, X.T @ fractions(y)])
    for i in range(len(system)):
        system[i] /= system[i, i]
        for j in range(len(system)):
            if j != i:
                system[j] -= system[j, i] * system[i]
    return system[:, -1].astype(float)
