"""Exercises of lesson 11."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from course_lib.checker import Exercise, Mistake, solved
from course_lib.evaluation import rmse
from course_lib.exact import least_squares
from course_lib.features import powers
from course_lib.inputs import Array
from course_lib.matrix import design_matrix, matrix_gradient
from course_lib.penalty import ridge, ridge_gradient

rng = np.random.default_rng(11)


def degree_errors(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degree: int
) -> tuple[float, float]:
    w, b = least_squares(powers(x_train, degree), y_train)
    return (
        rmse(y_train, powers(x_train, degree) @ w + b),
        rmse(y_val, powers(x_val, degree) @ w + b),
    )


def choose_penalty(
    X_train: Array, y_train: Array, X_val: Array, y_val: Array, penalties: list[float]
) -> float:
    return min(penalties, key=lambda each: rmse(y_val, X_val @ ridge(X_train, y_train, each)))


def validation_errors(
    tables: Mapping[str, Array], y: Array, train: NDArray, val: NDArray
) -> dict[str, float]:
    fits = {name: least_squares(table[train], y[train]) for name, table in tables.items()}
    return {name: rmse(y[val], tables[name][val] @ w + b) for name, (w, b) in fits.items()}


def two_ideas(m: int, held_back: int) -> tuple:
    area, grade = np.arange(1.0, m + 1), np.arange(m) * 2 % 5 + 5.0
    tables = {"area": area[:, None], "both": np.column_stack([area, grade])}
    rows = np.random.default_rng(m).permutation(m)
    return tables, 10 * area * grade, rows[held_back:], rows[:held_back]


def errors_without_bias(
    right: object, x: Array, y: Array, x_val: Array, y_val: Array, degree: int
) -> tuple[float, float]:
    w, _ = least_squares(powers(x, degree), y)
    return rmse(y, powers(x, degree) @ w), rmse(y_val, powers(x_val, degree) @ w)


def sets_whose_best_is(best: float, penalties: list[float], m: int, n: int) -> tuple:
    """The validation targets are what that penalty's model predicts, give or take a little."""
    X, X_val = design_matrix(rng.normal(size=(m, n))), design_matrix(rng.normal(size=(m - 1, n)))
    y = X @ rng.uniform(2, 5, n + 1) + rng.normal(size=m)
    y_val = X_val @ ridge(X, y, best) + rng.normal(0, 0.01, m - 1)
    return X.round(2), y.round(2), X_val.round(2), y_val.round(2), penalties


EXERCISES = [
    Exercise(
        name="degree_errors",
        section="Lesson 11: A validation set",
        parameters=("x_train", "y_train", "x_val", "y_val", "degree"),
        cases=solved(
            degree_errors,
            [
                (
                    np.array([1.0, 2.0, 3.0]),
                    np.array([300.0, 560.0, 700.0]),
                    np.array([1.5, 4.0]),
                    np.array([400.0, 990.0]),
                    1,
                ),
                (*rng.uniform(1, 4, (2, 6)), *rng.uniform(1, 4, (2, 5)), 2),
                (*rng.uniform(1, 4, (2, 9)), *rng.uniform(1, 4, (2, 7)), 3),
            ],
            tolerance=1e-6,
            scale=1,
        ),
        library_version=degree_errors,
        mistakes=[
            Mistake(
                "fitted to the validation houses",
                "You fitted a second curve to the validation houses, so its error is a training "
                "error too. Price them with the weights from the training houses.",
                lambda right, x, y, x_val, y_val, degree: (
                    right[0],
                    degree_errors(x_val, y_val, x, y, degree)[0],
                ),
            ),
            Mistake(
                "always a line",
                "Those are the errors of a straight line. Fit and predict with powers(x, degree).",
                lambda right, x, y, x_val, y_val, degree: degree_errors(x, y, x_val, y_val, 1),
            ),
            Mistake(
                "bias left out",
                "powers has no column of ones, so a prediction is its table @ w, plus b.",
                errors_without_bias,
            ),
        ],
        hints=(
            "Fit once, to the training houses. Then use those weights on both sets.",
            "The predictions for any sizes are powers(sizes, degree) @ w + b.",
            "Make both tables of powers, call least_squares on the first, and return two rmse "
            "results.",
        ),
    ),
    Exercise(
        name="validation_errors",
        section="Lesson 11: Choosing columns",
        parameters=("tables", "y", "train", "val"),
        cases=solved(
            validation_errors, [two_ideas(6, 2), two_ideas(9, 4), two_ideas(13, 5)], tolerance=1e-6
        ),
        library_version=validation_errors,
        mistakes=[
            Mistake(
                "training errors",
                "Those are the errors on the rows that trained each model. Measure on val.",
                lambda right, tables, y, train, val: validation_errors(tables, y, train, train),
            ),
            Mistake(
                "fitted to every row",
                "The validation rows took part in the fit. Give least_squares only the rows in "
                "train, of both the table and y.",
                lambda right, tables, y, _, val: validation_errors(
                    tables, y, np.arange(len(y)), val
                ),
            ),
        ],
        hints=(
            "For each name: fit to the training rows of its table, and measure on the others.",
            "w, b = least_squares(tables[name][train], y[train]), and the predictions are "
            "tables[name][val] @ w + b.",
            "Start with errors = {}. `for name in tables:` fit, and set errors[name] with rmse.",
        ),
    ),
    Exercise(
        name="my_ridge_gradient",
        section="Lesson 11: A penalty on large weights",
        parameters=("X", "y", "weights", "penalty"),
        cases=solved(
            ridge_gradient,
            [
                (
                    design_matrix([1.0, 2.0]),
                    np.array([300.0, 500.0]),
                    np.array([200.0, 100.0]),
                    0.5,
                ),
                *(
                    (
                        design_matrix(rng.normal(size=(m, n))),
                        rng.normal(size=m),
                        rng.normal(size=n + 1),
                        penalty,
                    )
                    for m, n, penalty in [(5, 2, 0.3), (3, 4, 7.0)]
                ),
            ],
        ),
        off_limits=("ridge_gradient",),
        library_version=ridge_gradient,
        mistakes=[
            Mistake(
                "bias penalised",
                "You penalised the bias too, which would pull every price towards zero. The last "
                "entry of the gradient gets nothing added.",
                lambda right, X, y, weights, penalty: (
                    matrix_gradient(X, y, weights) + penalty * weights
                ),
            ),
            Mistake(
                "penalty subtracted",
                "The penalty raises the cost, so its slope is added. Descent then subtracts the "
                "whole gradient, and that is what shrinks the weights.",
                lambda right, X, y, weights, penalty: 2 * matrix_gradient(X, y, weights) - right,
            ),
            Mistake(
                "wrong multiple of the penalty",
                "The slope of w squared is 2w, and that 2 cancels the half in the cost. What is "
                "left is penalty times w, with no other factor.",
                [
                    lambda right, X, y, w, penalty: ridge_gradient(X, y, w, 2 * penalty),
                    lambda right, X, y, w, penalty: ridge_gradient(X, y, w, penalty / 2),
                    lambda right, X, y, w, penalty: ridge_gradient(X, y, w, penalty / len(y)),
                ],
            ),
            Mistake(
                "the penalty for its slope",
                "The squares belong to the cost. The gradient needs their slopes.",
                [
                    lambda right, X, y, w, penalty, share=share: (
                        matrix_gradient(X, y, w) + share * penalty * np.append(w[:-1] ** 2, 0)
                    )
                    for share in (0.5, 1)
                ],
            ),
        ],
        hints=(
            "Start from the ordinary gradient. Each weight then adds a slope of its own.",
            "Entry j gains penalty * weights[j], except for the last entry.",
            "Store the ordinary gradient, change its slice [:-1], and return it.",
        ),
    ),
    Exercise(
        name="my_ridge",
        section="Lesson 11: A penalty on large weights",
        parameters=("X", "y", "penalty"),
        cases=solved(
            ridge,
            [
                (design_matrix([-1.0, 1.0]), np.array([300.0, 500.0]), 1.0),
                (design_matrix(powers(np.linspace(-1, 1, 6), 3)), np.arange(6.0) ** 2, 0.01),
                (design_matrix(powers([-1, 0.2, 0.5, 1], 2)), np.array([4.0, 1.0, 3.0, 9.0]), 20.0),
            ],
            tolerance=1e-5,
        ),
        off_limits=("ridge", "ridge_gradient"),
        library_version=ridge,
        mistakes=[
            Mistake(
                "no penalty",
                "Those are the best weights with no penalty. Use my_ridge_gradient, and pass the "
                "penalty on to it.",
                lambda right, X, y, penalty: ridge(X, y, 0),
            ),
            Mistake(
                "bias penalised",
                "You penalised the bias too. Call my_ridge_gradient, which leaves it free.",
                lambda right, X, y, penalty: ridge(np.column_stack([X, 0 * y]), y, penalty)[:-1],
            ),
            Mistake(
                "rate not reduced",
                "Your run is right for small penalties, and explodes for a large one. Divide the "
                "rate by (1 + penalty).",
                shows=lambda trial: (
                    trial.right if trial.args[2] < 10 else not np.all(np.abs(trial.result) < 1e12)
                ),
            ),
        ],
        hints=(
            "It is lesson 10's loop with momentum. Only the gradient is new.",
            "velocity = 0.9 * velocity - alpha * gradient, and then weights = weights + velocity.",
            "Work out alpha, and make two arrays of zeros. Loop 2,000 times. Return the weights.",
        ),
    ),
    Exercise(
        name="choose_penalty",
        section="Lesson 11: A penalty on large weights",
        parameters=("X_train", "y_train", "X_val", "y_val", "penalties"),
        cases=solved(
            choose_penalty,
            [
                sets_whose_best_is(0.5, [0.0, 0.5, 10.0], m=4, n=1),
                sets_whose_best_is(3.0, [0.01, 0.1, 1.0, 3.0], m=6, n=2),
                sets_whose_best_is(0.2, [0.2, 9.0, 0.001, 1.5, 40.0], m=8, n=3),
            ],
        ),
        library_version=choose_penalty,
        mistakes=[
            Mistake(
                "judged on the rows that trained it",
                "A model judged on its own training rows always prefers the smallest penalty. "
                "Train on the training set, and measure the error on the validation set.",
                lambda right, *args: min(args[-1]),
            ),
            Mistake(
                "error for penalty",
                "That is the lowest error. Return the penalty that achieved it.",
                lambda right, X, y, X_val, y_val, _: rmse(y_val, X_val @ ridge(X, y, right)),
            ),
            Mistake(
                "position for penalty",
                "That is the position of the best penalty in the list. Return the entry of "
                "penalties at that position.",
                lambda right, *args: args[-1].index(right),
            ),
        ],
        hints=(
            "Train one model for each penalty. Which set of houses can compare them fairly?",
            "A penalty's score is rmse(y_val, X_val @ weights), with the training set's weights.",
            "Collect the scores in a list, and return the entry of penalties at np.argmin of it.",
        ),
    ),
]
