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
