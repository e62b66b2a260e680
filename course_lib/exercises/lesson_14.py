"""Exercises of lesson 14. Its whole program is in course_lib/lessons/programs/."""

import numpy as np
from numpy.typing import NDArray

from course_lib.checker import Exercise, Mistake, solved
from course_lib.exact import least_squares
from course_lib.inputs import Array

Text = NDArray[np.str_]

rng = np.random.default_rng(14)


def complete_rows(table: Text) -> list[int]:
    return [i for i, row in enumerate(table) if "NA" not in row]


def slopes_by_group(x: Array, y: Array, groups: Text) -> dict[str, float]:
    masks = {str(name): groups == name for name in np.unique(groups)}
    return {name: float(least_squares(x[rows], y[rows])[0]) for name, rows in masks.items()}


def resampled_predictions(x_train: Array, y_train: Array, x_new: Array, draws: NDArray) -> Array:
    fits = (least_squares(x_train[rows], y_train[rows]) for rows in draws)
    return np.array([x_new @ w + b for w, b in fits])


EXERCISES = [
    Exercise(
        name="complete_rows",
        section="Lesson 14: Missing values",
        parameters=("table",),
        cases=solved(
            complete_rows,
            [
                (np.array([["3750", "male"], ["NA", "NA"], ["3250", "female"], ["3475", "NA"]]),),
                (np.array([["NA", "1", "2"], ["3", "4", "5"], ["6", "NA", "7"]]),),
                (np.array([["a"], ["b"], ["c"], ["NA"], ["e"]]),),
            ],
        ),
        library_version=complete_rows,
        mistakes=[
            Mistake(
                "the incomplete rows",
                "Those are the rows that do have a missing value. Keep the others.",
                lambda right, table: [i for i in range(len(table)) if i not in right],
            ),
            Mistake(
                "rows for row numbers",
                "Those are the rows themselves. Return their numbers, such as [0, 2].",
                shows=lambda trial: np.array_equal(
                    trial.result, trial.args[0][trial.case.expected]
                ),
            ),
            Mistake(
                "a mask for row numbers",
                "That is the right mask. np.arange(len(table))[mask] turns it into row numbers.",
                shows=lambda trial: np.array_equal(
                    trial.result, np.all(trial.args[0] != "NA", axis=1)
                ),
            ),
        ],
        hints=(
            "Go through the rows, and note the number of each one that is complete.",
            'Row i is complete if "NA" not in table[i].',
            "Start with an empty list. Loop over range(len(table)), with an if and an append.",
        ),
    ),
    Exercise(
        name="slopes_by_group",
        section="Lesson 14: A slope that changes sign",
        parameters=("x", "y", "groups"),
        cases=solved(
            slopes_by_group,
            [
                (
                    np.array([14.0, 18.0, 15.0, 21.0]),
                    np.array([5000.0, 3500.0, 5400.0, 4100.0]),
                    np.array(["Gentoo", "Adelie", "Gentoo", "Adelie"]),
                ),
                (*rng.normal(5, 2, (2, 9)), np.array([*"abcabcabc"])),
                (*rng.normal(5, 2, (2, 5)), np.array(["all"] * 5)),
            ],
            tolerance=1e-6,
        ),
        off_limits=("least_squares", "fit"),
        library_version=slopes_by_group,
        mistakes=[
            Mistake(
                "not converted back",
                "Those are the weights for the standardised feature. Divide each by the standard "
                "deviation of its own group's x.",
                lambda right, x, y, groups: {
                    name: slope * x[groups == name].std() for name, slope in right.items()
                },
            ),
            Mistake(
                "all the rows for every group",
                "Every group has the slope of all the rows. Pick out its own x and y with a mask.",
                lambda right, x, y, groups: dict.fromkeys(right, least_squares(x, y)[0]),
            ),
        ],
        hints=(
            "For each name, keep that group's rows, and treat them as a whole data set.",
            "With the group's own x and y: z = (x - mean) / std, and the slope is "
            "np.mean(z * y) / std.",
            "Start with slopes = {}. Loop over np.unique(groups), and set slopes[name] each time.",
        ),
    ),
    Exercise(
        name="resampled_predictions",
        section="Lesson 14: A range from resampling",
        parameters=("x_train", "y_train", "x_new", "draws"),
        cases=solved(
            resampled_predictions,
            [
                (
                    np.array([[180.0], [200.0], [220.0]]),
                    np.array([3400.0, 4000.0, 5200.0]),
                    np.array([[190.0], [210.0], [230.0]]),
                    np.array([[0, 1, 1], [2, 0, 2]]),
                ),
                *(
                    (
                        rng.normal(size=(m, n)),
                        rng.normal(size=m),
                        rng.normal(size=(new, n)),
                        rng.integers(m, size=(draws, m)),
                    )
                    for m, n, new, draws in [(9, 2, 1, 3), (14, 3, 2, 4)]
                ),
            ],
            tolerance=1e-6,
        ),
        library_version=resampled_predictions,
        mistakes=[
            Mistake(
                "the same rows every time",
                "Every model was fitted to all the rows, so they all agree. Fit each one to "
                "x_train[rows] and y_train[rows].",
                lambda right, x, y, x_new, draws: resampled_predictions(
                    x, y, x_new, np.tile(np.arange(len(y)), (len(draws), 1))
                ),
            ),
            Mistake(
                "targets not drawn",
                "The features were drawn but the targets were not, so each bird has another's "
                "mass. Use the same rows of both.",
                lambda right, x, y, x_new, draws: np.vstack(
                    [
                        resampled_predictions(x[rows], y, x_new, np.arange(len(y))[None])
                        for rows in draws
                    ]
                ),
            ),
        ],
        hints=(
            "Each draw is a training set of its own. Fit a new model to it, and predict.",
            "model = LinearRegression().fit(x_train[rows], y_train[rows]), and then "
            "model.predict(x_new).",
            "Start with an empty list. `for rows in draws:` fit and append. Return np.array of it.",
        ),
    ),
]
