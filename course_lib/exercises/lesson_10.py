"""Exercises of lesson 10."""

import math
from collections.abc import Callable

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.inputs import Array
from course_lib.matrix import design_matrix, matrix_gradient
from course_lib.steps import minibatch_epoch, minibatch_step, momentum_descent, momentum_step

rng = np.random.default_rng(10)


def final_velocity(gradients: list[float], alpha: float, beta: float) -> float:
    """Each push, faded once for every step that came after it."""
    return sum(-alpha * gradient * beta**age for age, gradient in enumerate(reversed(gradients)))


def epoch_at_rates(rate: Callable[[float, int, int, int], float]) -> Callable[..., list[Array]]:
    """An epoch whose steps have the rate `rate(alpha, rows in this batch, batch_size, m)`."""

    def epoch(
        right: object, X: Array, y: Array, weights: Array, alpha: float, size: int, order: Array
    ) -> list[Array]:
        path = [weights]
        for rows in np.split(order, range(size, len(order), size)):
            path.append(minibatch_step(X, y, path[-1], rate(alpha, len(rows), size, len(y)), rows))
        return path[1:]

    return epoch


epoch_rng = np.random.default_rng(101)

EXERCISES = [
    Exercise(
        name="my_minibatch_epoch",
        section="Lesson 10: Mini-batches",
        parameters=("X", "y", "weights", "alpha", "batch_size", "order"),
        cases=solved(
            minibatch_epoch,
            [
                (
                    design_matrix([1.0, 2.0, 3.0, 4.0, 5.0]),
                    np.array([300.0, 500.0, 600.0, 900.0, 1000.0]),
                    np.zeros(2),
                    0.1,
                    2,
                    np.array([3, 0, 4, 1, 2]),
                ),
                *(
                    (
                        design_matrix(epoch_rng.normal(size=(m, n))),
                        epoch_rng.normal(size=m),
                        epoch_rng.normal(size=n + 1),
                        alpha,
                        size,
                        epoch_rng.permutation(m),
                    )
                    for m, n, alpha, size in [(3, 1, 0.3, 1), (6, 3, 0.07, 3), (11, 2, 0.21, 4)]
                ),
            ],
        ),
        off_limits=("minibatch_epoch", "minibatch_step"),
        library_version=minibatch_epoch,
        mistakes=[
            Mistake(
                "not shuffled",
                "You took the rows as they come. If a file is sorted, each batch is then a poor "
                "sample. Slice order, and use those row numbers on both X and y.",
                lambda right, X, y, weights, alpha, size, order: minibatch_epoch(
                    X, y, weights, alpha, size, np.sort(order)
                ),
            ),
            Mistake(
                "all rows in every step",
                "Every step used all the rows, which is full-batch descent. Give the gradient only "
                "X[rows] and y[rows].",
                lambda right, X, y, weights, alpha, size, order: minibatch_epoch(
                    X, y, weights, alpha, len(y), np.tile(order, len(right))
                ),
            ),
            Mistake(
                "short batch left out",
                "The rows that are left over at the end make a step too, so that an epoch uses "
                "every house.",
                lambda right, X, y, weights, alpha, size, order: right[: len(y) // size],
            ),
            Mistake(
                "every step from the start",
                "Each of your steps begins at the starting weights. A step must go on from where "
                "the one before it ended.",
                lambda right, X, y, weights, alpha, size, order: [
                    minibatch_step(X, y, weights, alpha, order[start : start + size])
                    for start in range(0, len(y), size)
                ],
            ),
            Mistake(
                "not the batch's mean",
                "The gradient of a batch is the mean over the rows that it really has. Divide by "
                "len(rows), or let matrix_gradient do it.",
                [
                    epoch_at_rates(lambda alpha, rows, size, m: alpha * rows),
                    epoch_at_rates(lambda alpha, rows, size, m: alpha * rows / size),
                    epoch_at_rates(lambda alpha, rows, size, m: alpha * rows / m),
                ],
            ),
        ],
        hints=(
            "It is the descent loop, but each step sees only the next few rows of order.",
            "A batch is rows = order[start : start + batch_size], and its gradient is "
            "matrix_gradient(X[rows], y[rows], weights).",
            "Make an empty list. Loop over range(0, len(order), batch_size): pick the rows, make "
            "new weights, and append them. Return the list after the loop.",
        ),
    ),
    Exercise(
        name="my_momentum_step",
        section="Lesson 10: Momentum",
        parameters=("weights", "velocity", "gradient", "alpha", "beta"),
        cases=solved(
            momentum_step,
            [
                (np.array([1.0]), np.array([1.0]), np.array([-10.0]), 0.1, 0.9),
                (np.array([6.5, 4.0]), np.array([2.0, -3.0]), np.array([-60.0, 35.0]), 0.01, 0.7),
                (*epoch_rng.normal(size=(3, 4)), 0.37, 0.25),
            ],
        ),
        off_limits=("momentum_step",),
        library_version=momentum_step,
        mistakes=[
            Mistake(
                "moved by the old velocity",
                "The weights moved by the old velocity, so this gradient had no effect on them. "
                "Work out the new velocity first.",
                lambda right, weights, velocity, *_: (weights + velocity, right[1]),
            ),
            Mistake(
                "velocity subtracted",
                "The velocity already points downhill, because its push has a minus sign. Add it "
                "to the weights.",
                lambda right, weights, *_: (weights - right[1], right[1]),
            ),
            Mistake(
                "pushed uphill",
                "The gradient points uphill, so the push is minus alpha times the gradient. (Some "
                "books add it and then subtract the velocity. Our velocity is the step itself.)",
                [
                    lambda right, w, v, g, a, beta: (w + beta * v + a * g, beta * v + a * g),
                    lambda right, w, v, g, a, beta: (w - beta * v - a * g, beta * v + a * g),
                ],
            ),
            Mistake(
                "push faded too",
                "Only the old velocity is multiplied by beta. The new push counts in full.",
                lambda right, w, v, g, a, beta: momentum_step(w, v, g, a * beta, beta),
            ),
            Mistake(
                "no friction",
                "You keep all of the old velocity, so the run could never come to rest. Keep only "
                "the share beta.",
                lambda right, w, v, g, a, beta: (w + v - a * g, v - a * g),
            ),
        ],
        hints=(
            "Keep a share of the last step, add a push against the gradient, and then move.",
            "New velocity = beta * velocity - alpha * gradient. New weights = weights + that.",
            "One line makes the new velocity. One returns the new weights, and then that velocity.",
        ),
    ),
    Exercise(
        name="my_momentum_descent",
        section="Lesson 10: Momentum",
        parameters=("X", "y", "alpha", "beta", "steps", "step_function"),
        cases=solved(
            momentum_descent,
            [
                (design_matrix([1.0, 2.0]), np.array([300.0, 500.0]), 0.01, 0.9, 2, momentum_step),
                *(
                    (
                        design_matrix(epoch_rng.normal(size=(m, n))),
                        epoch_rng.normal(size=m),
                        alpha,
                        beta,
                        steps,
                        momentum_step,
                    )
                    for m, n, alpha, beta, steps in [(5, 2, 0.3, 0.5, 4), (7, 3, 0.11, 0.8, 9)]
                ),
            ],
        ),
        off_limits=("momentum_descent",),
        library_version=momentum_descent,
        mistakes=[
            Mistake(
                "velocity forgotten",
                "That is plain descent: every step starts at rest. Set the velocity to zero once, "
                "before the loop, and give each step the velocity that the last one returned.",
                lambda right, X, y, alpha, beta, steps, _: momentum_descent(X, y, alpha, 0, steps),
            ),
            Mistake(
                "gradient measured once",
                "Every step uses the gradient at the start. The slope changes as the weights move, "
                "so measure it again inside the loop.",
                lambda right, X, y, alpha, beta, steps, _: [
                    right[1] * sum((k - age) * beta**age for age in range(k))
                    for k in range(steps + 1)
                ],
            ),
        ],
        hints=(
            "Two things pass from each step to the next: the weights and the velocity.",
            "Each step is weights, velocity = step_function(weights, velocity, gradient, alpha, "
            "beta), with the gradient at the current weights.",
            "Make two arrays of zeros, and a list that holds the first. In a loop: find the "
            "gradient, take the step, and append the weights.",
        ),
    ),
    # No current lesson uses this. It is kept because copies of the 1.0.0 lesson still call it.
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
    # No current lesson uses this. It is kept because copies of the 1.0.0 lesson still call it.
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
    # No current lesson uses this. It is kept because copies of the 1.0.0 lesson still call it.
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
