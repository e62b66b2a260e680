"""Two other ways to take a step: on a few rows, and with momentum (lesson 10)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.descent import require_finite
from course_lib.inputs import (
    Array,
    as_array,
    as_count,
    as_rate,
    require_matrix,
    require_same_length,
)
from course_lib.matrix import matrix_gradient


def minibatches(m: int, batch_size: int, rng: "np.random.Generator") -> list[NDArray[np.int64]]:
    """One epoch: the m row numbers, shuffled and cut into batches. The last may be short."""
    m, batch_size = as_count(m, "m", least=1), as_count(batch_size, "batch_size", least=1)
    order = rng.permutation(m)
    return [order[start : start + batch_size] for start in range(0, m, batch_size)]


def minibatch_step(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike, alpha: float, rows: ArrayLike
) -> Array:
    """The weights after one step against the mean gradient of the chosen rows."""
    X, y, rows = np.asarray(X), np.asarray(y), np.atleast_1d(rows)
    require_matrix(X)
    require_same_length(X, y, "X", "y")
    if rows.size == 0:
        raise ValueError("rows is empty: a batch with no rows has no gradient.")
    weights, alpha = as_array(weights, "weights"), as_rate(alpha)
    return weights - alpha * matrix_gradient(X[rows], y[rows], weights)


def minibatch_epoch(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike, alpha: float, batch_size: int, order: ArrayLike
) -> list[Array]:
    """The weights after each step of one epoch, which takes the rows in the given order.

    >>> minibatch_epoch([[1, 1], [2, 1]], [300, 500], [0, 0], 0.1, batch_size=1, order=[1, 0])
    [array([100.,  50.]), array([115.,  65.])]
    """
    order, batch_size = np.asarray(order), as_count(batch_size, "batch_size", least=1)
    path = []
    for start in range(0, len(order), batch_size):
        weights = minibatch_step(X, y, weights, alpha, order[start : start + batch_size])
        path.append(weights)
    return path


def momentum_step(
    weights: ArrayLike, velocity: ArrayLike, gradient: ArrayLike, alpha: float, beta: float
) -> tuple[Array, Array]:
    """One step that keeps the share `beta` of the step before. Returns (weights, velocity).

    The velocity is the step just taken. Start it at zero. With beta = 0 this is plain descent.

    >>> momentum_step([1.0], velocity=[2.0], gradient=[10.0], alpha=0.5, beta=0.5)
    (array([-3.]), array([-4.]))
    """
    weights, gradient = as_array(weights, "weights"), as_array(gradient, "gradient")
    velocity, alpha = as_array(velocity, "velocity"), as_rate(alpha)
    if gradient.shape != weights.shape or velocity.shape not in (weights.shape, ()):
        raise ValueError(
            "weights, velocity and gradient must have one shape, but their shapes are "
            f"{weights.shape}, {velocity.shape} and {gradient.shape}."
        )
    if not 0 <= beta < 1:
        raise ValueError(f"beta must be at least 0 and below 1, but it is {beta}.")
    velocity = beta * velocity - alpha * gradient
    return weights + velocity, velocity


def momentum_descent(
    X: ArrayLike,
    y: ArrayLike,
    alpha: float,
    beta: float,
    steps: int,
    step_function: Callable[..., tuple[Array, Array]] = momentum_step,
) -> list[Array]:
    """A run from rest at zero: the weights at the start, and after each step.

    >>> momentum_descent([[1, 1], [2, 1]], [300, 500], alpha=0.01, beta=0.9, steps=2)
    [array([0., 0.]), array([6.5, 4. ]), array([18.6275, 11.4625])]
    """
    X, steps = as_array(X, "X"), as_count(steps, "steps", least=0)
    require_matrix(X)
    weights, velocity = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    path = [weights]
    with np.errstate(over="ignore", invalid="ignore"):  # require_finite reports these in words
        for step in range(1, steps + 1):
            gradient = matrix_gradient(X, y, weights)
            require_finite(gradient, step, alpha)
            weights, velocity = step_function(weights, velocity, gradient, alpha, beta)
            require_finite(weights, step, alpha)
            path.append(weights)
    return path
