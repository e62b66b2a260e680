"""Exercises of lesson 5: the update, the history and the loop."""

from collections.abc import Callable

import numpy as np

from course_lib.checker import Case, Exercise, Mistake, solved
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
        name="steps_to_reach",
        section="Lesson 5: Reading the history",
        parameters=("J_history", "goal"),
        cases=[
            Case(([90.0, 40.0, 10.0, 5.0], 20.0), 3),
            Case(([90.0, 40.0, 10.0], 100.0), 1),
            Case(([90.0, 40.0], 1.0), None),
            Case(([8.0, 6.0, 4.0, 2.0, 1.0], 4.0), 4),
            Case(([7.5, 2.5, 9.5, 30.5, 1.5, 0.5], 3.0), 2),
        ],
        mistakes=[
            Mistake(
                "position instead of count",
                "Your count is one too small. Entry 0 of the history is the cost after 1 update.",
                lambda right, costs, goal: right and right - 1,
            ),
            Mistake(
                "cost instead of count",
                "You returned the cost itself. Return the number of updates that led to it.",
                lambda right, costs, goal: right and costs[right - 1],
            ),
            Mistake(
                "gives up after the first entry",
                "Your function looks only at the first cost. Is `return None` inside the loop? "
                "It belongs after it.",
                lambda right, costs, goal: 1 if right == 1 else None,
            ),
            Mistake(
                "a number for never",
                "When the cost never falls below the goal, return `None` and not a number.",
                [
                    lambda right, costs, goal: right or 0,
                    lambda right, costs, goal: right or -1,
                    lambda right, costs, goal: right or len(costs),
                ],
            ),
            Mistake(
                "equal counted as below",
                "A cost that equals the goal is not below it yet. Use `<`, not `<=`.",
                lambda right, costs, goal: costs.index(goal) + 1 if goal in costs else right,
            ),
        ],
        hints=(
            "Go through the costs in order, and stop at the first one that is small enough.",
            "If J_history[i] is the first cost below the goal, it took i + 1 updates.",
            "    for i in range(len(J_history)):\n        if ...:\n            return ...\n"
            "    return ...",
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
