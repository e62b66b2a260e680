"""Answers to the exercises of the lessons as a learner might write them, and what is said."""

import linecache

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib import compute_gradient
from course_lib.checker import CheckFailed, require
from course_lib.checker.catalogue import all_exercises

# exercise: {the mistake's name: the body of the function}
WRONG = {
    "in_thousands": {"multiplied instead of divided": "return dollars * 1000"},
    "draw_houses": {
        "axes exchanged": "ax = plt.subplots()[1]; ax.scatter(y, x); return ax",
        "no separate points": "ax = plt.subplots()[1]; ax.plot(x, y); return ax",
        "a label missing": "ax = plt.subplots()[1]; ax.scatter(x, y); return ax",
        "not the axes": "figure, ax = plt.subplots(); ax.scatter(x, y); return figure",
        "returns nothing": "plt.scatter(x, y)",
    },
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
    },
    "difference_from_mean": {
        "sign reversed": "return np.mean(values) - values",
        "mean of two values only": "return values - sum(values) / 2",
        "prints instead of returning": "print(values - np.mean(values))",
    },
    "line_through": {
        "run over rise": "w = (x2 - x1) / (y2 - y1); return w, y1 - w * x1",
        "brackets missing": "w = y2 - y1 / x2 - x1; return w, y1 - w * x1",
        "size left out of b": "w = (y2 - y1) / (x2 - x1); return w, y1 - w",
        "b is a house's price": "return (y2 - y1) / (x2 - x1), y1",
    },
    "price_in_dollars": {
        "price left in thousands": "return w * (square_feet / 1000) + b",
        "b left in thousands": "return w * square_feet + b",
    },
    "affordable_sizes": {"undone in the wrong order": "return budgets / w - b"},
    "compute_residuals": {"sign reversed": "return y - (w * x + b)"},
    "mean_absolute_error": {
        "sign dropped too late": "return np.abs(np.mean(w * x + b - y))",
        "halved": "return np.sum(np.abs(w * x + b - y)) / (2 * len(x))",
    },
    "typical_miss": {
        "undone in the wrong order": "return np.sqrt(cost) * 2",
    },
    "central_slope": {
        "run is h": "return (f(at + h) - f(at - h)) / h",
    },
    "one_house_gradient": {
        "sign reversed": "r = price - w * size - b; return r * size, r",
        "multiplied by w": "r = w * size + b - price; return r * w, r",
    },
    "my_model": {"b added to the size": "return w * (x + b)"},
    "my_cost": {
        "two houses only": "return np.sum((w * x + b - y) ** 2) / 4",
        "not halved": "return np.mean((w * x + b - y) ** 2)",
        "squared after adding": "return np.sum(w * x + b - y) ** 2 / (2 * len(x))",
    },
    "my_gradient": {
        "sign reversed": "r = y - w * x - b; return np.mean(r * x), np.mean(r)",
        "product of the means": "r = w * x + b - y; return r.mean() * x.mean(), r.mean()",
    },
    "my_descent": {
        "slope taken at the start every time": """
            dj_dw, dj_db = compute_gradient(x, y, w, b)
            path = [(w - k * alpha * dj_dw, b - k * alpha * dj_db) for k in range(1, num_iters + 1)]
            return *path[-1], [np.mean((w * x + b - y) ** 2) / 2 for w, b in path], path""",
        "the step is not kept": """
            return w, b, [np.mean((w * x + b - y) ** 2) / 2] * num_iters, [(w, b)] * num_iters""",
        "history noted before the update": """
            costs, path = [], []
            for _ in range(num_iters):
                costs.append(np.mean((w * x + b - y) ** 2) / 2)
                w, b = np.array([w, b]) - alpha * np.array(compute_gradient(x, y, w, b))
                path.append([w, b])
            return w, b, costs, path""",
    },
    "one_step": {
        "gradient recomputed between the updates": """
            w -= alpha * compute_gradient(x, y, w, b)[0]
            b -= alpha * compute_gradient(x, y, w, b)[1]
            return w, b""",
        "slopes swapped": """
            dj_db, dj_dw = compute_gradient(x, y, w, b)
            return w - alpha * dj_dw, b - alpha * dj_db""",
    },
    "descend": {
        "only one step": """
            for _ in range(num_iters):
                position = start - alpha * slope(start)
            return position""",
    },
    "product_entry": {
        "loop over the rows": "return sum(A[i][k] * B[k][j] for k in range(A.shape[0]))",
        "never summed": "return A[i] * B[:, j]",
        "whole product": "return np.dot(A, B)",
        "row and column swapped": "return (A @ B)[j, i]",
        "row with row": "return A[i] @ B[j]",
        "one pair of entries": "return A[i][j] * B[i][j]",
    },
    "matrix_cost": {
        "over m, not 2m": "return np.mean((X @ weights - y) ** 2)",
        "columns counted as examples": "r = X @ weights - y; return r @ r / (2 * len(weights))",
        "never summed": "r = X @ weights - y; return r * r / (2 * len(y))",
    },
    "largest_safe_rate": {
        "eigenvalues of X": "return 2 / np.linalg.eigvalsh(X)[-1]",
        "every eigenvalue": "return 2 / np.linalg.eigvalsh(X.T @ X / len(X))",
        "gentlest direction": "return 2 / min(np.linalg.eigvalsh(X.T @ X / len(X)))",
        "second eigenvalue": "return 2 / np.linalg.eigvalsh(X.T @ X / len(X))[1]",
        "summed for mean": "return 2 / max(np.linalg.eigvalsh(X.T @ X))",
    },
    "share_within": {
        "fraction taken for dollars": "return np.mean(abs(y - predictions) <= fraction)",
        "not averaged": "return abs(y - predictions) <= y * fraction",
        "signs kept": "return np.mean(predictions <= y * (1 + fraction))",
        "count for share": "return sum(abs(predictions - y) <= fraction * y)",
        "limit left out": "return np.mean(abs(predictions - y) / y < fraction)",
    },
    "price_new_house": {
        "new input not scaled": "return w_z * square_metres * 10.764 + b_z",
        "square metres taken for square feet": (
            "return b_z + w_z * (square_metres - np.mean(x_train)) / np.std(x_train)"
        ),
    },
    "correlation": {
        "products returned": "z = lambda v: (v - v.mean()) / v.std(); return z(first) * z(second)",
        "not divided": "return np.mean((first - first.mean()) * (second - second.mean()))",
        "means not subtracted": "return np.mean(first / first.std() * second / second.std())",
    },
}

# Slips in Python, which no catalogue lists: (exercise, body, words in the checker's own account)
SLIPS = [
    ("price_per_square_foot", "return y * 1000 / x * 1000", "brackets"),
    ("line_through", "return (y2 - y1) / (x2 - x1)", "2 values"),
    ("line_through", "w = (y2 - y1) / (x2 - x1); return y1 - w * x1, w", "order"),
    ("affordable_sizes", "return budgets - b / w", "brackets"),
    ("typical_miss", "return (2 * cost) ** 1 / 2", "brackets"),
    ("central_slope", "return f(at + h) - f(at - h) / (2 * h)", "brackets"),
    ("central_slope", "return (f(at + h) - f(at - h)) / 2 * h", "brackets"),
    ("one_step", "return [w, b] - 0.01 * np.array(compute_gradient(x, y, w, b))", "the numbers"),
]

RIGHT = [
    ("to_square_metres", "return x * 92.9"),
    ("to_square_metres", "return x * 1000 / 10.764"),
    ("price_per_square_foot", "return [y[i] * 1000 / (x[i] * 1000) for i in range(len(x))]"),
    ("line_through", "w = (y1 - y2) / (x1 - x2); return [w, y2 - w * x2]"),
    ("price_in_dollars", "return w * square_feet + 1000 * b"),
    ("typical_miss", "return (cost * 2) ** 0.5"),
    ("one_house_gradient", "return compute_gradient([size], [price], w, b)"),
    ("product_entry", "return sum(a * b for a, b in zip(A[i], B.T[j]))"),
    ("largest_safe_rate", "return 2 * len(X) / np.linalg.norm(X, 2) ** 2"),
    ("share_within", "return sum(abs(predictions - y) / y <= fraction) / len(y)"),
    (
        "price_new_house",
        "return w_z * (square_metres / 0.3048**2 - x_train.mean()) / x_train.std() + b_z",
    ),
]


def answer(name, body):
    namespace = {"np": np, "plt": plt, "compute_gradient": compute_gradient}
    header = f"def {name}({', '.join(all_exercises()[name].parameters)}):"
    source = "\n    ".join([header, *body.splitlines()]) + "\n"
    # As in a notebook, the checker can read the function's source.
    file = f"<answer {len(linecache.cache)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)
    return namespace[name]


@pytest.mark.parametrize(("name", "mistake"), [(n, m) for n in WRONG for m in WRONG[n]])
def test_the_mistake_is_named(name, mistake):
    with pytest.raises(CheckFailed) as failure:
        require(name, answer(name, WRONG[name][mistake]))
    assert failure.value.mistake == mistake


@pytest.mark.parametrize(("name", "body", "words"), SLIPS)
def test_a_slip_in_python_is_explained_without_a_catalogue(name, body, words):
    with pytest.raises(CheckFailed, match=words):
        require(name, answer(name, body))


@pytest.mark.parametrize(("name", "body"), RIGHT)
def test_another_right_answer_passes(name, body, capsys):
    require(name, answer(name, body))
    assert capsys.readouterr().out.startswith("Right: ")
