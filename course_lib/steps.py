"""Two other ways to take a step: on a few rows, and with momentum (lesson 10)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
