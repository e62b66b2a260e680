"""The explorers of training and test error, against NumPy's own polynomial fit."""

import numpy as np
import pytest

from course_lib import king_county, train_test_split
from course_lib.explorers import explore_degree

x, y = (column[:250] for column in king_county())
X_TRAIN, X_TEST, Y_TRAIN, Y_TEST = train_test_split(x, y)


def assert_shows_the_best_fit(explorer, degree, along):
    data, errors = explorer.figure.axes
    _, dots, model = data.lines
    best = np.polynomial.Polynomial.fit(*dots.get_data(), degree)
    np.testing.assert_allclose(model.get_ydata(), best(model.get_xdata()), rtol=1e-6)
    for line, (x, y) in zip(errors.lines, [dots.get_data(), (X_TEST, Y_TEST)], strict=False):
        error = np.sqrt(np.mean((best(x) - y) ** 2))
        assert dict(line.get_xydata())[along] == pytest.approx(error)
        assert f"{error:,.0f}" in explorer.readout


def test_each_degree_is_fitted_to_the_first_rows():
    explorer = explore_degree(X_TRAIN, Y_TRAIN, X_TEST, Y_TEST, rows=12)
    for degree, rows in [(1, 12), (5, 12), (9, 200)]:
        explorer.set(degree=degree, rows=rows)
        np.testing.assert_array_equal(explorer.figure.axes[0].lines[1].get_xdata(), X_TRAIN[:rows])
        assert_shows_the_best_fit(explorer, degree, degree)


@pytest.mark.parametrize("explore", [explore_degree])
def test_one_training_row_predicts_its_own_target(explore):
    assert "0 on those, and 200 on the test set" in explore([1], [300], [2], [500]).readout
