"""Holding rows back, and measuring the error on them (lesson 8)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_comparison, as_examples


def train_test_split(
    x: ArrayLike, y: ArrayLike, test_fraction: float = 0.2, seed: int = 0
) -> tuple[Array, Array, Array, Array]:
    """Shuffle the rows and split them. Returns (x_train, x_test, y_train, y_test).

    The number of test rows is rounded up. The same seed always gives the same split.
    """
    x, y = as_examples(x, y)
    m = len(y)
    if not 0 < test_fraction < 1:
        raise ValueError(f"test_fraction must lie between 0 and 1, but it is {test_fraction}.")
    m_test = max(1, math.ceil(round(m * test_fraction, 6)))  # 100 * 0.07 is a hair above 7
    if m_test == m:
        raise ValueError(f"Testing on {m_test} of {m} row(s) would leave no rows to train on.")
    order = np.random.default_rng(seed).permutation(m)
    test, train = order[:m_test], order[m_test:]
    return x[train], x[test], y[train], y[test]


def rmse(y: ArrayLike, predictions: ArrayLike) -> float:
    """The root mean squared error, in the units of y. Large misses count most.

    >>> rmse([300, 500], [310, 490])
    10.0
    """
    y, predictions = as_comparison(y, predictions)
    return float(np.sqrt(np.mean((predictions - y) ** 2)))


def r_squared(y: ArrayLike, predictions: ArrayLike) -> float:
    """1 for perfect predictions, 0 for always guessing the mean of y, and below 0 for worse.

    >>> r_squared([300, 500], [350, 450])
    0.75
    """
    y, predictions = as_comparison(y, predictions)
    if y.min() == y.max():
        raise ValueError("R squared is undefined when every y is the same. Use rmse instead.")
    return float(1 - np.sum((predictions - y) ** 2) / np.sum((y.mean() - y) ** 2))
