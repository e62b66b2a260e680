"""Exercises of lesson 12."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.backpropagation import backward
from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.gradient import compute_gradient
from course_lib.inputs import Array
from course_lib.steps import minibatches

Tape = list[list[tuple[int, float]]]


def unit_slopes(x: float, y: float, w: float, b: float, u: float) -> tuple[float, ...]:
    line = w * x + b
    if line <= 0:
        return 0.0, 0.0, 0.0
    residual = float(u * line - y)
    return residual * u * x, residual * u, residual * line


def always_on(right: object, x: float, y: float, w: float, b: float, u: float) -> tuple:
    output = max(0, w * x + b)
    residual = u * output - y
    return residual * u * x, residual * u, residual * output


def sweep(tape: Tape, places: Iterable[int], kept: int = 1, chained: bool = True) -> list[float]:
    """Backpropagation, with the choices that can go wrong."""
    slopes = [0.0] * (len(tape) - 1) + [1.0]
    for place in places:
        for source, local in tape[place]:
            slopes[source] = kept * slopes[source] + local * (slopes[place] if chained else 1)
    return slopes


@dataclass
class Recorded:
    """What `subtract` needs of the lesson's class."""

    value: float
    place: int
    tape: Tape = field(default_factory=lambda: [[], []])

    def record(self, value: float, arrows: list[tuple[int, float]]) -> "Recorded":
        return Recorded(value, len(self.tape), [*self.tape, list(arrows)])


def subtract(self: Recorded, other: Recorded) -> Recorded:
    return self.record(self.value - other.value, [(self.place, 1), (other.place, -1)])


def difference(value: float, for_self: float, for_other: float) -> dict[str, float]:
    return {"value": value, "local slope for self": for_self, "local slope for other": for_other}


def what_is_recorded(function: Callable, first: float, second: float) -> dict[str, float]:
    result = function(Recorded(first, 0), Recorded(second, 1))
    if not hasattr(result, "place"):
        return result
    arrows = dict(result.tape[result.place])
    return difference(result.value, arrows.get(0, 0), arrows.get(1, 0))


def line_gradient(x: Array, y: Array, weights: Array) -> Array:
    return np.array(compute_gradient(x, y, *weights))


def train_network(
    gradient_function: Callable[[Array, Array, Array], Array],
    x: Array,
    y: Array,
    weights: Array,
    batch_size: int,
    epochs: int,
    beta: float = 0.9,
    slip: str = "",
) -> list[Array]:
    rng, velocity, path = np.random.default_rng(0), np.zeros(len(weights)), [weights]
    for _ in range(epochs):
        rng = np.random.default_rng(0) if slip == "same order" else rng
        velocity = 0 * velocity if slip == "stops" else velocity
        for rows in minibatches(len(y), batch_size, rng):
            velocity = beta * velocity - 0.01 * gradient_function(x[rows], y[rows], path[-1])
            path.append(path[-1] + velocity)
    return path


def trained_with(**choices: Any) -> Callable[..., list[Array]]:
    return lambda right, *args: train_network(*args, **choices)


EXERCISES = [
    Exercise(
        name="unit_slopes",
        section="Lesson 12: The chain of one unit",
        parameters=("x", "y", "w", "b", "u"),
        cases=solved(
            unit_slopes,
            [
                (2.0, 500.0, 3.0, -1.0, 90.0),
                (0.5, 300.0, 1.0, -2.0, 40.0),
                (-1.3, 0.7, -0.9, 0.4, -2.1),
                (3.1, -0.2, 0.35, 0.6, 0.8),
            ],
        ),
        off_limits=("numerical_gradient", "backward"),
        library_version=unit_slopes,
        mistakes=[
            Mistake(
                "relu's slope left out",
                "When the line is below zero the unit is off, and nudging w or b changes nothing. "
                "The chain must include relu's local slope, which is then 0.",
                always_on,
            ),
            Mistake(
                "relu left out",
                "Your unit is never off. The prediction uses relu of the line, so when the line is "
                "below zero, all three slopes are 0.",
                lambda right, x, y, w, b, u: tuple(
                    (u * (w * x + b) - y) * np.array([u * x, u, w * x + b])
                ),
            ),
            Mistake(
                "output weight left out of the chain",
                "A change in w or b is multiplied by u on its way to the prediction, so "
                "u is one of the local slopes.",
                lambda right, x, y, w, b, u: (right[0] / u, right[1] / u, right[2]),
            ),
            Mistake(
                "relu's value for its slope",
                "You multiplied by relu's value. The chain needs its local slope, which is 1 or 0.",
                lambda right, x, y, w, b, u: (
                    right[0] * (w * x + b),
                    right[1] * (w * x + b),
                    right[2],
                ),
            ),
            Mistake(
                "chain starts at the prediction",
                "Those are the slopes of the prediction. The chain goes one step further, to the "
                "loss, whose local slope is the residual.",
                lambda right, x, y, w, b, u: tuple(
                    (w * x + b > 0) * np.array([u * x, u, w * x + b])
                ),
            ),
        ],
        hints=(
            "The chain is: w, the line, relu of it, the prediction, the residual, the loss. "
            "Write down each step's local slope.",
            "For w they are x, then 1 or 0, then u, then 1, then the residual. For b, the "
            "first is 1. For u, the chain is short: relu of the line, then the residual.",
            "Go forward to the line and the residual. Then return three products.",
        ),
    ),
    Exercise(
        name="my_backward",
        section="Lesson 12: Automatic gradients",
        parameters=("tape",),
        cases=solved(
            backward,
            [
                ([[], [(0, 3.0)], [(1, 5.0), (0, 1.0)]],),
                ([[], [(0, 2.0)], [(1, 1.0)], [(2, 1.0)], [(3, -200.0)]],),
                ([[], [], [(0, 0.7), (1, -1.3)], [(2, 2.5), (2, 2.5)], [], [(3, 0.5), (1, 4.1)]],),
                ([[], [(0, 1.9)], [(0, -0.3)], [(2, 6.0)]],),
                ([[], [(0, np.array([1.0, 2.0]))], [(1, np.array([-300.0, -500.0]))]],),
            ],
        ),
        off_limits=("backward",),
        library_version=backward,
        mistakes=[
            Mistake(
                "routes not added",
                "A value that is used twice affects the result by two routes, and yours keeps only "
                "one. Add to the slope that the source has already.",
                lambda right, tape: sweep(tape, reversed(range(len(tape))), kept=0),
            ),
            Mistake(
                "swept forward",
                "You went forward along the tape. A place can pass its slope on only after it has "
                "received it, so start from the last place.",
                lambda right, tape: sweep(tape, range(len(tape))),
            ),
            Mistake(
                "local slopes not chained",
                "You passed on the local slope alone. Along a chain, slopes multiply: pass on the "
                "local slope times the slope of this place.",
                lambda right, tape: sweep(tape, reversed(range(len(tape))), chained=False),
            ),
            Mistake(
                "no room for an array",
                "With several houses, each slope is an array with an entry for each house. One "
                "entry of a NumPy array cannot hold that, so keep the slopes in a list.",
                shows=lambda trial: (
                    isinstance(trial.error, ValueError)
                    if np.ndim(trial.case.expected[0])
                    else trial.right
                ),
            ),
            Mistake(
                "no slope to start from",
                "Every slope is 0, because there was nothing to pass back. The last value changes "
                "exactly as fast as itself, so its slope starts at 1.",
                lambda right, tape: [0 * slope for slope in right],
            ),
        ],
        hints=(
            "Every slope starts at 0, except the last, which is 1. Then each place, from the last "
            "to the first, passes its slope to its sources.",
            "slopes[source] gains slopes[place] * local_slope.",
            "[0.0] * len(tape) makes the list. Use one loop over the places, backward, and inside "
            "it one loop over that place's pairs.",
        ),
    ),
    Exercise(
        name="subtract",
        section="Lesson 12: Automatic gradients",
        parameters=("self", "other"),
        cases=[
            Case((a, b), difference(a - b, 1.0, -1.0))
            for a, b in [(450.0, 500.0), (7.5, 2.0), (-3.0, 0.25)]
        ],
        probe=what_is_recorded,
        library_version=subtract,
        mistakes=[
            Mistake(
                "both slopes positive",
                "The value is right. But raising other lowers the result, so its local slope is "
                "negative.",
                lambda right, a, b: difference(a - b, 1, 1),
            ),
            Mistake(
                "the objects subtracted",
                "`self - other` is the very thing that you are defining. Subtract the plain "
                "numbers, which are `self.value` and `other.value`.",
                shows=lambda trial: "for -: 'Recorded'" in str(trial.error),
            ),
            Mistake(
                "nothing recorded",
                "That is the plain number. Pass it to self.record, with its two arrows, so that "
                "it goes on the tape.",
                lambda right, a, b: a - b,
            ),
        ],
        hints=(
            "Copy the line in __add__. One thing changes in the value, and one in the arrows.",
            "For a - b, the local slope is 1 for a, and -1 for b.",
            "return self.record(the value, [(self.place, ...), (other.place, ...)])",
        ),
    ),
    Exercise(
        name="train_network",
        section="Lesson 12: A network on the houses",
        parameters=("gradient_function", "x", "y", "weights", "batch_size", "epochs"),
        cases=solved(
            train_network,
            [
                (line_gradient, np.arange(1.0, m + 1), np.arange(m) ** 2.0, np.array(start), *plan)
                for m, start, plan in [
                    (3, [1.0, 0.0], (2, 2)),
                    (5, [0.5, -2.0], (2, 3)),
                    (8, [-1.0, 0.25], (4, 2)),
                ]
            ],
        ),
        library_version=train_network,
        mistakes=[
            Mistake(
                "no momentum",
                "That is plain mini-batch descent. Each step keeps 0.9 of the velocity before it.",
                trained_with(beta=0),
            ),
            Mistake(
                "at rest in every epoch",
                "Your velocity goes back to zero in each epoch. Set it once, before both loops.",
                trained_with(slip="stops"),
            ),
            Mistake(
                "the same order in every epoch",
                "Every epoch has the same batches. Make rng once, and shuffle in each epoch.",
                trained_with(slip="same order"),
            ),
        ],
        hints=(
            "An outer loop counts the epochs, and an inner one goes through the batches.",
            "velocity = 0.9 * velocity - 0.01 * gradient_function(x[rows], y[rows], weights), "
            "and then weights = weights + velocity.",
            "Before the loops: rng, the velocity and the list. In the outer loop: the order. In "
            "the inner loop: the rows, the step, and an append.",
        ),
    ),
]
