"""What the lessons' own functions earn: little if pasted, most of an exercise if it is theirs."""

import ast
from contextlib import chdir, suppress
from functools import cache

import pytest
from notebooks.reading import LESSONS
from source.corpus import WRONG
from source.marking import NOTEBOOKS, failures, mark, namespace_with, tasks

from course_lib.checker.catalogue import exercises_in
from course_lib.checker.reference import UsedReference
from course_lib.checker.running import marking, no_warnings, run

PASTING_EARNS = {"ps1": 8, "ps2": 3, "ps3": 7, "ps4": 4, "ps5": 0}  # as docs/hidden_tests.md says


@cache
def lesson_functions():
    """The tree of each function that a lesson shows or folds away, and the names that it needs."""
    found = {}
    for lesson in LESSONS:
        namespace = lesson.definitions()
        solutions = [code for name, code in lesson.answers.items() if name not in lesson.programs]
        for solution in solutions:
            exec(solution, namespace)
        for code in [lesson.code, *solutions]:
            for node in ast.parse(code).body:
                if isinstance(node, ast.FunctionDef):
                    found[node.name] = node, namespace
    return found


def pasted(function, into, header=None, edits=()):
    """A lesson's function as the answer to an exercise, under its own `def` line or `header`."""
    node, needs = lesson_functions()[function]
    own, body = ast.unparse(node).split("\n", 1)
    for old, new in edits:
        assert old in body, f"{old!r} is not in {function}"
        body = body.replace(old, new)
    line = f"def {into}({', '.join(header)}):" if header else own.replace(function, into, 1)
    return namespace_with(into, f"{line}\n{body}", **needs)


def earned(name, namespace):
    task = tasks()[name]
    return task.points - sum(task.tests[test][0] for test, _ in failures(name, namespace))


def most_for_pasting(name):
    exercise = exercises_in(tasks()[name].folder)[name]
    best = 0
    for function in lesson_functions():
        for header in (None, exercise.parameters):
            namespace = pasted(function, name, header)
            with suppress(UsedReference), no_warnings(), marking(), chdir(tasks()[name].folder):
                if run(exercise, namespace[name], exercise.cases[0]).error is None:
                    best = max(best, earned(name, namespace))
    return best


@pytest.mark.parametrize("assignment", [path.stem for path in NOTEBOOKS])
def test_pasting_the_lessons_functions_earns_less_than_a_third(assignment):
    own = {name: task for name, task in tasks().items() if task.assignment == assignment}
    points = {name: most_for_pasting(name) for name in own}
    assert sum(points.values()) == PASTING_EARNS[assignment[:3]] < 30 / 3, points


DESCENT = "x y w b alpha num_iters cost_function gradient_function"
LOOP = "X y weights alpha tolerance max_steps gradient_function"
HANDED_IN = [
    ("weights = np.zeros(X.shape[1])", "pass"),
    ("X.T @ (X @ weights - y) / len(y)", "gradient_function(X, y, weights)"),
]
LENGTH = ("np.max(np.abs(gradient))", "np.linalg.norm(gradient)")


@pytest.mark.parametrize(
    ("name", "function", "header", "edits", "twist"),
    [
        ("gradient_descent", "my_descent", DESCENT, [], "functions"),
        ("descend_until_flat", "descend_until_level", LOOP, [*HANDED_IN, LENGTH], "close_calls"),
    ],
)
def test_the_method_as_taught_loses_only_the_twists_points(name, function, header, edits, twist):
    namespace = pasted(function, name, header.split(), edits)
    assert set(dict(failures(name, namespace))) == {t for t in tasks()[name].tests if twist in t}
    assert earned(name, namespace) > tasks()[name].points / 2


@pytest.mark.parametrize(
    ("name", "old", "new", "twist"),
    [
        ("best_on_grid", "cost < lowest", "cost <= lowest", "ties"),
        ("train_in_batches", "beta * velocity ", "", "momentum"),
    ],
)
def test_a_model_answer_without_its_twist_loses_only_those_points(name, old, new, twist):
    namespace = namespace_with(name, tasks()[name].model_answer.replace(old, new))
    assert set(dict(failures(name, namespace))) == {t for t in tasks()[name].tests if twist in t}
    assert earned(name, namespace) > tasks()[name].points / 2


def test_a_right_picture_with_poor_labels_keeps_most_of_its_points():
    answer = tasks()["plot_houses"].model_answer.replace(" (thousands of dollars)", "")
    assert earned("plot_houses", namespace_with("plot_houses", answer)) == 3


@pytest.mark.parametrize(
    ("name", "slip", "twist"),
    [
        ("gradient_descent", "history shifted by one", "functions"),
        ("gradient_descent", "one list in every history entry", "functions"),
        ("gradient_descent", "history kept only on some steps", "functions"),
        ("gradient_descent", "fails when there are no steps", "functions"),
        ("gradient_descent", "gradient always taken at the start", "functions"),
        ("descend_until_flat", "steps miscounted", "close_calls"),
        ("descend_until_flat", "integer weights truncated", "close_calls"),
        ("descend_until_flat", "stops when one entry is small", "close_calls"),
        ("descend_until_flat", "its own gradient", "close_calls"),
        ("train_in_batches", "short batch dropped", "momentum"),
        ("train_in_batches", "order ignored", "momentum"),
        ("train_in_batches", "the first order every time", "momentum"),
    ],
)
def test_a_twist_does_not_charge_again_for_a_slip_in_the_method(name, slip, twist):
    answer = next(each for each in WRONG if (each.exercise, each.about) == (name, slip))
    failed = mark(name, answer.source)
    assert failed and not [test for test in failed if twist in test]
