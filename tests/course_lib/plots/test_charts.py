"""Curves, bars and residuals show the numbers that they were given."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib.plots import plot_bars, plot_curves, plot_residuals


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_curves_differ_by_more_than_colour():
    ax = plot_curves([1, 10], {"slow": [3, 4], "quick": [1, 2]}, "rows", "time", log="x")
    slow, quick = ax.lines
    assert (slow.get_label(), slow.get_xydata().tolist()) == ("slow", [[1, 3], [10, 4]])
    assert slow.get_linestyle() != quick.get_linestyle()
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")


def test_a_curve_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="each with 2 values"):
        plot_curves([1, 2], {"cost": [1, 2, 3]}, "x", "y")


def test_bars_carry_their_values_and_negative_ones_are_hatched():
    ax = plot_bars({"area": 163_771, "year": -120_726}, "dollars")
    assert [bar.get_width() for bar in ax.patches] == [163_771, -120_726]
    assert [bool(bar.get_hatch()) for bar in ax.patches] == [False, True]
    assert [text.get_text() for text in ax.texts] == ["163,771", "−120,726"]
    assert ax.get_xlim()[0] < -120_726


def test_a_residual_is_the_prediction_minus_the_target():
    ax = plot_residuals([1, 2], [300, 500], 100, 100)
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), [[1, -100], [2, -200]])
    assert ax.get_ylim()[1] > 0
