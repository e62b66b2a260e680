"""The solutions of lessons 6 to 8, each changed in one place, and what the checker says."""

import pytest
from notebooks.reading import NOTEBOOKS

from course_lib.checker import CheckFailed, require

LEVEL = "np.max(np.abs(gradient))"
SOLVER = "calls the library's version"
ORDER = "np.random.default_rng(seed).permutation(len(y))"

# exercise: [(a piece of its solution, what a learner wrote in its place, the mistake or None)]
CHANGES = {
    "my_design_matrix": [
        ("[x, ones]", "[ones, x]", "ones first"),
        ("np.ones", "np.zeros", "zeros for ones"),
        ("np.column_stack", "np.vstack", "examples in columns"),
        ("np.column_stack", "np.hstack", "ones joined on the end"),
        ("np.column_stack([x, ones])", "np.c_[x, ones]", None),
    ],
    "my_matrix_gradient": [
        (" / m", "", "summed for mean"),
        (" / m", " / (2 * m)", "over 2m"),
        ("X @ weights - y", "y - X @ weights", "sign reversed"),
        ("len(y)", "X.shape[1]", "columns counted as examples"),
        ("X.T @", "X.T *", "never summed"),
        ("X.T @ residuals", "np.sum(X.T @ residuals)", "summed twice"),
        (" - y", "", "targets not subtracted"),
        ("X.T @ residuals", "np.dot(residuals, X)", None),
    ],
    "matrix_descent": [
        ("weights - alpha", "weights + alpha", "adds the gradient"),
        ("    return", "        return", "only one step"),
        ("alpha * ", "", "rate left out"),
        ("weights = weights -", "weights -=", "changes its inputs"),
    ],
    "train_weights": [
        (" / len(y)", "", "summed for mean"),
        (" / 2)", ")", "cost not halved"),
        ("weights = weights -", "weights -=", None),
    ],
    "gap_left": [("factor**steps", "factor * steps", "the same amount at each step")],
    "price_range": [
        ("y[similar]", "y", "every house used"),
        ("10, 50, 90", "0.1, 0.5, 0.9", "shares for percentages"),
        ("= size", " size", "ends left out"),
        ("(x >= size - width) & (x <= size + width)", "abs(x - size) <= width", None),
    ],
    "my_standardise": [
        ("np.std", "np.var", "variance for standard deviation"),
        ("np.std(x, axis=0)", "np.std(x)", "one scale for all features"),
        ("(x - mean)", "x", "mean not subtracted"),
        (", mean, std", "", "ruler not returned"),
        (" / std", "", "not divided"),
        ("np.std(x,", "np.std(x, ddof=1,", "over m - 1"),
        ("np.std(x, axis=0)", "np.sqrt(np.mean((x - mean) ** 2, axis=0))", None),
    ],
    "my_unscale": [
        ("w_z / std", "w_z * std", "weight multiplied"),
        (" - w * mean", "", "bias not converted"),
        ("w * mean", "w_z * mean", "scaled weight used in the bias"),
        ("b_z - w", "b_z + w", "sign of the shift"),
    ],
    "descend_until_level": [
        (LEVEL, "np.max(gradient)", "negative slopes pass for level"),
        (LEVEL, "np.abs(np.max(gradient))", "sign dropped too late"),
        ("np.max", "np.min", "stops when one slope is small"),
        (LEVEL, "np.linalg.norm(gradient)", "tests the gradient's length"),
        ("steps, False", "steps - 1, False", "steps miscounted"),
        ("<= tolerance", "<= tolerance and steps < max_steps", "no look after the last step"),
        ("steps, True", "steps + 1, True", "steps miscounted"),
        ("False", "True", "cap passes for converged"),
        ("weights - alpha", "weights + alpha", "adds the gradient"),
        (f"{LEVEL} <= tolerance", "all(abs(gradient) < tolerance)", None),
        ("weights = weights -", "weights -=", None),
    ],
    "my_split": [
        (ORDER, "np.arange(len(y))", "not shuffled"),
        ("y[train], y[test]", "y[cut:], y[:cut]", "prices parted from their houses"),
        ("test, train =", "train, test =", "sets exchanged"),
        ("order[cut:]", "order", "test rows trained on"),
        ("order[:cut], order[cut:]", "order[-cut:], order[:-cut]", "test rows from the end"),
        ("math.ceil", "int", "rounded down"),
    ],
    "my_train": [
        ("return w, weights[1] - w * mean", "return weights", "not converted back"),
        (" - w * mean", "", "bias not converted"),
        ("w * mean", "weights[0] * mean", "scaled weight used in the bias"),
        ("1.0 * gradient", "0.01 * gradient", "stopped too soon"),
        ("(x - mean) / std", "x", "diverged"),
        ("weights - 1.0", "weights + 1.0", "diverged"),
        (
            "mean, std = np.mean(x), np.std(x)",
            "return np.array([np.mean(x * y), np.mean(y)]) / np.mean(x**2)",
            "stalled in the valley",
        ),
        ("return w, weights[1] - w * mean", "return np.polyfit(x, y, 1)", SOLVER),
        ("1.0 * gradient", "0.1 * gradient", None),
        ("range(100)", "range(1)", None),
        ("1e-9 * np.std(y)", "0.001", None),
    ],
    "my_scores": [
        ("np.sqrt(model)", "model", "no square root"),
        ("np.sqrt(model)", "np.sqrt(model / 2)", "halved"),
        ("1 - model", "model", "share left, not share removed"),
        ("model / baseline", "np.sqrt(model / baseline)", "roots compared"),
        ("np.mean(y) - y", "np.mean(y) - predictions", "baseline from the predictions"),
        ("/ baseline", "/ np.var(y)", None),
    ],
}


@pytest.mark.parametrize(
    ("name", "piece", "change", "mistake"), [(n, *row) for n in CHANGES for row in CHANGES[n]]
)
def test_a_slip_is_named_and_another_right_way_passes(name, piece, change, mistake):
    (lesson,) = (lesson for lesson in NOTEBOOKS[6:9] if name in lesson.exercises)
    solution = lesson.answers[name]
    assert piece in solution
    namespace = lesson.definitions()
    exec(NOTEBOOKS[6].answers["my_matrix_gradient"], namespace)
    exec(solution.replace(piece, change), namespace)
    named = None
    try:
        require(name, namespace[name])
    except CheckFailed as failure:
        named = failure.mistake
    assert named == mistake
