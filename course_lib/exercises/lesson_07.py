"""Exercises of lesson 7."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.inputs import Array
from course_lib.matrix import design_matrix


def bends(X: Array) -> np.ndarray:
    return np.linalg.eigvalsh(X.T @ X / len(X))


EXERCISES = [
    Exercise(
        name="largest_safe_rate",
        section="Lesson 7: The largest safe rate",
        parameters=("X",),
        cases=solved(
            lambda X: 2 / bends(X).max(),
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
                section="Lesson 6: Summed or mean gradient",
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
        name="z_scores",
        section="Lesson 7: Standardising",
        parameters=("x_new", "x_train"),
        off_limits=("Scaler.fit",),
        cases=solved(
            lambda new, train: (new - train.mean()) / train.std(),
            [
                (np.array([100.0, 130.0]), np.array([80.0, 120.0])),
                (np.array([7, -2, 4]), np.array([3, 1, 2, 9, 1])),
                (np.array([0.31, 0.07, 1.9, 0.5]), np.array([0.12, 0.77, 0.35])),
            ],
        ),
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "You divided by the variance. The standard deviation is its square root.",
                lambda right, new, train: right / train.std(),
            ),
            Mistake(
                "new rows used for the scale",
                "The mean and the standard deviation must both come from x_train alone.",
                [
                    lambda right, new, train: (new - new.mean()) / new.std(),
                    lambda right, new, train: (new - new.mean()) / train.std(),
                    lambda right, new, train: (new - train.mean()) / new.std(),
                ],
            ),
            Mistake(
                "brackets missing",
                "Only the mean was divided. Put brackets round the subtraction.",
                lambda right, new, train: new - train.mean() / train.std(),
            ),
            Mistake(
                "not divided",
                "You subtracted the mean. Now divide by the standard deviation.",
                lambda right, new, train: new - train.mean(),
            ),
            Mistake(
                "over m - 1",
                "Your standard deviation divides by m - 1. In this course it divides by m.",
                lambda right, new, train: (new - train.mean()) / train.std(ddof=1),
            ),
        ],
        hints=(
            "x_train makes the ruler. x_new is only measured with it.",
            "z = (new value - mean of x_train) / standard deviation of x_train.",
            "Call np.mean and np.std on x_train, then do the sum on all of x_new at once.",
        ),
    ),
    Exercise(
        name="scaled_line",
        section="Lesson 7: Converting back",
        parameters=("w", "b", "mean", "std"),
        cases=solved(
            lambda w, b, mean, std: (w * std, b + w * mean),
            [(2.0, 50.0, 100.0, 20.0), (-0.37, 1.25, 4.1, 0.3), (280.6, -43.5, -2.08, 0.918)],
        ),
        mistakes=[
            Mistake(
                "converted the wrong way",
                "Those formulas go from z back to x. Here you start from x, so undo them.",
                lambda right, w, b, mean, std: (w / std, b - w / std * mean),
            ),
            Mistake(
                "bias not converted",
                "The weight is right. The bias changes too: z = 0 is the average x, not x = 0.",
                lambda right, w, b, mean, std: (w * std, b),
            ),
            Mistake(
                "new weight used in the bias",
                "The weight is right. In the bias, the mean is multiplied by w, not by w_z.",
                lambda right, w, b, mean, std: (w * std, b + w * std * mean),
            ),
            Mistake(
                "sign of the shift",
                "The weight is right. The bias should be the prediction at the mean: check a sign.",
                lambda right, w, b, mean, std: (w * std, b - w * mean),
            ),
            Mistake(
                "weight divided",
                "The bias is right. w_z is what a whole standard deviation adds, so multiply.",
                lambda right, w, b, mean, std: (w / std, b + w * mean),
            ),
            Mistake(
                "pair swapped",
                "The numbers are right, but the weight comes first.",
                lambda right, *args: right[::-1],
            ),
        ],
        hints=(
            "w_z is what one standard deviation adds, and b_z is the prediction for the mean x.",
            "Multiply out w * (std * z + mean) + b, and collect what multiplies z.",
            "Return two things: w times one of the inputs, and b plus w times another.",
        ),
    ),
]
