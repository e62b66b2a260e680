"""Exercises of lesson 6."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.matrix import design_matrix, matrix_gradient

rng = np.random.default_rng(6)

PROBLEMS = [  # X, y, weights
    (design_matrix([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), np.array([100.0, 50.0])),
    (design_matrix([0.7, -1.3, 2.9, 0.7]), np.array([7, -2, 4, 1]), np.array([0.37, -1.25])),
    (design_matrix(rng.normal(size=(7, 3))), rng.normal(size=7), rng.normal(size=4)),
]
STEPS = [(*problem, alpha) for problem, alpha in zip(PROBLEMS, [0.1, 0.03, 0.7], strict=True)]

EXERCISES = [
    Exercise(
        name="product_entry",
        section="Lesson 6: When two matrices multiply",
        parameters=("A", "B", "i", "j"),
        cases=solved(
            lambda A, B, i, j: A[i, :] @ B[:, j],
            [
                (np.array([[1, 2], [3, 4]]), np.array([[5, 6], [7, 8]]), 0, 1),
                (np.array([[1, 2, 3], [4, 5, 6]]), np.array([[7, 8], [9, 10], [11, 12]]), 1, 0),
                (rng.normal(size=(4, 2)), rng.normal(size=(2, 5)), 3, 2),
                (rng.normal(size=(3, 6)), rng.normal(size=(6, 4)), 0, 3),
            ],
        ),
        mistakes=[
            Mistake(
                "never summed",
                "You have the right products, but they are still separate. Add them up.",
                lambda right, A, B, i, j: A[i, :] * B[:, j],
            ),
            Mistake(
                "whole product",
                "That is the whole product. Return only the entry in row i and column j.",
                lambda right, A, B, i, j: A @ B,
            ),
            Mistake(
                "row and column swapped",
                "That is row j and column i. The row number, i, belongs to A.",
                lambda right, A, B, i, j: A[j, :] @ B[:, i],
            ),
            Mistake(
                "row with row",
                "You took a row of B. A row of A is dotted with a column of B.",
                lambda right, A, B, i, j: A[i, :] @ B[j, :],
            ),
            Mistake(
                "one pair of entries",
                "You multiplied one entry of A by one of B. Use a whole row and a whole column.",
                lambda right, A, B, i, j: A[i, j] * B[i, j],
            ),
            Mistake(
                "return inside the loop",
                "That is only the first term of the sum. Is your return inside the loop?",
                lambda right, A, B, i, j: A[i, 0] * B[0, j],
            ),
            Mistake(
                "loop over the rows",
                "Your loop takes one turn for each row of A. It needs one for each entry along "
                "the row, and A.shape[1] counts those.",
                lambda right, A, B, i, j: sum(A[i, k] * B[k, j] for k in range(len(A))),
            ),
            Mistake(
                "counted from 1",
                "You took 1 off i and j. They already count from 0, as Python does.",
                lambda right, A, B, i, j: A[i - 1, :] @ B[:, j - 1],
            ),
            Mistake(
                "assigned instead of added",
                "That is only the last term. Add each term to the total, and do not replace it.",
                lambda right, A, B, i, j: A[i, -1] * B[-1, j],
            ),
        ],
        hints=(
            "The entry is one shopping bill: row i of A holds amounts, and column j of B prices.",
            "It is the sum, over every k, of A[i, k] times B[k, j].",
            "Pick out the row with A[i, :] and the column likewise, then take their dot product.",
        ),
    ),
    Exercise(
        name="matrix_cost",
        section="Lesson 6: The column of ones",
        parameters=("X", "y", "weights"),
        cases=solved(lambda X, y, weights: np.mean((X @ weights - y) ** 2) / 2, PROBLEMS),
        mistakes=[
            Mistake(
                "over m, not 2m",
                "Your cost is exactly twice the right value. Did you divide by m instead of 2m?",
                lambda right, *args: 2 * right,
            ),
            Mistake(
                "not averaged",
                "You have the sum of the squares, or half of it. Divide the sum by 2m.",
                [lambda right, X, *_: right * len(X), lambda right, X, *_: right * 2 * len(X)],
            ),
            Mistake(
                "brackets missing",
                "You multiplied by m. Python reads / 2 * m from the left: write / (2 * m).",
                lambda right, X, *_: right * len(X) ** 2,
            ),
            Mistake(
                "columns counted as examples",
                "You divided by the wrong count. m is the number of rows of X.",
                [
                    lambda right, X, *_: right * len(X) / X.shape[1],
                    lambda right, X, *_: right * len(X) / X.size,
                ],
            ),
            Mistake(
                "never summed",
                "You return a number for each example. * multiplies, and @ also adds up.",
                lambda right, X, y, weights: (X @ weights - y) ** 2 / (2 * len(y)),
            ),
            Mistake(
                "inner sizes disagree",
                "One of your products has inner sizes that differ. Order matters: each row of X "
                "is dotted with the weights, so X goes on the left.",
                shows=lambda trial: "matmul" in str(trial.error),
                section="Lesson 6: When two matrices multiply",
            ),
            Mistake(
                "shapes do not match",
                "Two arrays of different shapes meet in a * or a -. The predictions come from the "
                "matrix product, @, and there is one for each entry of y.",
                shows=lambda trial: "broadcast" in str(trial.error),
            ),
            Mistake(
                "square of the sum",
                "You added the residuals and then squared. Square each one first.",
                lambda right, X, y, weights: np.sum(X @ weights - y) ** 2 / (2 * len(y)),
            ),
        ],
        hints=(
            "Get all the residuals with one product, then square them and add them up.",
            "With r = X @ weights - y, the cost is r dotted with r, over 2m.",
            "Line 1: residuals = ... Line 2: return their dot product / (2 * the number of rows).",
        ),
    ),
    Exercise(
        name="matrix_step",
        section="Lesson 6: The gradient as a matrix product",
        parameters=("X", "y", "weights", "alpha"),
        cases=solved(lambda X, y, w, alpha: w - alpha * matrix_gradient(X, y, w), STEPS),
        mistakes=[
            Mistake(
                "adds the gradient",
                "You stepped uphill. Subtract the gradient, and use prediction minus target.",
                lambda right, X, y, weights, alpha: 2 * weights - right,
            ),
            Mistake(
                "summed for mean",
                "Your step is m times too long. Divide the summed gradient by m.",
                lambda right, X, y, weights, alpha: weights + len(y) * (right - weights),
                section="Lesson 6: Summed or mean gradient",
            ),
            Mistake(
                "rate left out",
                "You subtracted the whole gradient. Multiply it by alpha first.",
                lambda right, X, y, weights, alpha: weights + (right - weights) / alpha,
            ),
            Mistake(
                "gradient returned",
                "That is the gradient, or the step. Return the weights after the step.",
                [
                    lambda right, X, y, weights, alpha: (weights - right) / alpha,
                    lambda right, X, y, weights, alpha: weights - right,
                    lambda right, X, y, weights, alpha: right - weights,
                ],
            ),
            Mistake(
                "inner sizes disagree",
                "One of your products has inner sizes that differ. Write each shape under your "
                "formula, and compare them. Is a transpose missing or misplaced?",
                shows=lambda trial: "matmul" in str(trial.error),
                section="Lesson 6: When two matrices multiply",
            ),
        ],
        hints=(
            "It is lesson 5's update, with one array in place of w and b.",
            "Subtract alpha times the gradient, which is X transposed times the residuals, over m.",
            "Line 1: gradient = X.T @ (...) / ... Line 2: return a new array, without using -=.",
        ),
    ),
]
