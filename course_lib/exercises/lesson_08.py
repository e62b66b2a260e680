"""Exercises of lesson 8."""

import numpy as np

from course_lib.checker import Exercise, Mistake, solved
from course_lib.checker.compare import as_numbers
from course_lib.checker.trial import Trial
from course_lib.evaluation import rmse, train_test_split
from course_lib.fitting import fit
from course_lib.inputs import Array

SQUARE_FEET_IN_A_SQUARE_METRE = 10.764
SOLVERS = ("numpy.polyfit", "numpy.linalg.lstsq", "numpy.linalg.solve")


def standardised_line(area: float, x_train: Array, w_z: float, b_z: float) -> float:
    return w_z * (area - x_train.mean()) / x_train.std() + b_z


def price_new_house(square_metres: float, x_train: Array, w_z: float, b_z: float) -> float:
    return standardised_line(SQUARE_FEET_IN_A_SQUARE_METRE * square_metres, x_train, w_z, b_z)


def train(x: Array, y: Array) -> tuple[float, float]:
    line = fit(x, y)
    return line.w, line.b


def scores(y: Array, predictions: Array) -> tuple[float, float]:
    """Unlike rmse and r_squared, this accepts the predictions of a line that has diverged."""
    with np.errstate(all="ignore"):
        squared_error = np.mean((predictions - y) ** 2)
    return np.sqrt(squared_error), 1 - squared_error / np.var(y)


def price_range(x: Array, y: Array, size: float, width: float) -> Array:
    return np.percentile(y[np.abs(x - size) <= width], [10, 50, 90])


def share_within(y: Array, predictions: Array, fraction: float) -> float:
    return float(np.mean(np.abs(predictions - y) <= fraction * y))


def split_at(x: Array, y: Array, order: np.ndarray, cut: int) -> tuple[Array, Array, Array, Array]:
    return x[order[cut:]], x[order[:cut]], y[order[cut:]], y[order[:cut]]


def shuffled(y: Array, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(y))


def loses_the_pairs(trial: Trial) -> bool:
    """Whether all the values come back, but not each x with its own y."""
    x, y = trial.args[:2]
    if not isinstance(trial.result, tuple | list) or len(trial.result) != 4:
        return False
    new_x, new_y = np.concatenate(trial.result[:2]), np.concatenate(trial.result[2:])
    complete = sorted(new_x) == sorted(x) and sorted(new_y) == sorted(y)
    return complete and set(zip(new_x, new_y, strict=True)) != set(zip(x, y, strict=True))


def stops_short(trial: Trial) -> bool:
    """From (0, 0) in a round bowl, an unfinished run is at one share of both w and b."""
    line = as_numbers(trial.result)
    if line is None or line.shape != (2,):
        return False
    shares = line / trial.case.expected
    return bool(0.001 < shares[0] < 1.001 and np.isclose(*shares))


def stalls(trial: Trial) -> bool:
    """On large raw areas, a safe rate finds the best line through (0, 0), and b hardly moves."""
    x, y = trial.args
    if x.max() < 1000:
        return True
    line = as_numbers(trial.result)
    if line is None or line.shape != (2,):
        return False
    return bool(np.isclose(line[0], x @ y / (x @ x), rtol=0.01) and abs(line[1]) < 0.01 * y.mean())


def diverges(trial: Trial) -> bool:
    """Small areas may be safe at a rate that large ones are not, so only those are asked."""
    if trial.args[0].max() < 1000:
        return True
    if trial.error:  # the library's gradient refuses weights that have overflowed
        return isinstance(trial.error, ValueError) and str(trial.error).startswith("weights[")
    line = as_numbers(trial.result)
    return line is not None and line.shape == (2,) and not np.abs(line).max() < 1e20


AREAS = np.array([1180.0, 2570, 770, 1960, 1680, 5420, 1715, 1060, 1780, 1890, 3560])
PRICES = np.array([222.0, 538, 180, 604, 510, 1225, 258, 292, 230, 323, 662]) * 1000


EXERCISES = [
    Exercise(
        name="my_split",
        section="Lesson 8: Split first",
        parameters=("x", "y", "test_fraction", "seed"),
        off_limits=("train_test_split",),
        library_version=train_test_split,
        cases=solved(
            train_test_split,
            [
                (AREAS[:5], PRICES[:5], 0.4, 0),
                (AREAS[:7], PRICES[:7], 0.2, 3),
                (AREAS, PRICES, 0.25, 11),
            ],
        ),
        mistakes=[
            Mistake(
                "not shuffled",
                "You cut the rows in the order in which they came. If the file is sorted, the two "
                "sets are then different kinds of house. Shuffle the row numbers first.",
                [
                    lambda right, x, y, *_: split_at(x, y, np.arange(len(y)), len(right[1])),
                    lambda right, x, y, *_: split_at(
                        x, y, np.roll(np.arange(len(y)), len(right[1])), len(right[1])
                    ),
                ],
            ),
            Mistake(
                "prices parted from their houses",
                "Some areas now have another house's price. Shuffle the row numbers once, and use "
                "the same ones for x and for y.",
                shows=loses_the_pairs,
            ),
            Mistake(
                "sets exchanged",
                "You train on the rows that were set aside, and test on the rest.",
                lambda right, *args: (right[1], right[0], right[3], right[2]),
            ),
            Mistake(
                "test rows trained on",
                "Your training set still holds the test rows, so the test would not be fair.",
                [
                    lambda right, x, y, _, seed: (x, right[1], y, right[3]),
                    lambda right, x, y, _, seed: (
                        x[shuffled(y, seed)],
                        right[1],
                        y[shuffled(y, seed)],
                        right[3],
                    ),
                ],
            ),
            Mistake(
                "test rows from the end",
                "That is a fair split too. To get the same houses as the text, take the test rows "
                "from the start of the shuffled order.",
                lambda right, x, y, _, seed: split_at(
                    x, y, np.roll(shuffled(y, seed), len(right[1])), len(right[1])
                ),
            ),
            Mistake(
                "rounded down",
                "Round the number of test rows up, so that even a small file has some.",
                [
                    lambda right, x, y, share, seed: split_at(
                        x, y, shuffled(y, seed), int(share * len(y))
                    ),
                    lambda right, x, y, share, seed: split_at(
                        x, y, shuffled(y, seed), round(share * len(y))
                    ),
                ],
            ),
        ],
        hints=(
            "Shuffle the row numbers, cut that list in two, and pick those rows from x and from y.",
            "The number of test rows is math.ceil(test_fraction * len(y)). Call it cut: then "
            "order[:cut] are the test rows, and order[cut:] the training rows.",
            "Line 1: order = ... Line 2: cut = ... Line 3: test, train = ... Line 4: return "
            "x[train] and three more.",
        ),
    ),
    Exercise(
        name="my_train",
        section="Lesson 8: Training",
        parameters=("x", "y"),
        off_limits=("fit", "least_squares", *SOLVERS),
        library_version=train,
        cases=solved(
            train,
            [
                (np.array([1000.0, 2000.0]), np.array([300_000.0, 500_000.0])),
                (np.array([1.0, 2.0]), np.array([300.0, 500.0])),
                (np.array([80, 95, 104, 112, 125, 135]), np.array([200, 230, 245, 247, 259, 262])),
                (AREAS, PRICES),
            ],
            tolerance=1e-3,  # any sensible stopping rule passes
        ),
        mistakes=[
            Mistake(
                "not converted back",
                "That is the line for the standardised feature. Convert it back to the units of x.",
                lambda right, x, y: (right[0] * x.std(), y.mean()),
                section="Lesson 7: Converting back",
            ),
            Mistake(
                "bias not converted",
                "The weight is right. Your bias is the prediction at the mean x, and not at 0.",
                lambda right, x, y: (right[0], y.mean()),
                section="Lesson 7: Converting back",
            ),
            Mistake(
                "scaled weight used in the bias",
                "The weight is right. The mean is in the units of x, so w multiplies it, not w_z.",
                lambda right, x, y: (right[0], y.mean() - right[0] * x.std() * x.mean()),
                section="Lesson 7: Converting back",
            ),
            Mistake(
                "stopped too soon",
                "You are on the way to the best line, but not there. Use a larger rate or more "
                "steps: on a standardised feature, any rate up to 1 is safe.",
                shows=stops_short,
                section="Lesson 7: When to stop",
            ),
            Mistake(
                "stalled in the valley",
                "Your b has hardly moved, as with lesson 6's apartments. On raw areas, a safe rate "
                "is far too small for b. Standardise x first.",
                shows=stalls,
                section="Lesson 7: Standardising",
            ),
            Mistake(
                "diverged",
                "Your run diverged. Is the design matrix made from the standardised x, is the "
                "rate below 2, and does each step subtract the gradient?",
                shows=diverges,
                section="Lesson 7: The largest safe rate",
            ),
        ],
        hints=(
            "It is lesson 7 from start to end: standardise, descend, convert back.",
            "Z has z and a column of ones, and the gradient is Z.T @ (Z @ weights - y) / len(y). "
            "Descend from zeros, at a rate of 0.1, for a few hundred steps. Then w = w_z / std, "
            "and b = b_z - w * mean.",
            "Get mean and std, then Z. Start the weights at np.zeros(2). In a loop, get the "
            "gradient, break if it is level, and update. Convert weights[0] and weights[1] back.",
        ),
    ),
    Exercise(
        name="my_scores",
        section="Lesson 8: Measuring the error",
        parameters=("y", "predictions"),
        off_limits=("rmse", "r_squared"),
        library_version=scores,
        cases=solved(
            scores,
            [
                (np.array([300.0, 400.0, 500.0]), np.array([310.0, 450.0, 430.0])),
                (np.array([7, -2, 4, 1]), np.array([3, 6, -9, 2])),
                (np.array([0.31, 1.7, 0.2, 5.5, 2.4]), np.array([0.9, 1.13, 0.25, 4.1, 3.33])),
            ],
        ),
        mistakes=[
            Mistake(
                "no square root",
                "Your first result is the mean squared error, in squared units. Take its root.",
                lambda right, *args: (right[0] ** 2, right[1]),
            ),
            Mistake(
                "halved",
                "You divided by 2m, as in the cost. The RMSE uses the plain mean of the squares.",
                lambda right, *args: (right[0] / np.sqrt(2), right[1]),
            ),
            Mistake(
                "root taken too soon",
                "The root of each square is just the size of the miss. Average the squares first.",
                lambda right, y, predictions: (np.abs(predictions - y).mean(), right[1]),
            ),
            Mistake(
                "share left, not share removed",
                "That is the share of the error that is left. R squared is 1 minus that.",
                lambda right, *args: (right[0], 1 - right[1]),
            ),
            Mistake(
                "roots compared",
                "R squared compares the squared errors, before any root is taken.",
                lambda right, *args: (right[0], 1 - np.sqrt(1 - right[1])),
            ),
            Mistake(
                "baseline from the predictions",
                "The baseline knows nothing of your predictions. It compares y with the mean of y.",
                [
                    lambda right, y, p: (right[0], 1 - right[0] ** 2 / p.var()),
                    lambda right, y, p: (right[0], 1 - (right[0] / rmse(y, p.mean())) ** 2),
                    lambda right, y, p: (right[0], 1 - (right[0] / rmse(p, y.mean())) ** 2),
                ],
            ),
        ],
        hints=(
            "Both scores come from two mean squared errors: the model's, and the baseline's.",
            "The RMSE is the root of the model's. R squared is 1 - the model's / the baseline's. "
            "The baseline predicts np.mean(y) for every house.",
            "Line 1: model = np.mean(...). Line 2: baseline = np.mean(...). Line 3: return both.",
        ),
    ),
    Exercise(
        name="share_within",
        section="Lesson 8: Looking at the residuals",
        parameters=("y", "predictions", "fraction"),
        library_version=share_within,
        cases=solved(
            share_within,
            [
                (np.array([100.0, 200.0, 400.0]), np.array([105.0, 120.0, 430.0]), 0.1),
                (np.array([100, 200, 400, 800, 60]), np.array([125, 155, 90, 1200, 200]), 0.25),
                (np.array([2.0, 3.0, 5.0, 7.0]), np.array([1.1, 1.7, 9.5, 7.2]), 0.5),
            ],
        ),
        mistakes=[
            Mistake(
                "signs kept",
                "Every miss in one direction counts as close, however large. Use np.abs.",
                [
                    lambda right, y, p, fraction: np.mean(p - y <= fraction * y),
                    lambda right, y, p, fraction: np.mean(y - p <= fraction * y),
                ],
            ),
            Mistake(
                "count for share",
                "That is how many are close. Divide by the number of houses.",
                lambda right, y, *_: right * len(y),
            ),
            Mistake(
                "per cent for share",
                "That is a percentage. Return a share between 0 and 1.",
                lambda right, *args: 100 * right,
            ),
            Mistake(
                "measured against the prediction",
                "You allowed a fraction of the prediction. Allow a fraction of the true price.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) <= fraction * p),
            ),
            Mistake(
                "fraction taken for dollars",
                "You compared each miss with fraction itself. Allow fraction times the true price.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) <= fraction),
            ),
            Mistake(
                "not averaged",
                "That says which houses are close. np.mean turns it into a share.",
                shows=lambda trial: np.ndim(trial.result) == 1 and trial.result.dtype == bool,
            ),
            Mistake(
                "limit left out",
                "A miss of exactly the allowed size should count as close. Use <=.",
                lambda right, y, p, fraction: np.mean(np.abs(p - y) < fraction * y),
            ),
        ],
        hints=(
            "Ask of each house whether it is close, then find what share of the answers are yes.",
            "A house is close when the size of (prediction - y) is at most fraction times y.",
            "Line 1: close = np.abs(...) <= ... Line 2: return the mean of close.",
        ),
    ),
    Exercise(
        name="price_new_house",
        section="Lesson 8: Pricing a new house",
        parameters=("square_metres", "x_train", "w_z", "b_z"),
        library_version=price_new_house,
        cases=solved(
            price_new_house,
            [
                (100.0, np.array([1000.0, 3000.0]), 250_000.0, 500_000.0),
                (186, np.array([1180, 2570, 770, 1960]), 256_925.3, 541_070.1),
                (47.5, np.array([610.0, 420.5, 975.0]), 31.7, 188.2),
            ],
            tolerance=1e-4,  # 10.764 is rounded, and lesson 1's exact factor is right too
        ),
        mistakes=[
            Mistake(
                "square metres taken for square feet",
                "The model was trained on square feet. Convert the area before you standardise it.",
                lambda right, *args: standardised_line(*args),
            ),
            Mistake(
                "converted the wrong way",
                "A square metre is larger than a square foot, so multiply by 10.764.",
                lambda right, area, *rest: standardised_line(
                    area / SQUARE_FEET_IN_A_SQUARE_METRE, *rest
                ),
            ),
            Mistake(
                "new input not scaled",
                "w_z expects a standardised area. Scale yours with x_train's mean and std.",
                [
                    lambda right, area, x, w, b: w * area * SQUARE_FEET_IN_A_SQUARE_METRE + b,
                    lambda right, area, x, w, b: w * area + b,
                ],
            ),
            Mistake(
                "variance for standard deviation",
                "You divided by the variance. The standard deviation is its square root.",
                lambda right, area, x_train, w_z, b_z: (right - b_z) / x_train.std() + b_z,
                section="Lesson 7: Standardising",
            ),
            Mistake(
                "b left out",
                "That is how far the price is from the average. Add b_z.",
                lambda right, area, x_train, w_z, b_z: right - b_z,
            ),
        ],
        hints=(
            "Put the new area through all that the training areas went through: units, then scale.",
            "z = (square feet - mean of x_train) / std of x_train. The price is w_z * z + b_z.",
            "Three lines: square_feet = ..., then z = ..., then return the line's value at z.",
        ),
    ),
    Exercise(
        name="price_range",
        section="Lesson 8: Pricing a new house",
        parameters=("x", "y", "size", "width"),
        library_version=price_range,
        cases=solved(
            price_range,
            [
                (np.arange(10.0, 15), np.array([900.0, 100, 200, 400, 50]), 12.0, 1.0),
                (AREAS, PRICES, 1800.0, 200.0),
                (AREAS, PRICES, 1200.0, 500.0),
            ],
        ),
        mistakes=[
            Mistake(
                "every house used",
                "Those are the percentiles of all the prices. Keep only the similar houses first.",
                lambda right, x, y, *args: np.percentile(y, [10, 50, 90]),
            ),
            Mistake(
                "sizes for prices",
                "Those are sizes. Choose the rows by x, and then take the values from y.",
                lambda right, x, y, size, width: price_range(x, x, size, width),
            ),
            Mistake(
                "shares for percentages",
                "np.percentile counts from 0 to 100. Ask for 10, and not for 0.1.",
                lambda right, x, y, size, width: np.percentile(
                    y[np.abs(x - size) <= width], [0.1, 0.5, 0.9]
                ),
            ),
            Mistake(
                "ends left out",
                "A house that is exactly `width` away counts as similar. Use >= and <=.",
                lambda right, x, y, size, width: price_range(x, y, size, width - 1e-6),
            ),
            Mistake(
                "only one end",
                "Your houses have a limit on one side only. Join two comparisons with &.",
                [
                    lambda right, x, y, size, w: np.percentile(y[x <= size + w], [10, 50, 90]),
                    lambda right, x, y, size, w: np.percentile(y[x >= size - w], [10, 50, 90]),
                ],
            ),
        ],
        hints=(
            "Pick out the prices of the houses of about that size. Then take three percentiles.",
            "A house is similar if x >= size - width and x <= size + width. Put each comparison "
            "in brackets, and join them with &.",
            "    similar = (...) & (...)\n    return np.percentile(y[similar], [...])",
        ),
    ),
]
