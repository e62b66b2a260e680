"""Lessons 9 to 14 print the known figures, and what their prose says of them is true."""

import re

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS

import course_lib

FIGURES = [
    (9, "train", "test RMSE: 229,807 dollars"),
    (9, "weights", "bedrooms -46,591"),
    (9, "bedrooms", "[1620.0, 33.0,"),
    (9, "mended", "-46,591 before, and -51,987 after"),
    (9, "postcode-as-number", "as a number: test RMSE 230 thousand, median miss 103"),
    (9, "located", "RMSE 181 thousand, median miss 72 thousand"),
    (9, "everywhere", "a year newer: -1,774"),
    (9, "product-code", "RMSE 170 thousand"),
    (9, "log-price", "RMSE 248 thousand, median miss 47 thousand"),
    (9, "logs", "RMSE 162 thousand, median miss 47 thousand"),
    (9, "all-rows", "sqft_living 183.013 bedrooms -47893.892 bathrooms 59643.700"),
    (9, "all-rows", "grade 132399.479 yr_built -4070.618 b 7204194.050 R squared 0.61506"),
    (9, "all-rows", "five features RMSE 227,774, median miss 104,372"),
    (9, "all-rows", "with postcodes RMSE 180,180, median miss 72,714"),
    (9, "all-rows", "with postcodes and logs RMSE 154,035, median miss 47,401"),
    (10, "by-epoch", "batches of 32: RMSE 227.6 after 1 epoch, of 541 steps"),
    (10, "by-epoch", "RMSE 227.6 after 15 epoch(s) the lowest: RMSE 227.3"),
    (10, "apartments", "w = 1.08594, b = 122.67596"),
    (11, "columns", "three features validation RMSE 244"),
    (11, "columns", "times grade validation RMSE 230"),
    (11, "chosen", "degree 8, penalty 0.01: validation RMSE 200"),
    (11, "test-once", "your model: test RMSE 293"),
    (12, "automatic-gradient", "[-9000. -4500. -250. -50.]"),
    (12, "train-network", "test RMSE: 252"),
    (13, "run-3-shapes", "residuals: (500, 500)"),
    (13, "weeks", "degree 1: validation RMSE 8.0 degree 6: validation RMSE 7.2"),
    (13, "forecast", "degree 1: validation RMSE 9.0 degree 6: validation RMSE 54.6"),
    (13, "repaired", "test RMSE: 233"),
    (14, "sklearn-fit", "4,777 grams"),
    (14, "ranges", "[4390. 5270.]"),
]


def cell(lesson, name):
    (found,) = (cell for cell in NOTEBOOKS[lesson].stored.cells if cell.id == name)
    return found.source


def after(lesson, *names):
    """What is defined once the named cells have run, with the exercises not started."""
    namespace = NOTEBOOKS[lesson].sittings[int("second-imports" in names)].definitions()
    for name in names:
        exec(cell(lesson, name), namespace)
    return namespace


@pytest.mark.parametrize(("lesson", "cell_id", "figure"), FIGURES)
def test_the_lesson_prints(lesson, cell_id, figure):
    assert figure in " ".join(NOTEBOOKS[lesson].printed_by(cell_id).split())


@pytest.mark.parametrize("lesson", [9, 10, 11])
def test_every_comparison_with_the_library_comes_out_true(lesson):
    printed = "".join(output.get("text", "") for output in NOTEBOOKS[lesson].outputs)
    comparisons = [line for line in printed.splitlines() if line.startswith("Same ")]
    assert comparisons
    assert all(line.endswith(": True") for line in comparisons)


def test_the_steps_that_lesson_10_quotes_are_on_its_map(without_painting):
    lesson = after(10, "second-imports")
    explorer = lesson["explore_momentum"](lesson["x"], lesson["y"])
    for beta, outcome in [(0, "in 170 steps"), (0.7, "in 41 steps"), (0.98, "not arrived")]:
        explorer.set(alpha=0.166, beta=beta)
        assert outcome in explorer.readout


def test_momentum_is_compared_with_plain_descent_at_its_best(without_painting):
    lesson = after(10, "second-imports")
    best = np.linalg.lstsq(lesson["X"], lesson["y"])[0]

    def steps_to_arrive(alpha, beta):
        path = course_lib.momentum_descent(lesson["X"], lesson["y"], alpha, beta, 130)
        gaps = np.linalg.norm(path - best, axis=1)
        return np.flatnonzero(gaps > gaps[0] / 100).max() + 1

    assert (steps_to_arrive(0.32, 0), steps_to_arrive(0.32, 0.6)) == (88, 28)
    assert min(steps_to_arrive(alpha, 0) for alpha in (0.28, 0.3, 0.31, 0.33)) >= 88


def test_the_u_of_lesson_11_is_usual_and_more_data_cures_it(without_painting):
    lesson = after(11, "load")
    x, y = (np.append(lesson[f"{name}_train"], lesson[f"{name}_spare"]) for name in "xy")
    explorer = lesson["explore_degree"](x, y, lesson["x_val"], lesson["y_val"], rows=30)
    curves = []
    for rows in (30, 100):
        for draw in range(1, 21):
            explorer.set(rows=rows, draw=draw)
            curves.append([line.get_ydata() for line in explorer.figure.axes[1].lines[:2]])
    (few_training, few), (many_training, many) = np.reshape(curves, (2, 20, 2, -1)).swapaxes(1, 2)
    assert np.sum(many_training[:, 8] > few_training[:, 8]) >= 15
    assert np.isin(few.argmin(axis=1), [1, 2, 3, 4]).sum() >= 15
    assert np.median(few[:, 8]) > 2 * np.median(few[:, 2])
    assert np.median(many[:, 8]) < 1.2 * np.median(many[:, 2])


@pytest.fixture
def network_lesson(without_painting):
    return after(12, "second-imports", "recorded-code", "automatic-gradient")


def test_automatic_gradients_agree_with_measured_ones(network_lesson):
    network, automatic = network_lesson["network"], network_lesson["network_gradient"]
    rng = np.random.default_rng(0)
    for units in (1, 3, 8):
        (x, y), weights = rng.normal(size=(2, 20)), rng.normal(size=3 * units + 1)
        measured = course_lib.numerical_gradient(
            lambda at, x=x, y=y: np.mean((network(x, at) - y) ** 2) / 2, weights
        )
        np.testing.assert_allclose(automatic(x, y, weights), measured, atol=1e-7)
    assert np.flatnonzero(automatic(x, y, np.zeros(10))).tolist() == [9], "only the bias moves"


def test_pytorch_arrives_at_the_same_weights(network_lesson, capsys):
    pytest.importorskip("torch")
    exec(cell(12, "train-network"), network_lesson)
    (listing,) = re.findall(r"```python\n(.*?)```", cell(12, "libraries"), re.DOTALL)
    exec(listing, network_lesson)
    assert capsys.readouterr().out.endswith("True\n")


def test_the_run_with_mixed_shapes_passes_the_gradient_check(without_painting):
    lesson = after(13, "imports", "healthy", "healthy-picture", "run-3")
    X, prices = course_lib.design_matrix(lesson["z"]), lesson["prices"]
    weights = np.array([50.0, -20.0, 10.0, 300.0])
    measured = course_lib.numerical_gradient(lambda at: lesson["cost"](X, prices, at), weights)
    np.testing.assert_allclose(lesson["gradient_by_columns"](X, prices, weights), measured, 1e-5)


def test_the_penguin_program_agrees_with_scikit_learn(without_painting):
    program = {}
    exec(NOTEBOOKS[14].answers["penguin_program"].replace("plt.show()", ""), program)
    printed = NOTEBOOKS[14].printed_by("sklearn-fit")
    assert f"RMSE: {program['test_error']:.0f} grams" in printed
    assert f"bird: {program['new_mass']:,.0f} grams" in printed
    assert np.round([*program["val_errors"], program["baseline_error"]]).tolist() == [369, 291, 859]


def test_only_the_last_sitting_of_all_needs_pandas_or_scikit_learn():
    sittings = [sitting for notebook in NOTEBOOKS[:15] for sitting in notebook.sittings]
    needing = [each for each in sittings if re.search(r"\b(pandas|sklearn)\b", each.code)]
    assert needing == sittings[-1:]
