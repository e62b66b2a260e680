"""The explorer of training and test error, against NumPy's own fit."""

import numpy as np
import pytest

from course_lib import king_county, train_test_split
from course_lib.explorers import explore_training_size

X_TRAIN, X_TEST, Y_TRAIN, Y_TEST = train_test_split(*(column[:250] for column in king_county()))


def explore(train_function=None):
    return explore_training_size(X_TRAIN, Y_TRAIN, X_TEST, Y_TEST, train_function=train_function)


def drawn(explorer, gid):
    (line,) = explorer.figure.findobj(lambda artist: artist.get_gid() == gid)
    return line.get_data()


def test_each_draw_trains_on_its_own_rows():
    explorer, said = explore(), set()
    for rows, draw in [(20, 1), (20, 7), (200, 7)]:
        explorer.set(rows=rows, draw=draw)
        x, y = drawn(explorer, "data")
        best = np.polynomial.Polynomial.fit(x, y, 1)
        ends, heights = drawn(explorer, "model")
        assert len(x) == rows
        assert heights == pytest.approx(best(ends))
        for misses in (best(x) - y, best(X_TEST) - Y_TEST):
            assert f"{np.sqrt(np.mean(misses**2)):,.0f}" in explorer.readout
        said.add(explorer.readout)
    assert len(said) == 3
    explorer.set(rows=2)
    assert "The RMSE is 0 on those" in explorer.readout


def test_on_king_county_the_training_curve_rises_to_meet_the_test_curve():
    x_train, x_test, y_train, y_test = train_test_split(*king_county())
    explorer = explore_training_size(x_train, y_train, x_test, y_test)
    (counts, training), (_, test) = drawn(explorer, "training"), drawn(explorer, "test")
    assert (training < test)[counts <= 200].all()
    assert training[counts >= 300] == pytest.approx(test[counts >= 300], rel=0.025)


def test_a_wrong_training_function_is_drawn_beside_the_right_line():
    explorer = explore(lambda x, y: (0.0, y.mean()))
    explorer.set(rows=20, draw=3)
    assert drawn(explorer, "yours")[1] == pytest.approx([drawn(explorer, "data")[1].mean()] * 2)
    assert "purple" in explorer.readout
    assert "purple" not in explore(lambda x, y: np.polyfit(x, y, 1)).readout


def test_one_training_row_predicts_its_own_target():
    readout = explore_training_size([1], [300], [2], [500]).readout
    assert "0 on those, and 200 on the test set" in readout
