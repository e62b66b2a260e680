"""Exercises of lesson 9."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.descent import gradient_descent
from course_lib.exact import least_squares
from course_lib.features import one_hot
from course_lib.fitting import fit
from course_lib.inputs import Array, Slope
from course_lib.scaling import Scaler

rng = np.random.default_rng(9)


def fit_many(x: Array, y: Array, alpha: float, steps: int) -> tuple[Slope, float]:
    return Scaler.fit(x).unscale(*standardised_weights(x, y, alpha, steps))


def standardised_weights(x: Array, y: Array, alpha: float, steps: int) -> tuple[Slope, float]:
    z = Scaler.fit(x).transform(x)
    return gradient_descent(z, y, np.zeros(x.shape[1]), 0, alpha, steps)[:2]


def one_scale_for_all(right: object, x: Array, y: Array, alpha: float, steps: int) -> tuple:
    z = (x - x.mean()) / x.std()
    w, b, _, _ = gradient_descent(z, y, np.zeros(x.shape[1]), 0, alpha, steps)
    return w / x.std(), b - np.sum(w / x.std() * x.mean())


def fit_and_predict_log(x_train: Array, y_train: Array, x_new: Array) -> Array:
    return np.exp(fit(x_train, np.log(y_train)).predict(x_new))


def line_predictions(x: Array, y: Array, x_new: Array) -> Array:
    w, b = least_squares(x, y)
    return np.asarray(x_new @ w + b)


EXERCISES = [
    Exercise(
        name="fit_many",
        section="Lesson 9: Many features, same code",
        parameters=("x", "y", "alpha", "steps"),
        cases=solved(
            fit_many,
            [
                (
                    np.array([[1.0, 2.0], [2.0, 2.0], [3.0, 5.0]]),
                    np.array([300.0, 500.0, 640.0]),
                    0.5,
                    1,
                ),
                (rng.normal(4, 2, (6, 3)), rng.normal(9, 3, 6), 0.3, 4),
                (rng.normal(2, 3, (5, 4)), rng.normal(1, 2, 5), 0.17, 9),
            ],
        ),
        off_limits=("fit", "least_squares", "Scaler.unscale"),
        library_version=fit_many,
        mistakes=[
            Mistake(
                "not converted back",
                "Those are the weights for the standardised features. Divide each by its standard "
                "deviation, and then correct the bias.",
                lambda right, *args: standardised_weights(*args),
            ),
            Mistake(
                "bias not converted",
                "Your b is still the price of the average house. Take off each w times its "
                "feature's mean, which is one dot product.",
                lambda right, *args: (right[0], standardised_weights(*args)[1]),
            ),
            Mistake(
                "bias from the standardised weights",
                "The means are in the original units, so the bias needs w after it has been "
                "divided by the standard deviations.",
                lambda right, x, *rest: (
                    right[0],
                    standardised_weights(x, *rest)[1] - right[0] * x.std(axis=0) @ x.mean(axis=0),
                ),
            ),
            Mistake(
                "one scale for every column",
                "You took one mean and one standard deviation for the whole table. Each feature "
                "needs its own: use axis=0.",
                one_scale_for_all,
            ),
        ],
        hints=(
            "There are three parts: standardise each column, descend, and convert back.",
            "w = weights[:-1] / std, and b = weights[-1] - w @ mean. Both mean and std use axis=0.",
            "Make Z with design_matrix, and one zero for each of its columns. Update in a for "
            "loop. Convert back after the loop.",
        ),
    ),
    Exercise(
        name="my_one_hot",
        section="Lesson 9: Location as a category",
        parameters=("values", "categories"),
        cases=solved(
            one_hot,
            [
                (np.array([98004, 98001, 98004]), np.array([98001, 98002, 98004])),
                (np.array([7.0, 2.0, 2.0, 5.0, 7.0]), np.array([7.0, 2.0])),
                (np.array([3]), np.array([1, 3, 8, 4])),
            ],
        ),
        off_limits=("one_hot",),
        library_version=one_hot,
        mistakes=[
            Mistake(
                "a row for each category",
                "Your table is on its side. A design matrix has a row for each house, so each "
                "category must be a column.",
                lambda right, *args: right.T,
            ),
            Mistake(
                "columns from the values",
                "You took the columns from the values themselves. Use the categories that are "
                "given, or a column would mean different things for training and test houses.",
                lambda right, values, categories: one_hot(values, np.unique(values)),
            ),
            Mistake(
                "True and False",
                "The pattern is right, but a model multiplies its columns by weights, so it needs "
                "numbers. Multiply your table by 1.",
                shows=lambda trial: (
                    np.asarray(trial.result).dtype == bool
                    and np.array_equal(trial.result, trial.case.expected)
                ),
            ),
            Mistake(
                "the value for a 1",
                "A column only answers yes or no, so it holds 1, not the value itself.",
                lambda right, values, categories: right * categories,
            ),
        ],
        hints=(
            "Column j answers one question for every house: is its value categories[j]?",
            "Entry [i, j] is 1 if values[i] == categories[j], and otherwise 0.",
            "Start from np.zeros((rows, columns)). Loop over the columns, and fill each one.",
        ),
    ),
    Exercise(
        name="fit_and_predict_log",
        section="Lesson 9: The log of the price",
        parameters=("x_train", "y_train", "x_new"),
        cases=solved(
            lambda x, y, x_new: np.exp(line_predictions(x, np.log(y), x_new)),
            [
                (np.array([[1.0], [2.0]]), np.array([100.0, 200.0]), np.array([[3.0], [4.0]])),
                (rng.normal(size=(7, 2)), rng.uniform(2, 9, 7), rng.normal(size=(3, 2))),
                (rng.normal(size=(9, 3)), rng.uniform(1, 5, 9), rng.normal(size=(1, 3))),
            ],
            tolerance=1e-7,
        ),
        library_version=fit_and_predict_log,
        mistakes=[
            Mistake(
                "logs returned",
                "Those are the logs of the prices. np.exp turns them back into prices.",
                lambda right, *args: np.log(right),
            ),
            Mistake(
                "trained on the prices",
                "The model was trained on the prices themselves. Train it on np.log(y_train).",
                [
                    lambda right, *args: line_predictions(*args),
                    lambda right, *args: np.exp(line_predictions(*args)),
                ],
            ),
        ],
        hints=(
            "The model never sees a price. It learns from logs, so it answers in logs.",
            "The target is np.log(y_train), and np.exp undoes np.log.",
            "One line calls fit. One line calls the model's predict, and converts the result.",
        ),
    ),
    # No current lesson uses this. It is kept because copies of the 1.0.0 lesson still call it.
    Exercise(
        name="explain_gap",
        section="Lesson 9: Reading the weights",
        parameters=("house", "other", "w"),
        cases=solved(
            lambda house, other, w: w * (house - other),
            [
                (np.array([1500.0, 3.0]), np.array([1200.0, 4.0]), np.array([200.0, 10_000.0])),
                (np.array([7, 2, 5]), np.array([3, 4, 6]), np.array([0.37, -1.25, 2.1])),
                (np.array([0.73]), np.array([1.9]), np.array([4.41])),
            ],
        ),
        mistakes=[
            Mistake(
                "added up",
                "That is the whole difference. Keep the features apart: use *, which does not add.",
                lambda right, *args: right.sum(),
            ),
            Mistake(
                "sign reversed",
                "Every sign is reversed. Subtract other from house.",
                lambda right, *args: -right,
            ),
            Mistake(
                "weights left out",
                "Those are the differences in the features. The weights turn them into dollars.",
                lambda right, house, other, w: house - other,
            ),
            Mistake(
                "brackets missing",
                "Only house was multiplied by w. Put brackets round the subtraction.",
                lambda right, house, other, w: w * house - other,
            ),
        ],
        hints=(
            "A weight is dollars for each one more. How many more of each feature has house got?",
            "Entry j is w[j] times (house[j] - other[j]).",
            "One line, on the whole arrays: a subtraction in brackets, and a * with w.",
        ),
    ),
    Exercise(
        name="correlation",
        section="Lesson 9: Optional: correlated features",
        parameters=("first", "second"),
        library_version=lambda first, second: np.corrcoef(first, second)[0, 1],
        cases=solved(
            lambda first, second: np.corrcoef(first, second)[0, 1],
            [
                (np.array([1.0, 2.0, 3.0]), np.array([10.0, 30.0, 20.0])),
                (np.array([3, 1, 2, 5]), np.array([-7, 2, 4, 1])),
                (np.array([0.31, 1.7, 0.2, 5.5, 2.4]), np.array([0.9, 0.13, 0.25, 1.1, 3.33])),
            ],
        ),
        mistakes=[
            Mistake(
                "not averaged",
                "You added up the products. Take their mean.",
                lambda right, first, second: right * len(first),
            ),
            Mistake(
                "not divided",
                "You subtracted the means. Divide each array by its standard deviation too.",
                lambda right, first, second: right * first.std() * second.std(),
            ),
            Mistake(
                "variance for standard deviation",
                "You divided by the variances. A standard deviation is the square root of one.",
                lambda right, first, second: right / (first.std() * second.std()),
                section="Lesson 7: Standardising",
            ),
            Mistake(
                "products returned",
                "Those are the products, one for each house. The correlation is their mean.",
                lambda right, a, b: (a - a.mean()) * (b - b.mean()) / (a.std() * b.std()),
            ),
            Mistake(
                "means not subtracted",
                "Subtract each array's own mean before you multiply.",
                [
                    lambda right, a, b: np.mean(a * b),
                    lambda right, a, b: np.mean(a * b) / (a.std() * b.std()),
                ],
            ),
        ],
        hints=(
            "Put both arrays on the same ruler, then see whether they are high and low together.",
            "It is the mean of z_first * z_second, where each z is (values - mean) / std.",
            "Two lines standardise, each array with its own mean and std. One more takes the mean.",
        ),
    ),
    # No current lesson uses this. It is kept because copies of the 1.0.0 lesson still call it.
    Exercise(
        name="best_degree",
        section="Lesson 11: Underfitting and overfitting",
        parameters=("degrees", "training_errors", "validation_errors"),
        cases=solved(
            lambda degrees, training, validation: degrees[np.argmin(validation)],
            [
                ([1, 2, 3], [130.0, 90.0, 40.0], [220.0, 210.0, 900.0]),
                ([1, 3, 5, 7, 9], [9.1, 7.5, 5.2, 2.4, 0.3], [9.3, 8.4, 7.7, 12.9, 55.0]),
                ([2, 4, 6, 8], [0.6, 0.5, 0.3, 0.1], [0.7, 0.9, 0.8, 3.5]),
            ],
        ),
        mistakes=[
            Mistake(
                "chosen by training error",
                "You chose by the training error, which always favours the highest degree.",
                lambda right, degrees, training, validation: degrees[np.argmin(training)],
            ),
            Mistake(
                "position for degree",
                "That comes from the position in the list. Look the position up in degrees.",
                [
                    lambda right, degrees, *_: degrees.index(right),
                    lambda right, degrees, *_: degrees.index(right) + 1,
                ],
            ),
            Mistake(
                "error for degree",
                "That is the lowest error. Return the degree that achieved it.",
                lambda right, degrees, training, validation: min(validation),
            ),
            Mistake(
                "smallest gap",
                "Two errors can be close and both bad. Choose by the validation error alone.",
                lambda right, degrees, training, validation: degrees[
                    np.argmin(np.subtract(validation, training))
                ],
            ),
        ],
        hints=(
            "Which of the two errors was measured on houses that the model had not seen?",
            "Choose the degree whose validation error is smallest.",
            "Find a position with np.argmin, and return the entry of degrees at that position.",
        ),
    ),
]
