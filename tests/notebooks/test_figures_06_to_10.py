"""Lessons 9 and 10 print the known figures. nbval proves that the stored outputs are current."""

import pytest
from notebooks.reading import NOTEBOOKS

FIGURES = [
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


@pytest.mark.parametrize("lesson", range(9, 11))
def test_every_comparison_with_the_library_comes_out_true(lesson):
    printed = "".join(output.get("text", "") for output in NOTEBOOKS[lesson].outputs)
    comparisons = [line for line in printed.splitlines() if line.startswith("Same ")]
    assert comparisons
    assert all(line.endswith(": True") for line in comparisons)
