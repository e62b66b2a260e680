"""Lessons 6 to 10 print the known figures. nbval proves that the stored outputs are current."""

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS
from running import CHECKOUT

import course_lib

FIGURES = [
    (6, "matrix-gradient", "[-85453. -786.]"),
    (6, "same-step", "summed, at 1e-5: [1.85453 1.00786] mean, at 6e-5: [1.85453 1.00786]"),
    (6, "nine-million", "after 1,000,001 steps: w = 1.29468499, b = 99.38493123"),
    (6, "nine-million", "after 9,000,001 steps: w = 1.08593592, b = 122.67595099"),
    (6, "nine-million", "the best line: w = 1.08593555, b = 122.67599301"),
    (6, "rates", "2.7532e-05: cost 21.5 summed rate 2.7533e-05: cost 2.41e+21"),
    (7, "limits", "two houses: 0.58359"),
    (7, "limits", "summed rate: 2.7533e-05"),
    (7, "condition-code", "condition number: 439,395"),
    (7, "one-step", "condition number: 1 after one step"),
    (7, "convert", "w = 1.08593555, b = 122.67599301"),
    (7, "descend", "raw areas: NOT converged"),
    (7, "fit", "converged: True, steps: 1 "),
    (8, "test", "baseline, on test houses: RMSE 369,169"),
    (8, "test", "line, on test houses: RMSE 261,148"),
    (8, "price", "original units: 517,918 dollars standardised units: 517,918 dollars"),
    (8, "all-rows", "w = 280.6235679, b = -43580.74309 RMSE 261,441 dollars, R squared 0.49285"),
    (8, "my-model", "baseline's test RMSE: 274,801 line's test RMSE: 170,368"),
    (9, "all-rows", "sqft_living 183.013 bedrooms -47893.892 bathrooms 59643.700"),
    (9, "all-rows", "grade 132399.479 yr_built -4070.618 b 7204194.050"),
    (9, "all-rows", "RMSE 227,774 dollars, R squared 0.61506"),
    (9, "bedrooms", "[1620.0, 33.0,"),
    (10, "momentum-descent", "ours: [18.6275 11.4625] course_lib: [18.6275 11.4625]"),
    (10, "flats", "w = 1.08594, b = 122.67596"),
]


@pytest.mark.parametrize(("lesson", "cell_id", "figure"), FIGURES)
def test_the_lesson_prints(lesson, cell_id, figure):
    assert figure in " ".join(NOTEBOOKS[lesson].printed_by(cell_id).split())


@pytest.mark.parametrize("lesson", range(6, 11))
def test_every_comparison_with_the_library_comes_out_true(lesson):
    printed = "".join(output.get("text", "") for output in NOTEBOOKS[lesson].outputs)
    comparisons = [line for line in printed.splitlines() if line.startswith("Same ")]
    assert comparisons
    assert all(line.endswith(": True") for line in comparisons)


def test_the_jump_of_lesson_6_agrees_with_its_real_steps():
    lesson = NOTEBOOKS[6].definitions()
    x, y = course_lib.six_houses()
    X, start, best = course_lib.design_matrix(x), np.array([3.0, -2.0]), np.polyfit(x, y, 1)
    for steps in (0, 1, 37):
        real = lesson["descend"](X, y, start, 0.01, steps)
        np.testing.assert_allclose(lesson["jump"](X, best, start, 0.01, steps), real)


def test_the_sample_spreadsheet_holds_every_hundredth_sale():
    path = CHECKOUT / "notebooks" / "data" / "spreadsheet_sales.csv"
    columns = ["Living area", "Bedrooms", "Bathrooms", "Year built"]
    x, y = course_lib.load_csv(path, columns, "Sale price")
    all_x, all_y = course_lib.king_county(["sqft_living", "bedrooms", "bathrooms", "yr_built"])
    np.testing.assert_array_equal(x, all_x[::100])
    np.testing.assert_array_equal(y, all_y[::100])
