"""Questions on lesson 5."""

import numpy as np

from course_lib import compute_cost, compute_gradient, curvatures, gradient_descent
from course_lib.questions import Line, Question, faulty_line, several, the_others
from course_lib.questions.bank.cost_function import SMALL_DATA

TOO_SMALL = "The rate is far too small to arrive yet"
TOO_LARGE = "The rate is above the limit for this data"
ARRIVED = "It has arrived, and some misses remain"
EXACT = "It has arrived, and fits every example"
RATES = {TOO_SMALL: (0.01, 0.02), TOO_LARGE: (2.05, 2.15), ARRIVED: (0.3, 0.6), EXACT: (0.3, 0.6)}
READINGS = {
    TOO_SMALL: "At too small a rate the cost falls in a nearly straight line, and is still falling "
    "at the end.",
    TOO_LARGE: "Above the limit every step overshoots by more than the last, so the cost rises.",
    ARRIVED: "When no line fits every example, the cost falls and then stays level above zero.",
    EXACT: "When the line fits every example, the cost falls all the way to zero.",
}


def costs_of_a_run(case: str, alpha: float, slope: float, scatter: float) -> list[float]:
    """Twelve steps on four examples whose curvature is 1."""
    x = np.array([-1, -1, 1, 1])
    y = slope * x + (case != EXACT) * scatter * np.array([1, -1, 1, -1])
    return [compute_cost(x, y, 0, 0), *gradient_descent(x, y, 0, 0, alpha, 12)[2]]


def slope_at_distance(c: float, d: float) -> float:
    """One example at the root of c gives a cost with that curvature, and its bottom at w = 0."""
    return float(compute_gradient([np.sqrt(c)], [0], d, 0)[0])


QUESTIONS = [
    Question(
        "one_update",
        section="One step by hand",
        numbers={
            "w": range(11, 60),
            "b": range(11, 60),
            "alpha": [0.01, 0.02, 0.05],
            "dj_dw": range(-900, -100, 100),
            "dj_db": range(120, 400, 20),
        },
        text=r"At $w = @w$ and $b = @b$, the slopes are $\partial J / \partial w = @dj_dw$ and "
        r"$\partial J / \partial b = @dj_db$. What is $w$ after one step with $\alpha = @alpha$?",
        answer=lambda w, alpha, dj_dw: w - alpha * dj_dw,
        working=r"Subtract the rate times the slope: $@w - @alpha \times @(dj_dw) = @answer$.",
        mistakes={
            "You added the slope, which walks uphill.": lambda w, alpha, dj_dw: w + alpha * dj_dw,
            "You left out the learning rate.": lambda w, dj_dw: w - dj_dw,
            "That is the size of the step. Add it to $w$.": lambda answer, w: answer - w,
            "You used the slope for $b$.": lambda w, alpha, dj_db: w - alpha * dj_db,
        },
    ),
    Question(
        "first_step",
        section="One step by hand",
        numbers={
            "x": several(2, range(2, 6), rising=True),
            "y": several(2, range(20, 100, 10), rising=True),
            "alpha": [0.01, 0.02, 0.1],
            "dj_dw": lambda x, y: compute_gradient(x, y, 0, 0)[0],
        },
        text="Two examples have features $x = @x$ and targets $y = @y$. Descent starts from "
        r"$w = 0$ and $b = 0$, with $\alpha = @alpha$. What is $w$ after one step?",
        answer=lambda x, y, alpha: gradient_descent(x, y, 0, 0, alpha, 1)[0],
        working="Both predictions are 0, so the residuals are $-@y[0]$ and $-@y[1]$. The slope is "
        r"$(-@y[0] \times @x[0] - @y[1] \times @x[1]) / 2 = @dj_dw$, and the new $w$ is "
        r"$0 - @alpha \times @(dj_dw) = @answer$.",
        mistakes={
            "You went with the slope. A step goes against it.": lambda answer: -answer,
            "You did not divide the slope by $m$.": lambda answer: 2 * answer,
            "You left the features out of the slope, which gives the new $b$.": (
                lambda y, alpha: alpha * y.mean()
            ),
            "You left out the learning rate.": lambda dj_dw: -dj_dw,
        },
    ),
    Question(
        "two_steps",
        section="limit",
        numbers={
            "c": [2, 4, 5, 8],
            "factor": [0.2, 0.4, 0.6, 0.8],
            "alpha": lambda c, factor: (1 - factor) / c,
            "d": range(100, 1000, 50),
            "next_d": lambda d, alpha, c: d - alpha * slope_at_distance(c, d),
        },
        text="A cost has curvature $c = @c$: at a distance $d$ from the bottom, its slope is "
        r"$@c d$. Descent starts at $d = @d$, with $\alpha = @alpha$. What is $d$ after two steps?",
        answer=lambda next_d, alpha, c: next_d - alpha * slope_at_distance(c, next_d),
        working=r"Each step multiplies the distance by $1 - \alpha c = 1 - @alpha \times @c = "
        "@factor$. So it goes from @d to @next_d, and then to @answer.",
        mistakes={
            "That is after one step.": lambda next_d: next_d,
            "You used the first slope twice. The slope is smaller after a step.": (
                lambda d, next_d: 2 * next_d - d
            ),
            r"You multiplied by $\alpha c$, which is the share that a step removes.": (
                lambda d, factor: d * (1 - factor) ** 2
            ),
        },
    ),
    Question(
        "largest_safe_rate",
        section="limit",
        numbers={
            "c": [0.4, 0.5, 0.8, 2.5, 4, 5, 8],
            "best": range(110, 300, 10),
            "d": [10, 20, 30, 40, 50],
            "w": lambda best, d: best + d,
            "slope": slope_at_distance,
        },
        text="With $b$ held still, a cost is a parabola with its bottom at $w = @best$. At "
        "$w = @w$ its slope is @slope. Above what learning rate does descent diverge?",
        answer=lambda c: 2 / curvatures([[np.sqrt(c)]])[1],
        working="The curvature is the slope for each unit of distance from the bottom: "
        "$c = @slope / @d = @c$. The limit is $2 / c = @answer$.",
        mistakes={
            "That is $1 / c$, the rate that lands at once. The limit is twice that.": (
                lambda c: 1 / c
            ),
            "You divided 2 by the slope. The limit depends on the curvature.": (
                lambda slope: 2 / slope
            ),
            "That is the curvature. The limit is 2 divided by it.": lambda c: c,
        },
    ),
    Question(
        "read_a_cost_curve",
        section="learning rate",
        numbers={
            "case": list(RATES),
            "alpha": lambda random, case: random.uniform(*RATES[case]),
            "slope": range(40, 140),
            "scatter": lambda random, slope: slope * random.uniform(0.5, 0.8),
            "reading": lambda case: READINGS[case],
        },
        text="This is the cost of a line during gradient descent. What does it show?",
        curve=costs_of_a_run,
        answer=lambda case: case,
        working="@reading",
        mistakes=the_others(READINGS),
    ),
    faulty_line(
        "faulty_step",
        section="both at once",
        numbers={**SMALL_DATA, "alpha": [0.1]},
        job="$w$ and $b$ after one step of descent",
        code=[
            "def step(x, y, w, b, alpha):",
            "    r = w * x + b - y",
            Line(
                "    dj_dw = np.mean(r * x)",
                "It is the slope for $w$.",
                {
                    "    dj_dw = np.mean(r * y)": "It multiplies by the targets, not the features.",
                    "    dj_dw = np.mean(r)": "The features are missing from it.",
                },
            ),
            Line(
                "    w = w - alpha * dj_dw",
                "It steps against the slope for $w$.",
                {
                    "    w = w + alpha * dj_dw": "It adds the slope, and so walks uphill.",
                    "    w = -alpha * dj_dw": "The step replaces $w$, and should be added to it.",
                },
            ),
            Line(
                "    dj_db = np.mean(r)",
                "It comes after the update, but `r` still holds the residuals from before it.",
                {
                    "    dj_db = np.mean(w * x + b - y)": "It uses the new $w$. Both slopes must "
                    "come from the same place.",
                    "    dj_db = np.sum(r)": "It adds up, but does not divide by $m$.",
                },
            ),
            Line(
                "    b = b - alpha * dj_db",
                "It steps against the slope for $b$.",
                {
                    "    b = b - alpha * dj_dw": "It moves $b$ by the slope for $w$.",
                    "    b = b - dj_db": "The learning rate is missing.",
                },
            ),
            "    return w, b",
        ],
    ),
]
