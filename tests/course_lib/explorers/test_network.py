"""The pictures of lesson 12, and backpropagation."""

import numpy as np
import pytest

from course_lib import backward, six_houses
from course_lib.explorers import explore_network
from course_lib.plots import plot_chain, plot_sweep, plot_unit_chain, plot_units
from course_lib.plots.drawing.output import description


def points(figure, name):
    (line,) = (line for ax in figure.axes for line in ax.lines if line.get_gid() == name)
    return line.get_xydata().T


def test_backward_agrees_with_a_matrix_inverse():
    """With the local slopes in a matrix A, the products along all routes add up to 1 / (I - A)."""
    rng = np.random.default_rng(0)
    local = np.tril(rng.normal(size=(12, 12)) * (rng.random((12, 12)) < 0.4), -1)
    tape = [[(source, row[source]) for source in np.flatnonzero(row)] for row in local]
    np.testing.assert_allclose(backward(tape), np.linalg.inv(np.eye(12) - local)[-1], atol=1e-12)


@pytest.mark.parametrize(("tape", "cause"), [([], "empty"), ([[], [(1, 2.0)]], "not before it")])
def test_a_bad_tape_is_refused(tape, cause):
    with pytest.raises(ValueError, match=cause):
        backward(tape)


def test_the_units_add_up_to_the_network():
    figure = plot_units([2, -2, 5, -1, 3, 10, 7], 0, 4)
    x, total = points(figure, "network")
    np.testing.assert_allclose(total, np.interp(x, [0, 1, 3, 4], [37, 27, 27, 37]))
    np.testing.assert_allclose(points(figure, "unit 1")[1] + points(figure, "unit 2")[1] + 7, total)
    with pytest.raises(ValueError, match="3 weights for each unit"):
        plot_units([1, 2, 3], 0, 1)


def test_the_chain_shows_values_and_slopes():
    texts = plot_chain(x=3, y=4, w=2, b=5).axes[0].texts
    said = {gid: [t.get_text() for t in texts if t.get_gid() == gid] for gid in ("value", "slope")}
    assert said == {"value": ["2", "6", "11", "7", "24.5"], "slope": ["21", "7", "7", "7", "1"]}


def test_a_run_is_shown_in_the_units_of_the_data_with_a_wrong_one_beside_it():
    x, y = six_houses()
    slope = np.corrcoef(x, y)[0, 1]
    right = [[0, 0, 0, 0], [1, 9, slope, -9 * slope]]  # a unit that is always on: the best line
    explorer = explore_network(x, y, [[np.nan] * 4, [0, 0, 0, 1]], right=right)
    grid, curve = points(explorer.figure, "network")
    np.testing.assert_allclose(curve, np.polyval(np.polyfit(x, y, 1), grid))
    np.testing.assert_allclose(points(explorer.figure, "yours")[1], y.mean() + y.std())
    assert "RMSE is 58.92. The best line's is 58.92. Your run differs" in explorer.readout
    explorer.set(frame=0)
    assert "has left this view" in explorer.readout
    np.testing.assert_allclose(points(explorer.figure, "network")[1], y.mean())


def marked(figure, gid):
    return [text.get_text() for text in figure.axes[0].texts if text.get_gid() == gid]


def test_a_units_chain_ends_at_the_measured_slope_and_can_hide_it():
    def loss(w):
        return (7 * max(0, w * 2 - 1) - 30) ** 2 / 2

    for w in (3, 0.25):  # on, and off
        measured = (loss(w + 1e-4) - loss(w - 1e-4)) / 2e-4
        slope = marked(plot_unit_chain(2, 30, w, -1, 7), "slope")[0]
        assert float(slope) == pytest.approx(measured)
    hidden = plot_unit_chain(2, 30, 3, -1, 7, blanks=True)
    assert marked(hidden, "slope") == ["?"] * 5 + ["1"]
    assert "70" not in description(hidden)


def test_the_sweep_shows_the_slopes_after_each_turn():
    tape = [[], [(0, 3)], [(1, 5), (0, 1)]]
    rows = [
        [text.get_text()[6:] for text in ax.texts if text.get_text().startswith("slope")]
        for ax in plot_sweep(tape, ["w", "p", "q"]).axes
    ]
    assert rows == [["0", "0", "1"], ["1", "5", "1"], ["16", "5", "1"]]
    with pytest.raises(ValueError, match="each of the 3 places"):
        plot_sweep(tape, ["w"])


def test_a_run_that_explodes_is_shown_as_far_as_it_can_be():
    path = [[1, 0, 1, 0], [2, 0, 1, 0], [1e200, 0, 1, 0], [np.nan] * 4]
    readout = explore_network(*six_houses(), path).readout
    assert readout.startswith("After 1 steps") and "explodes" in readout
