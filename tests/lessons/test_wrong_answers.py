"""Answers to the exercises of lessons 1 to 5 as a learner might write them, and what is said."""

import numpy as np
import pytest

from course_lib import compute_gradient
from course_lib.checker import CheckFailed, require
from course_lib.checker.catalogue import all_exercises

# exercise: {the mistake's name: the body of the function}
WRONG = {
    "in_thousands": {"multiplied instead of divided": "return dollars * 1000"},
    "to_square_metres": {
        "thousands forgotten": "return x * 0.3048 * 0.3048",
        "converted as a length": "return x * 304.8",
        "converted the wrong way": "return 1000 * x / 0.3048**2",
        "factor rounded": "return x * 1000 * 0.093",
        "^ for a power": "return x * 1000 * 0.3048 ^ 2",
    },
    "price_per_square_foot": {
        "divided the wrong way round": "return x / y",
        "only one unit converted": "return y * 1000 / x",
        "brackets missing": "return y * 1000 / x * 1000",
    },
    "difference_from_mean": {
        "sign reversed": "return np.mean(values) - values",
        "mean of two values only": "return values - sum(values) / 2",
        "prints instead of returning": "print(values - np.mean(values))",
    },
    "line_through": {
        "run over rise": "w = (x2 - x1) / (y2 - y1); return w, y1 - w * x1",
        "brackets missing": "w = y2 - y1 / x2 - x1; return w, y1 - w * x1",
        "only w returned": "return (y2 - y1) / (x2 - x1)",
        "size left out of b": "w = (y2 - y1) / (x2 - x1); return w, y1 - w",
        "b is a house's price": "return (y2 - y1) / (x2 - x1), y1",
    },
    "price_in_dollars": {
        "price left in thousands": "return w * (square_feet / 1000) + b",
        "b left in thousands": "return w * square_feet + b",
    },
    "affordable_sizes": {"divided before subtracting": "return budgets - b / w"},
    "compute_residuals": {"sign reversed": "return y - (w * x + b)"},
    "mean_absolute_error": {
        "sign dropped too late": "return np.abs(np.mean(w * x + b - y))",
        "halved": "return np.sum(np.abs(w * x + b - y)) / (2 * len(x))",
    },
    "typical_miss": {
        "undone in the wrong order": "return np.sqrt(cost) * 2",
        "cost unchanged": "return (2 * cost) ** 1 / 2",
    },
    "central_slope": {
        "rise not in brackets": "return f(at + h) - f(at - h) / (2 * h)",
        "run is h": "return (f(at + h) - f(at - h)) / h",
        "brackets missing": "return (f(at + h) - f(at - h)) / 2 * h",
    },
    "one_house_gradient": {
        "sign reversed": "r = price - w * size - b; return r * size, r",
        "multiplied by w": "r = w * size + b - price; return r * w, r",
        "pair swapped": "r = w * size + b - price; return r, r * size",
    },
    "one_step": {
        "gradient recomputed between the updates": """
            w -= alpha * compute_gradient(x, y, w, b)[0]
            b -= alpha * compute_gradient(x, y, w, b)[1]
            return w, b""",
        "rate fixed": """
            dj_dw, dj_db = compute_gradient(x, y, w, b)
            return w - 0.01 * dj_dw, b - 0.01 * dj_db""",
        "slopes swapped": """
            dj_db, dj_dw = compute_gradient(x, y, w, b)
            return w - alpha * dj_dw, b - alpha * dj_db""",
    },
    "descend": {
        "only one step": """
            for _ in range(num_iters):
                position = start - alpha * slope(start)
            return position""",
        "one step short": """
            for _ in range(1, num_iters):
                start -= alpha * slope(start)
            return start""",
    },
}

RIGHT = [
    ("to_square_metres", "return x * 92.9"),
    ("to_square_metres", "return x * 1000 / 10.764"),
    ("price_per_square_foot", "return [y[i] * 1000 / (x[i] * 1000) for i in range(len(x))]"),
    ("line_through", "w = (y1 - y2) / (x1 - x2); return [w, y2 - w * x2]"),
    ("price_in_dollars", "return w * square_feet + 1000 * b"),
    ("typical_miss", "return (cost * 2) ** 0.5"),
    ("one_house_gradient", "return compute_gradient([size], [price], w, b)"),
]


def answer(name, body):
    namespace = {"np": np, "compute_gradient": compute_gradient}
    exec(f"def {name}({', '.join(all_exercises()[name].parameters)}): {body}", namespace)
    return namespace[name]


@pytest.mark.parametrize(("name", "mistake"), [(n, m) for n in WRONG for m in WRONG[n]])
def test_the_mistake_is_named(name, mistake):
    with pytest.raises(CheckFailed) as failure:
        require(name, answer(name, WRONG[name][mistake]))
    assert failure.value.mistake == mistake


@pytest.mark.parametrize(("name", "body"), RIGHT)
def test_another_right_answer_passes(name, body, capsys):
    require(name, answer(name, body))
    assert capsys.readouterr().out.startswith("Right: ")
