"""The pictures of lessons 1, 3, 4, 6 and 8 that stand in for an argument."""

import numpy as np
import pytest

import course_lib
from course_lib import plots
from course_lib.explorers import explore_cost, explore_learning
from course_lib.plots.drawing.output import description


def test_the_pieces_add_up_to_the_grown_square():
    figure = plots.plot_growing_square(7, 1.5, [2, 0.1])
    for ax, h in zip(figure.axes, [2, 0.1], strict=True):
        areas = [piece.get_width() * piece.get_height() for piece in ax.patches]
        assert sum(areas) == pytest.approx((7 + 1.5 * h) ** 2)
    with pytest.raises(ValueError, match="above 0"):
        plots.plot_growing_square(-7, 1.5, [2])


def test_the_broadcast_table_is_numpys():
    column, y = np.array([[5.0], [8.0], [20.0]]), np.array([1.0, 2.0, 4.0])
    texts = plots.plot_broadcasting(column, y).texts
    table = [float(text.get_text()) for text in texts if min(text.get_position()) > 0]
    assert table == (column - y).ravel().tolist()


def test_an_edge_belongs_to_the_band_above_and_empty_bands_are_left_out():
    ax = plots.plot_mean_residuals([1, 2, 10, 11], [-4, 2, 5, 6], [10, 50])
    assert description(ax).endswith("under 10: −1; 10 to 50: 5.5.")


def test_the_histogram_counts_every_sale():
    ax = plots.plot_range([1, 2, 3, 10], 3.5, [1.3, 2.5, 7.9])
    assert sum(bar.get_height() for bar in ax.containers[0]) == 4
    assert "75% lie below" in description(ax)


def test_the_line_that_learns_goes_from_zero_to_the_best():
    x, y = course_lib.six_houses()
    explorer = explore_learning(x, y)
    line = explorer.moving[0]
    assert np.polyfit(*line.get_data(), 1) == pytest.approx(np.polyfit(x, y, 1), rel=0.01)
    explorer.set(step=0)
    assert not line.get_ydata().any()


def test_the_lowest_point_is_hidden_until_asked_for():
    explorer = explore_cost(*course_lib.six_houses(), window=((130, 250), (-80, 180)), star=False)
    stars = explorer.figure.findobj(lambda mark: mark.get_gid() == "minimum")
    assert [star.get_visible() for star in stars] == [False, False]
    assert explorer.figure.axes[1].get_xlim() == (130, 250)
    explorer.set(star=True)
    assert all(star.get_visible() for star in stars)
