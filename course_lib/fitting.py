"""Gradient descent that picks its own scale, step and stopping point (lessons 7 and 10)."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, Slope, as_examples
from course_lib.model import compute_model_output
from course_lib.standardised_cost import ROUNDING, StandardisedCost

MAX_STEPS = 1_000_000

ARRIVED = "the gradient is zero, to within rounding"
ARRIVED_AT_ONE_OF_MANY = (
    f"{ARRIVED}; other weights fit equally well, because a feature is constant or follows from "
    "the others"
)
GAVE_UP = (
    "it reached the limit on steps before the gradient was zero, because some features are "
    "almost copies of others; leave one out"
)


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted line, in the units of the data, and how the descent ended."""

    w: Slope
    b: float
    steps: int
    converged: bool
    reason: str

    def predict(self, x: ArrayLike) -> Array:
        """The line's predictions for new examples, given in the original units."""
        return compute_model_output(x, self.w, self.b)


def fit(x: ArrayLike, y: ArrayLike) -> Fit:
    """The line with the lowest cost, found by gradient descent. x has shape (m,) or (m, n).

    >>> line = fit([1.0, 2.0], [300, 500])
    >>> line.w, line.b, line.steps
    (200.0, 100.0, 1)
    """
    # 1. Standardise, so that the units do not matter, and measure how the cost bends.
    cost = StandardisedCost(*as_examples(x, y))

    # 2. Pick a safe step, and more momentum the narrower the valley is.
    alpha = 1 / cost.steepest  # half the rate at which plain descent diverges
    beta = (1 - np.sqrt(cost.gentlest / cost.steepest)) ** 2

    # 3. Pick a stopping point. The distance left is at most the gradient over the gentlest bend.
    tolerance = ROUNDING if cost.has_flat_floor else 1e-14 * cost.gentlest

    # 4. Descend. Get near, then measure the gradient afresh to shed rounding error, and finish.
    weights = velocity = np.zeros(len(cost.curvature))
    steps = 0
    for goal in (1e6 * tolerance, tolerance):
        gradient = cost.gradient(weights)
        while np.linalg.norm(gradient) > goal and steps < MAX_STEPS:
            velocity = beta * velocity - alpha * gradient
            weights = weights + velocity
            gradient = gradient + cost.curvature @ velocity  # how that step changed the gradient
            steps += 1

    # 5. Convert back to the original units, and say how it ended.
    w, b = cost.unscale(weights)
    if steps == MAX_STEPS:
        warnings.warn(f"fit did not converge: {GAVE_UP}", RuntimeWarning, stacklevel=2)
        return Fit(w, b, steps, False, GAVE_UP)
    return Fit(w, b, steps, True, ARRIVED_AT_ONE_OF_MANY if cost.has_flat_floor else ARRIVED)
