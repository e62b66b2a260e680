"""Questions on lesson 3."""

import numpy as np

from course_lib import compute_cost, compute_model_output, rmse
from course_lib.questions import Line, Question, faulty_line, several

# The residuals are drawn first, with one sign against two, so that every version is as hard.
THREE_EXAMPLES = {
    "x": several(3, range(1, 6), rising=True),
    "w": range(2, 6),
    "b": range(3, 10),
    "r": lambda random: several(3, range(1, 7))(random) * random.sample([1, -1, -1], 3),
    "f": compute_model_output,
    "y": lambda f, r: f - r,
}
THE_EXAMPLES = (
    "Three examples have features $x = @x$ and targets $y = @y$. "
    "The model $f(x) = wx + b$ has $w = @w$ and $b = @b$."
)
THE_RESIDUALS = "The predictions are $@f$, so the residuals are $@r$."
SMALL_DATA = {
    "x": several(2, range(2, 6), rising=True),
    "y": several(2, range(3, 15), rising=True),
    "w": [2, 3],
    "b": [1, 2, 3],
}

QUESTIONS = [
    Question(
        "residual",
        section="Residuals",
        numbers={
            "w": range(110, 250, 10),
            "b": range(20, 100, 10),
            "x": [2, 3, 4],
            "f": lambda x, w, b: compute_model_output([x], w, b)[0],
            "miss": [-75, -55, -45, -35, -25, 25, 35, 45, 55, 75],
            "y": lambda f, miss: f - miss,
        },
        text="The model $f(x) = wx + b$ has $w = @w$ and $b = @b$. A house has size $x = @x$ and "
        "price $y = @y$. What is its residual?",
        answer=lambda f, y: f - y,
        working=r"The prediction is $@w \times @x + @b = @f$. A residual is the prediction minus "
        "the target: $@f - @y = @answer$.",
        mistakes={
            "You took the prediction from the target. It is the other way round.": (
                lambda answer: -answer
            ),
            "You squared it. That comes later, in the cost.": lambda answer: answer**2,
            "You left the bias out of the prediction.": lambda answer, b: answer - b,
        },
    ),
    Question(
        "cost",
        section="cost formula",
        numbers=THREE_EXAMPLES,
        text=f"{THE_EXAMPLES} What is the cost $J$?",
        answer=compute_cost,
        working=f"{THE_RESIDUALS} Square them, add up, and divide by $2m$: "
        r"$(@(r[0])^2 + @(r[1])^2 + @(r[2])^2) / 6 \approx @answer$.",
        mistakes={
            "You left out the half. The cost divides by $2m$.": lambda r: np.mean(r**2),
            "You did not divide by $m$, the number of examples.": lambda r: np.sum(r**2) / 2,
            "You added the residuals and then squared. Square first.": lambda r: r.sum() ** 2 / 6,
            "You did not square the residuals.": lambda r: r.sum() / 6,
        },
        decimals=1,
    ),
    Question(
        "typical_miss",
        section="dollars",
        numbers={
            "miss": range(4, 21, 2),
            "J": lambda miss: miss**2 / 2,
            "m": range(12, 100),
            "mse": lambda J: 2 * J,
        },
        text="A line has cost $J = @J$ on @m houses, whose prices are in thousands of dollars. "
        "If it misses every house by the same amount, by how many thousand is that?",
        answer=lambda J: rmse([0], [np.sqrt(2 * J)]),
        working=r"The cost is half the mean squared residual, so each square is $2 \times @J = "
        "@mse$. Its root is @answer. The number of houses plays no part in a mean.",
        mistakes={
            "You did not undo the half before taking the root.": lambda J: np.sqrt(J),
            "That is the squared miss. Take its root.": lambda mse: mse,
            "The cost is a mean already, so do not divide by $m$.": lambda mse, m: np.sqrt(mse / m),
        },
    ),
    Question(
        "cost_with_one_more_house",
        section="cost formula",
        numbers={
            "m": [3, 4, 7, 9],
            "J": range(3, 20),
            "r": range(-12, -3),
            "total": lambda m, J: 2 * m * J,
            "new_m": lambda m: m + 1,
        },
        text="A line has cost $J = @J$ on @m examples. One more example arrives, and its residual "
        "is $@r$. What is the line's cost on all @new_m?",
        answer=lambda m, J, r: compute_cost(np.zeros(m + 1), [np.sqrt(2 * J)] * m + [-r], 0, 0),
        working=r"The squares so far add up to $2 \times @m \times @J = @total$. Add the new one, "
        r"and divide by the new $2m$: $(@total + @(r)^2) / (2 \times @new_m) = @answer$.",
        mistakes={
            "You divided by the old $m$.": lambda total, r, m: (total + r**2) / (2 * m),
            "The cost is a mean, so a new square is not simply added.": lambda J, r: J + r**2 / 2,
            "You did not square the new residual.": lambda total, r, m: (total + r) / (2 * m + 2),
        },
    ),
    faulty_line(
        "faulty_cost",
        section="cost in code",
        numbers=SMALL_DATA,
        job="the cost $J$",
        code=[
            "def cost(x, y, w, b):",
            "    total = 0",
            Line(
                "    for i in range(len(x)):",
                "It visits every example once.",
                {
                    "    for i in range(1, len(x)):": "The loop skips the first example.",
                    "    for i in range(len(x) - 1):": "The loop skips the last example.",
                },
            ),
            Line(
                "        r = w * x[i] + b - y[i]",
                "It takes the target from the prediction.",
                {
                    "        r = w * x[i] - b - y[i]": "The bias is subtracted.",
                    "        r = w * x[i] + b - x[i]": "It subtracts the feature, not the target.",
                },
            ),
            Line(
                "        total = total + r**2",
                "It adds this square to those before it.",
                {
                    "        total = r**2": "Only the last square is counted.",
                    "        total = total + r*2": "It doubles, and should square.",
                },
            ),
            Line(
                "    return total / (2 * len(x))",
                "It divides by $2m$.",
                {
                    "    return total / 2 * len(x)": "Without brackets, it multiplies by $m$.",
                    "    return total / len(x)": "The half is missing.",
                },
            ),
        ],
    ),
]
