"""Lessons 6 to 8 print the known figures. nbval proves that the stored outputs are current."""

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS
from running import CHECKOUT

import course_lib

BEST = "[ 1.08593555 122.67599301]"
FIGURES = [
    (6, "same-step", "summed gradient: [-85453. -786.]"),
    (6, "same-step", "summed, at 1e-5: [1.85453 1.00786] mean, at 6e-5: [1.85453 1.00786]"),
    (6, "matrix-gradient", "[-14242.16666667 -131. ] lesson 4: [-14242.16666667 -131. ]"),
    (6, "jump-code", "real steps: [2.1674029 2.01208725] one jump: [2.1674029 2.01208725]"),
    (6, "nine-million", "after 1,000,001 steps: w = 1.29468499, b = 99.38493123"),
    (6, "nine-million", "after 9,000,001 steps: w = 1.08593592, b = 122.67595099"),
    (6, "nine-million", "the best line: w = 1.08593555, b = 122.67599301"),
    (6, "rates", "2.7532e-05: cost 21.5 summed rate 2.7533e-05: cost 2.41e+21"),
    (7, "limits", "rate limit: 0.58359, condition number: 47 "),
    (7, "limits", "condition number: 439,395"),
    (7, "race", "weights for z: [ 19.83 240.5 ]"),
    (7, "floor", "after 9,000,000 steps, the gap is 0.00004"),
    (7, "closed-form", f"the formula: {BEST} least squares: {BEST}"),
    (7, "descend", "raw: 10000 steps, converged: False standardised: 118 steps, converged: True"),
    (7, "fooled", "converged: True its line, in thousands again: [2.185 0.021]"),
    (7, "fit", f"yours: {BEST} fit: {BEST} least squares: {BEST}"),
    (7, "nine-million-code", "summed rate: 2.7533e-05"),
    (7, "nine-million-code", "into 0.000042"),
    (8, "test", "test RMSE 261,148 dollars, R squared 0.500"),
    (8, "residuals", "share below the RMSE: 82%, median: 129,277"),
    (8, "price", "2,000 sq ft: 517,918 dollars test sales below the line's price: 65%"),
    (8, "price", "test sales inside the range: 80%"),
    (8, "leak", "test RMSE: 1,621 dollars"),
    (8, "my-model", "baseline's test RMSE: 274,801 line's test RMSE: 170,368"),
    (8, "all-rows", "w = 280.6235679, b = -43580.74309 RMSE 261,441 dollars R squared 0.49285"),
    (8, "within-used", "45%"),
]


@pytest.mark.parametrize(("lesson", "cell_id", "figure"), FIGURES)
def test_the_lesson_prints(lesson, cell_id, figure):
    assert figure in " ".join(NOTEBOOKS[lesson].printed_by(cell_id).split())


@pytest.mark.parametrize("lesson", [6, 7, 8])
def test_the_cores_need_no_theory(lesson):
    core = NOTEBOOKS[lesson].core
    text = (core.prose + core.code).lower()
    assert [word for word in ("eigen", "eigval", "matrix power") if word in text] == []


def test_the_jump_of_lesson_6_agrees_with_real_steps():
    jump = NOTEBOOKS[6].definitions()["jump"]
    x, y = course_lib.six_houses()
    X, start, best = course_lib.design_matrix(x), np.array([3.0, -2.0]), np.polyfit(x, y, 1)
    for steps in (1, 37):
        real = course_lib.gradient_descent(x, y, *start, 0.06, steps)[:2]
        np.testing.assert_allclose(jump(X, best, start, 0.01, steps), real)


def test_the_sample_spreadsheet_holds_every_hundredth_sale():
    path = CHECKOUT / "notebooks" / "data" / "spreadsheet_sales.csv"
    columns = ["Living area", "Bedrooms", "Bathrooms", "Year built"]
    x, y = course_lib.load_csv(path, columns, "Sale price")
    all_x, all_y = course_lib.king_county(["sqft_living", "bedrooms", "bathrooms", "yr_built"])
    np.testing.assert_array_equal(x, all_x[::100])
    np.testing.assert_array_equal(y, all_y[::100])


def test_the_second_sitting_of_lesson_8_starts_from_the_trained_line():
    x_train, _, y_train, _ = course_lib.train_test_split(*course_lib.king_county(), 0.2, 0)
    w, b = np.polyfit(x_train, y_train, 1)
    assert f"w, b = {w:.3f}, {b:.0f}" in NOTEBOOKS[8].code
