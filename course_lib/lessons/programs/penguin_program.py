"""Lesson 14's program: from the penguins' file to the mass of a new bird.

The learner chooses the order of the columns, and how many a category gets. Every such table gives
the same predictions, so the later steps are judged against one of them.
"""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from course_lib.evaluation import rmse
from course_lib.exact import least_squares
from course_lib.inputs import Array
from course_lib.lessons.program import Step

FILE = Path("data/penguins.csv")  # beside the lesson
COLUMNS = ["bill length", "bill depth", "flipper length", "species", "species", "sex"]
ALL, FLIPPER = slice(None), slice(2, 3)
NEW_BIRD = np.array([46, 14.5, 214, 0, 1, 0])
HELD_BACK = 70


def penguins() -> tuple[Array, Array]:
    """A table with COLUMNS, and the masses."""
    text = np.loadtxt(FILE, delimiter=",", skiprows=1, dtype=str)
    birds = text[np.all(text != "NA", axis=1)]
    kinds = birds[:, [0, 0, 6]] == ["Chinstrap", "Gentoo", "male"]
    return np.hstack([birds[:, 2:5].astype(float), kinds]), birds[:, 5].astype(float)


def close(value: Array | float, right: Array | float) -> bool:
    """Loose enough for rounding to grams, and for a run that has all but arrived."""
    return bool(np.allclose(value, right, rtol=0.004))


def gives(table: Array, column: Array) -> bool:
    """Whether some weights on the table's columns, and a bias, reproduce the column."""
    w, b = least_squares(table, column)
    return rmse(column, table @ w + b) < 1e-6 * column.std()


def error(trained_on: Array, measured_on: Array, columns: slice = ALL) -> float:
    x, y = penguins()
    train, rows = trained_on.astype(int), measured_on.astype(int)
    w, b = least_squares(x[train, columns], y[train])
    return rmse(y[rows], x[rows, columns] @ w + b)


def read_the_file(found: SimpleNamespace) -> str:
    if not FILE.is_file():
        return "The check cannot find data/penguins.csv. It belongs in a folder beside this lesson."
    _, y = penguins()
    if len(found.masses) > len(y):
        return (
            f"You have {len(found.masses)} birds, but only {len(y)} rows are complete. Leave out "
            "a row if any of its columns is NA, even the sex."
        )
    if len(found.masses) < len(y):
        return f"You have {len(found.masses)} birds, but {len(y)} rows are complete. Keep them all."
    if not close(np.sort(found.masses), np.sort(y)):
        return f"Those are not the masses in grams. They are column 5, and start with {y[0]:.0f}."
    return "" if close(found.masses, y) else "Keep the file's order. Shuffle the row numbers later."


def make_the_columns(found: SimpleNamespace) -> str:
    x, y = penguins()
    if len(found.features) != len(y):
        return f"`features` needs a row for each bird, but its shape is {found.features.shape}."
    if gives(found.features, y):
        return "The mass is among your features. That leaks the target, so leave it out."
    for name, column in zip(COLUMNS, x.T, strict=True):
        if not gives(found.features, column):
            advice = {
                "species": " Use 0/1 columns. One column of 0, 1 and 2 would put them in an order.",
                "sex": ' It needs a 0/1 column. The file says "male" and "female", in lower case.',
            }
            return f"The model cannot read the {name} from your columns.{advice.get(name, '')}"
    if np.any(np.ptp(found.features, axis=0) == 0):
        return "One column is constant, so it cannot be standardised. Add the ones after scaling."
    if not all(gives(x, column) for column in found.features.T):
        return "You have a column too many. Leave out the island and the year, for now."
    return ""


def split(found: SimpleNamespace) -> str:
    sets = [found.test_rows, found.val_rows, found.train_rows]
    if not np.array_equal(np.sort(np.concatenate(sets)), np.arange(len(found.masses))):
        return "Every row number, from 0 up, must be in exactly one of the three sets."
    if len(found.test_rows) != HELD_BACK or len(found.val_rows) != HELD_BACK:
        return f"Hold back {HELD_BACK} rows for the test, and another {HELD_BACK} for validation."
    if any(np.ptp(rows) == len(rows) - 1 for rows in sets):
        return "The file is sorted by species, so these sets hold different birds. Shuffle first."
    return ""


def train(found: SimpleNamespace) -> str:
    first, last = found.history[[0, -1]]
    lowest = error(found.train_rows, found.train_rows) ** 2 / 2
    everything = np.arange(len(found.masses), dtype=float)
    if close(last, lowest):
        return "" if first > last else "Keep the cost of every step, and not only of the last."
    if last > first:
        return "The cost rises. Try a smaller rate. If it rises at every rate, check the signs."
    if close(last, 2 * lowest):
        return "The run is right, but the cost is half the mean squared residual. Divide by 2."
    if close(last, error(everything, everything) ** 2 / 2):
        return "That is the lowest cost for all the birds. Train on train_rows only."
    if close(last, found.masses[found.train_rows.astype(int)].var() / 2):
        return "The cost ends on the baseline's. Print the shape of the residuals: is it flat?"
    ends = f"Your cost ends at {last:,.6g}, and the lowest for your training rows is {lowest:,.0f}."
    if last < lowest:
        return f"{ends} Is yours half the mean squared residual, in grams, on all those rows?"
    if np.any(np.diff(found.history[-2:]) < -1e-9 * last):
        return (
            f"{ends} It is still falling, even if its curve looks level. Take more steps or raise "
            "the rate, and see that each column is standardised."
        )
    return (
        f"{ends} It has stopped falling. Look at the column of ones and the cost, and see that "
        "each column is standardised."
    )


def choose(found: SimpleNamespace) -> str:
    if len(found.val_errors) != 2:
        return "`val_errors` needs two numbers: the flipper's RMSE, and then the whole table's."

    def both(trained_on: Array, measured_on: Array) -> Array:
        return np.array([error(trained_on, measured_on, columns) for columns in (FLIPPER, ALL)])

    right = both(found.train_rows, found.val_rows)
    if close(found.val_errors, right):
        return ""
    for numbers, message in [
        (right[::-1], "The numbers are right. Put the flipper's first."),
        (right**2, "Those are mean squared errors. Take their square roots."),
        (both(found.train_rows, found.train_rows), "Those are training errors. Use val_rows."),
        (both(found.train_rows, found.test_rows), "Those are test errors. Choose by val_rows."),
        (
            both(found.val_rows, found.val_rows),
            "Train on train_rows, and only measure on val_rows.",
        ),
    ]:
        if close(found.val_errors, numbers):
            return message
    if close(found.val_errors[1], right[1]):
        return "The second is right. For the first, train a new model on the flipper length alone."
    return (
        f"The whole table's should be {right[1]:.0f}. Did you convert the weights back, or else "
        "scale the validation rows by the training rows' mean and standard deviation? If you are "
        "close, train for longer."
    )


def test_once(found: SimpleNamespace) -> str:
    if not close(found.test_error, error(found.train_rows, found.test_rows)):
        return "`test_error` is the RMSE on test_rows, of the model with all the features."
    y_train, y_test = (
        found.masses[rows.astype(int)] for rows in (found.train_rows, found.test_rows)
    )
    if not close(found.baseline_error, rmse(y_test, y_train.mean())):
        return "The baseline guesses the mean of the training masses. Measure it on test_rows."
    return ""


def predict(found: SimpleNamespace) -> str:
    x, y = penguins()
    rows = found.train_rows.astype(int)
    w, b = least_squares(x[rows], y[rows])
    right = NEW_BIRD @ w + b
    for mass, message in [
        (right, ""),
        (right + w[5], "That is the mass of a male. She is female."),
        (right - w[4], "That is the mass of an Adelie. She is a Gentoo."),
        (right - w[4] + w[3], "That is the mass of a Chinstrap. She is a Gentoo."),
        (right - b, "You left out the bias."),
    ]:
        if close(found.new_mass, mass):
            return message
    return (
        f"You say {found.new_mass:,.0f} grams. Print a female Gentoo's row of `features`, and "
        "write hers in the same order. Weights for standardised columns need her standardised too."
    )


STEPS = [
    Step("read the file", {"masses": 1}, read_the_file, "Leave out the rows with an NA."),
    Step("make the columns", {"features": 2}, make_the_columns, "Leave out the rows with an NA."),
    Step("split", {"test_rows": 1, "val_rows": 1, "train_rows": 1}, split),
    Step(
        "train",
        {"history": 1},
        train,
        "If the first cost is nan, a column is constant. Otherwise the run exploded: standardise, "
        "divide the gradient by the number of rows, and try a smaller rate.",
    ),
    Step("choose", {"val_errors": 1}, choose),
    Step("test, once", {"test_error": 0, "baseline_error": 0}, test_once),
    Step("answer", {"new_mass": 0}, predict),
]
