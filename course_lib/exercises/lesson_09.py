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


def mend_bedrooms(x: Array) -> Array:
    return np.where((x == 33) & (np.arange(x.shape[1]) == 1), 3.0, x)


def fit_and_predict(x_train: Array, y_train: Array, x_new: Array) -> Array:
    w, b = fit_many(x_train, y_train, 0.3, 500)
    return np.asarray(x_new @ w + b)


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
                "a bias for each feature",
                "Your w is right, but b should be one number. `w * mean` has a product for each "
                "feature, and they must be added up, as `w @ mean` does.",
                lambda right, x, *rest: (
                    right[0],
                    standardised_weights(x, *rest)[1] - right[0] * x.mean(axis=0),
                ),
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
            "Make Z with design_matrix, and one zero for each of its columns. In a for loop, the "
            "gradient is Z.T @ (Z @ weights - y) / len(y). Convert back after the loop.",
        ),
    ),
    Exercise(
        name="mend_bedrooms",
        section="Lesson 9: A mistake in the data",
        parameters=("x",),
        cases=solved(
            mend_bedrooms,
            [
                (np.array([[1180.0, 2.0, 1.0], [1620.0, 33.0, 1.75], [33.0, 1.0, 0.75]]),),
                (np.array([[900.0, 33.0], [6000.0, 11.0], [33.0, 4.0], [2100.0, 33.0]]),),
                (np.array([[2570.0, 5.0, 2.25, 33.0]]),),
            ],
        ),
        library_version=mend_bedrooms,
        mistakes=[
            Mistake(
                "every column changed",
                "You changed a 33 in any column. Only the bedrooms, column 1, are wrong.",
                lambda right, x: np.where(x == 33, 3, x),
            ),
            Mistake(
                "the whole row changed",
                "The whole row has become 3. Name the column too: table[mask, 1].",
                lambda right, x: np.where(x[:, 1:2] == 33, 3, x),
            ),
        ],
        hints=(
            "Copy the table, find the rows that say 33 bedrooms, and change that one column.",
            "The mask for those rows is x[:, 1] == 33.",
            "One line copies. One sets mended[mask, 1]. One returns the copy.",
        ),
    ),
    Exercise(
        name="fit_and_predict",
        section="Lesson 9: Second sitting: better columns",
        parameters=("x_train", "y_train", "x_new"),
        cases=solved(
            fit_and_predict,
            [
                (np.array([[1.0], [2.0]]), np.array([300.0, 500.0]), np.array([[1.2], [4.0]])),
                *(
                    (np.sin(np.outer(range(m), speeds)) * 9, np.arange(m) % 5.0, np.array(new))
                    for m, speeds, new in [
                        (8, [1, 2.3], [[1.0, 7.0], [-2.0, 3.0], [5.0, 4.0]]),
                        (12, [0.7, 1.9, 2.6], [[3.0, 1.0, 8.0], [6.0, -4.0, 2.5]]),
                    ]
                ),
            ],
            tolerance=1e-6,
        ),
        off_limits=("fit", "least_squares"),
        library_version=fit_and_predict,
        mistakes=[
            Mistake(
                "new rows not standardised",
                "These weights belong to standardised features, and you gave them x_new as it "
                "is. Standardise it with the training rows' mean and std.",
                lambda right, x, y, x_new: line_predictions(Scaler.fit(x).transform(x), y, x_new),
            ),
            Mistake(
                "new rows scaled by themselves",
                "You standardised x_new with its own mean and std. The weights were learned with "
                "the training rows' ruler, so use that one.",
                lambda right, x, y, x_new: line_predictions(
                    Scaler.fit(x).transform(x), y, Scaler.fit(x_new).transform(x_new)
                ),
            ),
        ],
        hints=(
            "It is fit_many with another ending: standardise, descend, and then predict.",
            "The gradient is Z.T @ (Z @ weights - y_train) / len(y_train). The predictions are "
            "design_matrix((x_new - mean) / std) @ weights.",
            "Find mean and std with axis=0. Make Z and the zeros. Loop 500 times. Then predict.",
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
            "Call fit_and_predict with the logs as its targets, and convert what it returns.",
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
]
