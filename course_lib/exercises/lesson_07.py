"""Exercises of lesson 7."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.inputs import Array
from course_lib.matrix import design_matrix, matrix_gradient
from course_lib.scaling import Scaler


def bends(X: Array) -> np.ndarray:
    return np.linalg.eigvalsh(X.T @ X / len(X))


def largest_safe_rate(X: Array) -> float:
    return 2 / bends(X).max()


def standardise(x: Array) -> tuple[Array, Any, Any]:
    scaler = Scaler.fit(x)
    return scaler.transform(x), scaler.mean, scaler.std


def scaled_by(x: Array, mean: Any, std: Any) -> tuple[Array, Any, Any]:
    return (x - mean) / std, mean, std


def unscale(w_z: float, b_z: float, mean: float, std: float) -> tuple[float, float]:
    return Scaler(mean, std).unscale(w_z, b_z)


def descend_until_level(
    X: Array,
    y: Array,
    alpha: float,
    tolerance: float,
    max_steps: int,
    size: Callable[[Array], Any] = lambda gradient: np.abs(gradient).max(),
) -> tuple[Array, int, bool]:
    weights = np.zeros(X.shape[1])
    steps = 0
    while True:
        gradient = matrix_gradient(X, y, weights)
        converged = bool(size(gradient) <= tolerance)
        if converged or steps >= max_steps:
            return weights, steps, converged
        weights, steps = weights - alpha * gradient, steps + 1


def train_weights(X: Array, y: Array, alpha: float, num_iters: int) -> tuple[Array, list[float]]:
    """It checks nothing, so that it also runs on a feature that was scaled wrongly."""
    weights, costs = np.zeros(X.shape[1]), []
    for _ in range(num_iters):
        weights = weights - alpha * X.T @ (X @ weights - y) / len(y)
        costs.append(np.mean((X @ weights - y) ** 2) / 2)
    return weights, costs


def gap_left(gap: float, alpha: float, curvature: float, steps: int) -> float:
    return gap * (1 - alpha * curvature) ** steps


def stopping_on(size: Callable[[Array], Any]) -> Callable[..., Any]:
    """What the loop returns if it compares `size(gradient)` with the tolerance."""
    return lambda right, *args: descend_until_level(*args, size=size)  # type: ignore[misc]


TWO_HOUSES = design_matrix([-1.0, 1.0]), np.array([300.0, 500.0])
THREE_HOUSES = design_matrix([-1.0, 0.0, 2.0]), np.array([200.0, 350.0, 700.0])
TWO_FEATURES = design_matrix([[1, 3], [-1, 0], [0, -2], [2, 1]]), np.array([-4.0, 1, -9, 2])


EXERCISES = [
    Exercise(
        name="my_standardise",
        section="Lesson 7: Standardising",
        parameters=("x",),
        off_limits=("Scaler.fit",),
        library_version=standardise,
        cases=solved(
            standardise,
            [
                (np.array([80.0, 120.0]),),
                (np.array([3, 1, 2, 9, 1]),),
                (np.array([[80.0, 2.0], [120.0, 4.0], [95.0, 1.0]]),),
                (np.array([0.12, -0.77, 0.35, 0.9]),),
            ],
        ),
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "You used the variance. The standard deviation is its square root.",
                [
                    lambda right, x: scaled_by(x, right[1], right[2] ** 2),
                    lambda right, x: (right[0] / right[2], right[1], right[2]),
                ],
            ),
            Mistake(
                "one scale for all features",
                "You took one mean or one standard deviation for the whole table, which mixes "
                "areas with rooms. Each column needs its own: use axis=0.",
                [
                    lambda right, x: scaled_by(x, x.mean(), x.std()),
                    lambda right, x: scaled_by(x, right[1], x.std()),
                    lambda right, x: scaled_by(x, x.mean(), right[2]),
                ],
            ),
            Mistake(
                "mean not subtracted",
                "You divided, but the values are still far from zero. Subtract the mean first.",
                lambda right, x: (x / right[2], *right[1:]),
            ),
            Mistake(
                "not divided",
                "You subtracted the mean. Now divide by the standard deviation.",
                lambda right, x: (x - right[1], *right[1:]),
            ),
            Mistake(
                "over m - 1",
                "Your standard deviation divides by m - 1. In this course it divides by m.",
                lambda right, x: scaled_by(x, right[1], x.std(axis=0, ddof=1)),
            ),
            Mistake(
                "ruler not returned",
                "Your z is right. Return the mean and the standard deviation after it: without "
                "them, nobody can convert the line back.",
                lambda right, x: right[0],
            ),
            Mistake(
                "ruler measured afterwards",
                "You return the mean and the standard deviation of z, which are always 0 and 1. "
                "Converting back needs those of x.",
                lambda right, x: (right[0], 0 * right[1], right[2] / right[2]),
            ),
        ],
        hints=(
            "Move the values so that their middle is 0, then scale them so that their spread is 1.",
            "z is (x - mean) / std. Both come from x, and axis=0 gives one for each column.",
            "Line 1: mean = np.mean(..., axis=0). Line 2: std = ... Line 3: return three things.",
        ),
    ),
    Exercise(
        name="my_unscale",
        section="Lesson 7: Converting back",
        parameters=("w_z", "b_z", "mean", "std"),
        off_limits=("Scaler.unscale",),
        library_version=unscale,
        cases=solved(
            unscale,
            [(100.0, 400.0, 1.5, 0.5), (-0.37, 1.25, 4.1, 0.3), (256.9, 541.1, -2.08, 9.18)],
        ),
        mistakes=[
            Mistake(
                "weight multiplied",
                "w_z is what a whole standard deviation adds. For one unit of x, divide it by std.",
                [
                    lambda right, w, b, mean, std: (w * std, b - w * std * mean),
                    lambda right, w, b, mean, std: (w * std, b + w * mean),
                    lambda right, w, b, mean, std: (w * std, right[1]),
                ],
            ),
            Mistake(
                "bias not converted",
                "The weight is right. b_z is the prediction at the mean x, and b is the one at 0.",
                lambda right, w, b, mean, std: (right[0], b),
            ),
            Mistake(
                "scaled weight used in the bias",
                "The weight is right. The mean is in the units of x, so w multiplies it, not w_z.",
                lambda right, w, b, mean, std: (right[0], b - w * mean),
            ),
            Mistake(
                "sign of the shift",
                "The weight is right. From the mean to x = 0 is a move to the left, so subtract.",
                lambda right, w, b, mean, std: (right[0], b + right[0] * mean),
            ),
            Mistake(
                "bias divided",
                "The weight is right. Only x was divided by std. b_z is a price, and never was.",
                [
                    lambda right, w, b, mean, std: (right[0], b / std),
                    lambda right, w, b, mean, std: (right[0], (b - w * mean) / std),
                ],
            ),
        ],
        hints=(
            "w is what one unit of x adds to the price, and b is the price at x = 0.",
            "w is w_z divided by the standard deviation. Then b is b_z, minus w times the mean.",
            "Line 1: w = w_z / ... Line 2: b = b_z - ... Line 3: return w, b.",
        ),
    ),
    Exercise(
        name="descend_until_level",
        section="Lesson 7: When to stop",
        parameters=("X", "y", "alpha", "tolerance", "max_steps"),
        library_version=descend_until_level,
        cases=solved(
            descend_until_level,
            [
                (*TWO_HOUSES, 0.5, 60.0, 100),
                (*TWO_HOUSES, 0.5, 60.0, 2),
                (*TWO_HOUSES, 0.5, 60.0, 3),
                (*TWO_HOUSES, 0.5, 51.0, 100),
                (*THREE_HOUSES, 0.3, 0.5, 50),
                (*THREE_HOUSES, 0.3, 900.0, 50),
                (*TWO_FEATURES, 0.3, 0.01, 200),
            ],
        ),
        mistakes=[
            Mistake(
                "negative slopes pass for level",
                "A slope of -400 is below the tolerance, but it is far from level. Compare the "
                "sizes of the slopes, without their signs.",
                stopping_on(np.max),
            ),
            Mistake(
                "sign dropped too late",
                "The largest of -100 and -400 is -100, which is the gentler slope. Take np.abs "
                "first, and np.max afterwards.",
                stopping_on(lambda gradient: abs(gradient.max())),
            ),
            Mistake(
                "stops when one slope is small",
                "You stop as soon as one slope is small. The ground is level only when all are.",
                stopping_on(lambda gradient: np.abs(gradient).min()),
            ),
            Mistake(
                "tests the gradient's length",
                "The length of the gradient makes a sound rule too, but this exercise compares "
                "the largest single slope with the tolerance.",
                stopping_on(np.linalg.norm),
            ),
            Mistake(
                "steps miscounted",
                "Your weights are right, but the count is out by one. Count the updates that were "
                "made: 0 if the start is level, and max_steps if the cap ends the run.",
                [
                    lambda right, *args: (right[0], right[1] - (not right[2]), right[2]),
                    lambda right, *args: (right[0], right[1] + right[2], right[2]),
                ],
            ),
            Mistake(
                "no look after the last step",
                "A run that reaches level ground on its very last step has converged. Look at the "
                "gradient once more before you report False.",
                lambda right, *args: (*right[:2], right[2] and right[1] < args[-1]),
            ),
            Mistake(
                "cap passes for converged",
                "A run that used up max_steps and is still on a slope must report False.",
                lambda right, *args: (*right[:2], True),
            ),
            Mistake(
                "adds the gradient",
                "Your steps go uphill. The gradient points uphill, so descent subtracts it.",
                lambda right, X, y, alpha, *rest: descend_until_level(X, y, -alpha, *rest),
                section="Lesson 5: One step by hand",
            ),
        ],
        hints=(
            "It is lesson 5's loop, with one question before each step: is the ground level here?",
            "The ground is level when the largest of np.abs(gradient) is at most the tolerance. "
            "If it is not, take alpha times the gradient away from the weights.",
            "    weights = np.zeros(X.shape[1])\n    for steps in range(max_steps + 1):\n"
            "        gradient = ...\n        if ...:\n            return weights, steps, True\n"
            "        if steps == max_steps:\n            return ...\n        weights = ...",
        ),
    ),
    Exercise(
        name="largest_safe_rate",
        section="Lesson 7: The largest safe rate",
        parameters=("X",),
        off_limits=("curvatures",),
        library_version=largest_safe_rate,
        cases=solved(
            largest_safe_rate,
            [
                (design_matrix([1.0, 2.0, 4.0]),),
                (design_matrix([0.1, -0.3, 0.25, 0.4, 0.1]),),
                (design_matrix([[3, 1, 5], [1, 2, 4], [4, 6, 2], [2, 0, 1], [0, 3, 3]]),),
            ],
        ),
        mistakes=[
            Mistake(
                "gentlest direction",
                "You used the smallest eigenvalue. The steepest direction diverges first.",
                lambda right, X: 2 / bends(X)[0],
            ),
            Mistake(
                "second eigenvalue",
                "Entry 1 is the largest eigenvalue only when there are two. Take the last.",
                lambda right, X: 2 / bends(X)[1],
            ),
            Mistake(
                "half the limit",
                "That is a good rate to use, but it is half the limit, which has a 2 on top.",
                lambda right, X: right / 2,
            ),
            Mistake(
                "summed for mean",
                "That is the limit for the summed gradient. Divide X.T @ X by m.",
                lambda right, X: right / len(X),
                section="Lesson 6: The gradient as a matrix product",
            ),
            Mistake(
                "eigenvalues of X",
                "Only a square matrix has eigenvalues. Use the curvature H, and not X itself.",
                shows=lambda trial: "must be square" in str(trial.error),
            ),
            Mistake(
                "every eigenvalue",
                "That is a limit for each direction. One rate must be safe in all of them.",
                lambda right, X: 2 / bends(X),
            ),
            Mistake(
                "upside down",
                "Your fraction is upside down. A steeper cost needs a smaller rate.",
                lambda right, X: 1 / right,
            ),
        ],
        hints=(
            "The direction in which the cost bends most steeply is the first to diverge.",
            "It is 2 over the largest eigenvalue of H, which is X transposed times X, over m.",
            "Build H, pass it to np.linalg.eigvalsh, and take the last of the results.",
        ),
    ),
    Exercise(
        name="train_weights",
        section="Lesson 7: Training on the new ruler",
        parameters=("X", "y", "alpha", "num_iters"),
        off_limits=("matrix_gradient", "gradient_descent"),
        library_version=train_weights,
        cases=solved(
            train_weights,
            [(*TWO_HOUSES, 0.5, 2), (*THREE_HOUSES, 0.3, 4), (*TWO_FEATURES, 0.1, 7)],
        ),
        mistakes=[
            Mistake(
                "adds the gradient",
                "Your run climbs. Subtract the gradient, and take each residual as the prediction "
                "minus the target.",
                lambda right, X, y, alpha, n: train_weights(X, y, -alpha, n),
                section="Lesson 5: One step by hand",
            ),
            Mistake(
                "summed for mean",
                "Your steps are m times too long. Divide the gradient by the number of rows.",
                lambda right, X, y, alpha, n: train_weights(X, y, alpha * len(y), n),
                section="Lesson 6: The gradient as a matrix product",
            ),
            Mistake(
                "cost noted before the update",
                "Your weights are right, but the costs are one step behind. Work the residuals "
                "out again after the update.",
                lambda right, X, y, *args: (right[0], [np.mean(y**2) / 2, *right[1][:-1]]),
            ),
            Mistake(
                "cost not halved",
                "Your weights are right, but each cost is twice what it should be. Halve the mean.",
                lambda right, *args: (right[0], 2 * np.array(right[1])),
                section="Lesson 3: The cost formula",
            ),
            Mistake(
                "only one step",
                "Your run gets only one step from the start. Is `return` inside the loop, or is "
                "the result of each update not kept?",
                lambda right, X, y, alpha, n: train_weights(X, y, alpha, 1),
            ),
        ],
        hints=(
            "It is lesson 6's loop, from zeros, with a list that gains a cost after each update.",
            "The residuals are X @ weights - y. The gradient is X.T @ residuals / len(y), and the "
            "cost is half the mean of their squares.",
            "    weights = np.zeros(X.shape[1])\n    costs = []\n    for _ in range(num_iters):\n"
            "        gradient = ...\n        weights = ...\n        costs.append(...)\n"
            "    return weights, costs",
        ),
    ),
    Exercise(
        name="gap_left",
        section="Lesson 7: The two directions of a valley",
        parameters=("gap", "alpha", "curvature", "steps"),
        library_version=gap_left,
        cases=solved(gap_left, [(100.0, 0.1, 2.5, 2), (-40.0, 0.5, 3.4, 3), (7.3, 0.02, 0.6, 50)]),
        mistakes=[
            Mistake(
                "the same amount at each step",
                "You multiply by the number of steps. Each step multiplies what is left, "
                "so the factor is raised to a power.",
                [
                    lambda right, gap, alpha, c, steps: gap * (1 - steps * alpha * c),
                    lambda right, gap, alpha, c, steps: gap * (1 - alpha * c) * steps,
                ],
            ),
            Mistake(
                "only one step",
                "That is the gap after one step. Multiply by the factor once for each step.",
                lambda right, gap, alpha, c, steps: gap_left(gap, alpha, c, 1),
            ),
            Mistake(
                "starting gap left out",
                "That is the share of the gap that is left. Multiply it by the gap at the start.",
                lambda right, gap, *args: right / gap,
            ),
        ],
        hints=(
            "Every step multiplies the gap by the same factor.",
            "The factor is 1 - alpha × curvature. Three steps multiply by factor**3.",
            "    factor = ...\n    return gap * ...",
        ),
    ),
]
