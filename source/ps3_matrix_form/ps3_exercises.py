"""Exercises of ps3_matrix_form.

Students can read this file. Expected values come from the library or are plain numbers, and the
mistakes are told from those values: no answer is written here.
"""

from dataclasses import astuple
from itertools import product
from typing import Any

import numpy as np

from course_lib import Scaler, design_matrix, matrix_gradient, six_flats, two_houses
from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.checker.compare import agrees, as_items, as_numbers
from course_lib.checker.exercise import TOLERANCE, Function
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

MULTIPLYING = "Lesson 6: When two matrices multiply"
SHAPES = "Lesson 6: Flat arrays and columns"

TABLES = [
    np.array([[1.0, 2.0], [2.0, 5.0], [4.0, 3.0]]),
    np.array([[3, 10, 1], [1, 40, 0], [2, 20, 0], [5, 70, 1]]),
    np.array([[0.7], [-0.21], [1.9], [0.333], [1.1]]),
]

DESIGN_MATRIX = Exercise(
    name="design_matrix",
    section="Lesson 6: The column of ones",
    parameters=("x",),
    cases=solved(
        design_matrix,
        [(np.array([1.5, 2.0, 4.25]),), *zip(TABLES), six_flats()[:1], (np.array([80, 95]),)],
    ),
    mistakes=[
        Mistake(
            "ones column missing",
            "There is no column of ones, so nothing in the product can play the part of b.",
            [lambda right, x: right[:, :-1], lambda right, x: x],
        ),
        Mistake(
            "ones column first",
            "Your column of ones comes first. In this course it comes last, as b does.",
            lambda right, x: np.roll(right, 1, axis=1),
        ),
        Mistake(
            "zeros instead of ones",
            "Your last column holds zeros, which would multiply b away. It should hold ones.",
            lambda right, x: np.column_stack([x, np.zeros(len(x))]),
        ),
        Mistake(
            "rows and columns swapped",
            "Your matrix lies on its side. Each house is a row, and each feature a column.",
            [lambda right, x: right.T, lambda right, x: np.array([x, np.ones(len(x))])],
        ),
        Mistake(
            "works for one shape of x only",
            "Your function is right for a flat x or for a table, but it has to handle both.",
            [
                lambda right, x: np.hstack([x, np.ones((len(x), 1))]),
                lambda right, x: np.array([x, np.ones(len(x))]).T,
                lambda right, x: np.hstack([x.reshape(-1, 1), np.ones((len(x), 1))]),
            ],
            section=SHAPES,
        ),
    ],
    hints=(
        "b is a weight like any other, if every house has one more feature that is always 1.",
        "m houses with n features give a matrix of m rows and n + 1 columns. A flat x has n = 1.",
        "Make m ones, and stand them beside x. np.column_stack takes flat arrays and tables alike.",
    ),
)


def column(values: Any) -> Array:
    return np.reshape(values, (-1, 1))


# What an answer may do to y and to weights before it starts on the formula.
RESHAPES: list[Function] = [np.asarray, np.ravel, column]
MATCHING: list[Function] = [
    lambda y, weights: (y, weights),
    lambda y, weights: (y.ravel(), weights.ravel()),
    lambda y, weights: (column(y), column(weights)),
    lambda y, weights: (column(y) if weights.ndim == 2 else y.ravel(), weights),
]


def written_as(formulas: list[Function], preparations: list[Function] = MATCHING) -> list[Function]:
    """Each formula for the summed gradient, with each way of reshaping before and after it."""

    def form(formula: Function, prepare: Function, reshape_after: bool) -> Function:
        def gives(right: Array, X: Array, y: Array, weights: Array) -> Array:
            gradient = formula(X, *prepare(y, weights)) / len(X)
            return gradient.reshape(weights.shape) if reshape_after else gradient

        return gives

    return [form(*choice) for choice in product(formulas, preparations, (False, True))]


def separately(for_y: Function, for_weights: Function) -> Function:
    return lambda y, weights: (for_y(y), for_weights(weights))


def summed_by_library(X: Array, residuals: Array) -> Array:
    """The summed gradient that each column of residuals would give."""
    zeros = np.zeros(X.shape[1])
    return len(X) * np.apply_along_axis(lambda r: matrix_gradient(X, -r, zeros), 0, residuals)


AREAS, PRICES = six_flats()
PROBLEMS: list[tuple[Any, ...]] = [
    (design_matrix([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), np.array([100.0, 50.0])),
    (design_matrix(AREAS), column(PRICES), column([1.3, 0.7])),
    (design_matrix(TABLES[2]), column([3.0, 1, 4, 1, 5]), np.array([0.37, -1.25])),
    (design_matrix(TABLES[1][:, :2]), np.array([7.0, -2, 4, 1]), column([0.3, -0.1, 2.0])),
    # A square X lets a missing transpose run, so that it can be recognised by its numbers.
    (design_matrix(TABLES[0]), np.array([2.5, 0.1, 7.0]), np.array([2, -1, 3])),
    (design_matrix(TABLES[1][:, 1:]), np.array([0.5, 3, -1, 2]), np.array([0.1, 1.5, -0.7])),
    (design_matrix(two_houses()[0]), two_houses()[1], np.array([0, 0])),
]
GRADIENTS = solved(matrix_gradient, PROBLEMS)
FLAT_GRADIENTS = [case for case in GRADIENTS if case.args[1].ndim == case.args[2].ndim == 1]

# These show in any gradient that is an array.
FACTOR_MISTAKES = [
    Mistake(
        "summed instead of mean",
        "Your gradient is m times too large: it is the summed gradient. Divide by m for the mean.",
        lambda right, X, *args: right * len(X),
        section="Lesson 6: The gradient as a matrix product",
    ),
    Mistake(
        "sign reversed",
        "Every entry has the wrong sign. The residuals are the predictions minus the prices.",
        lambda right, *args: -right,
    ),
    Mistake(
        "half the value",
        "Your gradient is exactly half the right value. The 2 from the square cancels the 2 in the "
        "cost's denominator.",
        lambda right, *args: right / 2,
    ),
    Mistake(
        "twice the value",
        "Your gradient is exactly twice the right value. The 2 from the square cancels the 2 in "
        "the cost's denominator.",
        lambda right, *args: right * 2,
    ),
]

MATRIX_GRADIENT = Exercise(
    name="matrix_gradient",
    section="Lesson 6: The gradient as a matrix product",
    parameters=("X", "y", "weights"),
    cases=FLAT_GRADIENTS,
    # Only copies of editions 1 and 2 ask for columns.
    part_cases={"flat arrays": FLAT_GRADIENTS, "columns": GRADIENTS},
    mistakes=[
        *FACTOR_MISTAKES,
        Mistake(
            "divides by the number of weights",
            "You divide by the number of columns. m is the number of houses, which are the rows.",
            lambda right, X, y, weights: right * len(X) / len(weights),
        ),
        Mistake(
            "column minus flat array",
            "A column of shape (m, 1) meets a flat array of shape (m,), and NumPy subtracts every "
            "entry from every other, giving m by m. Give y the shape of the predictions first.",
            written_as(
                [lambda X, y, weights: summed_by_library(X, X @ weights - y)],
                [
                    separately(for_y, for_weights)
                    for for_y, for_weights in product(RESHAPES, RESHAPES)
                    if for_y is not for_weights or for_y is np.asarray
                ],
            ),
            section=SHAPES,
        ),
        Mistake(
            "not shaped like weights",
            "Your numbers are right, but the result must be flat when `weights` is flat, and a "
            "column when `weights` is a column.",
            [lambda right, *args: right.ravel(), lambda right, *args: column(right)],
            section=SHAPES,
        ),
        Mistake(
            "* instead of @",
            "`*` multiplies entry by entry and adds nothing up. The matrix product is `@`.",
            written_as(
                [
                    lambda X, y, weights: X.T @ (X * weights - y),
                    lambda X, y, weights: X.T * (X @ weights - y),
                    lambda X, y, weights: X.T * (X * weights - y),
                ]
            ),
            section=MULTIPLYING,
        ),
        Mistake(
            "transpose missing or misplaced",
            "A product has its factors the wrong way round, or lacks its transpose. X is m by n, "
            "and there are m residuals: which way must X lie for the inner sizes to agree?",
            written_as(
                [
                    lambda X, y, weights: X @ (X @ weights - y),
                    lambda X, y, weights: X @ (X @ weights - y).T,
                    lambda X, y, weights: (X @ weights - y) @ X.T,
                    lambda X, y, weights: X @ (X.T @ weights - y),
                    lambda X, y, weights: X.T @ (X.T @ weights - y),
                ]
            ),
            section=MULTIPLYING,
        ),
    ],
    hints=(
        "One product makes all the predictions. A second weighs the residuals by each column of X\n"
        "and adds them up.",
        "The residuals are X times weights, minus y. The gradient is the transpose of X, times\n"
        "the residuals, divided by m.",
        "Work out the predictions with @, and subtract y. X is m by n and there are m residuals,\n"
        "so the second product needs X.T. If y is a column, give it the predictions' shape first.",
    ),
)


def scaled_by(x: Array, mean: Any, std: Any) -> tuple[Array, Any, Any]:
    return Scaler(*np.broadcast_arrays(mean, std, x[0])[:2]).transform(x), mean, std


VARIANCE = (
    "variance instead of standard deviation",
    "You use the variance. The standard deviation is its square root.",
)
SAMPLE_STD = (
    "standard deviation over m - 1",
    "Your standard deviation divides by m - 1. This course divides by m, as `np.std` does.",
)

STANDARDISE = Exercise(
    name="standardise",
    section="Lesson 7: Standardising",
    parameters=("x",),
    off_limits=("Scaler.fit",),
    cases=solved(
        lambda x: scaled_by(x, *astuple(Scaler.fit(x))), zip([*TABLES, column([1000, 3000])])
    ),
    mistakes=[
        Mistake(
            *VARIANCE,
            [
                lambda right, x: scaled_by(x, right[1], right[2] ** 2),
                lambda right, x: (right[0] / right[2], right[1], right[2]),
                lambda right, x: (right[0], right[1], right[2] ** 2),
            ],
        ),
        Mistake(*SAMPLE_STD, lambda right, x: scaled_by(x, right[1], x.std(axis=0, ddof=1))),
        Mistake(
            "whole table measured at once",
            "One mean or one standard deviation covers the whole table. Each column needs its "
            "own: `axis=0` works down the columns.",
            [
                lambda right, x: scaled_by(x, x.mean(), x.std()),
                lambda right, x: scaled_by(x, right[1], x.std()),
                lambda right, x: scaled_by(x, x.mean(), right[2]),
            ],
        ),
        Mistake(
            "mean not subtracted",
            "You divide by the standard deviation without taking away the mean first.",
            lambda right, x: (x / right[2], right[1], right[2]),
        ),
        Mistake(
            "subtraction without brackets",
            "Only the mean is divided by the standard deviation. Put brackets round the "
            "subtraction.",
            lambda right, x: (x - right[1] / right[2], right[1], right[2]),
        ),
    ],
    hints=(
        "Describe each value by how far it lies from its column's mean, in units of that column's\n"
        "usual spread.",
        "For each column, z = (x - mean) / std, where std is the square root of the mean of\n"
        "(x - mean)**2.",
        "np.mean and np.std give one number for each column when told axis=0. NumPy then lines\n"
        "those numbers up with the columns of x by itself.",
    ),
)


def has_half_the_slopes(trial: Trial) -> bool:
    items = as_items(trial.result)
    return bool(items and agrees(items[0], trial.case.expected[0] / 2, TOLERANCE))


def has_a_b_for_each_feature(trial: Trial) -> bool:
    slopes, b = trial.result
    due = trial.case.expected[0]
    return agrees(slopes, due, TOLERANCE) and np.shape(b) == due.shape


CONVERT_BACK = Exercise(
    name="convert_back",
    section="Lesson 7: Converting back",
    parameters=("w", "b", "low", "high"),
    off_limits=("Scaler.unscale",),
    cases=[
        Case(
            (np.array([150.0]), 450.0, np.array([1.0]), np.array([4.0])), (np.array([100.0]), 200.0)
        ),
        Case(
            (np.array([90.0, -12.0]), 400.0, np.array([500.0, 1.0]), np.array([3500.0, 7.0])),
            (np.array([0.06, -4.0]), 296.0),
        ),
        Case(
            (np.array([1, 2, -5]), 3, np.array([-2, 0, 10]), np.array([5, 3, 21])),
            (np.array([0.285714285714, 1.33333333333, -0.909090909091]), 14.6623376623),
        ),
    ],
    mistakes=[
        Mistake(
            "weights not converted back",
            "Your w is still the one for the scaled features. It has to price x in its own units.",
            [lambda right, w, b, *args: (w, b), lambda right, w, b, *args: (w, right[1])],
        ),
        Mistake(
            "b not converted back",
            "Your w is right, but b is unchanged. Scaling also shifts x, and b must make up for "
            "it.",
            lambda right, w, b, *args: (right[0], b),
        ),
        Mistake(
            "shift has the wrong sign",
            "Your w is right, but b moves the wrong way, by the right amount.",
            lambda right, w, b, *args: (right[0], 2 * b - right[1]),
        ),
        Mistake(
            "the - 1 left out",
            "Your w is right, but b overlooks the - 1 in the scaling, which each weight "
            "multiplies.",
            lambda right, w, b, *args: (right[0], right[1] + w.sum()),
        ),
        Mistake(
            "the 2 left out",
            "Your w is half the right value. The scaled range, from -1 to 1, is 2 wide.",
            shows=has_half_the_slopes,
        ),
        Mistake(
            "shifts never summed",
            "Your b has one entry for each feature. Every feature shifts the one b, so add the "
            "shifts up.",
            shows=has_a_b_for_each_feature,
        ),
    ],
    hints=(
        "The converted line must give the same price for every house as the scaled line does.",
        "Put the formula for z into w * z + b, and multiply out the brackets. Whatever multiplies\n"
        "x is the new w. Everything else belongs to the new b.",
        "Find the new w first, for all features at once. The new b is the old one minus a sum\n"
        "with one term for each feature.",
    ),
)


# (valley, alpha, share), and the number of steps.
JOURNEYS = {
    ((1.0, 10.0), 0.15, 0.5): 5,
    ((1.0, 10.0), 0.19, 0.1): 22,
    ((1.0, 10.0), 0.25, 0.5): "never",
    ((0.2, 3.0), 0.1, 0.01): 228,
    ((2, 8), 0.25, 0.3): "never",
    ((4.0, 4.0), 0.25, 0.001): 1,
}


def counting(*counts: int | str) -> Function:
    """What a faulty count returns, on each of JOURNEYS."""
    by_journey = dict(zip(JOURNEYS, counts, strict=True))
    return lambda right, *args: by_journey[args]


STEPS_NEEDED = Exercise(
    name="steps_needed",
    section="Lesson 7: The largest safe rate",
    parameters=("valley", "alpha", "share"),
    cases=[Case(*case) for case in JOURNEYS.items()],
    mistakes=[
        Mistake(
            "only the gentle direction counted",
            "You follow only the gap along the valley. Near the limit on the rate, the gap across "
            "it changes sign on every step and shrinks the more slowly of the two. Compare the "
            "factors' sizes, without their signs.",
            [counting(5, 11, "never", 228, "never", 1), counting(5, 11, 3, 228, 2, 1)],
        ),
        Mistake(
            "only the steep direction counted",
            "You follow only the gap across the valley. The gap along its floor has to close too, "
            "and at most rates it is the slower.",
            counting(1, 22, "never", 13, "never", 1),
            section="Lesson 7: The two directions of a valley",
        ),
    ],
    hints=(
        "The two gaps shrink side by side, so the run is as slow as the slower of them.",
        "Each gap has its own factor. Only a factor's size matters: -0.9 shrinks a gap as slowly\n"
        "as 0.9 does. A size of 1 or more never shrinks it.",
        'Find the larger of the two sizes, and deal with "never" first. Then start a gap at 1,\n'
        "and count the multiplications in a `while` loop.",
    ),
)


def has_rate(trial: Trial, alpha: float) -> bool:
    return agrees((as_items(trial.result) or [])[:1], [alpha], TOLERANCE)


BEST_RATE = Exercise(
    name="best_rate",
    section="Lesson 7: The largest safe rate",
    parameters=("valley",),
    cases=[
        Case(((1.0, 9.0),), (0.2, 0.8)),
        Case(((2, 6),), (0.25, 0.5)),
        Case(((0.3, 1.3),), (1.25, 0.625)),
        Case(((4.0, 4.0),), (0.25, 0.0)),
    ],
    mistakes=[
        Mistake(
            "the limit, not the best rate",
            "That rate is the limit, at which the gap across the valley never shrinks. The best "
            "rate is below it, and depends on both curvatures.",
            shows=lambda trial: has_rate(trial, 2 / trial.args[0][1]),
        ),
        Mistake(
            "best for the steep direction only",
            "That rate closes the gap across the valley at once, but the gap along the floor is "
            "the slower one. A larger rate helps it.",
            shows=lambda trial: has_rate(trial, 1 / trial.args[0][1]),
        ),
        Mistake(
            "factor keeps its sign",
            "Your rate is right. Return the factor's size, without its minus sign.",
            lambda right, valley: (right[0], -right[1]),
        ),
    ],
    hints=(
        "Raising the rate helps the gap along the floor, and past a point it harms the other.\n"
        "It is worth raising until neither is the slower.",
        "At the best rate, one factor is minus the other. Write each as 1 - alpha * c, with its\n"
        "own curvature, and gather the terms with alpha on one side.",
        "Unpack the pair. One line gives alpha, from the sum of the curvatures. Then work out\n"
        "the factor along the floor.",
    ),
)


def outcome(test: Function) -> Function:
    """Whether a trial is right, or else test(trial, weights, steps, converged) holds of it."""

    def shows(trial: Trial) -> bool:
        items = as_items(trial.result) or []
        if trial.right or len(items) != 3:
            return trial.right
        weights, steps = as_numbers(items[0]), as_numbers(items[1])
        return (
            weights is not None
            and weights.shape == trial.args[2].shape
            and bool(np.isfinite(weights).all())
            and steps is not None
            and steps.size == 1
            and bool(test(trial, weights, steps.item(), items[2] is True or items[2] is np.True_))
        )

    return shows


def slopes(trial: Trial, weights: Array) -> Array:
    """The gradient at `weights`, in tolerances."""
    X, y, _, _, tolerance, _, gradient_function = trial.args
    return np.asarray(gradient_function(X, y, weights) / tolerance)


def only_flag_is(flag: bool) -> Function:
    return lambda right, *args: (*right[:2], flag if right[1] == args[5] else right[2])


SCALED = design_matrix([-1.0, 0.0, 2.0]), np.array([200.0, 350.0, 700.0])
RUNS = [
    (*SCALED, np.array([0.0, 0.0]), 0.5, 20.0, 50, matrix_gradient),
    (*SCALED, np.array([0.0, 0.0]), 0.1, 0.001, 3, matrix_gradient),
    (*SCALED, np.array([168.0, 361.0]), 0.5, 1.0, 50, matrix_gradient),
    (*SCALED, np.array([400.0, 100.0]), 0.3, 0.5, 50, matrix_gradient),
    (*SCALED, np.array([0.0, 0.0]), 0.5, 20.0, 5, matrix_gradient),
    (*SCALED, np.array([300, 500]), 0.35, 2.0, 50, matrix_gradient),
    (*SCALED, np.array([0.0, 0.0]), 0.01, 20.0, 2, matrix_gradient),
]
RUN_ENDS = [
    (np.array([173.99691358, 345.884773663]), 5, True),
    (np.array([97.3592592593, 109.318518519]), 3, False),
    (np.array([168.0, 361.0]), 0, True),
    (np.array([168.092836755, 360.145293559]), 21, True),
    (np.array([173.99691358, 345.884773663]), 5, True),
    (np.array([167.040177419, 362.707684816]), 10, True),
    (np.array([7.91944444444, 8.27833333333]), 2, False),
]


# In the fourth run the gradient's length would stop later than its entries do, and the fifth
# reaches level ground on its last step.
RUN_CASES = [Case(*case) for case in zip(RUNS, RUN_ENDS, strict=True)]

# Here the gradient is the weights minus 3. Its entries are equal and positive, and the count of
# steps is not judged, so that a slip in the loop is not charged to the twist as well.
BOWL = 2 * np.eye(4), np.full(4, 6.0), np.full(4, 11.0)
CLOSE_CALLS = [
    Case((*BOWL, 0.5, 1.1, 9, matrix_gradient), (np.full(4, 4.0), 3, True)),
    Case((*BOWL, 0.75, 1.1, 2, matrix_gradient), (np.full(4, 3.5), 2, True)),
]


def ends_at(*ends: tuple[list[float], int, bool]) -> Function:
    """What a faulty loop returns, on each of RUNS."""
    by_settings = {run[3:6]: end for run, end in zip(RUNS, ends, strict=True)}
    return lambda right, *args: by_settings[args[3:6]]


UNTIL_FLAT = Exercise(
    name="descend_until_flat",
    section="Lesson 7: When to stop",
    parameters=("X", "y", "weights", "alpha", "tolerance", "max_steps", "gradient_function"),
    cases=RUN_CASES,
    parts={"the loop": slice(None), "close calls": slice(0, None, 2)},
    part_cases={"the loop": RUN_CASES[:3] + RUN_CASES[5:], "close calls": CLOSE_CALLS},
    mistakes=[
        Mistake(
            "steps miscounted",
            "Your weights are right, but the count is out by one. Count the updates that were "
            "made.",
            shows=outcome(
                lambda trial, weights, steps, converged: (
                    abs(steps - trial.case.expected[1]) == 1
                    and agrees((weights, converged), trial.case.expected[::2], TOLERANCE)
                )
            ),
        ),
        Mistake(
            "adds the gradient",
            "Your steps go uphill. The gradient points uphill, so descent subtracts it.",
            ends_at(
                ([-2.49687399925e16, -1.03424083443e16], 50, False),
                ([-145.692592593, -142.318518519], 3, False),
                ([168.0, 361.0], 0, True),
                ([263798071221, 109233540212], 50, False),
                ([-5961.80555556, -3925.3600823], 5, False),
                ([6.93538142702e12, 2.87277394746e12], 50, False),
                ([-8.08055555556, -8.38833333333], 2, False),
            ),
            section="Lesson 5: One step by hand",
        ),
        Mistake(
            "tests the gradient's length",
            "You compare the gradient's length with the tolerance. This exercise compares each "
            "entry by itself.",
            [
                ends_at(
                    ([173.99691358, 345.884773663], 5, True),
                    ([97.3592592593, 109.318518519], 3, False),
                    ([168.0, 361.0], 0, True),
                    ([168.031889022, 360.292421816], 22, True),
                    ([173.99691358, 345.884773663], 5, True),
                    ([167.040177419, 362.707684816], 10, True),
                    ([7.91944444444, 8.27833333333], 2, False),
                ),
                lambda right, *args: (np.full(4, 3.5), ..., True),  # on both of CLOSE_CALLS
            ],
        ),
        Mistake(
            "cap passes for converged",
            "A run that used up max_steps while still on a slope is reported as converged.",
            only_flag_is(True),
        ),
        Mistake(
            "last step not checked",
            "A run that reaches level ground on its very last step has converged. Look at the "
            "gradient once more before giving up.",
            only_flag_is(False),
        ),
        Mistake(
            "negative slopes pass for level",
            "You stop while an entry of the gradient is large and negative. Compare the entries' "
            "sizes, without their signs.",
            shows=outcome(
                lambda trial, weights, steps, converged: (
                    converged
                    and steps < trial.args[5]
                    and slopes(trial, weights).max() <= 1
                    and slopes(trial, weights).min() < -1
                )
            ),
            id="negative-slopes-pass-for-flat",
        ),
        Mistake(
            "stops when one entry is small",
            "You stop when one entry of the gradient is small but another is not. All must be.",
            shows=outcome(
                lambda trial, weights, steps, converged: (
                    converged
                    and steps < trial.args[5]
                    and abs(slopes(trial, weights)).min() <= 1 < abs(slopes(trial, weights)).max()
                )
            ),
        ),
    ],
    hints=(
        "Look before each step. There are two reasons to stop, and level ground comes first.",
        "The ground is level when the largest absolute entry of the gradient is at most\n"
        "tolerance. A step takes alpha times the gradient away from the weights.",
        "A `while True` loop: get the gradient, return if it is level, return if the steps are\n"
        "used up, and otherwise update the weights and the count.",
    ),
)

EXERCISES = [
    DESIGN_MATRIX,
    MATRIX_GRADIENT,
    STANDARDISE,
    CONVERT_BACK,
    STEPS_NEEDED,
    BEST_RATE,
    UNTIL_FLAT,
]
