"""Exercises of lesson 3: residuals, and ways to score them."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.inputs import Array
from course_lib.model import compute_cost

# Except in the first, the line passes above some houses and below others.
HOUSES_AND_LINES = [
    (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 100.0, 100.0),
    (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 150.0, 140.0),
    (np.array([3, 1, 2, 5, 2]), np.array([630, 250, 480, 910, 395]), 187.31, 42.173),
]


def _residuals(x: Array, y: Array, w: float, b: float) -> Array:
    return w * x + b - y


def typical_miss(cost: float) -> float:
    return np.sqrt(2 * cost)


def costs_along(x: np.ndarray, y: np.ndarray, w_values: list[float], b: float) -> list[float]:
    return [compute_cost(x, y, w, b) for w in w_values]


EXERCISES = [
    Exercise(
        name="compute_residuals",
        section="Lesson 3: Residuals",
        parameters=("x", "y", "w", "b"),
        cases=solved(_residuals, HOUSES_AND_LINES),
        library_version=_residuals,
        mistakes=[
            Mistake(
                "sign reversed",
                "Every residual has the wrong sign. A residual is the prediction minus the target.",
                lambda right, *args: -right,
            ),
            Mistake(
                "signs dropped",
                "Keep the signs: a prediction that is too low has a negative residual.",
                lambda right, *args: np.abs(right),
            ),
            Mistake(
                "squared",
                "You squared the residuals. That comes later, in the cost.",
                lambda right, *args: right**2,
            ),
            Mistake(
                "one number for all houses",
                "You combined the residuals into one number. Return one for each house.",
                [lambda right, *args: right.sum(), lambda right, *args: right.mean()],
            ),
            Mistake(
                "b left out",
                "Your predictions leave out b.",
                lambda right, x, y, w, b: right - b,
                section="Lesson 2: The model without a loop",
            ),
        ],
        hints=(
            "Predict every price, then compare each prediction with what was paid.",
            "residual = (w × size + b) - price",
            "    predictions = ...\n    return ... - ...",
        ),
    ),
    Exercise(
        name="my_cost",
        section="Lesson 3: The cost formula",
        parameters=("x", "y", "w", "b"),
        cases=solved(compute_cost, HOUSES_AND_LINES),
        off_limits=("compute_cost",),
        library_version=compute_cost,
        mistakes=[
            Mistake(
                "not halved",
                "That is the mean squared error. The cost is half of it: divide by 2m, not by m.",
                lambda right, *args: 2 * right,
            ),
            Mistake(
                "not averaged",
                "Your score grows with the number of houses. Divide the total by 2m.",
                [
                    lambda right, x, *args: right * len(x),
                    lambda right, x, *args: right * 2 * len(x),
                ],
            ),
            Mistake(
                "two houses only",
                "You divide by 4, which is 2m only for two houses. Count the houses with `len`.",
                lambda right, x, *args: right * len(x) / 2,
            ),
            Mistake(
                "not squared",
                "You add the residuals themselves, so they can cancel. Square each one first.",
                [
                    lambda right, *args: _residuals(*args).mean() / 2,
                    lambda right, *args: -_residuals(*args).mean() / 2,
                ],
            ),
            Mistake(
                "squared after adding",
                "You square the total, and by then the residuals have cancelled. Square each "
                "residual first, and then add.",
                [
                    lambda right, x, *args: _residuals(x, *args).sum() ** 2 / (2 * len(x)),
                    lambda right, *args: _residuals(*args).mean() ** 2 / 2,
                ],
            ),
            Mistake(
                "difference of squares",
                "You square the prediction and the price separately. Subtract first: it is the "
                "residual that is the side of the square.",
                lambda right, x, y, w, b: np.mean((w * x + b) ** 2 - y**2) / 2,
            ),
        ],
        hints=(
            "Find every residual, square each, add up the squares, and divide the total.",
            "J = (r1² + r2² + ... + rm²) ÷ (2m), where each r is w × size + b - price.",
            "    m = len(x)\n    residuals = ...\n    total = np.sum(...)\n"
            "    return total / (...)",
        ),
    ),
    Exercise(
        name="mean_absolute_error",
        section="Lesson 3: The cost formula",
        parameters=("x", "y", "w", "b"),
        cases=solved(lambda x, y, w, b: np.mean(np.abs(w * x + b - y)), HOUSES_AND_LINES),
        mistakes=[
            Mistake(
                "signs kept",
                "You averaged the residuals with their signs, so they can cancel. Use `np.abs`.",
                [
                    lambda right, x, y, w, b: np.mean(w * x + b - y),
                    lambda right, x, y, w, b: np.mean(y - w * x - b),
                ],
            ),
            Mistake(
                "sign dropped too late",
                "You took the mean first, and the residuals cancelled. Drop the signs first.",
                lambda right, x, y, w, b: abs(np.mean(w * x + b - y)),
            ),
            Mistake(
                "not averaged",
                "That is the total. Divide it by the number of houses.",
                lambda right, x, y, w, b: right * len(x),
            ),
            Mistake(
                "halved",
                "Your result is half the right value. Only the squared cost is halved.",
                lambda right, *args: right / 2,
            ),
            Mistake(
                "never summed",
                "You returned a number for each house. Take their mean, to get one for the line.",
                lambda right, x, y, w, b: np.abs(w * x + b - y),
            ),
        ],
        hints=(
            "Find how far each prediction is from its target, up or down alike, and average that.",
            "(|r1| + |r2| + ... + |rm|) ÷ m, where |r| is the residual without its sign.",
            "    residuals = ...\n    distances = np.abs(...)\n    return np.mean(...)",
        ),
    ),
    Exercise(
        name="typical_miss",
        section="Lesson 3: From a cost to dollars",
        parameters=("cost",),
        library_version=typical_miss,
        cases=solved(typical_miss, [(5000.0,), (1735.8832,), (0.37,)]),
        mistakes=[
            Mistake(
                "halving not undone",
                "The cost is half the mean squared error. Double it before you take the root.",
                lambda right, cost: np.sqrt(cost),
            ),
            Mistake(
                "halved again",
                "You halved the cost a second time. To undo a halving, double.",
                lambda right, cost: np.sqrt(cost / 2),
            ),
            Mistake(
                "undone in the wrong order",
                "You doubled after taking the root. The halving was done last, so undo it first.",
                lambda right, cost: 2 * np.sqrt(cost),
            ),
            Mistake(
                "root not taken",
                "That is the mean squared error. It is still in squared units: take its root.",
                lambda right, cost: 2 * cost,
            ),
        ],
        hints=(
            "If every miss had the same size, what would the cost be? Work backwards from that.",
            "cost = miss² ÷ 2, so miss² = 2 × cost.",
            "    mean_squared_error = ...\n    return np.sqrt(...)",
        ),
    ),
    Exercise(
        name="costs_along",
        section="Lesson 3: One parameter at a time",
        parameters=("x", "y", "w_values", "b"),
        off_limits=("compute_cost",),
        library_version=costs_along,
        cases=solved(
            costs_along,
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), [100.0, 160.0, 200.0], 100.0),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), [90.0, 150.0], 20.0),
                (np.array([3, 1, 2, 5]), np.array([630, 250, 480, 910]), [87.3, -4.0, 0.0], -42.1),
            ],
        ),
        mistakes=[
            Mistake(
                "not halved",
                "Those are the mean squared errors. The cost is half of that.",
                lambda right, *args: 2 * np.array(right),
                section="Lesson 3: The cost formula",
            ),
            Mistake(
                "not averaged",
                "You add the squares up, but do not divide by the number of houses.",
                [
                    lambda right, x, *args: len(x) * np.array(right),
                    lambda right, x, *args: 2 * len(x) * np.array(right),
                ],
                section="Lesson 3: The cost formula",
            ),
            Mistake(
                "only the first cost",
                "Your list ends after one cost. Is `return` inside the loop? Lined up with `for`, "
                "it runs after the loop.",
                lambda right, *args: right[:1],
            ),
            Mistake(
                "only the last cost",
                "Only the last cost is kept. Make the empty list before the loop, and append to "
                "it inside the loop.",
                [lambda right, *args: right[-1:], lambda right, *args: right[-1]],
            ),
        ],
        hints=(
            "Start an empty list. For each weight, work out that line's cost and append it.",
            "The residuals are w × x + b - y. The cost is the mean of their squares, halved.",
            "    costs = []\n    for w in w_values:\n        residuals = ...\n"
            "        costs.append(...)\n    return costs",
        ),
    ),
]
