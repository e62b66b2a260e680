"""The commonest slips get their names on exercises that list no mistakes, and only when true."""

from pathlib import Path

import pytest

from course_lib.checker import marking

LOOP = """
m = len(x)
dw = db = 0
for i in range(m):
    miss = w * x[i] + b - y[i]
    dw += miss * x[i]
    db += miss
dw /= m
db /= m
return dw, db
"""
MORE = """
import numpy as np
from course_lib import compute_gradient, matrix_gradient
from course_lib.checker import Exercise, solved

def step(x, y, w, b, alpha):
    dw, db = compute_gradient(x, y, w, b)
    return w - alpha * dw, b - alpha * db

def descend(x, y, w_in, b_in, alpha, steps):
    costs, path = [], []
    for _ in range(steps):
        w_in, b_in = step(x, y, w_in, b_in, alpha)
        costs.append(w_in), path.append(b_in)
    return w_in, b_in, costs, path

x, y = np.array([1.0, 2.0, 4.0]), np.array([3.0, 4.5, 7.1])
CALLS = [(x, y, 1.5, 0.7, 0.1), (x[:2], y[1:], -0.3, 2.1, 0.03)]
X = np.column_stack([x, np.ones(3)])
EXERCISES = [
    Exercise("step", "", ("x", "y", "w", "b", "alpha"), solved(step, CALLS), "abc"),
    Exercise("descend", "", ("x", "y", "w_in", "b_in", "alpha", "steps"),
             solved(descend, [(*call, 3) for call in CALLS]), "abc", parts={"line": slice(2), "history": slice(2, 4)}),
    Exercise("slopes", "", ("X", "y", "weights"),
             solved(matrix_gradient, [(X, y, np.array([0.3, 1.1])), (X, x, x[1:])]), "abc"),
]
"""  # noqa: E501
STEP = """
from course_lib import compute_gradient
def step(x, y, w, b, alpha):
    dw, db = compute_gradient(x, y, w, b)
    return w - alpha * dw, b - alpha * db
"""
DESCEND = """
def descend(x, y, w_in, b_in, alpha, steps):
    w, b, costs, path = w_in, b_in, [], []
    for _ in range(steps):
        w, b = step(x, y, w, b, alpha)
        costs.append(w)
        path.append(b)
    return w, b, costs, path
"""


@pytest.fixture
def said(notebook):
    Path("more_exercises.py").write_text(MORE)

    def said(name, *cells):
        for cell in cells:
            notebook.run(cell)
        return str(notebook.failure(name)).split("\n\n")[0].partition("\n")[2]

    return said


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("dw /= m\ndb /= m\nreturn dw, db", "    return dw / m, db / m", "return inside the loop"),
        ("db += miss", "db = miss", "= for +="),
        ("db += miss", "db =+ miss", "= for +="),
        ("dw /= m\ndb /= m", "    dw /= m\n    db = db / m", "divides inside the loop"),
        ("    miss =", "    db = 0\n    miss =", "starts afresh inside the loop"),
        ("db /= m", "db / m", "result not kept"),
        ("db /= m", "db == db / m", "== for ="),
        ("m = len(x)", "m = len(x)\nw = 2", "parameter overwritten"),
        ("db /= m", "return dw, db\ndb /= m", "lines below return"),
    ],
)
def test_a_slip_is_named_without_the_search_and_beside_another_fault(notebook, old, new, name):
    body = LOOP.replace(old, new)
    assert notebook.failure("gradient", body).mistake == name
    assert notebook.failure("gradient", body.replace("+ b", "+ np.sin(b)")).mistake == name
    with marking():
        assert notebook.failure("gradient", body).mistake == name


@pytest.mark.parametrize(
    "loop",
    [
        "n = 0\nfor i in range(3):\n    n = i + 1",
        "n = 0\nfor i in range(3):\n    n = max(x)",
        "n = 0\nfor i in range(3):\n    w = w / 2\n    n = np.mean(w * x)",
        "n = 0\nfor a in x:\n    n = a * w\n    if a > 0:\n        break",
        "n = 0\nfor i in range(3):\n    n = x[i]\n    n += 1\n    n /= 2",
        "for j in range(2):\n    n = 0\n    for a in x:\n        n += a\n    n /= 3",
        "n = 1\nfor a in x:\n    if a < 99:\n        continue\n    return 0",
    ],
)
def test_a_sound_loop_is_not_blamed_for_a_fault_elsewhere(notebook, loop):
    with marking():
        failure = notebook.failure("cost", f"{loop}\nreturn n * np.sin(x @ y + w + b)")
    assert "loop" not in str(failure)


def test_every_line_that_had_to_move_is_shown(notebook):
    failure = notebook.failure(
        "gradient", LOOP.replace("\ndw /", "\n    dw /").replace("\ndb /", "\n    db /")
    )
    assert [line.number for line in failure.lines] == [8, 9]
    assert "One small change" not in str(failure)


def test_a_loop_that_stops_short_is_named(notebook):
    body = LOOP.replace("range(m)", "range(m - 1)")
    assert notebook.failure("gradient", body).mistake == "loop stops one short"


def test_one_edit_of_a_pair_proves_no_fault(notebook):
    body = "out = []\nfor i in range(len(x) - 1):\n    out.append(w * x[i] - b)\nreturn out"
    failure = notebook.failure("output", body)
    assert len(failure.lines) == 2 and "stops one turn short" not in str(failure)


def test_an_error_that_names_its_cause_gets_no_roundabout_repair(notebook):
    body = "J = 0\nfor a, c in zip(x, y):\n    J = J + (w * a + b - c) ^ 2\nreturn J / 2 / len(x)"
    failure = notebook.failure("cost", body)
    assert failure.mistake == "^ for a power" and not failure.lines
    failure = notebook.failure("cost", "return np.sum((w * x + b - y) ** 2) / (2 * m)")
    assert failure.mistake == "unknown name" and not failure.lines


def test_round_brackets_for_an_entry(notebook):
    assert "square brackets" in str(notebook.failure("output", "return [w * x(0) + b]"))


def test_an_error_in_the_check_is_not_put_down_to_the_students_lines(notebook):
    Path("probed_exercises.py").write_text(
        "from course_lib.checker import Case, Exercise\n"
        "def probe(function, *args):\n    first, second = function(*args)\n    return first\n"
        "EXERCISES = [Exercise('pair', '', (*'xywb',), [Case((1, 2, 3, 4), 1)], 'abc',"
        " probe=probe)]"
    )
    text = str(notebook.failure("pair", "return np.sin([x, y, w + b])"))
    assert "the check stopped with ValueError" in text and "A line has" not in text


def test_two_names_for_one_list(said):
    source = DESCEND.replace("w, b, costs, path = w_in, b_in, [], []", "w, b = w_in, b_in; {}")
    assert "two names for one list" in said("descend", STEP, source.format("costs = path = []"))


def test_a_missing_factor(said):
    text = said("step", STEP.replace("b - alpha * db", "b - db"))
    assert "line 3 of step" in text and "factor" in text


def test_an_earlier_answer_that_is_wrong_or_missing_is_named_first(said):
    text = said("descend", STEP.replace("alpha * dw", "np.tanh(dw)"), DESCEND)
    assert text.startswith("`descend` uses your `step`, which does not pass")
    assert "not started" in said(
        "descend", "def step(x, y, w, b, alpha): raise NotImplementedError"
    )
    assert "uses your" not in said("descend", STEP, DESCEND.replace("append(b)", "append(w)"))


def test_an_earlier_answer_that_is_right_is_never_blamed(said):
    text = said("descend", STEP, DESCEND.replace("w, b = step", "b, w = step"))
    assert "line 4 of descend" in text and "of step" not in text


def test_a_def_line_in_another_order_comes_first_and_promises_nothing(said):
    source = DESCEND.replace("alpha, steps):", "steps, alpha):").replace(", costs, path\n", ", m\n")
    text = said("descend", "m = 3", STEP, source)
    assert text.startswith("Your `def` line") and "would" not in text


def test_too_few_values_come_before_a_notebook_list(said):
    source = DESCEND.replace("costs.append", "log.append").replace(", costs, path\n", "\n")
    first, second = said("descend", "log = []", STEP, source).splitlines()
    assert "should hold 4 values" in first and "`log`" in second


def test_an_ignored_start(said):
    assert "You ignore `w_in`" in said("descend", STEP, DESCEND.replace("= w_in,", "= 0,"))


def test_a_second_column_of_ones(said):
    source = """
    def slopes(X, y, weights):
        X = np.column_stack([X, np.ones(len(X))])
        return X.T @ (X @ weights - y) / len(y)
    """
    assert said("slopes", source).startswith("`X` already has its column of ones, and line 2")
    without = source.replace("X = np.col", "X = X[:, :0]\n        X = np.col")
    assert "already has" not in said("slopes", without)


def test_a_table_made_by_accident(said):
    source = """
    def slopes(X, y, weights):
        return np.array([((X @ weights - y) * X[:, j].reshape(-1, 1)).mean(0) for j in range(2)])
    """
    assert "3-by-3 table" in said("slopes", source)


def test_a_notebook_length_comes_before_the_crash_that_it_causes(said):
    source = """
    def output(x, y, w, b):
        f = np.zeros(m)
        for i in range(m):
            f[i] = w * x[i] + b
        return f
    """
    text = said("output", "m = 100", source)
    assert text.startswith("Your code reads `m`") and "line 2" in text and "line 3" in text
