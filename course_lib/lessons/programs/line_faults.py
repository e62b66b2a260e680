"""What can be wrong with the columns, the line and the costs of a program that fits a line."""

import numpy as np

from course_lib.inputs import Array
from course_lib.plots.labels import number

DIVERGED = (
    "The run diverged. Try a rate ten times smaller. If the cost still rises, check that you "
    "subtract the slopes, and that a residual is the prediction minus the price."
)


def same(found: Array | float, right: Array | float, tolerance: float = 1e-6) -> bool:
    return np.shape(found) == np.shape(right) and np.allclose(found, right, tolerance, atol=0)


def cost(x: Array, y: Array, w: float, b: float) -> float:
    return float(np.mean((w * x + b - y) ** 2) / 2)


def columns_fault(x: Array, y: Array, right_x: Array, right_y: Array) -> str:
    for name, found, right in [("my_x", x, right_x), ("my_y", y, right_y)]:
        if len(found) != len(right):
            cause = "Did you read the right file?"
            if len(found) == len(right) - 1:
                cause = "Skip only the one row of headings."
            elif len(found) <= 3:
                cause = "table[0] is a row. A column is table[:, 0]."
            return f"`{name}` has {len(found)} values, but there are {len(right)} sales. {cause}"
        if not same(found, right):
            cause = "Which column did you take? They count from 0."
            if same(found * right[0], right * found[0]):
                cause = "It is the right column, in the wrong unit."
            elif same(np.sort(found), np.sort(right)):
                cause = "Leave it in the file's order."
            elif same(found.std(), 1.0):
                cause = "Keep the standardised values under another name."
            return (
                f"`{name}` starts with {number(found[0])}, {number(found[1])}, but should start "
                f"with {number(right[0])}, {number(right[1])}. {cause}"
            )
    return ""


def is_best(x: Array, y: Array, w: float, b: float) -> bool:
    """Whether no prediction is further from the best line's than 1% of the prices' spread."""
    best = np.polyval(np.polyfit(x, y, 1), x)
    return bool(np.abs(w * x + b - best).max() <= 0.01 * y.std())


def line_fault(x: Array, y: Array, w: float, b: float, if_slow: str) -> str:
    """For a line that is not the best one. `if_slow` is the advice for an unfinished run."""
    residuals = w * x + b - y
    if w == 0 or b == 0:
        name = "my_b" if w else "my_w"
        return f"`{name}` is still 0. Does the loop store its new value under that name?"
    if is_best(x, y, b, w):
        return "`my_w` and `my_b` have each other's values. The weight multiplies the size."
    if same(w, b):
        return "`my_w` and `my_b` are equal. Each needs its own slope: only w's has the size in it."
    if not cost(x, y, w, b) <= cost(x, y, 0, 0):
        return f"Your line, w = {number(w)} and b = {number(b)}, is worse than none. {DIVERGED}"
    return (
        f"Your line has w = {number(w)} and b = {number(b)}, where the slopes of the cost are "
        f"{number((residuals * x).mean())} and {number(residuals.mean())}. At the best line "
        f"both are 0. {if_slow}\nIf more steps change nothing, check your slopes, and that the "
        "residuals are worked out inside the loop."
    )


def costs_fault(costs: Array, final: float, m: int) -> str:
    """`final` is the cost of the learner's own line, on its `m` rows."""
    if len(costs) == 1:
        return "`my_costs` has one entry. Make the list before the loop, and append inside it."
    for factor, cause in [
        (2, "are mean squared errors. The cost is half of that"),
        (m, "are sums over the houses. Take the mean"),
        (2 * m, "are sums over the houses. Take the mean, and halve it"),
    ]:
        if same(costs[-1], factor * final, 0.01):
            return f"Your costs {cause}."
    if not same(costs[-1], final, 0.01):
        return (
            f"Your last cost is {number(costs[-1])}, but your line's cost is {number(final)}. "
            "After each update, append half the mean of the squared residuals of the new line."
        )
    if (np.diff(costs) > 0.01 * costs[:-1]).any():
        return "Your costs rise on the way. Does the list still hold an earlier run?"
    return ""
