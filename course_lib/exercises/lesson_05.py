"""Exercises of lesson 5: the update and the loop."""

from collections.abc import Callable

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.gradient import compute_gradient
from course_lib.inputs import Array


def _step(x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    return np.array([w, b]) - alpha * np.array(compute_gradient(x, y, w, b))


def _w_then_b(right: object, x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    w = _step(x, y, w, b, alpha)[0]
    return np.array([w, _step(x, y, w, b, alpha)[1]])


def _b_then_w(right: object, x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    b = _step(x, y, w, b, alpha)[1]
    return np.array([_step(x, y, w, b, alpha)[0], b])


def _descend(slope: Callable[[float], float], at: float, alpha: float, num_iters: int) -> float:
    for _ in range(num_iters):
        at = at - alpha * slope(at)
    return at


# These have names so that the checker can say which one a failing case used.
def twice(position: float) -> float:
    return 2 * position


def cube(position: float) -> float:
    return position**3


EXERCISES = [
    Exercise(
        name="one_step",
        section="Lesson 5: One step by hand",
        parameters=("x", "y", "w", "b", "alpha"),
        cases=solved(
            lambda *args: tuple(_step(*args)),
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 0.0, 0.0, 0.01),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 150.0, 120.0, 0.1),
                (np.array([3, 1, 2, 5]), np.array([630, 250, 480, 910]), 87.31, -42.17, 0.037),
            ],
        ),
        mistakes=[
            Mistake(
                "adds the gradient",
                "You stepped uphill. Subtract the rate times the slope, to go against it.",
                lambda right, x, y, w, b, alpha: _step(x, y, w, b, -alpha),
            ),
            Mistake(
                "gradient recomputed between the updates",
                "One slope was measured after the other parameter had moved. Compute the gradient "
                "once, and use it for both.",
                [_w_then_b, _b_then_w],
                section="Lesson 5: Updating both at once",
            ),
            Mistake(
                "rate left out",
                "You subtracted the whole slope. Multiply it by the learning rate first.",
                lambda right, x, y, w, b, alpha: _step(x, y, w, b, 1.0),
            ),
            Mistake(
                "rate fixed",
                "You always step at the rate 0.01. Use the parameter `alpha`.",
                lambda right, x, y, w, b, alpha: _step(x, y, w, b, 0.01),
            ),
            Mistake(
                "b updated with w's slope",
                "Your w is right, but b moved by the same amount. b has its own slope, dj_db.",
                lambda right, x, y, w, b, alpha: (right[0], b + right[0] - w),
            ),
            Mistake(
                "slopes swapped",
                "Each parameter moved by the other's slope. compute_gradient returns dj_dw first.",
                lambda right, x, y, w, b, alpha: (w + right[1] - b, b + right[0] - w),
            ),
            Mistake(
                "returns the change",
                "You returned how far the parameters move. Return where they end up.",
                lambda right, x, y, w, b, alpha: (right[0] - w, right[1] - b),
            ),
        ],
        hints=(
            "Measure both slopes where you stand, then move each parameter against its own slope.",
            "new w = w - alpha × dj_dw, and new b = b - alpha × dj_db.",
            "    dj_dw, dj_db = compute_gradient(...)\n    return w - ..., b - ...",
        ),
    ),
    Exercise(
        name="descend",
        section="Lesson 5: The loop",
        parameters=("slope", "start", "alpha", "num_iters"),
        cases=solved(
            _descend,
            [(twice, 8.0, 0.25, 3), (cube, -1.3, 0.1, 7), (twice, 0.7, 1.1, 4), (cube, 2, 0.1, 1)],
        ),
        mistakes=[
            Mistake(
                "adds the gradient",
                "You stepped uphill. Subtract the rate times the slope, to go against it.",
                lambda right, slope, start, alpha, n: _descend(slope, start, -alpha, n),
            ),
            Mistake(
                "slope taken at the start every time",
                "Every step uses the slope at the start. Measure it again at each new position.",
                lambda right, slope, start, alpha, n: start - n * alpha * slope(start),
            ),
            Mistake(
                "only one step",
                "Your function gets only one step from the start. Is `return` inside the loop, or "
                "does each turn begin from `start` again?",
                lambda right, slope, start, alpha, n: _descend(slope, start, alpha, 1),
            ),
            Mistake(
                "one step short",
                "You make one update too few. `range(num_iters)` has exactly num_iters turns.",
                lambda right, slope, start, alpha, n: _descend(slope, start, alpha, n - 1),
            ),
            Mistake(
                "rate left out",
                "You subtracted the whole slope. Multiply it by the learning rate first.",
                lambda right, slope, start, alpha, n: _descend(slope, start, 1.0, n),
            ),
        ],
        hints=(
            "Keep the position in a variable, and move it against the slope again and again.",
            "Each update is: position becomes position - alpha × slope(position).",
            "    position = ...\n    for _ in range(...):\n        position = ...\n"
            "    return position",
        ),
    ),
]
