"""Exercises of lesson 12."""

from collections.abc import Iterable

import numpy as np

from course_lib.backpropagation import backward
from course_lib.checker import Exercise, Mistake, solved

Tape = list[list[tuple[int, float]]]


def unit_slopes(x: float, y: float, w: float, b: float, height: float) -> tuple[float, ...]:
    line = w * x + b
    if line <= 0:
        return 0.0, 0.0, 0.0
    residual = float(height * line - y)
    return residual * height * x, residual * height, residual * line


def always_on(right: object, x: float, y: float, w: float, b: float, height: float) -> tuple:
    output = max(0, w * x + b)
    residual = height * output - y
    return residual * height * x, residual * height, residual * output


def sweep(tape: Tape, places: Iterable[int], kept: int = 1, chained: bool = True) -> list[float]:
    """Backpropagation, with the choices that can go wrong."""
    slopes = [0.0] * (len(tape) - 1) + [1.0]
    for place in places:
        for source, local in tape[place]:
            slopes[source] = kept * slopes[source] + local * (slopes[place] if chained else 1)
    return slopes


EXERCISES = [
    Exercise(
        name="unit_slopes",
        section="Lesson 12: The chain rule",
        parameters=("x", "y", "w", "b", "height"),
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
                lambda right, x, y, w, b, height: tuple(
                    (height * (w * x + b) - y) * np.array([height * x, height, w * x + b])
                ),
            ),
            Mistake(
                "height left out of the chain",
                "A change in w or b is multiplied by the height on its way to the prediction, so "
                "the height is one of the local slopes.",
                lambda right, x, y, w, b, height: (right[0] / height, right[1] / height, right[2]),
            ),
            Mistake(
                "relu's value for its slope",
                "You multiplied by relu's value. The chain needs its local slope, which is 1 or 0.",
                lambda right, x, y, w, b, height: (
                    right[0] * (w * x + b),
                    right[1] * (w * x + b),
                    right[2],
                ),
            ),
            Mistake(
                "chain starts at the prediction",
                "Those are the slopes of the prediction. The chain goes one step further, to the "
                "loss, whose local slope is the residual.",
                lambda right, x, y, w, b, height: tuple(
                    (w * x + b > 0) * np.array([height * x, height, w * x + b])
                ),
            ),
        ],
        hints=(
            "The chain is: w, the line, relu of it, the prediction, the residual, the loss. "
            "Write down each step's local slope.",
            "For w they are x, then 1 or 0, then height, then 1, then the residual. For b, the "
            "first is 1. For height, the chain is short: relu of the line, then the residual.",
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
]
