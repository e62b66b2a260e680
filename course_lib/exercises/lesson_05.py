"""Exercises of lesson 5: the update and the loop."""

from collections.abc import Callable

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.descent import gradient_descent
from course_lib.gradient import compute_gradient
from course_lib.inputs import Array
from course_lib.model import compute_cost


def _step(x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    return np.array([w, b]) - alpha * np.array(compute_gradient(x, y, w, b))


def _w_then_b(right: object, x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    w = _step(x, y, w, b, alpha)[0]
    return np.array([w, _step(x, y, w, b, alpha)[1]])


def _b_then_w(right: object, x: Array, y: Array, w: float, b: float, alpha: float) -> Array:
    b = _step(x, y, w, b, alpha)[1]
    return np.array([_step(x, y, w, b, alpha)[0], b])


def library_step(x: Array, y: Array, w: float, b: float, alpha: float) -> tuple[float, float]:
    return tuple(_step(x, y, w, b, alpha).tolist())


def _run(x: Array, y: Array, path: list[Array]) -> tuple:
    """What a loop returns if it visits these places."""
    return *path[-1], [compute_cost(x, y, *place) for place in path], path


def _repeating(step: Callable[..., Array]) -> Callable[..., tuple]:
    """What a loop returns if `step` is its update."""

    def gives(right: object, x: Array, y: Array, w: float, b: float, alpha: float, n: int) -> tuple:
        path = [np.array([w, b])]
        for _ in range(n):
            path.append(step(right, x, y, *path[-1], alpha))
        return _run(x, y, path[1:])

    return gives


def _one_gradient(
    right: object, x: Array, y: Array, w: float, b: float, alpha: float, n: int
) -> tuple:
    return _run(x, y, [_step(x, y, w, b, alpha * (i + 1)) for i in range(n)])


def _descend(slope: Callable[[float], float], at: float, alpha: float, num_iters: int) -> float:
    for _ in range(num_iters):
        at = at - alpha * slope(at)
    return at


# These have names so that the checker can say which one a failing case used.
def twice(position: float) -> float:
    return 2 * position


def cube(position: float) -> float:
    return position**3


def final_cost(x: Array, y: Array, alpha: float, num_iters: int) -> float:
    """Unlike gradient_descent, this lets a run overflow, as a learner's loop does."""
    w, b = 0.0, 0.0
    for _ in range(num_iters):
        residuals = w * x + b - y
        w, b = w - alpha * np.mean(residuals * x), b - alpha * np.mean(residuals)
    return np.mean((w * x + b - y) ** 2) / 2


EXERCISES = [
    Exercise(
        name="one_step",
        section="Lesson 5: One step by hand",
        parameters=("x", "y", "w", "b", "alpha"),
        library_version=library_step,
        cases=solved(
            library_step,
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 0.0, 0.0, 0.01),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 150.0, 120.0, 0.1),
                (np.array([3, 1, 2, 5]), np.array([630, 250, 480, 910]), 87.31, -42.17, 0.037),
            ],
        ),
        mistakes=[
            Mistake(
                "adds the gradient",
                "You stepped uphill. Subtract the rate times the slope, and take each residual as "
                "the prediction minus the target.",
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
                "Each parameter moved by the other's slope. The slope for w has x in it.",
                lambda right, x, y, w, b, alpha: (w + right[1] - b, b + right[0] - w),
            ),
            Mistake(
                "slopes summed",
                "Your step is m times too long. Each slope is a mean, and not a sum.",
                lambda right, x, y, w, b, alpha: _step(x, y, w, b, alpha * len(x)),
                section="Lesson 4: Deriving the gradient",
            ),
            Mistake(
                "returns the change",
                "You returned how far the parameters move. Return where they end up.",
                lambda right, x, y, w, b, alpha: (right[0] - w, right[1] - b),
            ),
        ],
        hints=(
            "Measure both slopes where you stand, then move each parameter against its own slope.",
            "dj_dw is the mean of residual × size, and dj_db is the mean residual. Then "
            "new w = w - alpha × dj_dw, and new b = b - alpha × dj_db.",
            "    residuals = ...\n    dj_dw = np.mean(...)\n    dj_db = np.mean(...)\n"
            "    return w - ..., b - ...",
        ),
    ),
    Exercise(
        name="my_descent",
        section="Lesson 5: The loop",
        parameters=("x", "y", "w", "b", "alpha", "num_iters"),
        cases=solved(
            gradient_descent,
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 0.0, 0.0, 0.01, 2),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 150.0, 120.0, 0.1, 3),
                (np.array([3, 1, 2, 5]), np.array([630, 250, 480, 910]), 87.31, -42.17, 0.037, 7),
            ],
        ),
        off_limits=("gradient_descent",),
        library_version=gradient_descent,
        mistakes=[
            Mistake(
                "adds the gradient",
                "Your run climbs. The gradient points uphill: subtract the rate times the slope.",
                _repeating(lambda right, x, y, w, b, alpha: _step(x, y, w, b, -alpha)),
                section="Lesson 5: One step by hand",
            ),
            Mistake(
                "gradient recomputed between the updates",
                "One slope was measured after the other parameter had moved. Compute the gradient "
                "once in each turn, and use it for both.",
                [_repeating(_w_then_b), _repeating(_b_then_w)],
                section="Lesson 5: Updating both at once",
            ),
            Mistake(
                "slope taken at the start every time",
                "Every step uses the gradient from the start, so your run goes straight on past "
                "the bottom. Measure it again inside the loop.",
                _one_gradient,
            ),
            Mistake(
                "the step is not kept",
                "Your w and b never move. Each step works out new values, and you have to keep "
                "them, as in `w, b = one_step(...)`.",
                _repeating(lambda right, x, y, w, b, alpha: np.array([w, b])),
            ),
            Mistake(
                "cost not halved",
                "Your run is right, but each cost is twice what it should be. Halve the mean.",
                lambda right, *args: (*right[:2], 2 * np.array(right[2]), right[3]),
                section="Lesson 3: The cost formula",
            ),
            Mistake(
                "history noted before the update",
                "Your w and b are right, but a history is one step behind. Note the cost and the "
                "parameters after each update.",
                [
                    lambda right, x, y, w, b, *rest: (
                        *right[:2],
                        [compute_cost(x, y, w, b), *right[2][:-1]],
                        right[3],
                    ),
                    lambda right, x, y, w, b, *rest: (
                        *right[:2],
                        *_run(x, y, [np.array([w, b]), *right[3][:-1]])[2:],
                    ),
                ],
            ),
        ],
        hints=(
            "Start two empty lists. On each turn of a loop, make one update and note its results.",
            "Each turn: get the new w and b from one_step; append their cost, which is half the "
            "mean squared residual, to one list; and append (w, b) to the other.",
            "    J_history = []\n    p_history = []\n    for _ in range(num_iters):\n"
            "        w, b = one_step(...)\n        residuals = ...\n"
            "        J_history.append(...)\n        p_history.append((w, b))\n"
            "    return w, b, J_history, p_history",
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
    Exercise(
        name="final_cost",
        section="Lesson 5: Finding a rate by trying",
        parameters=("x", "y", "alpha", "num_iters"),
        off_limits=("gradient_descent", "compute_gradient"),
        library_version=final_cost,
        cases=solved(
            final_cost,
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 0.01, 1),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 0.1, 3),
                (np.array([3, 1, 2, 5]), np.array([630, 250, 480, 910]), 0.037, 7),
            ],
        ),
        mistakes=[
            Mistake(
                "cost from before the last step",
                "That is the cost one step earlier. The last update changed w and b, so work the "
                "residuals out once more after the loop.",
                lambda right, x, y, alpha, n: final_cost(x, y, alpha, n - 1),
            ),
            Mistake(
                "only one step",
                "Your run gets only one step from the start. Is `return` inside the loop, or is "
                "the result of each update not kept?",
                lambda right, x, y, alpha, n: final_cost(x, y, alpha, 1),
            ),
            Mistake(
                "adds the gradient",
                "Your run climbs. Subtract the rate times the slope, and take each residual as "
                "the prediction minus the target.",
                lambda right, x, y, alpha, n: final_cost(x, y, -alpha, n),
                section="Lesson 5: One step by hand",
            ),
            Mistake(
                "slopes summed",
                "Your steps are m times too long. Each slope is a mean, and not a sum.",
                lambda right, x, y, alpha, n: final_cost(x, y, alpha * len(x), n),
                section="Lesson 4: Deriving the gradient",
            ),
            Mistake(
                "slope taken at the start every time",
                "Every step uses the first residuals. Work them out again inside the loop.",
                lambda right, x, y, alpha, n: final_cost(x, y, alpha * n, 1),
            ),
            Mistake(
                "cost not halved",
                "Your run is right, but that is its mean squared error. The cost is half of it.",
                lambda right, *args: 2 * right,
                section="Lesson 3: The cost formula",
            ),
        ],
        hints=(
            "Start w and b at 0. Repeat: residuals, then both updates. Find the cost at the end.",
            "w goes down by alpha × the mean of residual × size, and b by alpha × the mean "
            "residual. The cost is half the mean of the squared residuals.",
            "    w, b = 0.0, 0.0\n    for _ in range(num_iters):\n        residuals = ...\n"
            "        w = w - ...\n        b = b - ...\n    residuals = ...\n    return ...",
        ),
    ),
]
