"""The pictures of lesson 11, against NumPy's and scikit-learn's own fits."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from course_lib import design_matrix, king_county, powers, train_test_split
from course_lib.explorers import explore_degree, explore_penalty
from course_lib.plots import plot_degrees, plot_draws, plot_errors, plot_fits
from course_lib.plots.drawing.output import description

X, X_VAL, Y, Y_VAL = train_test_split(*(column[:250] for column in king_county()))


def points(ax, name):
    (line,) = (line for line in ax.lines if line.get_gid() == name)
    return line.get_xydata().T


def columns(x):
    return design_matrix(powers(x / 3000, 4))


def assert_shows(explorer, model, along, held_out):
    data, errors = explorer.figure.axes
    grid, curve = points(data, "model")
    np.testing.assert_allclose(curve, model(grid), rtol=1e-6)
    for name in ("training", held_out):
        x, y = points(data, name)
        error = np.sqrt(np.mean((model(x) - y) ** 2))
        assert dict(points(errors, name).T)[along] == pytest.approx(error)
        assert f"{error:,.0f}" in explorer.readout


def test_each_degree_is_the_best_polynomial_for_the_dots():
    explorer = explore_degree(X, Y, X_VAL, Y_VAL, rows=12)
    for degree, rows, draw in [(0, 12, 1), (5, 12, 1), (3, 30, 7), (9, 200, 1)]:
        explorer.set(degree=degree, rows=rows, draw=draw)
        x, y = points(explorer.figure.axes[0], "training")
        assert len(x) == rows
        assert np.array_equal(x, X[:rows]) == (draw == 1)
        assert_shows(explorer, np.polynomial.Polynomial.fit(x, y, degree), degree, "test")


def test_among_a_few_hundred_examples_even_the_dearest_is_in_view():
    data = explore_degree(X, Y, X_VAL, Y_VAL).figure.axes[0]
    assert data.get_ylim()[1] > max(*Y, *Y_VAL)


def test_one_training_row_predicts_its_own_target():
    explorer = explore_degree([1], [300], [2], [500])
    explorer.set(degree=0)
    assert "0 on those, and 200 on the test set" in explorer.readout


def test_each_penalty_gives_ridge_regression():
    explorer = explore_penalty(X, Y, X_VAL, Y_VAL, columns)
    for penalty in (1e-5, 0.3):
        explorer.set(penalty=penalty)
        ridge = Ridge(len(X) * penalty).fit(columns(X)[:, :-1], Y)
        assert_shows(
            explorer,
            lambda x, ridge=ridge: ridge.predict(columns(x)[:, :-1]),
            penalty,
            "validation",
        )


def test_a_panel_for_each_degree():
    for ax, degree in zip(plot_degrees(X, Y, X_VAL, Y_VAL, [0, 6]).axes, [0, 6], strict=True):
        grid, curve = points(ax, "model")
        np.testing.assert_allclose(curve, np.polynomial.Polynomial.fit(X, Y, degree)(grid))


@pytest.mark.parametrize(("factor", "differs"), [(1, False), (2, True), (np.inf, True)])
def test_a_learners_curve_is_drawn_if_it_differs(factor, differs):
    weights = np.arange(1.0, 6)
    figure = plot_fits(X, Y, X_VAL, Y_VAL, columns, {"right": weights}, yours=factor * weights)
    assert ("Your weights" in description(figure)) == differs
    if factor == 2:
        (ax,) = figure.axes
        np.testing.assert_allclose(points(ax, "yours")[1], 2 * points(ax, "model")[1])


def test_an_error_above_the_view_is_marked_and_the_lowest_is_found():
    ax = plot_errors([0, 1, 2, 3], [(9, 10), (5, 6), (np.nan, np.nan), (1, 4000)], "Degree")
    assert points(ax, "above").tolist() == [[3], [15]]
    assert [text.get_text() for text in ax.texts] == ["4,000"]
    assert "is lowest, 6, at 1" in description(ax)
    with pytest.raises(ValueError, match="pairs of errors"):
        plot_errors([0, 1], [1, 2], "Degree")


def test_wrong_errors_are_crosses_beside_the_right_curves():
    right = [(9, 10), (5, 6), (4, 8)]
    ax = plot_errors(range(3), [(9, 10), (25, 3), (4, 2)], "Degree", right=right)
    assert points(ax, "validation")[1].tolist() == [10, 6, 8]
    yours = [line.get_ydata().tolist() for line in ax.lines if line.get_gid() == "yours"]
    assert yours == [[9, 15, 4], [10, 3, 2]]
    assert "is lowest, 6, at 1" in description(ax)
    assert "Your errors differ" in description(ax)
    assert "Your" not in description(plot_errors(range(3), right, "Degree", right=right))


def test_draws_agree_on_exact_data_and_differ_on_noisy_data():
    x = np.linspace(0, 4, 40)
    noise = np.random.default_rng(1).normal(size=40)
    for y, alike in [(x**2, True), (x**2 + noise, False)]:
        (ax,) = plot_draws(x, y, [2], rows=6).axes
        curves = [line for line in ax.lines if line.get_gid() == "draw"]
        assert len(curves) == 20
        assert all(np.allclose(c.get_ydata(), c.get_xdata() ** 2) for c in curves) == alike
    with pytest.raises(ValueError, match="at most the 40 rows"):
        plot_draws(x, x, [2], rows=41)
