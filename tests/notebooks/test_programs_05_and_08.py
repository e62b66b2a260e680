"""The whole programs of lessons 5 and 8, each changed in one place, and what the check says."""

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS
from running import CHECKOUT

import course_lib
from course_lib.lessons import check_program

SOLUTIONS = NOTEBOOKS[5].answers | NOTEBOOKS[8].answers
RIGHT = "Right: "
ORDER = "np.random.default_rng(0).permutation(len(my_y))"

# program: [(a piece of its solution, what a learner wrote in its place, words of the reply)]
CHANGES = {
    "first_program": [
        ("skiprows=1", "skiprows=2", "Skip only the one row"),
        ("forty_houses", "six_houses", "the right file"),
        ("[:, 1] / 1000", "[:, 1]", "wrong unit"),
        ("[:, 0] / 1000", "[:, 1] / 1000", "Which column"),
        ("table[:, 0]", "table[:, :1]", "has the shape (40, 1)"),
        ("alpha = 0.1", "alpha = 1", "rate ten times smaller"),
        ("alpha = 0.1", "alpha = 0.45", "rate ten times smaller"),
        ("my_w - alpha", "my_w + alpha", "subtract the slopes"),
        ("range(3000)", "range(100)", "take more steps"),
        ("my_b = my_b -", "b = my_b -", "`my_b` is still 0"),
        ("residuals * my_x", "residuals", "Each needs its own slope"),
        ("my_costs", "costs", "no variable called `my_costs`"),
        ("    my_costs.append", "my_costs.append", "append inside it"),
        (" / 2)", ")", "The cost is half"),
        ("append(np.mean", "append(np.sum", "sums over the houses"),
        ("(my_w * 1.2 + my_b) * 1000", "my_w * 1.2 + my_b", "in thousands of dollars"),
        ("* 1.2", "* 1200", "the size 1.2"),
        ("(my_w * 1.2 + my_b) * 1000", "228_000", RIGHT),
        ("alpha = 0.1", "alpha = 0.43", RIGHT),
        ("(my_w * my_x + my_b - my_y) ** 2", "residuals**2", RIGHT),
    ],
    "second_program": [
        ("table[:, 1], table[:, 2]", "table[:, 0], table[:, 2]", "Which column"),
        (ORDER, "np.arange(len(my_y))", "Shuffle before you split"),
        ("test, train =", "train, test =", "about a fifth"),
        ("order[cut:]", "order", "exactly one set"),
        ("my_y[train]", "np.sort(my_y[train])", "parted from their houses"),
        ("(my_x_train - mean) / std", "my_x_train", "standardised areas?"),
        (
            "my_w = weights[0] / std\nmy_b = weights[1] - my_w * mean",
            "my_w, my_b = weights",
            "back",
        ),
        (" - my_w * mean", "", "`my_w` is right, but `my_b` is not"),
        ("weights[0] / std", "weights[0] * std", "divide it by the standard deviation"),
        ("range(200)", "range(10)", "try 200 steps"),
        ("\nfigure, ax", "\nmy_w, my_b = np.polyfit(my_x, my_y, 1)\nfigure, ax", "all the rows"),
        ("my_x_test + my_b - my_y_test", "my_x_train + my_b - my_y_train", "on the training rows"),
        ("my_rmse = np.sqrt", "my_rmse = ", "square root"),
        ("np.mean(my_y_train) -", "np.mean(my_y_test) -", "mean of the training prices"),
        ("my_w * 2000", "my_w * 2", "2000 square feet"),
        ("default_rng(0)", "default_rng(123)", RIGHT),
        ("round(0.2 *", "int(0.25 *", RIGHT),
        ("0.1 * gradient", "1.0 * gradient", RIGHT),
        ("range(200)", "range(70)", RIGHT),
    ],
}


@pytest.mark.filterwarnings("ignore")  # as a learner's diverging run warns
@pytest.mark.parametrize(
    ("name", "piece", "change", "words"), [(n, *row) for n in CHANGES for row in CHANGES[n]]
)
def test_a_slip_is_explained_and_another_right_way_passes(
    name, piece, change, words, monkeypatch, capsys
):
    assert piece in SOLUTIONS[name]
    lines = SOLUTIONS[name].replace(piece, change).splitlines()
    undrawn = [line for line in lines if not line.startswith(("figure", "ax.", "plt."))]
    monkeypatch.chdir(CHECKOUT / "notebooks")
    namespace = {}
    exec("\n".join(undrawn), namespace)
    capsys.readouterr()
    check_program(name, namespace)
    printed = capsys.readouterr().out
    assert words in printed
    assert printed.startswith(RIGHT) == (words == RIGHT)


@pytest.mark.parametrize("odd", [None, "text", [], [[1], [2, 3]], np.nan, {1: 2}, print, [1.0]])
def test_an_odd_value_is_wrong_and_does_not_upset_the_check(odd, capsys):
    check_program("first_program", {"my_x": odd, "my_y": odd})
    assert capsys.readouterr().out.startswith("Wrong: first_program.\nStep 1, read the file: not")


def test_the_file_of_six_houses_holds_the_librarys():
    table = np.loadtxt(CHECKOUT / "notebooks/data/six_houses.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(table.T / 1000, course_lib.six_houses())
