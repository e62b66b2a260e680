"""Lessons 1 to 5 print the known figures. nbval proves that the stored outputs are current."""

import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS

import course_lib

DESCENT_TABLE = """
    0  7.93e+04  -6.500e+02  -4.000e+02  6.500e+00  4.00000e+00
 1000  3.41e+00  -3.712e-01   6.007e-01  1.949e+02  1.08228e+02
 2000  7.93e-01  -1.789e-01   2.895e-01  1.975e+02  1.03966e+02
 3000  1.84e-01  -8.625e-02   1.396e-01  1.988e+02  1.01912e+02
 4000  4.28e-02  -4.158e-02   6.727e-02  1.994e+02  1.00922e+02
 5000  9.95e-03  -2.004e-02   3.243e-02  1.997e+02  1.00444e+02
 6000  2.31e-03  -9.660e-03   1.563e-02  1.999e+02  1.00214e+02
 7000  5.37e-04  -4.657e-03   7.535e-03  1.999e+02  1.00103e+02
 8000  1.25e-04  -2.245e-03   3.632e-03  2.000e+02  1.00050e+02
 9000  2.90e-05  -1.082e-03   1.751e-03  2.000e+02  1.00024e+02
"""

FIGURES = {
    (2, "first-predictions"): "[200. 300.]",
    (2, "compare"): "With the loop, it agrees: True Without it, it agrees: True",
    (2, "exact"): "predictions: [300. 500.]",
    (2, "friend"): "340, which means 340,000 dollars",
    (3, "agents"): "J = 2033.33 (library: 2033.33)",
    (3, "three-costs"): "w = 100, 160 and 200: [12500. 2000. 0.]",
    (3, "agents-in-dollars"): "first agent: 64 thousand dollars second agent: 74 thousand",
    (3, "best-line"): "w = 209.36293, b = 2.42278, J = 1735.8832",
    (4, "two-slopes"): "slope for w: -650.0 slope for b: -400.0",
    (4, "explore-tangent"): "at (0, 0): [-650. -400.]",
    (4, "directional"): "direction: -710.0",
    (5, "overflow"): "300 steps: cost inf 1000 steps: cost nan",
    (5, "run"): "(199.9929, 100.0116)",
    (5, "table"): DESCENT_TABLE,
    (5, "curvatures"): "limit on the rate: 0.58359",
    (5, "six-houses"): "gradient descent: w = 209.36293, b = 2.42278, cost = 1735.8832",
}


@pytest.mark.parametrize(("lesson", "cell_id"), FIGURES)
def test_the_lesson_prints(lesson, cell_id):
    printed = NOTEBOOKS[lesson].printed_by(cell_id)
    assert " ".join(FIGURES[lesson, cell_id].split()) in " ".join(printed.split())


def test_the_table_of_lesson_1_is_anscombes():
    for name, (x, y) in zip(["I", "II", "III", "IV"], course_lib.anscombe(), strict=True):
        w, b = np.polyfit(x, y, 1)
        row = f"| {name} | {x.mean():.2f} | {y.mean():.2f} | $y = {w:.2f}x + {b:.2f}$ |"
        assert row in NOTEBOOKS[1].prose


def test_the_two_answers_to_the_builder_are_as_lesson_2_says():
    x, y = course_lib.king_county()
    w, b = np.polyfit(x, y, 1)
    inverted, fitted = (1e6 - b) / w, np.polyval(np.polyfit(y, x, 1), 1e6)
    assert f"about {round(inverted, -2):,.0f} square feet by your function" in NOTEBOOKS[2].prose
    assert f"about {round(fitted, -2):,.0f} by the builder's line" in NOTEBOOKS[2].prose


def test_the_costs_that_lesson_5_plots_are_a_real_run():
    costs = course_lib.gradient_descent(*course_lib.six_houses(), 0, 0, 0.1, 8)[2]
    assert f"costs = {[round(cost) for cost in costs]}" in NOTEBOOKS[5].code
