"""The pictures of lesson 9."""

import numpy as np
import pytest

from course_lib.plots import plot_categories, plot_predictions, plot_weights
from course_lib.plots.drawing.output import description


@pytest.mark.parametrize("yours", [[3, -1], [6, 2], [np.nan, 1e300]])
def test_the_bars_are_the_right_weights_and_crosses_mark_others(yours):
    ax = plot_weights(["a", "b"], yours, "Dollars", right=[3, -1])
    assert [bar.get_width() for bar in ax.patches] == [3, -1]
    crosses = [line.get_xdata() for line in ax.lines if line.get_gid() == "yours"]
    assert bool(crosses) == (yours != [3, -1]) == ("Your weights differ" in description(ax))
    if yours == [6, 2]:
        assert crosses[0].tolist() == yours
        assert ax.get_xlim()[1] > 6


def test_categories_are_sorted_and_measured_from_the_middle_one():
    ax = plot_categories(np.array([98001.0, 98002, 98003]), [70, 10, 20], "Postcode", "Dollars")
    assert [bar.get_height() for bar in ax.patches] == [-10, 0, 50]
    assert "from −10 for 98002 to 50 for 98001" in description(ax)


def test_predictions_that_cannot_be_drawn_are_counted():
    figure = plot_predictions([100, 200, 400, 800], {"model": [110, -5, np.nan, 500]})
    (ax,) = figure.axes
    assert ax.lines[0].get_xydata().tolist() == [[100, 110], [800, 500]]
    assert [text.get_text() for text in ax.texts] == ["2 outside this view"]
    assert "model, 25%" in description(figure)
    with pytest.raises(ValueError, match="above 0"):
        plot_predictions([0, 1], {"model": [1, 1]})


def crosses_on(ax):
    return [line.get_xydata().tolist() for line in ax.lines if line.get_gid() == "yours"]


@pytest.mark.parametrize(
    ("yours", "crosses"),
    [([1070, 1010, 1020], []), ([10, 70, 20], [[[0, 50], [1, 0], [2, -10]]])],
    ids=["the same differences", "two exchanged"],
)
def test_wrong_category_weights_are_crosses_over_the_right_bars(yours, crosses):
    ax = plot_categories(["a", "b", "c"], yours, "Postcode", "Dollars", right=[70, 10, 20])
    assert [bar.get_height() for bar in ax.patches] == [-10, 0, 50]
    assert crosses_on(ax) == crosses
    assert ("Your weights differ" in description(ax)) == bool(crosses)


def test_wrong_predictions_are_crosses_in_the_last_panel_and_stay_in_view():
    y, right = [150, 300], [160, 280]
    figure = plot_predictions(y, {"first": y, "last": [5, 200]}, right=right)
    first, last = figure.axes
    assert last.lines[0].get_ydata().tolist() == right
    assert (crosses_on(first), crosses_on(last)) == ([], [[[150, 100], [300, 200]]])
    assert "Outside the view: 1." in description(figure)
    assert not crosses_on(plot_predictions(y, {"last": right}, right=right).axes[0])
