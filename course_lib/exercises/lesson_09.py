"""Exercises of lesson 9."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved

EXERCISES = [
    Exercise(
        name="explain_gap",
        section="Lesson 9: Reading the weights",
        parameters=("house", "other", "w"),
        cases=solved(
            lambda house, other, w: w * (house - other),
            [
                (np.array([1500.0, 3.0]), np.array([1200.0, 4.0]), np.array([200.0, 10_000.0])),
                (np.array([7, 2, 5]), np.array([3, 4, 6]), np.array([0.37, -1.25, 2.1])),
                (np.array([0.73]), np.array([1.9]), np.array([4.41])),
            ],
        ),
        mistakes=[
            Mistake(
                "added up",
                "That is the whole difference. Keep the features apart: use *, which does not add.",
                lambda right, *args: right.sum(),
            ),
            Mistake(
                "sign reversed",
                "Every sign is reversed. Subtract other from house.",
                lambda right, *args: -right,
            ),
            Mistake(
                "weights left out",
                "Those are the differences in the features. The weights turn them into dollars.",
                lambda right, house, other, w: house - other,
            ),
            Mistake(
                "brackets missing",
                "Only house was multiplied by w. Put brackets round the subtraction.",
                lambda right, house, other, w: w * house - other,
            ),
        ],
        hints=(
            "A weight is dollars for each one more. How many more of each feature has house got?",
            "Entry j is w[j] times (house[j] - other[j]).",
            "One line, on the whole arrays: a subtraction in brackets, and a * with w.",
        ),
    ),
    Exercise(
        name="correlation",
        section="Lesson 9: Correlated features",
        parameters=("first", "second"),
        cases=solved(
            lambda first, second: np.corrcoef(first, second)[0, 1],
            [
                (np.array([1.0, 2.0, 3.0]), np.array([10.0, 30.0, 20.0])),
                (np.array([3, 1, 2, 5]), np.array([-7, 2, 4, 1])),
                (np.array([0.31, 1.7, 0.2, 5.5, 2.4]), np.array([0.9, 0.13, 0.25, 1.1, 3.33])),
            ],
        ),
        mistakes=[
            Mistake(
                "not averaged",
                "You added up the products. Take their mean.",
                lambda right, first, second: right * len(first),
            ),
            Mistake(
                "not divided",
                "You subtracted the means. Divide each array by its standard deviation too.",
                lambda right, first, second: right * first.std() * second.std(),
            ),
            Mistake(
                "variance for standard deviation",
                "You divided by the variances. A standard deviation is the square root of one.",
                lambda right, first, second: right / (first.std() * second.std()),
                section="Lesson 7: Standardising",
            ),
            Mistake(
                "products returned",
                "Those are the products, one for each house. The correlation is their mean.",
                lambda right, a, b: (a - a.mean()) * (b - b.mean()) / (a.std() * b.std()),
            ),
            Mistake(
                "means not subtracted",
                "Subtract each array's own mean before you multiply.",
                [
                    lambda right, a, b: np.mean(a * b),
                    lambda right, a, b: np.mean(a * b) / (a.std() * b.std()),
                ],
            ),
        ],
        hints=(
            "Put both arrays on the same ruler, then see whether they are high and low together.",
            "It is the mean of z_first * z_second, where each z is (values - mean) / std.",
            "Two lines standardise, each array with its own mean and std. One more takes the mean.",
        ),
    ),
    Exercise(
        name="best_degree",
        section="Lesson 9: Overfitting",
        parameters=("degrees", "training_errors", "validation_errors"),
        cases=solved(
            lambda degrees, training, validation: degrees[np.argmin(validation)],
            [
                ([1, 2, 3], [130.0, 90.0, 40.0], [220.0, 210.0, 900.0]),
                ([1, 3, 5, 7, 9], [9.1, 7.5, 5.2, 2.4, 0.3], [9.3, 8.4, 7.7, 12.9, 55.0]),
                ([2, 4, 6, 8], [0.6, 0.5, 0.3, 0.1], [0.7, 0.9, 0.8, 3.5]),
            ],
        ),
        mistakes=[
            Mistake(
                "chosen by training error",
                "You chose by the training error, which always favours the highest degree.",
                lambda right, degrees, training, validation: degrees[np.argmin(training)],
            ),
            Mistake(
                "position for degree",
                "That comes from the position in the list. Look the position up in degrees.",
                [
                    lambda right, degrees, *_: degrees.index(right),
                    lambda right, degrees, *_: degrees.index(right) + 1,
                ],
            ),
            Mistake(
                "error for degree",
                "That is the lowest error. Return the degree that achieved it.",
                lambda right, degrees, training, validation: min(validation),
            ),
            Mistake(
                "smallest gap",
                "Two errors can be close and both bad. Choose by the validation error alone.",
                lambda right, degrees, training, validation: degrees[
                    np.argmin(np.subtract(validation, training))
                ],
            ),
        ],
        hints=(
            "Which of the two errors was measured on houses that the model had not seen?",
            "Choose the degree whose validation error is smallest.",
            "Find a position with np.argmin, and return the entry of degrees at that position.",
        ),
    ),
]
