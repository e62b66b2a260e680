"""Exercises of ps1_model_and_cost.

Students can read this file. Expected values come from the library or are plain numbers, and the
mistakes are told from those values: no answer is written here.
"""

import re
import sys
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from course_lib import compute_cost, compute_model_output, six_houses, two_houses
from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.checker.compare import agrees, as_numbers
from course_lib.checker.exercise import Function
from course_lib.checker.sample_costs import distance_cost
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

LOOP = "Lesson 2: The model as a loop"
COST_CODE = "Lesson 3: The cost in code"

# No line fits these perfectly and no two residuals are equal, since either would hide mistakes.
# The notebook's own six houses come twice, to show up an answer that works only for them.
LINES: list[tuple[Any, ...]] = [
    (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 100.0, 50.0),
    (*six_houses(), 160.0, 70.0),
    (*six_houses(), 209.36293, 2.42278),
    (np.array([3, 1, 2, 5]), np.array([7, -2, 4, 1]), 0.37, -1.25),
    (np.array([0.7, -0.2]), np.array([0.123, 0.9]), -1.7, 0.31),
    (np.arange(8.0) / 7, np.array([3.0, 1, 4, 1, 5, 9, 2, 6]) / 1000, 0.0123, -0.00071),
]
# The notebook's own examples. Their w and b are whole numbers, which a float may not be added into.
STATED: list[tuple[Any, ...]] = [
    (*two_houses(), *line) for line in [(200, 100), (100, 100), (0, 0)]
]


def of_residuals(*formulas: Function) -> list[Function]:
    """Forms of a mistake, each written in terms of the residuals r and their number m."""

    def form(formula: Function) -> Function:
        return lambda right, x, y, w, b: formula(compute_model_output(x, w, b) - y, len(x))

    return [form(formula) for formula in formulas]


MODEL_OUTPUT = Exercise(
    name="compute_model_output",
    section=LOOP,
    parameters=("x", "w", "b"),
    cases=solved(compute_model_output, [(x, w, b) for x, y, w, b in LINES + STATED]),
    mistakes=[
        Mistake(
            "b subtracted",
            "Every prediction is out by twice b. Did you subtract b instead of adding it?",
            lambda right, x, w, b: right - 2 * b,
        ),
        Mistake(
            "b left out",
            "Every prediction is out by exactly b. Did you leave b out?",
            lambda right, x, w, b: right - b,
        ),
        Mistake(
            "w and b swapped",
            "w and b have changed places: w is the one that multiplies the size. Check the "
            "formula, and the order of the parameters in your `def` line.",
            lambda right, x, w, b: compute_model_output(x, b, w),
        ),
        Mistake(
            "b multiplied by w",
            "b is being multiplied by w too. Are there brackets round `x + b`?",
            lambda right, x, w, b: w * (x + b),
        ),
    ],
    hints=(
        "Each house gets its own prediction, from its own size and the same w and b.",
        "For house i the prediction is w times x[i], plus b.",
        "Make an array of m zeros, fill position i on each turn of a loop, and return the array\n"
        "after the loop. Or let NumPy do the arithmetic on the whole of x at once.",
    ),
)


def paired_with_all(x: Array, y: Array, w: float, b: float) -> Array:
    """The terms of the cost when every prediction (row) meets every price (column)."""
    return np.subtract.outer(compute_model_output(x, w, b), y) ** 2 / (2 * len(x))


COST = Exercise(
    name="compute_cost",
    section="Lesson 3: The cost formula",
    parameters=("x", "y", "w", "b"),
    cases=solved(compute_cost, LINES + STATED[1:]),
    mistakes=[
        Mistake(
            "divides by m, not 2m",
            "Your cost is exactly twice the right value. Did you divide by m instead of 2m?",
            lambda right, *args: 2 * right,
        ),
        Mistake(
            "halved twice",
            "Your cost is exactly half the right value. Did you divide by 2 in two places?",
            lambda right, *args: right / 2,
        ),
        Mistake(
            "2m without brackets",
            "You multiply by m where you should divide. Python reads `1 / 2 * m` as a half, "
            "times m: the 2m needs brackets round it.",
            lambda right, x, *args: right * len(x) ** 2,
            section=COST_CODE,
        ),
        Mistake(
            "not averaged",
            "Your cost grows with the number of houses: the sum is never divided by m.",
            of_residuals(lambda r, m: r @ r / 2, lambda r, m: r @ r),
        ),
        Mistake(
            "averaged twice",
            "Your cost is m times too small. Do you take a mean, which divides by m already?",
            lambda right, x, *args: right / len(x),
        ),
        Mistake(
            "square of the sum",
            "You add the residuals and then square the total, so misses above and below the line "
            "cancel. Square each residual first.",
            of_residuals(lambda r, m: r.sum() ** 2 / (2 * m), lambda r, m: r.mean() ** 2 / 2),
        ),
        Mistake(
            "residuals not squared",
            "The residuals are added up without being squared, so misses above and below the line "
            "cancel.",
            of_residuals(lambda r, m: r.mean() / 2, lambda r, m: -r.mean() / 2),
        ),
        Mistake(
            "doubled instead of squared",
            "Your result is just the mean residual: nothing is squared. `r * 2` doubles r, and "
            "`r ** 2` squares it.",
            of_residuals(lambda r, m: r.mean(), lambda r, m: -r.mean()),
        ),
        Mistake(
            "absolute instead of squared",
            "You add up the sizes of the residuals. This cost adds up their squares.",
            of_residuals(lambda r, m: abs(r).mean() / 2, lambda r, m: abs(r).mean()),
        ),
        Mistake(
            "square root taken",
            "You take a square root. The cost has none: it stays in squared units.",
            of_residuals(
                lambda r, m: np.sqrt(r @ r / m) / np.sqrt(2),
                lambda r, m: np.sqrt(r @ r) / (2 * m),
                lambda r, m: np.sqrt(r @ r / m),
                lambda r, m: np.sqrt(r @ r / m) / 2,
            ),
        ),
        Mistake(
            "never summed",
            "You return a number for each house. The cost is one number: add them up.",
            of_residuals(lambda r, m: r**2 / (2 * m)),
            section=COST_CODE,
        ),
        Mistake(
            "predictions against the wrong targets",
            "Predictions are being compared with other houses' prices. Prediction i goes with "
            "y[i] only: check that x and y have the same index, or that neither has one.",
            [
                lambda right, *args: paired_with_all(*args)[:, 0].sum(),
                lambda right, *args: paired_with_all(*args)[:, -1].sum(),
                lambda right, *args: paired_with_all(*args).sum(axis=0),
                lambda right, *args: paired_with_all(*args).sum(axis=1),
                lambda right, *args: paired_with_all(*args).sum(),
            ],
            section="Lesson 3: Residuals",
        ),
        Mistake(
            "b subtracted",
            "b has the wrong sign in your residual. In `y - w * x + b`, the prediction needs "
            "brackets round it.",
            lambda right, x, y, w, b: compute_cost(x, y, w, -b),
            section="Lesson 3: Residuals",
        ),
        Mistake(
            "b left out",
            "Your predictions leave out b.",
            lambda right, x, y, w, b: compute_cost(x, y, w, 0),
            section=LOOP,
        ),
    ],
    hints=(
        "Find how far each prediction misses its price, and boil the misses down to one number.",
        "With r_i = w * x_i + b - y_i, the cost is (r_1**2 + ... + r_m**2) divided by 2m.",
        "Start a total at 0. On each turn of a loop, add one squared residual to it. After the\n"
        "loop, divide once, with brackets round the 2m, and return the result.",
    ),
)

PLOT_FACTS = {
    "houses drawn as points": True,
    "line of the model drawn": True,
    "x label gives the size and its unit": True,
    "y label gives the price and its unit": True,
}


def is_clear(label: str, quantity: str, unit: str, other: str) -> bool:
    """Whether a label has a quantity and a unit. Words that we cannot read are taken on trust."""
    if label.isascii() and (quantity in label or other in label):
        return quantity in label and bool(re.search(unit, label))
    words = re.findall(r"\w+|[$€£¥]", label)
    is_unspaced = not label.isascii() and any(
        len(word) >= 4 and min(word) > "\u0e00" for word in words
    )
    return len(words) >= 2 or is_unspaced


def read_plot(function: Function, x: Array, y: Array, w: float, b: float) -> Any:
    """What the returned Axes shows. Figures made on the way are closed, not displayed."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    already_open = set(pyplot.get_fignums()) if pyplot else set()
    try:
        ax = function(x, y, w, b)
    finally:
        if pyplot:
            for number in set(pyplot.get_fignums()) - already_open:
                pyplot.close(number)
    if not hasattr(ax, "get_xlabel"):
        return ax

    dots = [group.get_offsets().tolist() for group in ax.collections]
    lines = []
    for line in ax.get_lines():
        if line.get_linestyle() != "None":
            lines.append(np.array(line.get_xydata().tolist()).reshape(-1, 2).T)
        elif line.get_marker() not in ("None", "none", "", " "):
            dots.append(line.get_xydata().tolist())
    houses = {(float(size), float(price)) for size, price in zip(x, y, strict=True)}
    drawn = [{tuple(dot) for dot in group} for group in dots]
    x_label, y_label = ax.get_xlabel().lower(), ax.get_ylabel().lower()
    facts = [
        houses in [*drawn, set().union(*drawn)],
        any(
            len(across) > 1
            and across.min() <= x.min()
            and across.max() >= x.max()
            and np.isfinite(across).all()
            and agrees(up, compute_model_output(across, w, b), 1e-6)
            for across, up in lines
        ),
        is_clear(x_label, "size", "feet|foot|ft", other="price"),
        is_clear(y_label, "price", r"dollar|\$|usd", other="size"),
    ]
    return dict(zip(PLOT_FACTS, map(bool, facts), strict=True))


def lacks(*words: str) -> Function:
    """Whether the facts that fail are all among those that mention one of the words."""
    return lambda trial: (
        isinstance(trial.result, dict)
        and all(trial.result.get(f) or any(word in f for word in words) for f in PLOT_FACTS)
    )


PLOT = Exercise(
    name="plot_houses",
    section="Lesson 1: Drawing the data",
    parameters=("x", "y", "w", "b"),
    off_limits=("plots.plot_model", "plots.plot_data"),
    probe=read_plot,
    cases=[Case(LINES[0], PLOT_FACTS), Case(LINES[3], PLOT_FACTS)],
    mistakes=[
        Mistake(
            "labels missing or unclear",
            "The drawing is right, but each axis needs a label with its quantity and its unit.",
            shows=lacks("label"),
        ),
        Mistake(
            "houses not drawn as points",
            "The houses should be separate points, with size across and price up.",
            shows=lacks("points"),
        ),
        Mistake(
            "line missing or misplaced",
            "The model's line is missing, is too short, or does not follow w * x + b.",
            shows=lacks("line"),
        ),
        Mistake(
            "returns an empty plot",
            "The Axes that you return shows none of what is asked for. `plt.show()` finishes a "
            "figure, so `plt.gca()` after it is a new, empty one.",
            lambda right, *args: dict.fromkeys(right, False),
        ),
    ],
    hints=(
        "One picture, two layers: the real sales as points, and the model's predictions as a line.",
        "The points are at (x_i, y_i). The line passes through (x_i, w * x_i + b).",
        "`figure, ax = plt.subplots()` starts a picture. You need the methods scatter, plot,\n"
        "set_xlabel and set_ylabel of `ax`, and the last line hands `ax` back.",
    ),
)

TRUST = [
    np.array([1.0, 3.0, 0.5]),
    np.array([1.0, 1.0, 0.2, 1.0, 2.0, 4.0]),
    np.array([0.5, 0.0, 3.0, 1.0, 1.0, 0.25]),
    np.array([2, 1, 5, 3]),
    np.array([0.3, 0.1]),
    np.arange(1.0, 9.0),
]
TRUSTED_LINES = [(*line, trust) for line, trust in zip(LINES, TRUST, strict=True)]
TRUSTED_LINES.append((*STATED[1], np.array([3, 1])))
WEIGHTED_COSTS = [
    19305.5555556,
    5750.0,
    1837.75485216,
    9.33609545455,
    0.385065875,
    1.05843357143e-05,
    8750.0,
]


TRUST_SQUARED = [
    44236.1111111,
    20660.4347826,
    3558.91921525,
    32.5052409091,
    0.1139572625,
    7.37501246032e-05,
    16250.0,
]


def recorded(results: Sequence[Any]) -> Function:
    """A mistake given as its result on each of TRUSTED_LINES, which are all different lines."""
    by_line = {line[2:4]: result for line, result in zip(TRUSTED_LINES, results, strict=True)}
    return lambda right, x, y, w, b, trust: by_line[w, b]


WEIGHTED_COST = Exercise(
    name="weighted_cost",
    section="Lesson 3: The cost formula",
    parameters=("x", "y", "w", "b", "trust"),
    cases=[Case(*case) for case in zip(TRUSTED_LINES, WEIGHTED_COSTS, strict=True)],
    mistakes=[
        Mistake(
            "trust ignored",
            "Your result is the ordinary one: `trust` makes no difference to it.",
            lambda right, x, y, w, b, c: compute_cost(x, y, w, b),
        ),
        Mistake(
            "divides by m, not the total trust",
            "You divide by the number of houses. Here the total of `trust` takes the place of m.",
            lambda right, x, y, w, b, c: np.multiply(right, c.mean()),
        ),
        Mistake(
            "not averaged",
            "Your sum is never divided by the total of `trust`.",
            lambda right, x, y, w, b, c: np.multiply(right, c.sum()),
        ),
        Mistake(
            "the 2 left out",
            "Your cost is exactly twice the right value. Is the 2 missing from the denominator?",
            lambda right, *args: 2 * right,
        ),
        Mistake(
            "denominator without brackets",
            "You multiply by the total trust where you should divide. The whole denominator "
            "needs brackets round it.",
            lambda right, x, y, w, b, c: right * c.sum() ** 2,
            section=COST_CODE,
        ),
        Mistake(
            "trust squared",
            "`trust` is being squared along with the residual. Square first, then multiply.",
            recorded(TRUST_SQUARED),
        ),
    ],
    hints=(
        "A house with trust 3 counts as three copies of it would, in both sums.",
        "Multiply each squared residual by that house's trust and add them up. Divide by twice\n"
        "the total trust.",
        "Begin as in compute_cost. Each term gains one more factor, and len(x) is replaced by a\n"
        "sum.",
    ),
)


def picked(test: Function) -> Function:
    """Applies test(pair, right, cost, w_values, b_values) to the pair that a trial returned."""

    def shows(trial: Trial) -> bool:
        x, y, w_values, b_values, cost_function = trial.args
        pair = as_numbers(trial.result)
        if pair is None or pair.shape != (2,) or not np.isfinite(pair).all():
            return False

        def cost(point: Any) -> float:
            return float(cost_function(x, y, *point))

        return bool(test(tuple(pair), trial.case.expected, cost, w_values, b_values))

    return shows


GRIDS = [
    (*LINES[0][:2], np.array([100.0, 150.0, 200.0]), np.array([50.0, 150.0]), compute_cost),
    (*six_houses(), np.array([0.0, 300.0, 200.0, 100.0]), np.array([0.0, 25, 50]), compute_cost),
    (*LINES[3][:2], np.array([-1.5, 0.75, 0.25]), np.array([4.5, 1.75, -1.0, 0.5]), compute_cost),
    (*LINES[0][:2], np.array([0.0, 1.0, 2.0, 9.0]), np.array([7.0, 4.0, 2.5]), distance_cost),
    (*two_houses(), np.array([100, 200, 300]), np.array([0, 100]), compute_cost),
    (*LINES[0][:2], np.array([0.0, 1.0, 2.0, 9.0]), np.array([3.0, 4.0, 7.0]), distance_cost),
]
BEST_POINTS = [(150.0, 150.0), (200.0, 25.0), (0.75, 0.5), (1.0, 4.0), (200.0, 100.0), (1.0, 4.0)]
GRID_CASES = [Case(*case) for case in zip(GRIDS, BEST_POINTS, strict=True)]

GRID = Exercise(
    name="best_on_grid",
    section="Lesson 3: The cost as a landscape",
    parameters=("x", "y", "w_values", "b_values", "cost_function"),
    cases=GRID_CASES,
    part_cases={"the search": GRID_CASES[:-1], "ties": GRID_CASES[2:4] + GRID_CASES[-1:]},
    mistakes=[
        Mistake(
            "returns the cost",
            "You return the lowest cost. Return the w and b that give it, and nothing else.",
            [
                lambda right, x, y, ws, bs, cost: cost(x, y, *right),
                lambda right, x, y, ws, bs, cost: (*right, cost(x, y, *right)),
            ],
        ),
        Mistake(
            "returns positions",
            "You return where the best w and b stand in their arrays. Return their values.",
            lambda right, x, y, ws, bs, cost: (list(ws).index(right[0]), list(bs).index(right[1])),
        ),
        Mistake(
            "picks the highest cost",
            "You find the worst line on the grid. Is your comparison the wrong way round?",
            shows=picked(
                lambda pair, right, cost, ws, bs: all(
                    cost(p) <= cost(pair) for p in product(ws, bs)
                )
            ),
        ),
        Mistake(
            "returns the last pair tried",
            "You always return the last pair. When a pair beats the best so far, remember both "
            "the pair and its cost, and return the remembered pair.",
            lambda right, x, y, ws, bs, cost: (ws[-1], bs[-1]),
        ),
        Mistake(
            "tie goes to a later pair",
            "When two pairs have the same cost you keep the later one. The first one wins, taking "
            "each w in turn and, for that w, each b in turn.",
            shows=picked(
                lambda pair, right, cost, ws, bs: (
                    cost(pair) == cost(right) and pair in product(ws, bs)
                )
            ),
        ),
    ],
    hints=(
        "Try every pair, and remember the best so far, as you would when looking through a pile\n"
        "of prices for the lowest.",
        "A pair takes the lead only if cost_function(x, y, w, b) is strictly below the lowest\n"
        "cost so far. Before the first pair, that lowest cost can be np.inf.",
        "One loop over w_values, with a loop over b_values inside it, and an `if` inside that\n"
        "which updates what you remember. Return after both loops have ended.",
    ),
)

EXERCISES = [MODEL_OUTPUT, COST, PLOT, WEIGHTED_COST, GRID]
