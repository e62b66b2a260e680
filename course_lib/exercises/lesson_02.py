"""Exercises of lesson 2: the line, forwards and backwards."""

from dataclasses import replace

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.model import compute_model_output


def _line(w: float, x1: float, y1: float) -> tuple[float, float]:
    """The line of slope w through one point."""
    return w, y1 - w * x1


def _line_through(x1: float, y1: float, x2: float, y2: float) -> tuple[float, float]:
    return _line((y2 - y1) / (x2 - x1), x1, y1)


MODEL = Exercise(
    name="my_model",
    section="Lesson 2: The model without a loop",
    parameters=("x", "w", "b"),
    cases=solved(
        compute_model_output,
        [
            (np.array([1.0, 2.0]), 100.0, 100.0),
            (np.array([1.0, 2.5, 4.0]), 150.0, 40.0),
            (np.array([3, 1, 2, 5, 2]), 187.31, -42.173),
        ],
    ),
    mistakes=[
        Mistake(
            "w and b swapped",
            "You multiply the size by b. The weight w is the amount for each unit of size, and b "
            "is the fixed amount.",
            lambda right, x, w, b: b * x + w,
        ),
        Mistake(
            "b left out",
            "Your line goes through zero. Every house also gets the fixed amount, b.",
            lambda right, x, w, b: w * x,
        ),
        Mistake(
            "b added to the size",
            "You add b to the size. b is an amount of money, so add it after multiplying.",
            lambda right, x, w, b: w * (x + b),
        ),
    ],
    hints=(
        "Treat the array x as if it were one size. NumPy does the same to every entry.",
        "predictions = w × sizes + b",
        "    for_the_size = ... * ...\n    return ... + ...",
    ),
    off_limits=("compute_model_output",),
    library_version=compute_model_output,
)

EXERCISES = [
    replace(
        MODEL,
        name="model_with_loop",
        section="Lesson 2: The model as a loop",
        hints=(
            "Make room for m predictions, then fill in one of them on each turn of a loop.",
            "predictions[i] = w × x[i] + b",
            "    m = len(x)\n    predictions = np.zeros(m)\n    for i in range(m):\n"
            "        predictions[i] = ...\n    return predictions",
        ),
    ),
    MODEL,
    Exercise(
        name="line_through",
        section="Lesson 2: Choosing the parameters",
        parameters=("x1", "y1", "x2", "y2"),
        library_version=_line_through,
        cases=solved(
            _line_through,
            [(2.0, 500.0, 4.0, 800.0), (3.2, 730.0, 1.7, 300.0), (2.0, 480.0, 2.7, 431.5)],
        ),
        mistakes=[
            Mistake(
                "run over rise",
                "Your slope is upside down. It is the extra price divided by the extra size.",
                lambda right, x1, y1, x2, y2: [1 / right[0], y1 - x1 / right[0]],
            ),
            Mistake(
                "slope's sign reversed",
                "Your slope has the wrong sign. Subtract the prices and the sizes in the same "
                "order: house 2 minus house 1, both times.",
                [
                    lambda right, x1, y1, x2, y2: _line(-right[0], x1, y1),
                    lambda right, x1, y1, x2, y2: _line(-right[0], x2, y2),
                ],
            ),
            Mistake(
                "brackets missing",
                "Python divides before it subtracts. Put the rise in brackets, and the run too.",
                [
                    lambda right, x1, y1, x2, y2: _line(y2 - y1 / x2 - x1, x1, y1),
                    lambda right, x1, y1, x2, y2: _line((y2 - y1) / x2 - x1, x1, y1),
                ],
            ),
            Mistake(
                "b is a house's price",
                "Your w is right, but your b is the price of one of the houses. b is the "
                "prediction at size zero.",
                [
                    lambda right, x1, y1, x2, y2: (right[0], y1),
                    lambda right, x1, y1, x2, y2: (right[0], y2),
                ],
            ),
            Mistake(
                "size left out of b",
                "Your w is right, but your b works only for a house of size 1. The size adds "
                "w * x1 to the price, not just w.",
                lambda right, x1, y1, x2, y2: (right[0], y1 - right[0]),
            ),
            Mistake(
                "sign slip in b",
                "Your w is right, but a sign slipped when you solved w * x1 + b = y1 for b.",
                [
                    lambda right, x1, y1, x2, y2: (right[0], y1 + right[0] * x1),
                    lambda right, x1, y1, x2, y2: (right[0], -right[1]),
                ],
            ),
        ],
        hints=(
            "Find the slope first. Then choose b so that the line passes through one house.",
            "w = (y2 - y1) ÷ (x2 - x1), and b follows from w × x1 + b = y1.",
            "    w = (...) / (...)\n    b = ... - ...\n    return w, b",
        ),
    ),
    Exercise(
        name="price_in_dollars",
        section="Lesson 2: A first prediction",
        parameters=("square_feet", "w", "b"),
        cases=solved(
            lambda square_feet, w, b: (w * square_feet / 1000 + b) * 1000,
            [(1200, 200.0, 100.0), (2750, 209.3629, 2.4228), (843.5, 187.31, -12.3)],
        ),
        mistakes=[
            Mistake(
                "price left in thousands",
                "Your price is still in thousands of dollars. Convert the model's answer too.",
                lambda right, *args: right / 1000,
            ),
            Mistake(
                "size not converted",
                "You gave the model square feet, but it expects thousands of square feet.",
                lambda right, square_feet, w, b: (w * square_feet + b) * 1000,
            ),
            Mistake(
                "b left in thousands",
                "You added b as if it were in dollars, but it is in thousands of dollars. Convert "
                "the size, apply the model, then convert the whole of its answer.",
                lambda right, square_feet, w, b: w * square_feet + b,
            ),
            Mistake(
                "b left out",
                "The fixed amount b is missing from your price.",
                lambda right, square_feet, w, b: w * square_feet,
            ),
        ],
        hints=(
            "Convert the size into the model's unit, predict, and convert the prediction back.",
            "dollars = 1000 × (w × (square feet ÷ 1000) + b)",
            "    size = ... / ...\n    price = ...  # the model\n    return ... * ...",
        ),
    ),
    Exercise(
        name="affordable_sizes",
        section="Lesson 2: The model without a loop",
        parameters=("budgets", "w", "b"),
        cases=solved(
            lambda budgets, w, b: (budgets - b) / w,
            [
                (np.array([340.0, 500.0]), 200.0, 100.0),
                (np.array([725.5, 260.0, 410.0]), 209.36, 2.42),
                (np.array([300, 450, 999, 120]), 187.3, -12.3),
            ],
        ),
        mistakes=[
            Mistake(
                "undone in the wrong order",
                "You divided first. The model adds b last, so take b off the budget first.",
                lambda right, budgets, w, b: budgets / w - b,
            ),
            Mistake(
                "b added",
                "You added b. The fixed amount uses up part of the budget, so subtract it.",
                lambda right, budgets, w, b: (budgets + b) / w,
            ),
            Mistake(
                "b left out",
                "You spent the whole budget on size. The fixed amount b has to be paid first.",
                lambda right, budgets, w, b: budgets / w,
            ),
            Mistake(
                "model run forwards",
                "You put the budget into the model as if it were a size. Solve for x instead.",
                lambda right, budgets, w, b: w * budgets + b,
            ),
        ],
        hints=(
            "Pay the fixed amount first. How much size does the rest of the budget buy?",
            "From w × x + b = budget it follows that w × x = budget - b. Now get x by itself.",
            "    left_over = ... - ...\n    return left_over / ...",
        ),
    ),
]
