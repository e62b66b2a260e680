"""Gradient descent that picks its own scale, step and stopping point (lessons 7 and 10)."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, Slope, as_examples
from course_lib.matrix import design_matrix, matrix_gradient
from course_lib.model import compute_model_output
from course_lib.scaling import Scaler

MAX_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted line, in the units of the data, and how the descent ended."""

    w: Slope
    b: float
    steps: int
    converged: bool
    reason: str

    def predict(self, x: ArrayLike) -> Array:
        return compute_model_output(x, self.w, self.b)


def fit(x: ArrayLike, y: ArrayLike) -> Fit:
    """The line with the lowest cost, found by gradient descent. x has shape (m,) or (m, n)."""
    x, y = as_examples(x, y)
    y = y.ravel()
    x_scaler, y_scaler = Scaler.fit(x), Scaler.fit(y)
    X = design_matrix(x_scaler.transform(x))
    weights, steps, converged = descend(X, y_scaler.transform(y))
    weights = weights * y_scaler.std
    w, b = x_scaler.unscale(weights[:-1].reshape(x.shape[1:]), weights[-1] + y_scaler.mean)
    reason = "the gradient is zero, to within rounding" if converged else "reached the step limit"
    if not converged:
        warnings.warn(reason, stacklevel=2)
    return Fit(w, b, steps, converged, reason)


def descend(X: Array, y: Array) -> tuple[Array, int, bool]:
    curvature = X.T @ X / len(y)
    bends = np.linalg.eigvalsh(curvature)
    steepest, gentlest = bends[-1], bends[bends > 1e-13 * bends[-1]][0]
    alpha = 1 / steepest
    beta = (1 - np.sqrt(gentlest / steepest)) ** 2
    weights, velocity = np.zeros((2, X.shape[1]))
    gradient = matrix_gradient(X, y, weights)
    for steps in range(MAX_STEPS):
        if np.linalg.norm(gradient) < 1e-13 * gentlest:
            return weights, steps, True
        velocity = beta * velocity - alpha * gradient
        weights = weights + velocity
        gradient = gradient + curvature @ velocity
    return weights, MAX_STEPS, False
