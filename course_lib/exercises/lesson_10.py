"""Exercises of lesson 10."""

from collections.abc import Callable, Sequence

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.checker.trial import Trial
from course_lib.inputs import Array
from course_lib.matrix import design_matrix
from course_lib.steps import minibatch_epoch, minibatch_step, momentum_descent, momentum_step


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


def train_with_schedule(
    X: Array, y: Array, rates: Sequence[float], batch_size: int, reshuffle: bool = True
) -> Array:
    shuffler, weights = np.random.default_rng(0), np.zeros(X.shape[1])
    for alpha in rates:
        order = (shuffler if reshuffle else np.random.default_rng(0)).permutation(len(y))
        weights = minibatch_epoch(X, y, weights, alpha, batch_size, order)[-1]
    return weights


def multiplies_by_a_path(trial: Trial) -> bool:
    """NumPy refused to multiply a batch by a table with a row for each step of an epoch."""
    X, y, _, batch_size = trial.args
    steps, n = len(range(0, len(y), batch_size)), X.shape[1]
    refusals = f"size {steps} is different from {n}", f"({steps},{n}) not aligned"
    return any(words in str(trial.error) for words in refusals)


rng = np.random.default_rng(101)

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
                        design_matrix(rng.normal(size=(m, n))),
                        rng.normal(size=m),
                        rng.normal(size=n + 1),
                        alpha,
                        size,
                        rng.permutation(m),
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
                "len(rows).",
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
            "X[rows].T @ (X[rows] @ weights - y[rows]) / len(rows).",
            "Make an empty list. Loop over range(0, len(order), batch_size): pick the rows, make "
            "new weights, and append them. Return the list after the loop.",
        ),
    ),
    Exercise(
        name="train_with_schedule",
        section="Lesson 10: A rate that shrinks",
        parameters=("X", "y", "rates", "batch_size"),
        cases=solved(
            train_with_schedule,
            [
                (design_matrix(np.arange(m) / 2), 100 * np.arange(m) ** 1.5, rates, size)
                for m, rates, size in [
                    (4, [0.2, 0.1], 1),
                    (7, [0.1, 0.05, 0.02], 3),
                    (10, [0.03, 0.04, 0.01, 0.002], 4),
                ]
            ],
        ),
        library_version=train_with_schedule,
        mistakes=[
            Mistake(
                "the same order in every epoch",
                "Every epoch has the same batches. Make rng once, before the loop, and call "
                "rng.permutation inside it.",
                lambda right, X, y, rates, size: train_with_schedule(X, y, rates, size, False),
            ),
            Mistake(
                "the whole list as the weights",
                "my_minibatch_epoch returns a list, with the weights after every step. The next "
                "epoch needs only the last of them, which is entry [-1].",
                shows=multiplies_by_a_path,
            ),
            Mistake(
                "one rate throughout",
                "Every epoch used the first rate. Each has its own entry of rates.",
                lambda right, X, y, rates, size: train_with_schedule(
                    X, y, rates[:1] * len(rates), size
                ),
            ),
        ],
        hints=(
            "Each epoch has its own rate and its own order, and starts where the last one ended.",
            "The weights after an epoch are my_minibatch_epoch(...)[-1], its list's last entry.",
            "Make rng and the zeros. `for alpha in rates:` shuffle, and run one epoch.",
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
                (*rng.normal(size=(3, 4)), 0.37, 0.25),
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
                        design_matrix(rng.normal(size=(m, n))),
                        rng.normal(size=m),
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
            "beta), where the gradient is X.T @ (X @ weights - y) / len(y).",
            "Make two arrays of zeros, and a list that holds the first. In a loop: find the "
            "gradient, take the step, and append the weights.",
        ),
    ),
]
