"""Questions on lesson 4."""

import numpy as np

from course_lib import compute_gradient, numerical_gradient
from course_lib.questions import Line, Question, faulty_line, several, the_others
from course_lib.questions.bank.cost_function import (
    SMALL_DATA,
    THE_EXAMPLES,
    THE_RESIDUALS,
    THREE_EXAMPLES,
)

MOVES = {
    (-1, -1): "Lower $w$, and lower $b$",
    (-1, 1): "Lower $w$, and raise $b$",
    (1, -1): "Raise $w$, and lower $b$",
    (1, 1): "Raise $w$, and raise $b$",
}
SIGN = {1: "negative", -1: "positive"}

QUESTIONS = [
    Question(
        "rise_over_run",
        section="slope of a curve",
        numbers={
            "w": range(20, 100, 10),
            "h": [2, 4, 5],
            "after_w": lambda w, h: w + h,
            "J": range(500, 900, 10),
            "fall": range(12, 60, 2),
            "after": lambda J, fall, h: J - fall * h,
        },
        text="With $b$ held still, the cost is @J at $w = @w$, and @after at $w = @after_w$. What "
        "is the slope of the cost over this step?",
        answer=lambda J, after, h: (after - J) / h,
        working="Rise over run is $(@after - @J) / (@after_w - @w) = @answer$. It is negative "
        "because the cost fell.",
        mistakes={
            "The cost fell as $w$ grew, so the slope is negative.": lambda fall: fall,
            "That is the rise. Divide it by the run.": lambda J, after: after - J,
            "You divided the run by the rise.": lambda answer: 1 / answer,
        },
    ),
    Question(
        "central_slope",
        section="slope of a curve",
        numbers={
            "a": range(2, 7),
            "c": range(3, 30),
            "w": range(3, 8),
            "up": lambda a, c, w: a * (w + 1) ** 2 + c,
            "down": lambda a, c, w: a * (w - 1) ** 2 + c,
        },
        text="A cost is $J(w) = @a w^2 + @c$. Measure its slope at $w = @w$, from a step of "
        "$h = 1$ to each side.",
        answer=lambda a, c, w: numerical_gradient(lambda p: a * p[0] ** 2 + c, [w], h=1 / w)[0],
        working="One step up, the cost is @up. One step down, it is @down. The run between them "
        "is $2h$, so the slope is $(@up - @down) / 2 = @answer$.",
        mistakes={
            "You divided by $h$. The two places are $2h$ apart.": lambda up, down: up - down,
            "You stepped to one side only.": lambda a, w: a * (2 * w + 1),
            "That is the cost at this place, and not its slope.": lambda a, c, w: a * w**2 + c,
        },
    ),
    Question(
        "slope_for_w",
        section="Deriving the gradient",
        numbers=THREE_EXAMPLES,
        text=rf"{THE_EXAMPLES} What is the slope of the cost for $w$, $\partial J / \partial w$?",
        answer=lambda x, y, w, b: compute_gradient(x, y, w, b)[0],
        working=f"{THE_RESIDUALS} The slope is the mean of residual times feature: "
        r"$(@r[0] \times @x[0] + @(r[1]) \times @x[1] + @(r[2]) \times @x[2]) / 3 = @answer$.",
        mistakes={
            "You did not multiply by the features. That is the slope for $b$.": lambda r: r.mean(),
            "You added up, but did not divide by $m$.": lambda r, x: r @ x,
            "You took each prediction from its target, which turns the sign.": (
                lambda answer: -answer
            ),
            "You divided by $2m$. The half cancels in the slope.": lambda answer: answer / 2,
        },
    ),
    Question(
        "slope_for_b",
        section="Deriving the gradient",
        numbers=THREE_EXAMPLES,
        text=rf"{THE_EXAMPLES} What is the slope of the cost for $b$, $\partial J / \partial b$?",
        answer=lambda x, y, w, b: compute_gradient(x, y, w, b)[1],
        working=f"{THE_RESIDUALS} The slope is their mean: "
        r"$(@r[0] + @(r[1]) + @(r[2])) / 3 \approx @answer$.",
        mistakes={
            "You multiplied by the features. That is the slope for $w$.": lambda r, x: r @ x / 3,
            "You added up, but did not divide by $m$.": lambda r: r.sum(),
            "You took each prediction from its target, which turns the sign.": (
                lambda answer: -answer
            ),
            "You squared the residuals. Only the cost does that.": lambda r: np.mean(r**2),
        },
        decimals=1,
    ),
    Question(
        "cost_after_a_nudge",
        section="Two parameters",
        numbers={
            "J": range(200, 900, 50),
            "dj_dw": range(-90, -10, 10),
            "dj_db": range(10, 60, 10),
            "nudge": several(2, [0.1, 0.2, 0.3, 0.4]),
        },
        text=r"At some line, $J = @J$, $\partial J / \partial w = @dj_dw$ and $\partial J / "
        r"\partial b = @dj_db$. We raise $w$ by @nudge[0] and $b$ by @nudge[1]. What new cost do "
        "the two slopes predict?",
        answer=lambda J, dj_dw, dj_db, nudge: J + nudge @ [dj_dw, dj_db],
        working="Each change is multiplied by its own slope: "
        r"$@J + @(dj_dw) \times @nudge[0] + @dj_db \times @nudge[1] = @answer$.",
        mistakes={
            "That is the change in the cost. Add it to $J$.": lambda answer, J: answer - J,
            "You turned the signs. A positive slope raises the cost as its parameter rises.": (
                lambda answer, J: 2 * J - answer
            ),
            "You did not multiply the slopes by the changes.": (
                lambda J, dj_dw, dj_db: J + dj_dw + dj_db
            ),
        },
    ),
    Question(
        "which_way_is_down",
        section="way down",
        numbers={
            "slopes": lambda random: (
                several(2, range(12, 99))(random) * random.choices([1, -1], k=2)
            )
        },
        text=r"At some line, $\partial J / \partial w = @slopes[0]$ and $\partial J / \partial b = "
        "@slopes[1]$. Which small move follows the steepest way down?",
        answer=lambda slopes: MOVES[tuple(-np.sign(slopes))],
        working="The gradient points uphill, so go against it. Raise a parameter whose slope is "
        "negative, and lower one whose slope is positive.",
        mistakes=the_others(
            {
                move: f"That is the way down when the slope for $w$ is {SIGN[w]} and the slope for "
                f"$b$ is {SIGN[b]}. The gradient itself points uphill."
                for (w, b), move in MOVES.items()
            }
        ),
    ),
    faulty_line(
        "faulty_gradient",
        section="gradient in code",
        numbers=SMALL_DATA,
        job="the slopes of the cost for $w$ and $b$",
        code=[
            "def gradient(x, y, w, b):",
            Line(
                "    f = w * x + b",
                "It makes every prediction.",
                {
                    "    f = w * x": "The bias is missing from the predictions.",
                    "    f = w * (x + b)": "The brackets multiply the bias by $w$ too.",
                },
            ),
            Line(
                "    r = f - y",
                "A residual is the prediction minus the target.",
                {
                    "    r = y - f": "The residuals have the wrong sign, and so have both slopes.",
                    "    r = (f - y) ** 2": "Only the cost squares the residuals.",
                },
            ),
            Line(
                "    dj_dw = np.mean(r * x)",
                "It takes the mean of residual times feature.",
                {
                    "    dj_dw = np.sum(r * x)": "It adds up, but does not divide by $m$.",
                    "    dj_dw = np.mean(r * w)": "It multiplies by the weight, not the feature.",
                },
            ),
            Line(
                "    dj_db = np.mean(r)",
                "The slope for $b$ is the mean residual.",
                {
                    "    dj_db = np.sum(r)": "It adds up, but does not divide by $m$.",
                    "    dj_db = np.mean(r * b)": "The slope for $b$ has no factor $b$ in it.",
                },
            ),
            "    return dj_dw, dj_db",
        ],
    ),
]
