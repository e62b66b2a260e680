"""The descent loop (lesson 5)."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.gradient import compute_gradient
from course_lib.inputs import Array, Slope, as_count, as_line_problem, as_rate
from course_lib.model import compute_cost


def gradient_descent(
    x: ArrayLike,
    y: ArrayLike,
    w_in: ArrayLike,
    b_in: float,
    alpha: float,
    num_iters: int,
    cost_function: Callable[[Array, Array, Slope, float], float] = compute_cost,
    gradient_function: Callable[
        [Array, Array, Slope, float], tuple[Slope, float]
    ] = compute_gradient,
) -> tuple[Slope, float, list[float], list[list[Slope]]]:
    """Take `num_iters` steps downhill from (w_in, b_in). Returns (w, b, J_history, p_history).

    Entry i of the histories is the cost, and the pair [w, b], after update i + 1.

    >>> gradient_descent([1.0, 2.0], [300, 500], 0, 0, alpha=0.01, num_iters=1)
    (6.5, 4.0, [79274.8125], [[6.5, 4.0]])
    """
    x, y, w, b = as_line_problem(x, y, w_in, b_in)
    alpha, num_iters = as_rate(alpha), as_count(num_iters, "num_iters", least=0)
    J_history, p_history = [], []

    with np.errstate(over="ignore", invalid="ignore"):  # require_finite reports these in words
        for step in range(1, num_iters + 1):
            dj_dw, dj_db = gradient_function(x, y, w, b)
            w = w - alpha * dj_dw
            b = b - alpha * dj_db
            require_finite(w + b, step, alpha)

            J_history.append(cost_function(x, y, w, b))
            p_history.append([w, b])
            require_finite(J_history[-1], step, alpha)

    return w, b, J_history, p_history


class DivergenceError(ValueError):
    """A run grew until its numbers no longer fitted in a float."""


def require_finite(value: float | Array, step: int, alpha: float) -> None:
    if not (math.isfinite(value) if isinstance(value, float) else np.isfinite(value).all()):
        raise DivergenceError(
            f"The numbers stopped being finite at step {step}: learning rate too large. "
            f"Try a smaller alpha than {alpha:g}, or scale the features."
        )
