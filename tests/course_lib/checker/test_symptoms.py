import pytest

from course_lib.checker import marking

R = "r = w * x + b - y\n"


@pytest.mark.parametrize(
    ("name", "body", "mistake", "words"),
    [
        ("cost", R + "return r @ r / len(x)", "out by a factor", "times 2,"),
        ("cost", R + "return r @ r / 2", "out by a factor", "times `len(x)`,"),
        ("cost", R + "return r @ r / len(x) / 2000", "out by a factor", "divided by 1000"),
        ("cost", R + "return np.sqrt(np.mean(r**2) / 2)", "square root of the right value", ""),
        ("cost", R + "return r**2", "wrong shape", "has shape (3,)"),
        ("cost", R + "return str(r @ r)", "wrong kind of result", "of type str"),
        ("cost", R + "return r @ r / np.float64(0)", "not a finite number", "nan or inf"),
        ("output", "return w * x", "out by a term", "minus `b`"),
        ("output", "return -(w * x + b)", "sign reversed", ""),
        ("output", "return (w * x + b)[::-1]", "entries reversed", ""),
        ("output", "f = w * x + b\nf[-1] = 0\nreturn f", "one entry wrong", "last"),
        ("gradient", R + "return r.mean(), (r * x).mean()", "results in another order", ""),
        ("gradient", R + "return (r * x).mean(), r.sum()", "out by a factor", "second value"),
        ("gradient", R + "return (r * y).mean(), r.mean()", "partly right", "second is right"),
        ("gradient", R + "return r.mean()", "wrong number of values", "2 values"),
        ("gradient", R + "return np.array([[r[0], 7]])", "wrong number of values", "one array"),
        ("cost", "m, n = x.shape", "shape of a flat array", "`x` is flat"),
        ("cost", "a, c = x", "wrong number of names", "more values than names"),
        ("cost", "return x > w & x < b", "brackets missing round a condition", ""),
        ("cost", "return np.zeros(3, 2)", "shape not in brackets", ""),
        ("cost", "return np.column_stack(x, y)", "too many arguments", "given 2"),
        ("cost", "return w[0]", "a single number indexed", ""),
        ("cost", "return [1.0] * w", "arithmetic on a list", ""),
        ("cost", "return np.avg(x)", "no such attribute", "`.avg`"),
        ("cost", "return x[len(x)]", "position out of range", "position 3"),
        ("cost", "total += 1", "variable used before it has a value", "`total`"),
        ("cost", "return mean(x)", "np. left out", ""),
        ("cost", "return x - mean", "unknown name", "`mean`"),
        ("output", "return w * x + y[1:]", "shapes do not fit", "(3,) and (2,)"),
    ],
)
def test_a_symptom_needs_no_catalogue_and_no_search(notebook, name, body, mistake, words):
    with marking():
        failure = notebook.failure(name, body)
    assert (failure.kind, failure.mistake) == ("symptom", mistake), str(failure)
    assert words in str(failure).split("\n\n")[0]


def test_a_crash_is_told_by_the_shapes_of_the_students_own_expressions(notebook):
    text = str(notebook.failure("cost", "table = np.ones((2, 4))\nreturn table @ (x + y)"))
    assert "`table` has shape (2, 4), and `x + y` has shape (3,)" in text


def test_a_def_line_with_other_parameters_is_named(notebook):
    notebook.run("def cost(x, y, w, b, m, n):\n    return 0")
    assert "(x, y, w, b, m, n), but the function is called with (x, y, w, b)" in str(
        notebook.failure("cost")
    )


def test_a_notebook_variable_is_named_but_a_constant_is_not(notebook):
    notebook.run("m, HALF = 6, 0.5")
    with marking():
        assert "reads `m`" in str(notebook.failure("cost", R + "return HALF * r @ r / m"))
        assert "reads `" not in str(notebook.failure("cost", R + "return HALF * r @ r"))


def test_transposing_a_number_is_not_taken_for_another_order_of_parameters(notebook):
    failure = notebook.failure("output", "return w.T * x + b")
    assert "order" not in str(failure) and "`w` is the single number 100" in str(failure)


def test_a_count_that_is_the_same_by_chance_is_not_called_a_fixed_answer(notebook):
    with marking():
        assert notebook.failure("cost", "return float(np.sum(y > 5000))").mistake != "fixed answer"
        assert notebook.failure("cost", "return 7.0").mistake == "fixed answer"
