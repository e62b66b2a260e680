"""Lesson 5's whole program: from a file of forty sales to a price."""

from types import SimpleNamespace

from course_lib.data.datasets import king_county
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


def read(found: SimpleNamespace) -> str:
    features, prices = king_county(["sqft_living", "zipcode"])
    here = features[:, 1] == 98038
    sizes, prices = features[here, 0][:40] / 1000, prices[here][:40] / 1000
    return columns_fault(found.my_x, found.my_y, sizes, prices)


def train(found: SimpleNamespace) -> str:
    run = found.my_x, found.my_y, found.my_w, found.my_b
    if is_best(*run):
        return ""
    return line_fault(*run, "The valley floor is long: take more steps, or try a larger rate.")


def watch(found: SimpleNamespace) -> str:
    final = cost(found.my_x, found.my_y, found.my_w, found.my_b)
    return costs_fault(found.my_costs, final, len(found.my_y))


def predict(found: SimpleNamespace) -> str:
    w, b, price = found.my_w, found.my_b, found.my_price
    if same(price, 1000 * (1.2 * w + b), 0.003):
        return ""
    if same(price, 1.2 * w + b, 0.003):
        return "`my_price` is in thousands of dollars. Convert it to dollars."
    if same(price, 1200 * w + b, 0.003) or same(price, 1000 * (1200 * w + b), 0.003):
        return "Your line takes sizes in thousands of square feet, so this house has the size 1.2."
    return "`my_price` is not your line's price for the size 1.2, turned into dollars."


STEPS = [
    Step("read the file", {"my_x": 1, "my_y": 1}, read, "Skip the row of headings."),
    Step("train", {"my_w": 0, "my_b": 0}, train, DIVERGED),
    Step("keep the costs", {"my_costs": 1}, watch, "Start the list empty, in the same cell."),
    Step("predict", {"my_price": 0}, predict),
]
