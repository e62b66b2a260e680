"""Lessons 9 to 12 print the known figures, and what their prose says of them is true."""

import ast
import re

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS

import course_lib

FIGURES = [
    (9, "train", "test RMSE: 229,807 dollars"),
    (9, "weights", "bedrooms -46,591"),
    (9, "bedrooms", "[1620.0, 33.0,"),
    (9, "postcode-as-number", "229,783"),
    (9, "located", "75 features: test RMSE 181,291 weight on the year: -1,761"),
    (9, "logs", "with postcodes and logs RMSE 163,060, median miss 46,729"),
    (9, "all-rows", "sqft_living 183.013 bedrooms -47893.892 bathrooms 59643.700"),
    (9, "all-rows", "grade 132399.479 yr_built -4070.618 b 7204194.050 R squared 0.61506"),
    (9, "all-rows", "five features RMSE 227,774, median miss 104,372"),
    (9, "all-rows", "with postcodes RMSE 180,180, median miss 72,714"),
    (9, "all-rows", "with postcodes and logs RMSE 154,035, median miss 47,401"),
    (10, "by-epoch", "batches of 32: RMSE 227.6 after step 541 the lowest: RMSE 227.3"),
    (10, "apartments", "w = 1.08594, b = 122.67596"),
    (11, "chosen", "degree 8, penalty 0.01: validation RMSE 250"),
    (11, "chosen", "degree 2, no penalty: validation RMSE 237"),
    (11, "test-once", "degree 2: test RMSE 260"),
    (12, "automatic-check", "automatic: [-650. -400.] line, lesson 4: (-650.0, -400.0)"),
    (12, "automatic-check", "[-9000. -4500. -250.] unit, by hand: (-9000.0, -4500.0, -250.0)"),
    (12, "network-explorer", "test RMSE: 251.0"),
]


def cell(lesson, name):
    (found,) = (cell for cell in NOTEBOOKS[lesson].stored.cells if cell.id == name)
    return found.source


def after(lesson, *names):
    """What is defined once the first cell and the named ones have run."""
    namespace = {}
    for name in ("imports", *names):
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
    lesson = after(10, "load")
    explorer = lesson["explore_momentum"](lesson["x"], lesson["y"])
    for beta, outcome in [(0, "in 170 steps"), (0.7, "in 41 steps"), (0.98, "not arrived")]:
        explorer.set(alpha=0.166, beta=beta)
        assert outcome in explorer.readout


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
    assert np.isin(few.argmin(axis=1), [1, 2, 3, 4]).sum() >= 17
    assert np.median(few[:, 8]) > 2 * np.median(few[:, 2])
    assert np.median(many[:, 8]) < 1.2 * np.median(many[:, 2])


@pytest.fixture
def network_lesson():
    lesson = NOTEBOOKS[12].definitions()
    tree = ast.parse(cell(12, "recorded-code"))
    exec(compile(ast.Module(tree.body[:1], []), "Recorded", "exec"), lesson)
    exec(cell(12, "train-network"), lesson)
    return lesson


def test_automatic_gradients_agree_with_measured_ones(network_lesson):
    network, automatic = network_lesson["network"], network_lesson["automatic_gradient"]
    rng = np.random.default_rng(0)
    for units in (1, 3, 8):
        (x, y), weights = rng.normal(size=(2, 20)), rng.normal(size=3 * units + 1)
        measured = course_lib.numerical_gradient(
            lambda at, x=x, y=y: np.mean((network(x, at) - y) ** 2) / 2, weights
        )
        found = automatic(network, x, y, weights, course_lib.backward)
        np.testing.assert_allclose(found, measured, atol=1e-7)
    at_zero = automatic(network, x, y, np.zeros(10), course_lib.backward)
    assert np.flatnonzero(at_zero).tolist() == [9], "only the bias moves"


@pytest.mark.parametrize("library", ["sklearn", "torch"])
def test_the_listing_prints_what_its_comment_says(library, network_lesson, capsys):
    pytest.importorskip(library)
    listings = re.findall(r"```python\n(.*?)```", cell(12, "libraries"), re.DOTALL)
    (listing,) = (code for code in listings if library in code.splitlines()[0])
    network_lesson["path"] = network_lesson["train"](course_lib.backward, seed=0)
    exec(listing, network_lesson)
    comments = re.findall(r"^print.*# (.*)", listing, re.MULTILINE)
    assert comments
    for printed, said in zip(capsys.readouterr().out.split(), comments, strict=True):
        assert printed == said or float(printed) == pytest.approx(float(said), abs=2)
