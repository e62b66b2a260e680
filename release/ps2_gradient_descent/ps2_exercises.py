"""Exercises of ps2_gradient_descent.

Students can read this file. Expected values come from the library or are plain numbers, and the
mistakes are told from those values: no answer is written here.
"""

from typing import Any

import numpy as np

from course_lib import compute_cost, compute_gradient, gradient_descent, six_houses, two_houses
from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.checker.compare import agrees, as_items
from course_lib.checker.exercise import TOLERANCE, Function
from course_lib.checker.sample_costs import bowl_cost, bowl_gradient, cost_in_y, distance_cost
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

DERIVING = "Lesson 4: Deriving the gradient"
GRADIENT_CODE = "Lesson 4: The gradient in code"
BY_HAND = "Lesson 5: One step by hand"
AT_ONCE = "Lesson 5: Updating both at once"
LOOP = "Lesson 5: The loop"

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
# The notebook's own example. Its w and b are whole numbers, which a float may not be added into.
STATED: tuple[Any, ...] = (*two_houses(), 0, 0)


def spoiling(wrong_pair: Function, which: str = "w b wb") -> list[Function]:
    """Forms of a mistake that spoils dj_dw alone ("w"), dj_db alone ("b") or both ("wb")."""

    def form(spoilt: str) -> Function:
        def gives(right: Any, *args: Any) -> tuple[float, float]:
            wrong = wrong_pair(np.array(right), *args)
            return (wrong if "w" in spoilt else right)[0], (wrong if "b" in spoilt else right)[1]

        return gives

    return [form(spoilt) for spoilt in which.split()]


def terms(x: Array, y: Array, w: float, b: float, power: int = 1) -> Array:
    """One row for each house: its share of the library's gradient, with its residual to a power."""
    alone = np.array(
        [compute_gradient([size], [price], w, b) for size, price in zip(x, y, strict=True)]
    )
    return alone * alone[:, 1:] ** (power - 1) / len(x)


# These show in any gradient, weighted or not.
PAIR_MISTAKES = [
    Mistake(
        "sign reversed",
        "A sign is reversed. The residual is the prediction minus the price, and the gradient "
        "points uphill; it is the descent step that turns it round.",
        spoiling(lambda right, *args: -right),
    ),
    Mistake(
        "x left out of dj_dw",
        "Your dj_dw is the same as dj_db. In dj_dw each residual is multiplied by its own x.",
        lambda right, *args: (right[1], right[1]),
    ),
    Mistake(
        "x put into dj_db",
        "Your dj_db is the same as dj_dw. Only dj_dw multiplies the residuals by x.",
        lambda right, *args: (right[0], right[0]),
    ),
    Mistake(
        "half the value",
        "A derivative is exactly half the right value. The 2 from the square cancels the 2 in "
        "the cost's denominator, so the gradient has no 2 in it.",
        spoiling(lambda right, *args: right / 2),
    ),
    Mistake(
        "twice the value",
        "A derivative is exactly twice the right value. The 2 from the square cancels the 2 in "
        "the cost's denominator, so the gradient has no 2 in it.",
        spoiling(lambda right, *args: right * 2),
    ),
]

GRADIENT = Exercise(
    name="compute_gradient",
    section=DERIVING,
    parameters=("x", "y", "w", "b"),
    # The third of LINES is the best fit, where the gradient is all rounding error.
    cases=solved(compute_gradient, [*LINES[:2], (*six_houses(), 231.7, 12.3), *LINES[3:], STATED]),
    mistakes=[
        *PAIR_MISTAKES,
        Mistake(
            "not averaged",
            "A derivative is m times too large. Both sums have to be divided by m.",
            spoiling(lambda right, x, *args: right * len(x)),
        ),
        Mistake(
            "averaged twice",
            "A derivative is m times too small: it is divided by m twice. Taking a mean "
            "divides once already.",
            spoiling(lambda right, x, *args: right / len(x)),
        ),
        Mistake(
            "w in the place of x",
            "In dj_dw you multiply the residuals by w. Each is multiplied by its own house's x.",
            lambda right, x, y, w, b: (w * right[1], right[1]),
        ),
        Mistake(
            "product of the means",
            "You multiply the mean residual by the mean x. Multiply each residual by its own x "
            "first, and then take the mean.",
            lambda right, x, *args: (right[1] * x.mean(), right[1]),
        ),
        Mistake(
            "residual squared",
            "You square the residuals. The cost does, but taking its slope removes the square.",
            [
                *spoiling(lambda right, x, y, w, b: terms(x, y, w, b, 2).sum(axis=0)),
                lambda right, x, y, w, b: terms(x, y, w, b, 2).sum(axis=0) / 2,
            ],
        ),
        Mistake(
            "never summed",
            "You return numbers for each house. Each derivative is one number: add them up.",
            spoiling(lambda right, *args: terms(*args).T),
            section=GRADIENT_CODE,
        ),
    ],
    hints=(
        "Each house pulls on the line in proportion to its residual, and a larger house has more\n"
        "leverage on the slope. The gradient is the average pull.",
        "With r_i = w * x_i + b - y_i: dj_dw is the mean of r_i * x_i; dj_db is the mean of r_i.",
        "Start two totals at 0, and add to both on each turn of one loop. After the loop, divide\n"
        "each by m, and return the one for w first.",
    ),
)


def following(direction: Function) -> Function:
    """A descent that steps against direction(gradient, w, b, alpha, start), not the gradient."""

    def gives(right: Any, *args: Any) -> Any:
        x, y, w_in, b_in, alpha, num_iters, cost, gradient = args

        def misread(x: Array, y: Array, w: float, b: float) -> Any:
            return direction(lambda *p: np.array(gradient(x, y, *p)), w, b, alpha, (w_in, b_in))

        return gradient_descent(x, y, w_in, b_in, alpha, num_iters, cost, misread)

    return gives


def given(**changes: Function) -> Function:
    """A right descent, run as though some of its arguments had been different."""

    def gives(right: Any, *args: Any) -> Any:
        named = dict(zip(DESCENT.parameters, args, strict=True))
        return gradient_descent(**named | {key: new(named[key]) for key, new in changes.items()})

    return gives


def starting_early(rows: slice, which: str) -> Function:
    """Histories ("J", "p" or both) that begin at the starting point, cut down to `rows`."""

    def gives(right: Any, x: Array, y: Array, w_in: float, b_in: float, *rest: Any) -> Any:
        w, b, J, p = right
        early_J = [rest[2](x, y, w_in, b_in), *J][rows]
        early_p = p if p is ... else [[w_in, b_in], *p][rows]
        return w, b, early_J if "J" in which else J, early_p if "p" in which else p

    return gives


def steps(trial: Trial) -> int:
    return int(trial.args[5])


def histories(trial: Trial) -> list[Any] | None:
    """What was returned after w and b, provided that those two are right."""
    items = as_items(trial.result)
    return items[2:] if items and agrees(items[:2], trial.case.expected[:2], TOLERANCE) else None


def skips_steps(trial: Trial) -> bool:
    """Whether the histories hold only right entries, but not all of them."""
    lists = [as_items(history) for history in histories(trial) or []]
    if len(lists) != 2 or lists[0] is None or lists[1] is None:
        return False
    J, p = lists[0], lists[1]
    entries_are_right = all(
        any(agrees(entry, due, TOLERANCE) for due in whole)
        for kept, whole in zip((J, p), trial.case.expected[2:], strict=True)
        for entry in kept
    )
    # Printing ten times in a run happens to record every step of a short one.
    return entries_are_right and (steps(trial) <= 10 or min(len(J), len(p)) < steps(trial) - 1)


USUAL = (compute_cost, compute_gradient)
RUNS = solved(
    gradient_descent,
    [
        (*LINES[0], 0.1, 1, *USUAL),
        (*LINES[3], 0.03, 3, *USUAL),
        (*LINES[0][:2], 1.0, 2.5, 0.15, 2, bowl_cost, bowl_gradient),
        (*LINES[1], 0.01, 20, *USUAL),
        (*LINES[0], 0.1, 0, *USUAL),
        (*STATED, 0.01, 1, *USUAL),
    ],
)
USUAL_RUNS = [run for run in RUNS if run.args[6:] == USUAL]
# One step, along which the cost stays the same, so that a slip in the loop or in the histories is
# not charged to the twist as well.
OTHER_FUNCTIONS = [
    Case(
        (*LINES[0][:2], 0.5, 1.5, 0.25, 1, distance_cost, bowl_gradient), (1.75, 0.25, [3.0], ...)
    ),
    Case((*LINES[0][:2], 1.0, 0.5, 0.1, 1, cost_in_y, bowl_gradient), (1.4, 0.2, [450.0], ...)),
]

DESCENT = Exercise(
    name="gradient_descent",
    section=LOOP,
    parameters=(
        *("x", "y", "w_in", "b_in", "alpha", "num_iters"),
        *("cost_function", "gradient_function"),
    ),
    cases=RUNS,
    # "w and b" and "history" are judged on every run, and the other parts as part_cases says.
    parts=dict.fromkeys(["w and b", "final line"], slice(2))
    | dict.fromkeys(["history", "histories"], slice(2, None)),
    part_cases={
        "final line": USUAL_RUNS,
        "histories": USUAL_RUNS,
        "other functions": OTHER_FUNCTIONS,
    },
    mistakes=[
        Mistake(
            "adds the gradient",
            "A parameter moves uphill. The gradient points uphill, so descent subtracts it.",
            [
                following(lambda g, w, b, *rest: -g(w, b)),
                following(lambda g, w, b, *rest: g(w, b) * [-1, 1]),
                following(lambda g, w, b, *rest: g(w, b) * [1, -1]),
            ],
            section=BY_HAND,
        ),
        Mistake(
            "gradient recomputed between the updates",
            "One parameter moves, and then the gradient is taken again for the other. Both updates "
            "must come from one call of gradient_function.",
            [
                following(lambda g, w, b, a, start: (g(w, b)[0], g(w - a * g(w, b)[0], b)[1])),
                following(lambda g, w, b, a, start: (g(w, b - a * g(w, b)[1])[0], g(w, b)[1])),
            ],
            section=AT_ONCE,
        ),
        Mistake(
            "gradient always taken at the start",
            "Every step uses the gradient at the starting point. Take it afresh inside the loop, "
            "at the current w and b rather than at w_in and b_in.",
            following(lambda g, w, b, alpha, start: g(*start)),
        ),
        Mistake(
            "every step leaves from the start",
            "Every step sets out from w_in and b_in again. Go on from the current w and b.",
            following(lambda g, w, b, a, start: g(w, b) + np.subtract((w, b), start) / a),
        ),
        Mistake(
            "b updated with w's derivative",
            "b moves by dj_dw. Each parameter has its own derivative: b's is dj_db.",
            following(lambda g, w, b, *rest: g(w, b)[[0, 0]]),
            section=BY_HAND,
        ),
        Mistake(
            "w updated with b's derivative",
            "w moves by dj_db. Each parameter has its own derivative: w's is dj_dw.",
            following(lambda g, w, b, *rest: g(w, b)[[1, 1]]),
            section=BY_HAND,
        ),
        Mistake(
            "learning rate left out",
            "Your steps are the whole gradient. Multiply it by alpha.",
            given(alpha=lambda alpha: 1.0),
            section=BY_HAND,
        ),
        Mistake(
            "passed-in functions ignored",
            "You use the usual cost or its gradient, whatever is passed in. Call the parameters "
            "cost_function and gradient_function, so that the same loop can descend any cost.",
            [
                given(gradient_function=lambda f: compute_gradient),
                given(cost_function=lambda f: compute_cost),
                given(cost_function=lambda f: USUAL[0], gradient_function=lambda f: USUAL[1]),
            ],
        ),
        Mistake(
            "history holds the starting point",
            "Your history has an extra first entry, for the starting point. Entry 0 is the state "
            "after the first update. Your final w and b are right.",
            [starting_early(slice(None), which) for which in ("J", "p", "Jp")],
        ),
        Mistake(
            "history shifted by one",
            "Your history is one step behind. Record the cost and the pair after the update, not "
            "before it. Your final w and b are right.",
            [starting_early(slice(-1), which) for which in ("J", "p", "Jp")],
        ),
        Mistake(
            "one list in every history entry",
            "Every entry of p_history shows the final w and b. Do you append the same list each "
            "time, and then change it? Append a new `[w, b]` on every step.",
            lambda right, *args: (*right[:3], [right[:2]] * len(right[3])),
        ),
        Mistake(
            "history kept only on some steps",
            "Your history has fewer entries than there were steps. Are the `append` lines inside "
            "the `if` that prints progress, or outside the loop?",
            shows=skips_steps,
        ),
        Mistake(
            "progress print divides by zero",
            "Your loop divides by zero on short runs. With fewer than 10 steps `num_iters // 10` "
            "is 0, and `i % 0` is an error. You need not print progress at all.",
            shows=lambda trial: (
                isinstance(trial.error, ZeroDivisionError)
                if 0 < steps(trial) < 10
                else trial.error is None or isinstance(trial.error, ZeroDivisionError)
            ),
        ),
        Mistake(
            "fails when there are no steps",
            "Your function goes wrong when num_iters is 0. The loop does not run then, so "
            "return w_in, b_in and two empty histories.",
            shows=lambda trial: (
                trial.right if steps(trial) else trial.error is not None or not histories(trial)
            ),
        ),
    ],
    hints=(
        "Repeat one step num_iters times: find the slope where you stand, move a little way\n"
        "against it, and write down where you landed.",
        "From one call of gradient_function: the new w is w - alpha * dj_dw, and the new b is\n"
        "b - alpha * dj_db.",
        "Before the loop: set w and b, and make two empty lists. In the loop: one gradient call,\n"
        "two updates, two appends, in that order. After the loop: return four things.",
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
TRUSTED_LINES.append((*STATED, np.array([3, 1])))


WEIGHTED_GRADIENTS = [
    (-411.111111111, -194.444444444),
    (-245.543478261, -76.9565217391),
    (-30.8170448174, -19.778001913),
    (-8.43818181818, -3.35545454545),
    (-0.514075, -0.81475),
    (0.00268380952381, 0.00299),
    (-475.0, -350.0),
]

WEIGHTED_GRADIENT = Exercise(
    name="weighted_gradient",
    section=DERIVING,
    parameters=("x", "y", "w", "b", "trust"),
    cases=[Case(*case) for case in zip(TRUSTED_LINES, WEIGHTED_GRADIENTS, strict=True)],
    mistakes=[
        *PAIR_MISTAKES,
        Mistake(
            "trust ignored",
            "Your result is the ordinary one: `trust` makes no difference to it.",
            lambda right, x, y, w, b, c: compute_gradient(x, y, w, b),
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
    ],
    hints=(
        "Trust does not change when w or b does. A fixed number that multiplies a term multiplies\n"
        "that term's slope too.",
        "The slope of r_i**2 is 2 * r_i * x_i along w, and 2 * r_i along b. Put those in the\n"
        "place of r_i**2 in the weighted cost, and see what cancels.",
        "Begin as in compute_gradient. Each term of both sums gains one more factor, and both are\n"
        "divided by something other than m.",
    ),
)

FADING_RUNS = [(*LINES[0], 0.1, 0.5, 1), (*LINES[0], 0.1, 0.5, 2), (*LINES[3], 0.03, 0.8, 5)]


def ends_at(*ends: tuple[float, float]) -> Function:
    """Where a faulty loop ends, on each of FADING_RUNS."""
    by_steps = {run[-1]: end for run, end in zip(FADING_RUNS, ends, strict=True)}
    return lambda right, *args: by_steps[args[-1]]


FADING_ENDS = [
    (151.666666667, 70.0),
    (157.083333333, 72.9722222222),
    (0.887778791967, -1.05316940704),
]

FADING = Exercise(
    name="fading_descent",
    section=LOOP,
    parameters=("x", "y", "w", "b", "alpha", "fade", "num_iters"),
    off_limits=("gradient_descent",),
    cases=[Case(*case) for case in zip(FADING_RUNS, FADING_ENDS, strict=True)],
    mistakes=[
        Mistake(
            "loop not repaired",
            "This is the loop as it was given: all three faults are still there.",
            ends_at(
                (125.833333333, 40.0), (169.625, 22.5138888889), (2.0247341029, -1.91621184913)
            ),
        ),
        Mistake(
            "two faults left",
            "You have repaired one fault, and two are left.",
            [
                ends_at(
                    (125.833333333, 60.0),
                    (167.291666667, 76.4861111111),
                    (1.81348992852, -0.664625975989),
                ),
                ends_at(
                    (151.666666667, 30.0),
                    (187.583333333, 15.0277777778),
                    (1.68324224394, -1.7624199252),
                ),
                ends_at(
                    (125.833333333, 40.0),
                    (143.791666667, 32.5138888889),
                    (0.989931060624, -1.49074581807),
                ),
            ],
        ),
        Mistake(
            "sums carried over between steps",
            "One fault is left. The first step is right, but later ones still carry the gradients "
            "of the steps before them.",
            ends_at(
                (151.666666667, 70.0),
                (182.916666667, 82.9722222222),
                (1.54989505394, -0.788108240636),
            ),
        ),
        Mistake(
            "rate does not fade",
            "One fault is left. Every step has the same rate. Print it, and compare with the rule.",
            ends_at(
                (125.833333333, 60.0),
                (141.458333333, 66.4861111111),
                (0.934151293646, -1.03086449074),
            ),
            section="Lesson 5: Choosing the learning rate",
        ),
        Mistake(
            "adds the gradient",
            "One fault is left. One of the two parameters moves uphill.",
            ends_at(
                (151.666666667, 30.0), (161.75, 25.0277777778), (0.929793645736, -1.4628771616)
            ),
            section=BY_HAND,
        ),
    ],
    hints=(
        "Work out the first step of the smallest example on paper, and compare. When one step is\n"
        "right, try two: one of the faults shows only from the second step on.",
        "Step k, counting from 0, has the rate alpha * fade**k. It moves both parameters against\n"
        "the gradient at the current point, which owes nothing to earlier steps.",
        "Print rate, dj_dw and dj_db on every step. Two lines are in the wrong place, one line\n"
        "lacks something, and one has a wrong sign.",
    ),
)

WHAT_WENT_WRONG = Exercise(
    name="what_went_wrong",
    section="Lesson 5: Choosing the learning rate",
    parameters=("run",),
    cases=[Case(("A",), 2)],
    mistakes=[],
    hints=(
        "A cost can rise, or stop falling, for more than one reason. The paths of w and b tell\n"
        "those reasons apart.",
        "A step is the rate times the gradient. Do the steps shrink, grow or stay the same? Do\n"
        "they keep their direction? Where the cost levels out, is it near the lowest there is?",
        'Write `if run == "A":`, and under it `return` and a number from 1 to 6. Do the same for\n'
        "each of the other letters.",
    ),
)


# The rest is for copies of editions 1 and 2, which have sort_runs as their exercise 5.
def wrong_only_when(test: Function) -> Function:
    """Whether test(history, label given, label due) holds of every run that is mislabelled."""

    def shows(trial: Trial) -> bool:
        labels, runs, due = as_items(trial.result), trial.args[0], trial.case.expected
        if labels is None or len(labels) != len(due) or not all(isinstance(s, str) for s in labels):
            return False
        return all(a == b or test(run, a, b) for run, a, b in zip(runs, labels, due, strict=True))

    return shows


SORTED_RUNS = [
    Case(
        ([[100.0, 90.0, 81.0], [100.0, 9.0, 0.5], [100.0, 400.0, 1600.0]], 0.0),
        ["slow", "good", "diverging"],
    ),
    Case(([[900.0, 520.0, 503.0], [900.0, 600.0, 505.0]], 500.0), ["good", "slow"]),
    Case(([[7.0, 7.0], [9.0, 3.0, 8.0], [3.0, 3.0]], 3.0), ["slow", "slow", "good"]),
    Case(([[50.0, 1e200, np.inf, np.nan], [50.0, 60.0, 2.1]], 2.0), ["diverging", "good"]),
    Case(([[50.0, 60.0, float("nan")]], 2.0), ["diverging"]),  # `np.nan in run` misses this one
]

SORT = Exercise(
    name="sort_runs",
    section="Lesson 5: Choosing the learning rate",
    parameters=("histories", "lowest"),
    cases=SORTED_RUNS,
    part_cases={"finite costs": SORTED_RUNS[:-2], "inf and nan": SORTED_RUNS},
    mistakes=[
        Mistake(
            "nan not noticed",
            "A run that ends in nan is not called diverging. Every `<` or `>` with nan is False, "
            "so ask `np.isfinite` instead.",
            shows=wrong_only_when(lambda run, *labels: not np.isfinite(run).all()),
        ),
        Mistake(
            "level run called diverging",
            "A run that ends exactly where it began is not diverging: its last cost is not higher.",
            shows=wrong_only_when(lambda run, said, due: run[0] == run[-1] and said == "diverging"),
        ),
    ],
    hints=(
        "Judge one run at a time, and ask the three questions in the order given.",
        "Compare the first cost minus lowest with the last cost minus lowest. Multiply rather\n"
        "than divide to compare them: either can be 0.",
        "An empty list, a loop over the histories, and if / elif / else, each appending one word.\n"
        "`np.all(np.isfinite(run))` tests a whole run, and position -1 is the last.",
    ),
)

EXERCISES = [GRADIENT, DESCENT, WEIGHTED_GRADIENT, FADING, WHAT_WENT_WRONG, SORT]
