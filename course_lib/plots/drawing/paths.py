"""Gradient descent on (w, b), for every picture that draws a run."""

from collections.abc import Callable, Iterable

import numpy as np

from course_lib.inputs import Array
from course_lib.plots.drawing.arguments import FAR

Gradient = Callable[[float, float], tuple[float, float]]


def descent_path(
    gradients: Iterable[Gradient], w: float, b: float, alpha: float, beta: float = 0
) -> Array:
    """The start, then a row of (w, b) for a step against each of `gradients`.

    `beta` is the momentum. A run that diverges is cut short before it overflows.
    """
    path, w_step, b_step = [(w, b)], 0.0, 0.0
    for gradient in gradients:
        dj_dw, dj_db = gradient(w, b)
        w_step, b_step = beta * w_step - alpha * dj_dw, beta * b_step - alpha * dj_db
        w, b = w + w_step, b + b_step
        if not abs(w) + abs(b) <= FAR:
            break
        path.append((w, b))
    return np.array(path, dtype=float)
