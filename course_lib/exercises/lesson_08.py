"""Exercises of lesson 8."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.inputs import Array

SQUARE_FEET_IN_A_SQUARE_METRE = 10.764


def standardised_line(area: float, x_train: Array, w_z: float, b_z: float) -> float:
    return w_z * (area - x_train.mean()) / x_train.std() + b_z


def price_new_house(square_metres: float, x_train: Array, w_z: float, b_z: float) -> float:
    return standardised_line(SQUARE_FEET_IN_A_SQUARE_METRE * square_metres, x_train, w_z, b_z)


EXERCISES = [
    Exercise(
        name="median_miss",
        section="Lesson 8: Measuring the error",
        parameters=("y", "predictions"),
        cases=solved(
            lambda y, predictions: np.median(np.abs(predictions - y)),
            [
                (np.array([300.0, 400.0, 500.0]), np.array([310.0, 380.0, 1400.0])),
                (np.array([7, -2, 4, 1]), np.array([3, 6, -9, 2])),
                (np.array([0.31, 1.7, 0.2, 5.5, 2.4]), np.array([0.9, 0.13, 0.25, 1.1, 3.33])),
            ],
        ),
        mistakes=[
            Mistake(
                "signs kept",
                "Misses in opposite directions are offsetting each other. Drop the signs first.",
                [
                    lambda right, y, predictions: np.median(predictions - y),
                    lambda right, y, predictions: np.median(y - predictions),
                    lambda right, y, predictions: abs(np.median(predictions - y)),
                ],
            ),
            Mistake(
                "mean for median",
                "That is the mean miss, which one huge miss can drag up. Take the middle one.",
                lambda right, y, predictions: np.mean(np.abs(predictions - y)),
            ),
            Mistake(
                "squared",
                "You squared the misses, so the result is in squared units. Use np.abs.",
                lambda right, y, predictions: np.median((predictions - y) ** 2),
            ),
            Mistake(
                "difference of the medians",
                "You compared the two medians. Work out each house's own miss first.",
                lambda right, y, predictions: abs(np.median(predictions) - np.median(y)),
            ),
        ],
        hints=(
            "A miss of -20 is as large as a miss of 20. Find every size, then the middle one.",
            "It is the median of the absolute values of (prediction - target).",
            "Three things, from the inside out: a subtraction, np.abs and np.median.",
        ),
    ),
    Exercise(
        name="share_within",
        section="Lesson 8: Looking at the residuals",
        parameters=("y", "predictions", "fraction"),
        cases=solved(
            lambda y, predictions, fraction: np.mean(np.abs(predictions - y) <= fraction * y),
            [
                (np.array([100.0, 200.0, 400.0]), np.array([105.0, 120.0, 430.0]), 0.1),
                (np.array([100, 200, 400, 800, 60]), np.array([125, 155, 90, 1200, 200]), 0.25),
                (np.array([2.0, 3.0, 5.0, 7.0]), np.array([1.1, 1.7, 9.5, 7.2]), 0.5),
            ],
        ),
        mistakes=[
            Mistake(
                "signs kept",
                "Every miss in one direction counts as close, however large. Use np.abs.",
                [
                    lambda right, y, p, fraction: np.mean(p - y <= fraction * y),
                    lambda right, y, p, fraction: np.mean(y - p <= fraction * y),
                ],
            ),
            Mistake(
                "count for share",
                "That is how many are close. Divide by the number of houses.",
                lambda right, y, *_: right * len(y),
            ),
            Mistake(
                "per cent for share",
                "That is a percentage. Return a share between 0 and 1.",
                lambda right, *args: 100 * right,
            ),
            Mistake(
                "measured against the prediction",
                "You allowed a fraction of the prediction. Allow a fraction of the true price.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) <= fraction * p),
            ),
            Mistake(
                "fraction taken for dollars",
                "You compared each miss with fraction itself. Allow fraction times the true price.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) <= fraction),
            ),
            Mistake(
                "not averaged",
                "That says which houses are close. np.mean turns it into a share.",
                shows=lambda trial: np.ndim(trial.result) == 1 and trial.result.dtype == bool,
            ),
            Mistake(
                "limit left out",
                "A miss of exactly the allowed size should count as close. Use <=.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) < fraction * y),
            ),
        ],
        hints=(
            "Ask of each house whether it is close, then find what share of the answers are yes.",
            "A house is close when the size of (prediction - y) is at most fraction times y.",
            "Line 1: close = np.abs(...) <= ... Line 2: return the mean of close.",
        ),
    ),
    Exercise(
        name="price_new_house",
        section="Lesson 8: Pricing a new house",
        parameters=("square_metres", "x_train", "w_z", "b_z"),
        cases=solved(
            price_new_house,
            [
                (100.0, np.array([1000.0, 3000.0]), 250_000.0, 500_000.0),
                (186, np.array([1180, 2570, 770, 1960]), 256_925.3, 541_070.1),
                (47.5, np.array([610.0, 420.5, 975.0]), 31.7, 188.2),
            ],
            tolerance=1e-4,  # 10.764 is rounded, and lesson 1's exact factor is right too
        ),
        mistakes=[
            Mistake(
                "square metres taken for square feet",
                "The model was trained on square feet. Convert the area before you standardise it.",
                lambda right, *args: standardised_line(*args),
            ),
            Mistake(
                "converted the wrong way",
                "A square metre is larger than a square foot, so multiply by 10.764.",
                lambda right, area, *rest: standardised_line(
                    area / SQUARE_FEET_IN_A_SQUARE_METRE, *rest
                ),
            ),
            Mistake(
                "new input not scaled",
                "w_z expects a standardised area. Scale yours with x_train's mean and std.",
                [
                    lambda right, area, x, w, b: w * area * SQUARE_FEET_IN_A_SQUARE_METRE + b,
                    lambda right, area, x, w, b: w * area + b,
                ],
            ),
            Mistake(
                "variance for standard deviation",
                "You divided by the variance. The standard deviation is its square root.",
                lambda right, area, x_train, w_z, b_z: (right - b_z) / x_train.std() + b_z,
                section="Lesson 7: Standardising",
            ),
            Mistake(
                "b left out",
                "That is how far the price is from the average. Add b_z.",
                lambda right, area, x_train, w_z, b_z: right - b_z,
            ),
        ],
        hints=(
            "Put the new area through all that the training areas went through: units, then scale.",
            "z = (square feet - mean of x_train) / std of x_train. The price is w_z * z + b_z.",
            "Three lines: square_feet = ..., then z = ..., then return the line's value at z.",
        ),
    ),
]
