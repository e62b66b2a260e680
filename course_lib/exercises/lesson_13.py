"""Exercises of lesson 13."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from course_lib.checker import Exercise, Mistake, solved
from course_lib.checker.trial import Trial
from course_lib.exact import least_squares
from course_lib.gradient import numerical_gradient
from course_lib.inputs import Array
from course_lib.matrix import design_matrix
from course_lib.scaling import Scaler
from course_lib.steps import momentum_descent

Cost = Callable[[Array, Array, Array], float]

rng = np.random.default_rng(13)


def cost(X: Array, y: Array, weights: Array) -> float:
    return float(np.mean((X @ weights - y) ** 2) / 2)


def cost_with_penalty(X: Array, y: Array, weights: Array) -> float:
    """Another cost, so that the usual formula for the gradient does not pass."""
    return float(np.mean((X @ weights - y) ** 2) / 2 + weights @ weights)


def measured_gradient(cost_function: Cost, X: Array, y: Array, weights: Array) -> Array:
    return numerical_gradient(lambda at: cost_function(X, y, at), weights, h=1e-3)


def split_by_time(times: Array, cut: float) -> tuple[NDArray, NDArray]:
    return np.flatnonzero(times < cut), np.flatnonzero(times >= cut)


def mended_prices(x_train: Array, y_train: Array, x_new: Array) -> Array:
    w, b = least_squares(x_train, y_train)
    return np.asarray(x_new @ w + b)


def with_one_spread(x_train: Array, y_train: Array, x_new: Array, centre: Array) -> Array:
    Z = design_matrix((x_train - x_train.mean(axis=0)) / x_train.std())
    weights = momentum_descent(Z, y_train, 0.3, 0, 500)[-1]
    return design_matrix((x_new - centre.mean(axis=0)) / x_train.std()) @ weights


def exploded(trial: Trial) -> bool:
    return trial.error is None and not np.all(np.abs(trial.result) < 1e12)


def sales(m: int, new: int) -> tuple[Array, Array, Array]:
    """Areas and grades with their prices, and some new houses."""
    x = np.column_stack([rng.integers(8, 30, m + new) * 100.0, rng.integers(5, 12, m + new)])
    return x[:m], (x[:m] @ [0.2, 60] + rng.normal(0, 30, m)).round(), x[m:]


EXERCISES = [
    Exercise(
        name="measured_gradient",
        section="Lesson 13: Check the gradient",
        parameters=("cost_function", "X", "y", "weights"),
        cases=solved(
            measured_gradient,
            [
                (cost, design_matrix([1.0, 2.0]), np.array([300.0, 500.0]), np.zeros(2)),
                (cost, design_matrix(rng.normal(size=(4, 2))), *np.split(rng.normal(size=7), [4])),
                (cost_with_penalty, rng.normal(size=(4, 4)), *rng.normal(size=(2, 4))),
            ],
            tolerance=1e-6,
        ),
        off_limits=("numerical_gradient", "matrix_gradient"),
        library_version=measured_gradient,
        mistakes=[
            Mistake(
                "divided by h",
                "The two costs are 2h apart, one h on each side. Divide by (2 * h).",
                lambda right, *args: 2 * right,
            ),
            Mistake(
                "brackets missing",
                "`rise / 2 * h` divides by 2 and then multiplies by h. Write rise / (2 * h).",
                lambda right, *args: right * 1e-6,
            ),
            Mistake(
                "every weight nudged at once",
                "All your slopes are the same, because every weight moved together. Move only "
                "weight j, with an array that is zero everywhere else.",
                lambda right, *args: np.full(len(right), right.sum()),
            ),
            Mistake(
                "earlier nudges kept",
                "Each slope includes the ones before it. Make a fresh array of zeros for each "
                "weight, inside the loop.",
                lambda right, *args: np.cumsum(right),
            ),
        ],
        hints=(
            "For each weight in turn, work out the cost twice: a little above, and a little below.",
            "Slope j is the cost at weights + nudge, minus the cost at weights - nudge, over 2h.",
            "Loop over j. Inside: make the nudge, call cost_function twice, and append the slope.",
        ),
    ),
    Exercise(
        name="safe_standardise",
        section="Lesson 13: A cost that is nan from the start",
        parameters=("x",),
        cases=solved(
            lambda x: Scaler.fit(x).transform(x),
            [
                (np.array([[1000.0, 7.0], [3000.0, 7.0]]),),
                (np.array([[0.0, 2.0, 5.5], [0.0, 4.0, 1.5], [0.0, 9.0, 2.0]]),),
                (rng.normal(3, 2, (5, 2)),),
            ],
            tolerance=1e-6,
        ),
        off_limits=("Scaler.fit",),
        library_version=lambda x: Scaler.fit(x).transform(x),
        mistakes=[
            Mistake(
                "divided by zero",
                "The constant column is still 0 / 0. Change its standard deviation to 1 before "
                "you divide.",
                shows=lambda trial: (
                    np.array_equal(
                        np.isnan(trial.result).all(axis=0), np.ptp(trial.args[0], axis=0) == 0
                    )
                    and (trial.right or bool(np.isnan(trial.result).any()))
                ),
            ),
            Mistake(
                "one mean for every column",
                "You subtracted the mean of the whole table. Each column needs its own: axis=0.",
                lambda right, x: (x - x.mean()) / Scaler.fit(x).std,
            ),
        ],
        hints=(
            "Standardise as usual, but look at the standard deviations before you divide by them.",
            "std = np.std(x, axis=0), and then every 0 in it becomes 1.",
            "One line makes std, one changes it with a mask, and one returns (x - mean) / std.",
        ),
    ),
    Exercise(
        name="split_by_time",
        section="Lesson 13: A forecast: split by time",
        parameters=("times", "cut"),
        cases=solved(
            split_by_time,
            [
                (np.array([10, 11, 12, 13, 14]), 13),
                (np.array([2015, 2011, 2014, 2012, 2014, 2013]), 2014),
                (np.array([0.5, 7.25, 3.0, 1.5]), 2.0),
            ],
        ),
        library_version=split_by_time,
        mistakes=[
            Mistake(
                "masks for row numbers",
                "Those are the right masks. Use each to pick from np.arange(len(times)).",
                shows=lambda trial: np.array_equal(
                    trial.result, [trial.args[0] < trial.args[1], trial.args[0] >= trial.args[1]]
                ),
            ),
            Mistake(
                "times for row numbers",
                "Those are the times. Return the row numbers, which can pick from any column.",
                lambda right, times, cut: (times[right[0]], times[right[1]]),
            ),
            Mistake(
                "the cut counted as earlier",
                "A row whose time is exactly the cut is not before it, so it is a later row.",
                lambda right, times, cut: split_by_time(times, cut + 1e-9),
            ),
            Mistake(
                "the cut left out",
                "A row whose time is exactly the cut is in neither of your sets. Use >=.",
                lambda right, times, cut: (right[0], np.flatnonzero(times > cut)),
            ),
        ],
        hints=(
            "Nothing is shuffled. Each row's own time decides which set it joins.",
            "With rows = np.arange(len(times)), the earlier ones are rows[times < cut].",
            "One line makes the row numbers. One returns two selections from them.",
        ),
    ),
    Exercise(
        name="mended_prices",
        section="Lesson 13: A repair of your own",
        parameters=("x_train", "y_train", "x_new"),
        cases=solved(mended_prices, [sales(8, 2), sales(10, 1), sales(15, 4)], tolerance=1e-6),
        off_limits=("fit", "least_squares"),
        library_version=mended_prices,
        mistakes=[
            Mistake(
                "the run explodes",
                "The run explodes, although the rate is fine. So the steps are too long for "
                "another reason. How does this gradient compare with a measured one?",
                shows=exploded,
            ),
            Mistake(
                "one spread for every column",
                "The run no longer explodes, but it stalls before it has learned from the second "
                "feature. Print np.std(Z, axis=0). What should the features' entries be?",
                [
                    lambda right, x, y, x_new: with_one_spread(x, y, x_new, centre=x),
                    lambda right, x, y, x_new: with_one_spread(x, y, x_new, centre=x_new),
                ],
            ),
            Mistake(
                "new rows centred on their own mean",
                "Training is right now. But price one house by itself, and then a different one. "
                "Why do they cost the same?",
                lambda right, x, y, x_new: right - right.mean() + y.mean(),
            ),
        ],
        hints=(
            "One fault makes the cost explode, one makes it stall, and one comes after training.",
            "The gradient is a mean. Each column has its own spread. New rows are scaled with "
            "the training rows' mean and spread.",
            "Look at the call of np.std, the end of the update, and the line that makes z_new.",
        ),
    ),
]
