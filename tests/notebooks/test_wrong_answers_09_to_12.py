"""The solutions of lessons 9 to 12, each changed as a learner might write it."""

import pytest
from notebooks.reading import NOTEBOOKS
from notebooks.test_worked_through import solutions, work_through

from course_lib.checker import CheckFailed, require

GRADIENT = "matrix_gradient(X[rows], y[rows], weights)"
STEP = "weights, velocity = step_function(weights, velocity,"

# exercise: {the mistake's name: (a piece of the solution, what stands in its place)}
WRONG = {
    "fit_many": {
        "not converted back": ("w, weights[-1] - w @ mean", "weights[:-1], weights[-1]"),
        "bias not converted": (" - w @ mean", ""),
        "bias from the standardised weights": ("w @ mean", "weights[:-1] @ mean"),
        "one scale for every column": (
            "np.mean(x, axis=0), np.std(x, axis=0)",
            "np.full(x.shape[1], x.mean()), x.std()",
        ),
    },
    "my_one_hot": {
        "the value for a 1": ("values == categories[j]", "values * (values == categories[j])"),
        "True and False": ("return table", "return values.reshape(-1, 1) == categories"),
        "a row for each category": ("return table", "return table.T"),
        "columns from the values": ("    table =", "    categories = sorted(set(values)); table ="),
    },
    "fit_and_predict_log": {
        "logs returned": ("np.exp", ""),
        "trained on the prices": ("np.log", ""),
    },
    "my_minibatch_epoch": {
        "not shuffled": ("order[start :", "np.arange(len(y))[start :"),
        "all rows in every step": ("X[rows], y[rows]", "X, y"),
        "short batch left out": ("len(order),", "len(order) - batch_size + 1,"),
        "every step from the start": (
            f"weights = weights - alpha * {GRADIENT}\n        path.append(weights)",
            f"path.append(weights - alpha * {GRADIENT})",
        ),
        "not the batch's mean": (GRADIENT, "X[rows].T @ (X[rows] @ weights - y[rows]) / len(y)"),
    },
    "my_momentum_step": {
        "pushed uphill": ("- alpha", "+ alpha"),
        "velocity subtracted": ("weights + velocity", "weights - velocity"),
        "no friction": ("beta * velocity", "velocity"),
        "push faded too": ("velocity - alpha * gradient", "(velocity - alpha * gradient)"),
        "moved by the old velocity": (
            "    velocity =",
            "    return weights + velocity, beta * velocity - alpha * gradient\n    velocity =",
        ),
    },
    "my_momentum_descent": {
        "velocity forgotten": (STEP, STEP.replace("weights, velocity =", "weights, _ =")),
        "gradient measured once": ("(X, y, weights)", "(X, y, path[0])"),
    },
    "degree_errors": {
        "always a line": ("    train, val", "    degree = 1\n    train, val"),
        "bias left out": (" + b", ""),
        "fitted to the validation houses": ("val @ w + b", "fit(val, y_val).predict(val)"),
    },
    "my_ridge_gradient": {
        "bias penalised": ("[:-1]", "[:]"),
        "penalty subtracted": ("+ penalty", "- penalty"),
        "wrong multiple of the penalty": ("penalty *", "2 * penalty *"),
        "the penalty for its slope": ("* weights[:-1]", "/ 2 * weights[:-1] ** 2"),
    },
    "choose_penalty": {
        "judged on the rows that trained it": ("y_val, X_val @", "y_train, X_train @"),
        "error for penalty": ("penalties[np.argmin(errors)]", "min(errors)"),
        "position for penalty": ("penalties[np.argmin(errors)]", "np.argmin(errors)"),
    },
    "unit_slopes": {
        "relu's slope left out": (" * (line > 0)", ""),
        "relu left out": (
            "relu(line) - y\n    slope_of_line = residual * height * (line > 0)",
            "line - y\n    return residual * height * x, residual * height, residual * line",
        ),
        "height left out of the chain": ("residual * height", "residual"),
        "relu's value for its slope": ("(line > 0)", "relu(line)"),
        "chain starts at the prediction": ("residual * ", ""),
    },
    "my_backward": {
        "routes not added": ("slopes[source] + ", ""),
        "swept forward": ("reversed", ""),
        "local slopes not chained": ("slopes[place] * ", ""),
        "no slope to start from": ("= 1.0", "= 0.0"),
        "no room for an array": ("[0.0] * len(tape)", "np.zeros(len(tape))"),
    },
}

RIGHT = [
    ("fit_many", "matrix_gradient(Z, y, weights)", "Z.T @ (Z @ weights - y) / len(y)"),
    ("fit_many", "weights = weights - alpha", "weights -= alpha"),
    ("my_one_hot", "return table", "return [[int(v == c) for c in categories] for v in values]"),
    ("my_minibatch_epoch", "return path", "return np.array(path)"),
    ("my_momentum_descent", "np.zeros(X.shape[1])\n", "0\n"),
    ("my_ridge_gradient", "= gradient[:-1] +", "+="),
    ("my_backward", "= slopes[source] +", "+="),
]


def lesson_of(name):
    (lesson,) = (lesson for lesson in NOTEBOOKS[9:] if name in lesson.exercises)
    return lesson


def changed(name, piece, replacement):
    solution = solutions(lesson_of(name))[name]
    assert piece in solution
    return solution.replace(piece, replacement)


def answer(name, piece, replacement):
    namespace = NOTEBOOKS[9].definitions() | lesson_of(name).definitions()
    exec(changed(name, piece, replacement), namespace)
    return namespace[name]


@pytest.mark.parametrize(("name", "mistake"), [(n, m) for n in WRONG for m in WRONG[n]])
def test_the_mistake_is_named(name, mistake):
    with pytest.raises(CheckFailed) as failure:
        require(name, answer(name, *WRONG[name][mistake]))
    assert failure.value.mistake == mistake


@pytest.mark.parametrize(("name", "piece", "replacement"), RIGHT)
def test_another_right_answer_passes(name, piece, replacement, capsys):
    require(name, answer(name, piece, replacement))
    assert capsys.readouterr().out.startswith("Right: ")


@pytest.mark.parametrize("lesson", NOTEBOOKS[9:], ids=lambda lesson: lesson.name)
def test_the_lesson_goes_on_with_every_answer_wrong(lesson, without_painting, capsys):
    names = [name for name in lesson.exercises if name in WRONG]
    work_through(lesson, {name: changed(name, *next(iter(WRONG[name].values()))) for name in names})
    printed = capsys.readouterr().out
    for name in names:
        assert f"Using your {name}, which does not pass" in printed
