"""Exercises of lesson 6."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.data.datasets import six_flats
from course_lib.inputs import Array
from course_lib.matrix import design_matrix, matrix_gradient

rng = np.random.default_rng(6)
AREAS, PRICES = six_flats()

PROBLEMS = [  # X, y, weights
    (design_matrix([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), np.array([100.0, 50.0])),
    (design_matrix([0.7, -1.3, 2.9, 0.7]), np.array([7, -2, 4, 1]), np.array([0.37, -1.25])),
    (design_matrix(rng.normal(size=(7, 3))), rng.normal(size=7), rng.normal(size=4)),
]
RUNS = [(*problem, 0.1, steps) for problem, steps in zip(PROBLEMS, [2, 5, 9], strict=True)]


def product_entry(A: Array, B: Array, i: int, j: int) -> float:
    return (A[i, :] @ B[:, j]).item()


def matrix_cost(X: Array, y: Array, weights: Array) -> float:
    return np.mean((X @ weights - y) ** 2) / 2


def matrix_descent(X: Array, y: Array, weights: Array, alpha: float, num_iters: int) -> Array:
    for _ in range(num_iters):
        weights = weights - alpha * matrix_gradient(X, y, weights)
    return weights


EXERCISES = [
    Exercise(
        name="product_entry",
        section="Lesson 6: When two matrices multiply",
        parameters=("A", "B", "i", "j"),
        library_version=product_entry,
        cases=solved(
            product_entry,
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
                "loop over the rows",
                "Your loop takes one turn for each row of A. It needs one for each entry along "
                "the row, and A.shape[1] counts those.",
                lambda right, A, B, i, j: sum(A[i, k] * B[k, j] for k in range(len(A))),
            ),
        ],
        hints=(
            "The entry is one shopping bill: row i of A holds amounts, and column j of B prices.",
            "It is the sum, over every k, of A[i, k] times B[k, j].",
            "Start a total at 0. For each k in range(A.shape[1]), add one product to it.",
        ),
    ),
    Exercise(
        name="my_design_matrix",
        section="Lesson 6: The column of ones",
        parameters=("x",),
        off_limits=("design_matrix",),
        library_version=design_matrix,
        cases=solved(
            design_matrix,
            [
                (np.array([80.0, 95.0, 104.0]),),
                (np.array([7, -2, 0, 4, 7]),),
                (np.array([[80.0, 2.0], [120.0, 4.0], [95.5, 3.0], [61.0, 1.0]]),),
            ],
        ),
        mistakes=[
            Mistake(
                "ones first",
                "Your ones come first, as in some books. Here b is the last weight, so the column "
                "that it multiplies must be the last column.",
                lambda right, x: np.roll(right, 1, axis=1),
            ),
            Mistake(
                "zeros for ones",
                "Your last column holds zeros. b times 0 adds nothing: b must be multiplied by 1.",
                lambda right, x: np.column_stack([x, np.zeros(len(x))]),
            ),
            Mistake(
                "examples in columns",
                "You have a column for each example. X @ weights makes one prediction from each "
                "row, so each example needs a row.",
                [
                    lambda right, x: right.T,
                    lambda right, x: np.array([x, np.ones(len(x))]),
                    lambda right, x: np.vstack([x, np.ones(len(x))]),
                ],
            ),
            Mistake(
                "ones joined on the end",
                "That is one long flat array. The ones must stand beside x, as a column of their "
                "own, which np.column_stack does.",
                [
                    lambda right, x: np.hstack([x, np.ones(len(x))]),
                    lambda right, x: np.append(x, np.ones(len(x))),
                ],
            ),
        ],
        hints=(
            "X has a row for each example: its features, and then a 1 for b to multiply.",
            "You need as many ones as there are examples, and len(x) counts the examples.",
            "Line 1: ones = np.ones(...). Line 2: return np.column_stack of a list of two arrays.",
        ),
    ),
    Exercise(
        name="my_matrix_gradient",
        section="Lesson 6: The gradient as a matrix product",
        parameters=("X", "y", "weights"),
        off_limits=("matrix_gradient",),
        library_version=matrix_gradient,
        cases=solved(matrix_gradient, [*PROBLEMS, (design_matrix(AREAS), PRICES, np.ones(2))]),
        mistakes=[
            Mistake(
                "summed for mean",
                "Those are the sums. The gradient of our cost is their mean, so divide by m.",
                lambda right, X, y, weights: right * len(y),
            ),
            Mistake(
                "sign reversed",
                "That points downhill, and the gradient points uphill. A residual is the "
                "prediction minus the target.",
                lambda right, *args: -right,
            ),
            Mistake(
                "over 2m",
                "You divided by 2m, as in the cost. In the gradient, the 2 from the square has "
                "cancelled that 2.",
                lambda right, *args: right / 2,
            ),
            Mistake(
                "columns counted as examples",
                "You divided by the number of weights. The sums run over the m examples, which "
                "are the rows of X.",
                lambda right, X, y, weights: right * len(y) / len(weights),
            ),
            Mistake(
                "never summed",
                "You have a term for each example. * only multiplies, and @ also adds up.",
                lambda right, X, y, weights: X.T * (X @ weights - y) / len(y),
            ),
            Mistake(
                "summed twice",
                "You merged the slopes into one. @ has already added over the examples, and each "
                "weight keeps a slope of its own.",
                [
                    lambda right, X, y, weights: right.sum(),
                    lambda right, X, y, weights: right.mean() * len(y),
                ],
            ),
            Mistake(
                "targets not subtracted",
                "You dotted the columns with the predictions. Dot them with the residuals.",
                lambda right, X, y, weights: X.T @ X @ weights / len(y),
            ),
        ],
        hints=(
            "Each weight's slope is its own column of X, dotted with the residuals, over m.",
            "The residuals are X times the weights, minus y. The gradient is the transpose of X "
            "times the residuals, over m. Both products are matrix products.",
            "Line 1: m = ... Line 2: residuals = ... Line 3: return X.T @ ... / ...",
        ),
    ),
    Exercise(
        name="matrix_cost",
        section="Lesson 6: The column of ones",
        parameters=("X", "y", "weights"),
        library_version=matrix_cost,
        cases=solved(matrix_cost, PROBLEMS),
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
        name="matrix_descent",
        section="Lesson 6: Training on the apartments",
        parameters=("X", "y", "weights", "alpha", "num_iters"),
        off_limits=("matrix_gradient", "gradient_descent"),
        library_version=matrix_descent,
        cases=solved(matrix_descent, RUNS),
        mistakes=[
            Mistake(
                "adds the gradient",
                "Your run climbs. The gradient points uphill, so subtract it.",
                lambda right, X, y, start, alpha, n: matrix_descent(X, y, start, -alpha, n),
            ),
            Mistake(
                "only one step",
                "You get only one step from the start. Is `return` inside the loop, or is the "
                "result of each update not kept in `weights`?",
                lambda right, X, y, start, alpha, n: matrix_descent(X, y, start, alpha, 1),
            ),
            Mistake(
                "slope taken at the start every time",
                "Every step uses the gradient from the start. Work it out inside the loop.",
                lambda right, X, y, start, alpha, n: matrix_descent(X, y, start, alpha * n, 1),
            ),
            Mistake(
                "summed for mean",
                "Your steps are m times too long. Does your gradient divide by m?",
                lambda right, X, y, start, alpha, n: matrix_descent(X, y, start, alpha * len(y), n),
            ),
            Mistake(
                "rate left out",
                "You subtract the whole gradient. Multiply it by alpha first.",
                lambda right, X, y, start, alpha, n: matrix_descent(X, y, start, 1.0, n),
            ),
        ],
        hints=(
            "It is lesson 5's loop, with one array in the place of w and b.",
            "On each turn, the weights become the weights minus alpha × the gradient there.",
            "    for _ in range(num_iters):\n        weights = weights - ...\n    return weights",
        ),
    ),
]
