"""Exercises of lesson 4: slopes, measured and derived."""

import math
from collections.abc import Callable

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.gradient import compute_gradient


# These have names so that the checker can say which one a failing case used.
def square(t: float) -> float:
    return t**2


def cube(t: float) -> float:
    return t**3


def _central_slope(f: Callable[[float], float], at: float, h: float) -> float:
    return (f(at + h) - f(at - h)) / (2 * h)


def one_house_gradient(size: float, price: float, w: float, b: float) -> tuple[float, float]:
    residual = w * size + b - price
    return residual * size, residual


EXERCISES = [
    Exercise(
        name="my_gradient",
        section="Lesson 4: Deriving the gradient",
        parameters=("x", "y", "w", "b"),
        cases=solved(
            compute_gradient,
            [
                (np.array([1.0, 2.0]), np.array([300.0, 500.0]), 0.0, 0.0),
                (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 150.0, 140.0),
                (np.array([3, 1, 2, 5, 2]), np.array([630, 250, 480, 910, 395]), 87.31, 42.173),
            ],
        ),
        off_limits=("compute_gradient",),
        library_version=compute_gradient,
        mistakes=[
            Mistake(
                "sign reversed",
                "Both signs are wrong, so your arrow points downhill. The gradient points uphill, "
                "and a residual is the prediction minus the target.",
                lambda right, *args: (-right[0], -right[1]),
            ),
            Mistake(
                "x left out of dj_dw",
                "Your slope for w is the mean residual. A change in w moves a large house's "
                "prediction further, so multiply each residual by its house's size.",
                lambda right, *args: (right[1], right[1]),
            ),
            Mistake(
                "x put into dj_db",
                "Your slope for b includes the size. A change in b moves every prediction equally.",
                lambda right, *args: (right[0], right[0]),
            ),
            Mistake(
                "product of the means",
                "You multiply the mean residual by the mean size. Multiply each residual by its "
                "own house's size first, and then take the mean.",
                lambda right, x, *args: (right[1] * x.mean(), right[1]),
            ),
            Mistake(
                "not averaged",
                "Those are the two sums. The cost is a mean, so divide its slopes by m too.",
                lambda right, x, *args: (right[0] * len(x), right[1] * len(x)),
            ),
            Mistake(
                "halved",
                "You divide by 2m. The 2 from the squaring has cancelled that 2, which leaves m.",
                lambda right, *args: (right[0] / 2, right[1] / 2),
            ),
            Mistake(
                "residual squared",
                "You square the residuals. The cost has squares in it, but its slopes do not.",
                lambda right, x, y, w, b: (
                    np.mean((w * x + b - y) ** 2 * x),
                    np.mean((w * x + b - y) ** 2),
                ),
            ),
        ],
        hints=(
            "Make the last two columns of the table as arrays, and take the mean of each.",
            "dj_dw is the mean of residual × size, and dj_db is the mean of the residuals.",
            "    residuals = ...\n    dj_dw = np.mean(...)\n    dj_db = np.mean(...)\n"
            "    return dj_dw, dj_db",
        ),
    ),
    Exercise(
        name="central_slope",
        section="Lesson 4: The slope of a curve",
        parameters=("f", "at", "h"),
        library_version=_central_slope,
        cases=solved(
            _central_slope,
            [(square, 3.0, 0.25), (cube, -1.3, 0.1), (math.sqrt, 7.0, 2.0)],
        ),
        mistakes=[
            Mistake(
                "run is h",
                "Your slope is twice the right value. How far is it from at - h to at + h?",
                lambda right, *args: 2 * right,
            ),
            Mistake(
                "one side only",
                "You measured on one side of the point. Start at at - h and end at at + h.",
                [
                    lambda right, f, at, h: (f(at + h) - f(at)) / h,
                    lambda right, f, at, h: (f(at + h) - f(at)) / (2 * h),
                    lambda right, f, at, h: (f(at) - f(at - h)) / h,
                ],
            ),
            Mistake(
                "sign reversed",
                "Your slope has the wrong sign. The rise is the right-hand value minus the left.",
                lambda right, *args: -right,
            ),
            Mistake(
                "not divided by the run",
                "That is the rise. A slope is the rise divided by the run.",
                lambda right, f, at, h: right * 2 * h,
            ),
        ],
        hints=(
            "Find the value of f a little to the right and a little to the left.",
            "slope = (f(at + h) - f(at - h)) ÷ run, where the run is two steps long.",
            "    rise = f(...) - f(...)\n    return rise / (...)",
        ),
    ),
    Exercise(
        name="one_house_gradient",
        section="Lesson 4: The slope for one house",
        library_version=one_house_gradient,
        parameters=("size", "price", "w", "b"),
        cases=solved(
            one_house_gradient,
            [(2.0, 500.0, 100.0, 50.0), (2.5, 430.0, 209.36, 2.42), (0.7, 215.5, -13.7, 41.3)],
        ),
        mistakes=[
            Mistake(
                "sign reversed",
                "Both signs are wrong. A residual is the prediction minus the target.",
                lambda right, *args: (-right[0], -right[1]),
            ),
            Mistake(
                "x left out of dj_dw",
                "Your slope for w is just the residual. It should be multiplied by the size.",
                lambda right, *args: (right[1], right[1]),
            ),
            Mistake(
                "multiplied by w",
                "You multiplied the residual by w. Multiply it by the size of the house.",
                lambda right, size, price, w, b: (right[1] * w, right[1]),
            ),
            Mistake(
                "x put into dj_db",
                "Your slope for b includes the size. A change in b moves every prediction equally.",
                lambda right, *args: (right[0], right[0]),
            ),
            Mistake(
                "half or twice the value",
                "You are out by a factor of 2. The 2 from the two strips has already "
                "cancelled the half in the cost.",
                [
                    lambda right, *args: (right[0] / 2, right[1] / 2),
                    lambda right, *args: (right[0] * 2, right[1] * 2),
                ],
            ),
            Mistake(
                "residual squared",
                "You squared the residual. The cost has a square in it, but its slopes do not.",
                lambda right, size, *args: (right[1] ** 2 * size, right[1] ** 2),
            ),
        ],
        hints=(
            "Find the house's residual first. Both slopes are made from it.",
            "With r = w × size + b - price, the slope for w is r × size and the slope for b is r.",
            "    residual = ...\n    return ..., ...",
        ),
    ),
]
