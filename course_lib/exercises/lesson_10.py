"""Exercises of lesson 10."""

import math

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.matrix import design_matrix, matrix_gradient

rng = np.random.default_rng(10)


def final_velocity(gradients: list[float], alpha: float, beta: float) -> float:
    """Each push, faded once for every step that came after it."""
    return sum(-alpha * gradient * beta**age for age, gradient in enumerate(reversed(gradients)))


EXERCISES = [
    Exercise(
        name="count_updates",
        section="Lesson 10: Mini-batches",
        parameters=("m", "batch_size", "epochs"),
        cases=solved(
            lambda m, batch_size, epochs: epochs * math.ceil(m / batch_size),
            [(10, 4, 2), (12, 4, 5), (17_290, 32, 20), (5, 8, 3), (7, 1, 1)],
        ),
        mistakes=[
            Mistake(
                "short batch left out",
                "The rows left over at the end of an epoch make a step too. Round up.",
                lambda right, m, size, epochs: epochs * (m // size),
            ),
            Mistake(
                "one batch too many",
                "When the batches come out even, there is no short batch to add.",
                lambda right, m, size, epochs: epochs * (m // size + 1),
            ),
            Mistake(
                "not rounded in each epoch",
                "Every epoch has a whole number of steps. Round up before you multiply by epochs.",
                [
                    lambda right, m, size, epochs: epochs * m / size,
                    lambda right, m, size, epochs: math.ceil(epochs * m / size),
                ],
            ),
            Mistake(
                "one epoch only",
                "That is the count for one epoch. Multiply by the number of epochs.",
                lambda right, m, size, epochs: right // epochs,
            ),
        ],
        hints=(
            "There is one update for each batch. How many batches do 10 rows make, in fours?",
            "Each epoch has m / batch_size updates, rounded up.",
            "Round the division up with np.ceil, turn it into an int, and multiply by epochs.",
        ),
    ),
    Exercise(
        name="batch_gradient",
        section="Lesson 10: Mini-batches",
        parameters=("X", "y", "weights", "rows"),
        cases=solved(
            lambda X, y, weights, rows: matrix_gradient(X[rows], y[rows], weights),
            [
                (
                    design_matrix([1.0, 2.0, 4.0]),
                    np.array([300.0, 450.0, 700.0]),
                    np.array([100.0, 50.0]),
                    np.array([2, 0]),
                ),
                *(
                    (
                        design_matrix(rng.normal(size=(m, n))),
                        rng.normal(size=m),
                        rng.normal(size=n + 1),
                        rng.permutation(m)[:size],
                    )
                    for m, n, size in [(5, 1, 1), (9, 3, 5)]
                ),
            ],
        ),
        mistakes=[
            Mistake(
                "divided by m",
                "You divided by the number of rows in all the data. Divide by the batch's size.",
                lambda right, X, y, weights, rows: right * len(rows) / len(y),
            ),
            Mistake(
                "summed for mean",
                "That is the summed gradient of the batch. Divide by the number of its rows.",
                lambda right, X, y, weights, rows: right * len(rows),
                section="Lesson 6: Summed or mean gradient",
            ),
            Mistake(
                "all rows used",
                "You used every row. Pick out the batch with X[rows] and y[rows].",
                [
                    lambda right, X, y, weights, rows: matrix_gradient(X, y, weights),
                    lambda right, X, y, weights, rows: X.T @ (X @ weights - y) / len(rows),
                ],
            ),
            Mistake(
                "sign reversed",
                "Every sign is reversed. A residual is the prediction minus the target.",
                lambda right, *args: -right,
            ),
        ],
        hints=(
            "Treat the batch as if it were the whole data set.",
            "It is lesson 6's formula with X[rows] for X, y[rows] for y and len(rows) for m.",
            "Line 1: the batch's residuals. Line 2: its transposed rows @ those, over its size.",
        ),
    ),
    Exercise(
        name="final_velocity",
        section="Lesson 10: Momentum",
        parameters=("gradients", "alpha", "beta"),
        cases=solved(
            final_velocity,
            [
                ([-650.0, -627.75], 0.01, 0.9),
                ([3, -1, 4, 2], 0.37, 0.6),
                ([0.7, 0.123, -2.9], 1.3, 0.25),
                ([1.7], 0.11, 0.8),
            ],
        ),
        mistakes=[
            Mistake(
                "adds the gradient",
                "Your velocity points uphill. The push is minus alpha times the gradient.",
                lambda right, *args: -right,
            ),
            Mistake(
                "velocity forgotten",
                "Only the last gradient counts in yours. Set the velocity to 0 once, before the "
                "loop, and keep beta times it at each step.",
                lambda right, gradients, alpha, beta: -alpha * gradients[-1],
            ),
            Mistake(
                "return inside the loop",
                "That is the velocity after the first step. Is your return inside the loop?",
                lambda right, gradients, alpha, beta: -alpha * gradients[0],
            ),
            Mistake(
                "beta left out",
                "You keep all of the old velocity. Multiply it by beta at each step.",
                lambda right, gradients, alpha, beta: -alpha * sum(gradients),
            ),
            Mistake(
                "push faded too",
                "The new push was multiplied by beta too. Only the old velocity fades.",
                lambda right, gradients, alpha, beta: beta * right,
            ),
        ],
        hints=(
            "Each step keeps a share of the old velocity, and adds a push against the gradient.",
            "New velocity = beta * old velocity - alpha * gradient.",
            "Start at 0.0, update in a for loop over gradients, and return after the loop.",
        ),
    ),
]
