"""Lesson 8's whole program: from one postcode's sales to a tested price, with any fair split."""

from types import SimpleNamespace

import numpy as np

from course_lib.data.datasets import king_county
from course_lib.evaluation import rmse
from course_lib.lessons.program import Step
from course_lib.lessons.programs.line_faults import (
    DIVERGED,
    columns_fault,
    cost,
    costs_fault,
    is_best,
    line_fault,
    same,
)
from course_lib.plots.labels import number

UNSCALED = f"Is the design matrix made from the standardised areas? If it is, read on.\n{DIVERGED}"


def read(found: SimpleNamespace) -> str:
    features, prices = king_county(["sqft_living", "zipcode"])
    here = features[:, 1] == 98133
    return columns_fault(found.my_x, found.my_y, features[here, 0], prices[here])


def split(found: SimpleNamespace) -> str:
    m, trained, tested = len(found.my_y), len(found.my_y_train), len(found.my_y_test)
    if (len(found.my_x_train), len(found.my_x_test)) != (trained, tested):
        return "A set has more areas than prices, or fewer. Use the same row numbers for both."
    if trained + tested != m:
        return (
            f"Your sets have {trained} and {tested} rows, but there are {m} sales. Each belongs "
            "in exactly one set."
        )
    if not 0.1 <= tested / m <= 0.35:
        return f"You test on {tested} of the {m} rows. Set aside about a fifth of them."
    x = np.append(found.my_x_train, found.my_x_test)
    y = np.append(found.my_y_train, found.my_y_test)
    if not (same(np.sort(x), np.sort(found.my_x)) and same(np.sort(y), np.sort(found.my_y))):
        return (
            "Together, your two sets are not the file's sales. Cut one shuffled order in two, and "
            "keep standardised values under other names."
        )
    if sorted(zip(x, y, strict=True)) != sorted(zip(found.my_x, found.my_y, strict=True)):
        return "The prices have been parted from their houses. Shuffle the row numbers only once."
    if same(y, found.my_y) or same(np.roll(y, tested), found.my_y):
        return "Your rows are still in the file's order. Shuffle before you split."
    return ""


def train(found: SimpleNamespace) -> str:
    x, y, w, b = found.my_x_train, found.my_y_train, found.my_w, found.my_b
    mean, std = x.mean(), x.std()
    if same(np.array([w, b]), np.polyfit(found.my_x, found.my_y, 1), 1e-5):
        return "That is the best line for all the rows. Train on the training rows alone."
    if is_best(x, y, w, b):
        return ""
    if is_best((x - mean) / std, y, w, b):
        return "That is the line for the standardised areas. Convert it back to square feet."
    if same(w, np.polyfit(x, y, 1)[0], 0.005):
        return "`my_w` is right, but `my_b` is not. It is b_z minus `my_w` times the training mean."
    if is_best(x, y, w / std**2, y.mean() - w / std**2 * mean):
        return "To convert the weight back, divide it by the standard deviation."
    if same(w, x @ y / (x @ x), 0.01) and abs(b) < 0.01 * y.mean():
        return "Your bias has hardly moved, as happens on raw areas. Standardise them first."
    return line_fault(x, y, w, b, "On standardised areas, try 200 steps at a rate of 0.1.")


def watch(found: SimpleNamespace) -> str:
    final = cost(found.my_x_train, found.my_y_train, found.my_w, found.my_b)
    return costs_fault(found.my_costs, final, len(found.my_y_train))


def score(found: SimpleNamespace) -> str:
    w, b, y_train, y_test = found.my_w, found.my_b, found.my_y_train, found.my_y_test
    guess = y_train.mean()
    for name, on_test, on_training in [
        ("my_rmse", w * found.my_x_test + b, w * found.my_x_train + b),
        ("my_baseline_rmse", guess, guess),
    ]:
        given, right = getattr(found, name), rmse(y_test, on_test)
        if same(given, right, 1e-5):
            continue
        for value, cause in [
            (rmse(y_train, on_training), "is measured on the training rows. Use the test rows"),
            (right**2, "is a mean squared error. Take its square root"),
            (right / np.sqrt(2), "is halved, like the cost. An RMSE uses the plain mean"),
            (
                np.abs(on_test - y_test).mean(),
                "is the mean miss. Take the root of the mean square",
            ),
            (y_test.std(), "guesses the test rows' mean. Take the mean of the training prices"),
        ]:
            if same(given, value, 1e-5):
                return f"`{name}` {cause}."
        return f"`{name}` is {number(given)}, but on your test rows it should be {number(right)}."
    return ""


def predict(found: SimpleNamespace) -> str:
    if same(found.my_price, 2000 * found.my_w + found.my_b, 0.002):
        return ""
    return "`my_price` is not your line's price. Give the converted line 2000 square feet."


SETS = {"my_x_train": 1, "my_y_train": 1, "my_x_test": 1, "my_y_test": 1}
STEPS = [
    Step("read the file", {"my_x": 1, "my_y": 1}, read, "Skip the row of headings."),
    Step("split", SETS, split),
    Step("train", {"my_w": 0, "my_b": 0}, train, UNSCALED),
    Step("keep the costs", {"my_costs": 1}, watch, "Start the list empty, in the same cell."),
    Step("test", {"my_rmse": 0, "my_baseline_rmse": 0}, score),
    Step("predict", {"my_price": 0}, predict),
]
