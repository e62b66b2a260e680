"""The solutions of lessons 9 to 14, each changed as a learner might write it."""

import pytest
from notebooks.reading import NOTEBOOKS
from notebooks.test_worked_through import work_through

from course_lib.checker import CheckFailed, require

STEP = "weights, velocity = step_function(weights, velocity,"

# exercise: {the mistake's name: (a piece of the solution, what stands in its place)}
WRONG = {
    "fit_many": {
        "not converted back": ("w, weights[-1] - w @ mean", "weights[:-1], weights[-1]"),
        "bias not converted": (" - w @ mean", ""),
        "a bias for each feature": ("w @ mean", "w * mean"),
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
        "all rows in every step": ("order[start : start + batch_size]", "order"),
        "short batch left out": ("len(order),", "len(order) - batch_size + 1,"),
        "every step from the start": (
            "weights = weights - alpha * gradient\n        path.append(weights)",
            "path.append(weights - alpha * gradient)",
        ),
        "not the batch's mean": ("len(rows)", "len(y)"),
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
        "gradient measured once": ("X @ weights", "X @ path[0]"),
    },
    "degree_errors": {
        "always a line": ("    train, val", "    degree = 1\n    train, val"),
        "bias left out": (" + b", ""),
        "fitted to the validation houses": (
            "val @ w + b",
            "course_lib.fit(val, y_val).predict(val)",
        ),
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
            "relu(line) - y\n    slope_of_line = residual * u * (line > 0)",
            "line - y\n    return residual * u * x, residual * u, residual * line",
        ),
        "output weight left out of the chain": ("residual * u", "residual"),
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
    "mend_bedrooms": {
        "every column changed": ("mended[:, 1] == 33, 1", "mended == 33"),
        "the whole row changed": ("33, 1]", "33]"),
    },
    "fit_and_predict": {
        "new rows not standardised": ("(x_new - mean) / std", "x_new"),
        "new rows scaled by themselves": (
            "(x_new - mean) / std",
            "(x_new - x_new.mean(axis=0)) / x_new.std(axis=0)",
        ),
    },
    "train_with_schedule": {
        "the same order in every epoch": ("rng.perm", "np.random.default_rng(0).perm"),
        "one rate throughout": ("weights, alpha,", "weights, rates[0],"),
        "the whole list as the weights": ("order)[-1]", "order)"),
    },
    "validation_errors": {
        "training errors": ("[val]", "[train]"),
        "fitted to every row": ("[train]", ""),
    },
    "my_ridge": {
        "no penalty": ("weights, penalty)", "weights, 0)"),
        "bias penalised": ("weights, penalty)", "weights, 0) - alpha * penalty * weights"),
        "rate not reduced": (" / (1 + penalty)", ""),
    },
    "subtract": {
        "both slopes positive": ("-1", "1"),
        "the objects subtracted": ("self.value - other.value", "self - other"),
        "nothing recorded": ("return self.record", "return self.value - other.value  # "),
    },
    "train_network": {
        "no momentum": ("0.9 * velocity", ""),
        "at rest in every epoch": ("        order =", "        velocity = 0\n        order ="),
        "the same order in every epoch": ("rng.perm", "np.random.default_rng(0).perm"),
    },
    "measured_gradient": {
        "divided by h": ("(2 * h)", "h"),
        "brackets missing": ("(2 * h)", "2 * h"),
        "every weight nudged at once": ("nudge[j] = h", "nudge = h"),
        "earlier nudges kept": ("nudge[j] = h", "nudge[: j + 1] = h"),
    },
    "safe_standardise": {
        "one mean for every column": ("np.mean(x, axis=0)", "np.mean(x)"),
        "divided by zero": ("std[std == 0] = 1", ""),
    },
    "split_by_time": {
        "the cut left out": (">=", ">"),
        "the cut counted as earlier": ("< cut], rows[times >=", "<= cut], rows[times >"),
        "masks for row numbers": (
            "rows[times < cut], rows[times >= cut]",
            "times < cut, times >= cut",
        ),
        "times for row numbers": ("rows[", "times["),
    },
    "mended_prices": {
        "the run explodes": (" / len(y_train)", ""),
        "one spread for every column": ("np.std(x_train, axis=0)", "np.std(x_train)"),
        "new rows centred on their own mean": ("x_new - mean", "x_new - x_new.mean(axis=0)"),
    },
    "complete_rows": {
        "the incomplete rows": ("not in", "in"),
        "rows for row numbers": ("return rows", "return table[rows]"),
        "a mask for row numbers": ("return rows", 'return np.sum(table == "NA", axis=1) == 0'),
    },
    "slopes_by_group": {
        "not converted back": ("y_here) / np.std(x_here)", "y_here)"),
        "all the rows for every group": ("[groups == name]", ""),
    },
    "resampled_predictions": {
        "the same rows every time": ("[rows]", ""),
        "targets not drawn": ("y_train[rows]", "y_train"),
    },
}

RIGHT = [
    ("fit_many", "Z.T @ (Z @ weights - y) / len(y)", "course_lib.matrix_gradient(Z, y, weights)"),
    ("fit_many", "weights = weights - alpha", "weights -= alpha"),
    ("my_one_hot", "return table", "return [[int(v == c) for c in categories] for v in values]"),
    ("my_minibatch_epoch", "return path", "return np.array(path)"),
    ("my_momentum_descent", "np.zeros(X.shape[1])\n", "0\n"),
    ("my_ridge_gradient", "= gradient[:-1] +", "+="),
    ("my_backward", "= slopes[source] +", "+="),
    ("fit_and_predict", "range(500)", "range(2000)"),
    (
        "fit_and_predict_log",
        "fit_and_predict(x_train, np.log(y_train), x_new)",
        "course_lib.fit(x_train, np.log(y_train)).predict(x_new)",
    ),
    ("choose_penalty", "my_ridge", "course_lib.ridge"),
    ("subtract", "(self.place, 1), (other.place, -1)", "(other.place, -1), (self.place, 1)"),
    ("measured_gradient", "0.001", "1e-5"),
    ("safe_standardise", "std[std == 0] = 1", "std = std + 1e-12"),
    ("complete_rows", "return rows", "return np.array(rows)"),
]

# Slips that make a run overflow on the lesson's own data.
EXPLODING = {
    9: {"fit_many": (" / len(y)", "")},
    10: {"my_minibatch_epoch": (" / len(rows)", ""), "my_momentum_step": ("- alpha", "+ alpha")},
    11: {"my_ridge_gradient": (" / len(y)", "")},
    12: {
        "unit_slopes": ("u * relu(line) - y", "y - u * relu(line)"),
        "my_backward": ("= 1.0", "= -1.0"),
    },
}


def lesson_of(name):
    (lesson,) = (lesson for lesson in NOTEBOOKS[9:] if name in lesson.exercises)
    return lesson


def changed(name, piece, replacement):
    solution = lesson_of(name).answers[name]
    assert piece in solution
    return solution.replace(piece, replacement)


def answer(name, piece, replacement):
    (sitting,) = (each for each in lesson_of(name).sittings if name in each.exercises)
    namespace = sitting.definitions()
    for earlier in sitting.exercises[: sitting.exercises.index(name)]:
        exec(sitting.answers[earlier], namespace)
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
        assert f"Using your {name}." not in printed
    assert "which does not pass" in printed


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("number", EXPLODING)
def test_the_lesson_goes_on_when_a_run_explodes(number, without_painting, capsys):
    slips = {name: changed(name, *slip) for name, slip in EXPLODING[number].items()}
    for sitting in NOTEBOOKS[number].sittings:
        if slips.keys() & sitting.answers:
            work_through(sitting, sitting.answers | slips)
    assert "which does not pass" in capsys.readouterr().out
