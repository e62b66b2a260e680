"""Exercises of ps4_house_prices.

Students can read this file. For work that the library does not contain, the expected values are
plain numbers, and the mistakes are told from those numbers: no answer is written here.
"""

from collections import Counter
from typing import Any

import numpy as np

from course_lib import (
    KING_COUNTY_FEATURES,
    Scaler,
    design_matrix,
    king_county,
    least_squares,
    matrix_gradient,
    rmse,
    train_test_split,
)
from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.checker.compare import agrees, as_items, as_numbers
from course_lib.checker.exercise import Function
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

SPLIT_FIRST = "Lesson 8: Split first"
PRICING = "Lesson 8: Pricing a new house"


def split_facts(training_rows: int, test_rows: int) -> dict[str, Any]:
    """What `read_split` finds in a right split."""
    return {
        "training rows": training_rows,
        "test rows": test_rows,
        "houses used twice": 0,
        "houses left out": 0,
        "houses with another's price": 0,
        "same seed, same split": True,
        "other seed, other test set": True,
        "test rows scattered": True,
    }


def rows_of(*arrays: Array) -> Counter[tuple[float, ...]]:
    return Counter(map(tuple, np.column_stack(arrays).astype(float).tolist()))


def read_split(function: Function, x: Array, y: Array, test_fraction: float, seed: int) -> Any:
    """Any shuffle is allowed, so a split is judged by facts about it."""
    result = function(x, y, test_fraction, seed)
    arrays = [a for a in map(as_numbers, as_items(result) or []) if a is not None and a.ndim]
    if len(arrays) != 4:
        return result
    x_train, x_test, y_train, y_test = arrays
    for features, prices in [(x_train, y_train), (x_test, y_test)]:
        if prices.ndim != 1 or features.shape != (len(prices), *x.shape[1:]):
            return result

    def changes_test_set(other_seed: int) -> bool:
        return rows_of(function(x, y, test_fraction, other_seed)[1]) != test_rows

    used = np.concatenate([x_train, x_test])
    pairs = rows_of(used, np.concatenate([y_train, y_test]))
    real_pairs = rows_of(x, y)
    test_rows = rows_of(x_test)
    tested = np.array([tuple(row) in test_rows for row in np.column_stack([x]).tolist()])
    facts = [
        len(y_train),
        len(y_test),
        (rows_of(used) - rows_of(x)).total(),
        (rows_of(x) - rows_of(used)).total(),
        sum(count for pair, count in pairs.items() if pair not in real_pairs),
        agrees(function(x, y, test_fraction, seed), arrays, 0.0),
        # Two seeds can pick the same few rows by chance, but not thirty seeds.
        any(map(changes_test_set, range(seed + 1, seed + 31))),
        # A fair shuffle all but never leaves 8 rows of 40 in one block.
        len(y) < 40 or min(len(y_test), len(y_train)) < 8 or sum(tested != np.roll(tested, 1)) > 2,
    ]
    return dict(zip(split_facts(0, 0), facts, strict=True))


def fails_on(fact: str, *and_perhaps: str) -> Function:
    """Whether a trial is right, or else wrong in `fact` and at most in the others given."""

    def shows(trial: Trial) -> bool:
        due, found = trial.case.expected, trial.result
        if not isinstance(found, dict):
            return False
        wrong = {key for key in due if not agrees(found.get(key), due[key], 0.0)}
        return not wrong or (fact in wrong and wrong <= {fact, *and_perhaps})

    return shows


def in_pairs(trial: Trial) -> bool:
    due = trial.case.expected
    lengths = [len(as_items(part) or []) for part in as_items(trial.result) or []]
    return lengths == [due["training rows"]] * 2 + [due["test rows"]] * 2


def numbered_houses(m: int, features: int) -> tuple[Array, Array]:
    sizes = np.arange(1.0, m + 1)
    return sizes if features == 1 else np.column_stack([sizes, sizes % 3]), 100 * sizes


SPLIT = Exercise(
    name="split_rows",
    section=SPLIT_FIRST,
    parameters=("x", "y", "test_fraction", "seed"),
    off_limits=("train_test_split",),
    probe=read_split,
    cases=[
        Case((*numbered_houses(10, 1), 0.3, 0), split_facts(7, 3)),
        Case((*numbered_houses(12, 2), 0.4, 1), split_facts(7, 5)),
        Case((*numbered_houses(41, 2), 0.2, 7), split_facts(33, 8)),
    ],
    mistakes=[
        Mistake(
            "x and y shuffled separately",
            "Houses end up with other houses' prices. Shuffle the row numbers once, and use that "
            "one order for both x and y.",
            shows=fails_on("houses with another's price"),
        ),
        Mistake(
            "rows in both sets",
            "Some houses are used twice. Every house belongs to exactly one set, once; otherwise "
            "the test can ask about a house that the model was trained on.",
            shows=fails_on("houses used twice", "houses left out", "training rows", "test rows"),
        ),
        Mistake(
            "not shuffled by the seed",
            "The test set is the same whatever the seed. Shuffle before you cut, with a generator "
            "made from the `seed` that is passed in.",
            shows=fails_on("other seed, other test set", "test rows scattered"),
        ),
        Mistake(
            "seed not used",
            "The same seed gives a different split each time. Make the generator from `seed`.",
            shows=fails_on("same seed, same split"),
        ),
        Mistake(
            "wrong number of test rows",
            "The test set should have `round(m * test_fraction)` rows, and training the rest.",
            shows=fails_on("test rows", "training rows"),
        ),
        Mistake(
            "four arrays in another order",
            "The order is x_train, x_test, y_train, y_test: both x arrays come first.",
            shows=in_pairs,
        ),
    ],
    hints=(
        "Shuffle the row numbers rather than the data, and every house keeps its own price.",
        "The test set takes round(m * test_fraction) of the shuffled row numbers, and the\n"
        "training set takes all the others.",
        "np.random.default_rng(seed).permutation(m) gives the shuffled numbers. Cut them in two\n"
        "with slices, and index both x and y with each half.",
    ),
)

TABLES = [
    np.array([[1.0, 2.0], [2.0, 5.0], [4.0, 3.0]]),
    np.array([[3, 10, 1], [1, 40, 0], [2, 20, 0], [5, 70, 1]]),
    np.array([[0.7], [-0.21], [1.9], [0.333], [1.1]]),
]
NEW_ROWS = [
    np.array([[3.0, 4.0], [6.0, 1.0]]),
    np.array([[4, 30, 1], [9, 55, 0], [1, 5, 1]]),
    np.array([[2.5], [-0.4]]),
]


def both_by(scaler: Scaler, x_train: Array, x_test: Array) -> tuple[Array, Array]:
    return scaler.transform(x_train), scaler.transform(x_test)


VARIANCE = (
    "variance instead of standard deviation",
    "You use the variance. The standard deviation is its square root.",
)
SAMPLE_STD = (
    "standard deviation over m - 1",
    "Your standard deviation divides by m - 1. This course divides by m, as `np.std` does.",
)

SCALE_SETS = Exercise(
    name="scale_sets",
    section=SPLIT_FIRST,
    parameters=("x_train", "x_test"),
    cases=solved(
        lambda train, test: both_by(Scaler.fit(train), train, test),
        zip(TABLES, NEW_ROWS, strict=True),
    ),
    mistakes=[
        Mistake(
            "scaler fitted on test rows too",
            "Your means and standard deviations come from both sets together, so the test rows "
            "leak into training. Measure the training rows only.",
            lambda right, *sets: both_by(Scaler.fit(np.vstack(sets)), *sets),
        ),
        Mistake(
            "test rows scaled by their own scaler",
            "The test rows are scaled by their own mean and standard deviation, so the same house "
            "would get different numbers in the two sets. Use the training rows' for both.",
            lambda right, train, test: (right[0], Scaler.fit(test).transform(test)),
        ),
        Mistake(
            "new input not scaled",
            "The test rows are still in their original units. They need the same scaling.",
            lambda right, train, test: (right[0], test),
        ),
        Mistake(
            *VARIANCE,
            lambda right, train, test: [z / train.std(axis=0) for z in right],
            section="Lesson 7: Standardising",
        ),
        Mistake(
            *SAMPLE_STD,
            lambda right, train, test: [z * np.sqrt(1 - 1 / len(train)) for z in right],
            section="Lesson 7: Standardising",
        ),
    ],
    hints=(
        "The test rows stand in for houses that nobody has seen yet, so they may not influence\n"
        "anything that is measured.",
        "Both sets become (x - mean) / std, with each column's mean and std from the training\n"
        "rows.",
        "Measure once, with Scaler.fit or with axis=0, and apply the result twice.",
    ),
)

PENALISED_PROBLEMS = [
    (design_matrix([1.0, 2.0, 4.0]), np.array([300.0, 450, 700]), np.array([100.0, 50.0]), 0.5),
    (design_matrix(TABLES[1][:, :2]), np.array([7.0, -2, 4, 1]), np.array([0.3, -0.1, 2.0]), 3.0),
    (design_matrix(TABLES[2]), np.array([3.0, 1, 4, 1, 5]), np.array([3, -2]), 0.07),
]
PENALISED_GRADIENTS = [
    np.array([-466.666666667, -200.0]),
    np.array([-10.175, -105.8, -3.175]),
    np.array([-1.1048066, -2.5062]),
]


def pull_times(factor: Function) -> Function:
    """The right gradient, with the penalty's part of it multiplied by factor(m)."""

    def gives(right: Array, X: Array, y: Array, weights: Array, penalty: float) -> Array:
        plain = matrix_gradient(X, y, weights)
        return plain + factor(len(y)) * (right - plain)

    return gives


def wrong_only_in_b(trial: Trial) -> bool:
    gradient, due = as_numbers(trial.result), trial.case.expected
    if gradient is None or gradient.shape != due.shape:
        return False
    weights, penalty = trial.args[2:]
    return trial.gave([*due[:-1], gradient[-1]]) and agrees(
        (gradient[-1] - due[-1]) / weights[-1], penalty, 1e-6
    )


FACTOR_MISTAKES = [
    Mistake(
        "summed instead of mean",
        "Your gradient is m times too large: it is the summed gradient. Divide by m for the mean.",
        lambda right, X, *args: right * len(X),
        section="Lesson 6: Summed or mean gradient",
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
    Mistake(
        "integer weights truncated",
        "When `weights` holds whole numbers, your result loses its fractions. An array made by "
        "`np.zeros_like(weights)` or `weights.copy()` can hold only what `weights` holds.",
        lambda right, X, y, weights, *rest: right.astype(weights.dtype),
    ),
]

PENALISED = Exercise(
    name="penalised_gradient",
    section="Lesson 9: Overfitting",
    parameters=("X", "y", "weights", "penalty"),
    cases=[Case(*case) for case in zip(PENALISED_PROBLEMS, PENALISED_GRADIENTS, strict=True)],
    mistakes=[
        *FACTOR_MISTAKES,
        Mistake(
            "penalty left out",
            "This is the ordinary gradient: the penalty makes no difference to it.",
            pull_times(lambda m: 0),
        ),
        Mistake(
            "b penalised",
            "The last weight is penalised too. It is b, which the penalty leaves alone.",
            shows=wrong_only_in_b,
        ),
        Mistake(
            "penalty has the wrong sign",
            "Your penalty rewards large weights. The cost rises as a weight moves away from 0.",
            pull_times(lambda m: -1),
        ),
        Mistake(
            "penalty out by a factor of 2",
            "The penalty's part is out by a factor of 2. The slope of a square brings down a 2, "
            "which cancels the half in front.",
            [pull_times(lambda m: 2), pull_times(lambda m: 0.5)],
            section="Lesson 4: Deriving the gradient",
        ),
        Mistake(
            "penalty divided by m",
            "The penalty's part is divided by m. In this exercise's cost it stands outside the "
            "mean.",
            pull_times(lambda m: 1 / m),
        ),
    ],
    hints=(
        "The slope of a sum is the sum of the slopes: the ordinary gradient, plus that of the\n"
        "penalty.",
        "Along one weight, only that weight's own square changes, and the slope of t^2 is 2t.\n"
        "Along b the penalty does not change at all.",
        "Work out the ordinary gradient. Then add the penalty's part to every entry but the last:\n"
        "the slice [:-1] picks those out.",
    ),
)


def priced(x: Array, weights: Array) -> Array:
    return design_matrix(x) @ weights


def has_a_weight_too_many(trial: Trial) -> bool:
    n = len(trial.args[1])
    return f"(size {n + 1} is different from {n})" in str(trial.error)


PRICE = Exercise(
    name="price_houses",
    section=PRICING,
    parameters=("x_new", "mean", "std", "weights"),
    cases=solved(
        lambda x, mean, std, weights: priced(Scaler(mean, std).transform(x), weights),
        [
            (NEW_ROWS[0], np.array([2.0, 3.0]), np.array([0.5, 2.0]), np.array([90.0, -8, 400])),
            (
                NEW_ROWS[1],
                np.array([3, 40, 0.5]),
                np.array([1.7, 21, 0.6]),
                np.array([5, 2, -3, 7]),
            ),
            (NEW_ROWS[2], np.array([0.76]), np.array([0.71]), np.array([0.37, -1.25])),
        ],
    ),
    mistakes=[
        Mistake(
            "new input not scaled",
            "The weights were learnt on scaled features, but you apply them to the raw ones. "
            "Scale the new houses first.",
            lambda right, x, mean, std, weights: priced(x, weights),
        ),
        Mistake(
            "new input scaled by its own scaler",
            "You scale the new houses by their own mean and standard deviation. Use the ones that "
            "are passed in, which the model was trained with.",
            lambda right, x, mean, std, weights: priced(Scaler.fit(x).transform(x), weights),
        ),
        Mistake(
            "new input only half scaled",
            "Scaling has two parts: take away the mean, and then divide by the standard deviation.",
            [
                lambda right, x, mean, std, weights: priced(x - mean, weights),
                lambda right, x, mean, std, weights: priced(x / std, weights),
                lambda right, x, mean, std, weights: priced(x - mean / std, weights),
            ],
        ),
        Mistake(
            "b left out",
            "Every price is out by exactly b, the last of the weights.",
            lambda right, x, mean, std, weights: right - weights[-1],
        ),
        Mistake(
            *VARIANCE,
            lambda right, x, mean, std, weights: priced((x - mean) / std**2, weights),
            section="Lesson 7: Standardising",
        ),
        Mistake(
            "nothing for b to multiply",
            "`weights` has one entry more than there are features: b. Add the column of ones, or "
            "treat the last weight apart.",
            shows=has_a_weight_too_many,
        ),
        Mistake(
            "ones column first",
            "You treat the first weight as b. In this course b is the last.",
            lambda right, x, mean, std, weights: priced((x - mean) / std, np.roll(weights, -1)),
            section="Lesson 6: The column of ones",
        ),
    ],
    hints=(
        "A new house has to go through exactly what the training houses went through.",
        "z = (x - mean) / std, and the price is the sum of each z times its weight, plus b.",
        "One line scales. Then either add a column of ones and take one matrix product, or split\n"
        "the last weight off from the others.",
    ),
)

ERRORS = Exercise(
    name="error_and_baseline",
    section="Lesson 8: Measuring the error",
    parameters=("y_train", "y_test", "predictions"),
    off_limits=("rmse",),
    cases=solved(
        lambda train, test, predictions: (rmse(test, predictions), rmse(test, train.mean())),
        [
            (np.array([200.0, 300, 700]), np.array([300.0, 600]), np.array([310.0, 570])),
            (np.array([7, -2, 4, 1, 1]), np.array([3, 9, 2]), np.array([4, 5, 2])),
            (np.array([0.7, 0.12]), np.array([0.3, 0.9, 1.4, 0.2]), np.array([0.5, 0.4, 1.0, 0.1])),
        ],
    ),
    mistakes=[
        Mistake(
            "baseline taken from the test prices",
            "Your baseline guesses the mean of the test prices, which nobody knows in advance. It "
            "may use only the training prices.",
            lambda right, train, test, predictions: (right[0], test.std()),
        ),
        Mistake(
            "baseline tested on the training rows",
            "Your baseline is scored on the training prices. Score both on the same test prices.",
            lambda right, train, test, predictions: (right[0], train.std()),
        ),
        Mistake(
            "root not taken",
            "These are mean squared errors. Take the square root, to get back to the prices' "
            "units.",
            lambda right, *args: np.square(right),
        ),
        Mistake(
            "divides by 2m",
            "You divide by 2m, as the cost does. The RMSE uses the plain mean, with no 2.",
            lambda right, *args: right / np.sqrt(2),
        ),
        Mistake(
            "not averaged",
            "The squared misses are added up, but never divided by their number.",
            lambda right, train, test, predictions: np.multiply(right, np.sqrt(len(test))),
        ),
        Mistake(
            "pair swapped",
            "Both numbers are right, but the model's error comes first.",
            lambda right, *args: right[::-1],
        ),
    ],
    hints=(
        "Two rivals sit the same test. One is the model; the other gives one answer for all\n"
        "houses.",
        "RMSE is the square root of the mean of (prediction - price)^2. The baseline's prediction\n"
        "is the mean of y_train.",
        "The same expression twice, both times with y_test: once with the predictions, and once\n"
        "with a single number in their place.",
    ),
)

TARGET = 0.97
CONTEST_FACTS = {
    "one finite price for each new house": True,
    "beats the baseline": True,
    f"error as a fraction of the line's ({TARGET} if lower)": TARGET,
}


def hold_contest(function: Function, seed: int, price_unit: float) -> dict[str, Any]:
    """Train on one part of King County, and compare errors on the rest."""
    x, y = king_county(KING_COUNTY_FEATURES)
    x_train, x_new, y_train, y_new = train_test_split(x, y / price_unit, 0.4, seed)
    predictions = as_numbers(function(x_train, y_train, x_new))
    if (
        predictions is None
        or predictions.shape != y_new.shape
        or not np.isfinite(predictions).all()
    ):
        return {"one finite price for each new house": False}
    w, b = least_squares(x_train, y_train)
    error, line_error = rmse(y_new, predictions), rmse(y_new, np.dot(x_new, w) + b)
    facts = [True, error < rmse(y_new, y_train.mean()), max(error / line_error, TARGET)]
    return dict(zip(CONTEST_FACTS, facts, strict=True))


def last_fact(trial: Trial) -> Any:
    return list(trial.result.values())[-1] if trial.result else None


CONTEST = Exercise(
    name="beat_the_line",
    section="Lesson 9: Overfitting",
    parameters=("x_train", "y_train", "x_new"),
    off_limits=("king_county",),
    probe=hold_contest,
    cases=[Case((0, 1.0), CONTEST_FACTS, "60% of King County to train on, and the rest to price")],
    mistakes=[
        Mistake(
            "no better than the line",
            "Your error is the straight line's own. Training for longer cannot lower it, and nor "
            "can a new column that is a sum of the old ones: the model needs a curve.",
            shows=lambda trial: agrees(last_fact(trial), 1.0, 1e-4),
        ),
        Mistake(
            "not yet 3% better than the line",
            "Your model beats the line, but its error is not yet 3% lower. Try another column.",
            shows=lambda trial: TARGET < last_fact(trial) < 1 - 1e-4,
        ),
        Mistake(
            "no better than the baseline",
            "Your prices are no better than guessing the mean. Do the new houses go through the "
            "same steps as the training houses, scaling included?",
            shows=lambda trial: (
                bool(trial.result) and trial.result.get("beats the baseline") is False
            ),
            section=PRICING,
        ),
    ],
    hints=(
        "An extra square foot adds more to a grand house than to a plain one. A straight line\n"
        "cannot say that, unless you give it a new column that does.",
        "A column made by multiplying two features lets the worth of one depend on the other.\n"
        "Try a few pairs, and compare them on rows that you hold back.",
        "Write a small function that adds your columns to a table. Use it on x_train before\n"
        "`fit`, and on x_new before `predict`.",
    ),
)

EXERCISES = [SPLIT, SCALE_SETS, PENALISED, PRICE, ERRORS, CONTEST]
