"""Exercises of ps4_house_prices.

Students can read this file. Expected values come from the library or are plain numbers, and the
mistakes are told from those values: no answer is written here.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib import (
    KING_COUNTY_FEATURES,
    Scaler,
    design_matrix,
    king_county,
    least_squares,
    matrix_gradient,
    ridge,
    rmse,
    train_test_split,
    two_houses,
)
from course_lib.checker import Case, Exercise, Mistake
from course_lib.checker.compare import agrees, as_items, as_numbers
from course_lib.checker.exercise import Function
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

SPLIT_FIRST = "Lesson 8: Split first"
PRICING = "Lesson 8: Pricing a new house"
MOMENTUM = "Lesson 10: Momentum"
PENALTY = "Lesson 11: A penalty on large weights"


def recorded(cases: Sequence[Case], *results: Any) -> Function:
    """A mistake given as its result on each of the cases."""

    def gives(right: Any, *args: Any) -> Any:
        return next(
            r for case, r in zip(cases, results, strict=True) if agrees(right, case.expected, 0.0)
        )

    return gives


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


def numbered_houses(m: int, features: int) -> tuple[Array, Array]:
    sizes = np.arange(1.0, m + 1)
    return sizes if features == 1 else np.column_stack([sizes, sizes % 3]), 100 * sizes


SPLITS = [
    Case((*numbered_houses(10, 1), 0.3, 0), split_facts(7, 3)),
    Case((*numbered_houses(12, 2), 0.4, 1), split_facts(7, 5)),
    Case((*numbered_houses(44, 2), 0.2, 5), split_facts(35, 9)),
    Case((*numbered_houses(41, 2), 0.2, 7), split_facts(33, 8)),
]

SPLIT = Exercise(
    name="split_rows",
    section=SPLIT_FIRST,
    parameters=("x", "y", "test_fraction", "seed"),
    off_limits=("train_test_split",),
    probe=read_split,
    cases=SPLITS[:-1],
    # Only copies of editions 1 and 2 ask for rounding to the nearest.
    part_cases={"a fair split": SPLITS[:-1], "rounding": SPLITS},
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
            "The test set should have m * test_fraction rows, rounded as the exercise says, and "
            "training the rest.",
            shows=fails_on("test rows", "training rows"),
        ),
    ],
    hints=(
        "Shuffle the row numbers rather than the data, and every house keeps its own price.",
        "The test set takes m * test_fraction of the shuffled row numbers, rounded to a whole\n"
        "number. The training set takes all the others.",
        "np.random.default_rng(seed).permutation(m) gives the shuffled numbers. Cut them in two\n"
        "with slices, and index both x and y with each half.",
    ),
)

TABLES = [
    np.array([[1.0, 2.0], [2.0, 5.0], [4.0, 3.0]]),
    np.array([[3, 10, 1], [1, 40, 0], [2, 20, 0], [5, 70, 1]]),
    np.array([[0.7], [-0.21], [1.9], [0.333], [1.1]]),
    np.array([[1000], [3000]]),
]
NEW_ROWS = [
    np.array([[3.0, 4.0], [6.0, 1.0]]),
    np.array([[4, 30, 1], [9, 55, 0], [1, 5, 1]]),
    np.array([[2.5], [-0.4]]),
    np.array([[4000], [1500]]),
]
SCALED_SETS = [
    (
        np.array(
            [
                [-1.06904496765, -1.06904496765],
                [-0.267261241912, 1.33630620956],
                [1.33630620956, -0.267261241912],
            ]
        ),
        np.array([[0.534522483825, 0.534522483825], [2.93987366104, -1.87082869339]]),
    ),
    (
        np.array(
            [
                [0.169030850946, -1.09108945118, 1.0],
                [-1.18321595662, 0.218217890236, -1.0],
                [-0.507092552837, -0.654653670708, -1.0],
                [1.52127765851, 1.52752523165, 1.0],
            ]
        ),
        np.array(
            [
                [0.845154254729, -0.218217890236, 1.0],
                [4.22577127364, 0.872871560944, -1.0],
                [-1.18321595662, -1.30930734142, 1.0],
            ]
        ),
    ),
    (
        np.array(
            [
                [-0.0906016918817],
                [-1.36687939486],
                [1.59240187248],
                [-0.605320281984],
                [0.47039949624],
            ]
        ),
        np.array([[2.43390365467], [-1.63335495922]]),
    ),
    (np.array([[-1.0], [1.0]]), np.array([[2.0], [-0.5]])),
]


def by_itself(table: Array) -> Array:
    return Scaler.fit(table).transform(table)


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
    cases=[
        Case((train, test), z) for train, test, z in zip(TABLES, NEW_ROWS, SCALED_SETS, strict=True)
    ],
    mistakes=[
        Mistake(
            "scaler fitted on test rows too",
            "Your means and standard deviations come from both sets together, so the test rows "
            "leak into training. Measure the training rows only.",
            lambda right, train, test: np.split(by_itself(np.vstack(right)), [len(train)]),
        ),
        Mistake(
            "test rows scaled by their own scaler",
            "The test rows are scaled by their own mean and standard deviation, so the same house "
            "would get different numbers in the two sets. Use the training rows' for both.",
            lambda right, train, test: (right[0], by_itself(test)),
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
    (design_matrix(two_houses()[0]), two_houses()[1], np.array([200, 100]), 0.5),
]
PENALISED_GRADIENTS = [
    np.array([-466.666666667, -200.0]),
    np.array([-10.175, -105.8, -3.175]),
    np.array([-1.1048066, -2.5062]),
    np.array([100.0, 0.0]),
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

PENALISED = Exercise(
    name="penalised_gradient",
    section=PENALTY,
    parameters=("X", "y", "weights", "penalty"),
    off_limits=("ridge_gradient",),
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
        "Along one weight, only that weight's own square changes, and the slope of t**2 is 2t.\n"
        "Along b the penalty does not change at all.",
        "Work out the ordinary gradient. Then add the penalty's part to every entry but the last:\n"
        "the slice [:-1] picks those out.",
    ),
)


THREE_HOUSES = design_matrix([1.0, 2.0, 3.0]), np.array([300.0, 500.0, 600.0])
FOUR_HOUSES = design_matrix(TABLES[1][:, ::2]), np.array([7, -2, 4, 1])
FIVE_HOUSES = design_matrix(TABLES[2]), np.array([3.0, 1.0, 4.0, 1.0, 5.0])

BATCH_RUNS = [
    Case(
        (*THREE_HOUSES, np.array([0.0, 0.0]), 0.1, 0.0, 2, [np.array([2, 0, 1])]),
        np.array([154.0, 69.5]),
    ),
    Case(
        (*FOUR_HOUSES, np.array([1, -2, 3]), 0.02, 0, 1, [np.array([1, 3, 0, 2])]),
        np.array([0.73253888, -1.986896, 2.88531744]),
    ),
    Case(
        (
            *FIVE_HOUSES,
            np.array([0.4, -1.0]),
            0.3,
            0.0,
            3,
            [np.array([4, 1, 0, 3, 2]), np.array([2, 4, 3, 0, 1])],
        ),
        np.array([2.11822453627, 0.968159186224]),
    ),
    Case(
        (*THREE_HOUSES, np.array([0.0, 0.0]), 0.1, 0.5, 2, [np.array([2, 0, 1])]),
        np.array([206.5, 92.0]),
    ),
    Case(
        (
            *FIVE_HOUSES,
            np.array([0.4, -1.0]),
            0.2,
            0.9,
            2,
            [np.array([0, 3, 4, 2, 1]), np.array([1, 2, 0, 4, 3])],
        ),
        np.array([3.18050775958, 2.50685552013]),
    ),
]
# Every batch is alike, so that a slip in cutting them is not charged to the momentum as well.
TWICE = design_matrix([1.0, 2.0, 1.0, 2.0]), np.array([300.0, 500.0, 300.0, 500.0])
MOMENTUM_RUNS = [
    Case((*TWICE, np.array([0.0, 0.0]), 0.1, 0.5, 2, [np.arange(4)]), np.array([140.25, 86.25])),
    Case(
        (*TWICE, np.array([10.0, -5.0]), 0.1, 0.9, 2, [np.arange(4), np.arange(4)]),
        np.array([329.95184375, 191.9299375]),
    ),
]

BATCHES = Exercise(
    name="train_in_batches",
    section="Lesson 10: Mini-batches",
    parameters=("X", "y", "weights", "alpha", "beta", "batch_size", "orders"),
    off_limits=("minibatch_step", "minibatch_epoch", "momentum_step", "momentum_descent"),
    cases=BATCH_RUNS,
    part_cases={"mini-batches": BATCH_RUNS[:3], "momentum": MOMENTUM_RUNS},
    mistakes=[
        Mistake(
            "short batch dropped",
            "The rows that are left over at the end of an epoch are never used. They make a last, "
            "shorter batch.",
            recorded(
                BATCH_RUNS,
                np.array([105.0, 45.0]),
                np.array([0.73253888, -1.986896, 2.88531744]),
                np.array([1.92044434182, 0.6861089412]),
                np.array([105.0, 45.0]),
                np.array([4.01503977832, 2.80489255601]),
            ),
        ),
        Mistake(
            "not the batch's mean",
            "Each step needs the mean gradient of its own batch: divide by the number of rows that "
            "are really in it, which is smaller in a short last batch.",
            [
                recorded(
                    BATCH_RUNS,
                    np.array([129.5, 57.25]),
                    np.array([0.73253888, -1.986896, 2.88531744]),
                    np.array([2.05557757514, 0.880018638391]),
                    np.array([182.0, 79.75]),
                    np.array([3.37370825174, 2.67702766673]),
                ),
                recorded(
                    BATCH_RUNS,
                    np.array([92.0, 41.0]),
                    np.array([0.894761105, -2.0064515, 2.9597063025]),
                    np.array([1.73318654526, 0.432413790178]),
                    np.array([127.0, 56.0]),
                    np.array([3.27531340474, 1.97600257825]),
                ),
                recorded(
                    BATCH_RUNS,
                    np.array([208.0, 89.0]),
                    np.array([0.73253888, -1.986896, 2.88531744]),
                    np.array([2.94631860662, 1.76505398884]),
                    np.array([313.0, 134.0]),
                    np.array([-1.52851220297, 0.188784468448]),
                ),
            ],
        ),
        Mistake(
            "every row in every step",
            "Each of your steps uses all the houses. A step sees only its batch's rows of X and y.",
            recorded(
                BATCH_RUNS,
                np.array([149.111111111, 68.0]),
                np.array([0.65588785125, -2.01236346375, 2.85935887688]),
                np.array([2.11056138518, 0.929050526814]),
                np.array([200.777777778, 91.3333333333]),
                np.array([2.8808215871, 2.22357722183]),
            ),
        ),
        Mistake(
            "order ignored",
            "You take the rows as they stand in X. Cut each batch from the epoch's `order`, and "
            "use those row numbers to index X and y.",
            recorded(
                BATCH_RUNS,
                np.array([174.5, 76.5]),
                np.array([0.5092592, -2.04082336, 2.81346464]),
                np.array([2.30899711073, 0.9888318197]),
                np.array([207.0, 96.5]),
                np.array([2.90560616626, 2.71397412462]),
            ),
        ),
        Mistake(
            "velocity not kept",
            "beta makes no difference to your steps. Each step has to keep a share of the one "
            "before it, so the velocity starts at zero only once.",
            recorded(
                BATCH_RUNS + MOMENTUM_RUNS,
                np.array([154.0, 69.5]),
                np.array([0.73253888, -1.986896, 2.88531744]),
                np.array([2.11822453627, 0.968159186224]),
                np.array([154.0, 69.5]),
                np.array([2.07116430242, 0.84873963245]),
                np.array([107.75, 66.25]),
                np.array([160.17584375, 87.455125]),
            ),
            section=MOMENTUM,
        ),
        Mistake(
            "velocity reset each epoch",
            "Your first epoch is right, but the next starts from rest. The velocity carries over "
            "from one epoch to the next.",
            recorded(
                BATCH_RUNS + MOMENTUM_RUNS,
                np.array([154.0, 69.5]),
                np.array([0.73253888, -1.986896, 2.88531744]),
                np.array([2.11822453627, 0.968159186224]),
                np.array([206.5, 92.0]),
                np.array([1.10297958503, 0.683439247317]),
                np.array([140.25, 86.25]),
                np.array([191.85696875, 106.874875]),
            ),
            section=MOMENTUM,
        ),
    ],
    hints=(
        "Lesson 10's epoch, with each plain step replaced by a momentum step, once for each order.",
        "A batch is a slice of the order. Its gradient is the mean gradient of those rows of X\n"
        "and y. The velocity changes first, and the weights then move by the new velocity.",
        "Set the velocity before any loop. One loop goes over the orders, and one inside it over\n"
        "range(0, m, batch_size). Return the weights after both.",
    ),
)

PRICES = [
    Case(
        (NEW_ROWS[0], np.array([2.0, 3.0]), np.array([0.5, 2.0]), np.array([90.0, -8.0, 400.0])),
        np.array([576.0, 1128.0]),
    ),
    Case(
        (
            NEW_ROWS[1],
            np.array([3.0, 40.0, 0.5]),
            np.array([1.7, 21.0, 0.6]),
            np.array([5, 2, -3, 7]),
        ),
        np.array([6.48879551821, 28.5756302521, -4.71568627451]),
    ),
    Case(
        (NEW_ROWS[2], np.array([0.76]), np.array([0.71]), np.array([0.37, -1.25])),
        np.array([-0.34323943662, -1.85450704225]),
    ),
    Case(
        (np.array([[3000], [1500]]), np.array([2000]), np.array([1000]), np.array([250, 500])),
        np.array([750.0, 375.0]),
    ),
]

PRICE = Exercise(
    name="price_houses",
    section=PRICING,
    parameters=("x_new", "mean", "std", "weights"),
    cases=PRICES,
    mistakes=[
        Mistake(
            "new input not scaled",
            "The weights were learnt on scaled features, but you apply them to the raw ones. "
            "Scale the new houses first.",
            recorded(
                PRICES,
                np.array([638.0, 932.0]),
                np.array([84.0, 162.0, 19.0]),
                np.array([-0.325, -1.398]),
                np.array([750500.0, 375500.0]),
            ),
        ),
        Mistake(
            "new input scaled by its own scaler",
            "You scale the new houses by their own mean and standard deviation. Use the ones that "
            "are passed in, which the model was trained with.",
            recorded(
                PRICES,
                np.array([302.0, 498.0]),
                np.array([3.86852711189, 20.2581219695, -3.12664908138]),
                np.array([-0.88, -1.62]),
                np.array([750.0, 250.0]),
            ),
        ),
        Mistake(
            "new input only half scaled",
            "Scaling has two parts: take away the mean, and then divide by the standard deviation.",
            [
                recorded(
                    PRICES,
                    np.array([482.0, 776.0]),
                    np.array([-9.5, 68.5, -74.5]),
                    np.array([-0.6062, -1.6792]),
                    np.array([250500.0, -124500.0]),
                ),
                recorded(
                    PRICES,
                    np.array([924.0, 1476.0]),
                    np.array([16.6218487395, 38.7086834734, 5.41736694678]),
                    np.array([0.0528169014085, -1.45845070423]),
                    np.array([1250.0, 875.0]),
                ),
                recorded(
                    PRICES,
                    np.array([290.0, 584.0]),
                    np.array([73.8669467787, 151.866946779, 8.86694677871]),
                    np.array([-0.721056338028, -1.79405633803]),
                    np.array([750000.0, 375000.0]),
                ),
            ],
        ),
        Mistake(
            "b left out",
            "Every price is out by exactly b, the last of the weights.",
            lambda right, x, mean, std, weights: right - weights[-1],
        ),
        Mistake(
            *VARIANCE,
            recorded(
                PRICES,
                np.array([758.0, 1844.0]),
                np.array([4.51808566564, 21.6153167149, -0.785604437854]),
                np.array([0.0271275540567, -2.10141836937]),
                np.array([500.25, 499.875]),
            ),
            section="Lesson 7: Standardising",
        ),
        Mistake(
            "ones column first",
            "You treat the first weight as b. In this course b is the last.",
            recorded(
                PRICES,
                np.array([274.0, -374.0]),
                np.array([13.4383753501, 4.08263305322, 13.4803921569]),
                np.array([-2.69338028169, 2.41225352113]),
                np.array([750.0, 0.0]),
            ),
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
    cases=[
        Case(
            (np.array([200.0, 300.0, 700.0]), np.array([300.0, 600.0]), np.array([310.0, 570.0])),
            (22.360679775, 158.113883008),
        ),
        Case(
            (np.array([7, -2, 4, 1, 1]), np.array([3, 9, 2]), np.array([4, 5, 2])),
            (2.38047614285, 3.95474398666),
        ),
        Case(
            (np.array([0.7, 0.12]), np.array([0.3, 0.9, 1.4, 0.2]), np.array([0.5, 0.4, 1.0, 0.1])),
            (0.339116499156, 0.5648893697),
        ),
        Case((np.array([350, 450]), np.array([300, 500]), np.array([310, 490])), (10.0, 100.0)),
    ],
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
    ],
    hints=(
        "Two rivals sit the same test. One is the model; the other gives one answer for all\n"
        "houses.",
        "RMSE is the square root of the mean of (prediction - price)**2. The baseline's\n"
        "prediction is the mean of y_train.",
        "The same expression twice, both times with y_test: once with the predictions, and once\n"
        "with a single number in their place.",
    ),
)


def made_up_sales(m: int, features: int) -> tuple[Array, Array]:
    k = np.arange(1.0, m + 1)
    x = np.column_stack([k * (c + 2) % (7 + 2 * c) + k / (c + 2) for c in range(features)]).round(1)
    return x, (100 + 9 * x[:, 0] * x[:, -1] + k * 37 % 23 * 4).round()


HANDED = train_test_split, ridge  # so each setting is a penalty
EXPERIMENTS = [
    Case((*made_up_sales(10, 1), 0, *HANDED, [0.0]), ([73.7870346091], 290.194573735)),
    Case(
        (*made_up_sales(12, 2), 3, *HANDED, [0.5, 0.0]),
        ([65.6782640291, 24.3884541247], 167.446508872),
    ),
    Case(
        (*made_up_sales(21, 3), 8, *HANDED, [0.1, 3.0, 1.0]),
        ([191.081474863, 503.661445364, 384.930109355], 651.653790367),
    ),
]

EXPERIMENT = Exercise(
    name="run_experiment",
    section="Lesson 8: The whole program",
    parameters=("x", "y", "seed", "split_function", "train_function", "settings"),
    cases=EXPERIMENTS,
    mistakes=[
        Mistake(
            "scaler fitted on test rows too",
            "The test rows help to set the mean and the standard deviation. Split first, and "
            "measure those on the training rows alone.",
            recorded(
                EXPERIMENTS,
                ([73.7870346091], 290.194573735),
                ([74.9615988665, 24.3884541247], 167.446508872),
                ([199.009200509, 520.617019585, 408.304335742], 651.653790367),
            ),
            section=SPLIT_FIRST,
        ),
        Mistake(
            "features not standardised",
            "You train on the features in their original units. `train_function` needs them "
            "standardised, and the test rows must then be scaled in the same way.",
            recorded(
                EXPERIMENTS,
                ([73.7870346091], 290.194573735),
                ([33.1339808216, 24.3884541247], 167.446508872),
                ([171.512960076, 257.33400492, 191.39325635], 651.653790367),
            ),
            section="Lesson 8: Training",
        ),
        Mistake(
            "test rows scaled by their own scaler",
            "The test rows are scaled by their own mean and standard deviation. The weights "
            "belong to the training rows' ruler, so use that one for both.",
            recorded(
                EXPERIMENTS,
                ([368.355095262], 290.194573735),
                ([128.823972237, 121.98054679], 167.446508872),
                ([275.031656865, 533.319004166, 437.435355914], 651.653790367),
            ),
            section=PRICING,
        ),
        Mistake(
            "training error reported",
            "These errors are on the rows that the models were trained on. Price the test rows.",
            recorded(
                EXPERIMENTS,
                ([54.4433315966], 290.194573735),
                ([69.3316112355, 39.1634536085], 167.446508872),
                ([83.2102912769, 253.665282545, 177.567345354], 651.653790367),
            ),
            section="Lesson 8: Training error against test error",
        ),
        Mistake(
            "baseline taken from the test prices",
            "Your errors are right, but the baseline guesses the mean test price, which nobody "
            "knows in advance. It guesses the mean training price.",
            recorded(
                EXPERIMENTS,
                ([73.7870346091], 71.0),
                ([65.6782640291, 24.3884541247], 165.765564042),
                ([191.081474863, 503.661445364, 384.930109355], 626.026964276),
            ),
            section="Lesson 8: Measuring the error",
        ),
    ],
    hints=(
        "The test rows stand for houses that are not for sale yet. Put them aside before you\n"
        "measure anything, and bring them out only to be priced.",
        "Split. Scale both sets by the training rows. Add the ones. Train, price the test rows,\n"
        "and measure the misses.",
        "The split and the scaling happen once, before the loop. Each turn of the loop trains\n"
        "one model and appends one error. The baseline needs no model.",
    ),
)

CURVED = made_up_sales(12, 2)[0]
PRODUCTS = [
    Case((*made_up_sales(10, 2), 3), (0, 1, 31.360670034), tolerance=1e-6),
    Case((*made_up_sales(14, 3), 5), (0, 2, 35.0771065086), tolerance=1e-6),
    Case(
        (CURVED, (CURVED[:, 1] ** 2 * 3 + np.arange(12) * 5 % 7).round(), 4),
        (1, 1, 2.60061291721),
        tolerance=1e-6,
    ),
]

PRODUCT = Exercise(
    name="best_product",
    section="Lesson 11: Choosing columns",
    parameters=("x", "y", "m_val"),
    cases=PRODUCTS,
    mistakes=[
        Mistake(
            "judged on the training rows",
            "This is the training error, which rewards a column for fitting noise. Measure each "
            "model on the first m_val rows, which it has not seen.",
            recorded(PRODUCTS, (0, 1, 22.8675087512), (0, 2, 22.9098730484), (1, 1, 1.7103572908)),
        ),
        Mistake(
            "trained on the validation rows too",
            "Your models are trained on every row, so the validation rows are not new to them. "
            "Train only on the rows from m_val on.",
            recorded(PRODUCTS, (0, 1, 14.9634026347), (0, 1, 13.3100533602), (1, 1, 1.70581290216)),
        ),
        Mistake(
            "squares left out",
            "You never try a column times itself. Let j equal i too.",
            recorded(PRODUCTS, (0, 1, 31.360670034), (0, 2, 35.0771065086), (0, 1, 43.2796987396)),
        ),
    ],
    hints=(
        "This is assignment 1's search of a grid. The grid holds pairs of column numbers, and a\n"
        "pair's cost is its validation error.",
        "For one pair, the table is x with x[:, i] * x[:, j] beside it. The slice [m_val:] takes\n"
        "the training rows, and [:m_val] the validation rows.",
        "Two loops, one inside the other. Start each turn from x itself, so that products do\n"
        "not pile up. Keep the lowest error so far, with its i and j.",
    ),
)

# Only copies of editions 1 and 2 have beat_the_line.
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
    section="Lesson 11: A line that bends",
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

LEFT_OUT_ERRORS = [
    Case((*THREE_HOUSES, 0.0), 86.6025403784),
    Case((*THREE_HOUSES, 0.5), 132.287565553),
    Case((*FIVE_HOUSES, 0.1), 1.42842018327),
    Case((*FOUR_HOUSES, 2), 5.61437758081),
]

LEFT_OUT = Exercise(
    name="left_out_error",
    section="Lesson 11: A validation set",
    parameters=("X", "y", "penalty"),
    cases=LEFT_OUT_ERRORS,
    mistakes=[
        Mistake(
            "the house is not left out",
            "This is the training error: each house is priced by a model that has seen it. "
            "`np.delete` returns a new array, and it is that one which `ridge` must be given.",
            lambda right, X, y, penalty: rmse(X @ ridge(X, y, penalty), y),
            section="Lesson 11: Underfitting and overfitting",
        ),
        Mistake(
            "penalty left out",
            "The penalty makes no difference to your result. Pass it on to `ridge`.",
            recorded(LEFT_OUT_ERRORS, 86.6025403784, 86.6025403784, 1.7452823105, 14.2302494708),
            section=PENALTY,
        ),
        Mistake(
            "root not taken",
            "This is the mean squared miss. Its square root is in the prices' units.",
            lambda right, *args: right**2,
            section="Lesson 8: Measuring the error",
        ),
        Mistake(
            "root taken for each house",
            "This is the mean size of the misses. Square them all, take the mean, and only then "
            "take one square root.",
            recorded(LEFT_OUT_ERRORS, 83.3333333333, 116.666666667, 1.2547207067, 5.35933049924),
            section="Lesson 8: Measuring the error",
        ),
    ],
    hints=(
        "Each house takes a turn at being the whole validation set.",
        "For house i, the weights come from all the rows but i. Its miss is row i of X times\n"
        "those weights, minus y[i].",
        "A loop over the row numbers, with one call of `ridge` in it, keeps each house's miss.\n"
        "After the loop comes the RMSE of those misses.",
    ),
)

EXERCISES = [
    SPLIT,
    SCALE_SETS,
    BATCHES,
    PRICE,
    ERRORS,
    EXPERIMENT,
    PRODUCT,
    PENALISED,
    LEFT_OUT,
    CONTEST,
]
