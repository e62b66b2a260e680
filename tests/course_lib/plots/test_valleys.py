"""The pictures of lessons 6 to 8, against real descent and NumPy's own algebra."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx

from course_lib import (
    compute_cost,
    design_matrix,
    gradient_descent,
    matrix_gradient,
    six_flats,
    six_houses,
    two_houses,
)
from course_lib.plots import (
    plot_against_best,
    plot_directions,
    plot_gaps,
    plot_gradient_times,
    plot_matrix_descent,
    plot_residuals,
    plot_slopes_shrinking,
    plot_split,
    plot_two_rulers,
    plot_valley_and_bowl,
    timing,
)
from course_lib.plots.drawing.output import description

x, y = six_flats()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def drawn(ax, gid):
    return np.vstack([line.get_xydata() for line in ax.lines if line.get_gid() == gid])


def gids(figure):
    return {line.get_gid() for ax in figure.axes for line in ax.lines}


@pytest.mark.parametrize("data", [two_houses(), six_houses(), ([-3.0, -1.0, -0.5], [4, 1, 2])])
def test_the_two_lines_are_eigenvectors_and_the_parabolas_their_costs(data):
    contours, walks = plot_directions(*data).axes
    X, best = design_matrix(data[0]), np.polyfit(*data, 1)
    H = X.T @ X / len(X)
    for name, curvature in zip(["along", "across"], np.linalg.eigvalsh(H), strict=True):
        direction = drawn(contours, name)[1] - best
        assert H @ direction == approx(curvature * direction)
        distance, cost = drawn(walks, name)[120]
        place = best + distance * direction / np.hypot(*direction)
        assert cost == approx(compute_cost(*data, *place))


def test_each_gap_shrinks_by_its_own_factor():
    contours, parts = plot_gaps(*two_houses(), alpha=0.5, steps=20).axes
    path = drawn(contours, "path")
    np.testing.assert_allclose(path[1:], gradient_descent(*two_houses(), *path[0], 0.5, 20)[3])
    for name, curvature in [("across", 3.427051), ("along", 0.072949)]:
        expected = 100 * (1 - 0.5 * curvature) ** np.arange(21)
        assert drawn(parts, name)[:, 1] == approx(expected, rel=1e-5)


def test_a_right_gradient_draws_one_path():
    figure = plot_matrix_descent(x, y, [1, 1], 6e-5, 50, gradient_function=matrix_gradient)
    real = gradient_descent(x, y, 1, 1, 6e-5, 50)[3]
    np.testing.assert_allclose(drawn(figure.axes[1], "path")[1:], real)
    assert "yours" not in gids(figure)


@pytest.mark.parametrize("factor", [0.01, 6, -1, np.nan])
def test_a_wrong_gradient_is_drawn_beside_the_right_one(factor):
    def mine(X, y, weights):
        return factor * matrix_gradient(X, y, weights)

    figure = plot_matrix_descent(x, y, [1, 1], 6e-5, 500, gradient_function=mine)
    figure.draw_without_rendering()
    assert "mine gives something else" in description(figure)
    if not np.isnan(factor):
        first_step = 1 - 6e-5 * mine(design_matrix(x), y, np.ones(2))
        assert drawn(figure.axes[1], "yours")[1] == approx(first_step)


@pytest.mark.parametrize(
    ("z", "wrong"), [((x - x.mean()) / x.std(), False), (x / x.std(), True), (x * np.nan, True)]
)
def test_the_bowl_shows_a_run_on_a_wrong_z(z, wrong):
    figure = plot_valley_and_bowl(x, y, standardise_function=lambda x: (z, 0, 1))
    assert ("yours" in gids(figure)) == wrong


def test_each_run_ends_at_its_first_level_step_or_the_cap():
    ax = plot_slopes_shrinking(x, y, tolerance=100, max_steps=400)
    X, weights, steps = design_matrix(x - x.mean()), np.zeros(2), 0
    while np.abs(gradient := matrix_gradient(X, y, weights)).max() > 100:
        weights, steps = weights - gradient / x.var(), steps + 1
    assert drawn(ax, "mean subtracted")[-1] == approx([steps, np.abs(gradient).max()])
    assert drawn(plot_slopes_shrinking(x, y, 0.001, 30), "raw")[-1] == approx([30, 3.37], abs=0.01)


@pytest.mark.parametrize("w", [1e9, 1e300, np.inf, np.nan])
def test_a_line_that_diverged_is_said_to_be_out_of_view(w):
    ax = plot_against_best(x, y, w, 0)
    ax.figure.draw_without_rendering()
    assert "outside this view" in ax.get_title()
    ends, heights = drawn(ax, "best").T
    assert heights == approx(np.polyval(np.polyfit(x, y, 1), ends))
    assert ("diverged" in plot_residuals(x, y, w, 0).get_title()) == (w != 1e9)


def test_the_rulers_mark_both_forms_of_the_best_line():
    ax = plot_two_rulers(x, y)
    (_, b), (w_z, b_z) = np.polyfit(x, y, 1), np.polyfit((x - x.mean()) / x.std(), y, 1)
    np.testing.assert_allclose(drawn(ax, "biases"), [[0, b], [108.5, b_z]])
    assert drawn(ax, "step")[-1] == approx([108.5 + x.std(), b_z + w_z])
    with pytest.raises(ValueError, match="Every x is the same"):
        plot_two_rulers([5, 5], [1, 2])


def test_both_sets_are_drawn_on_the_same_scales():
    training, test = plot_split(x[:4], y[:4], x[4:], y[4:]).axes
    assert drawn(test, "data").tolist() == [[125, 259], [135, 262]]
    assert (training.get_xlim(), training.get_ylim()) == (test.get_xlim(), test.get_ylim())


def test_the_timed_loop_does_the_same_work(monkeypatch):
    problem = design_matrix(x), y, np.array([0.3, -2.0])
    assert timing.loop_gradient(*problem) == approx(matrix_gradient(*problem))
    monkeypatch.setattr(timing, "SIZES", [1000, 2000])
    assert drawn(plot_gradient_times(matrix_gradient), "matrix_gradient")[:, 0].tolist() == [
        1e3,
        2e3,
    ]


def test_no_ring_is_numbered_under_the_start_of_the_run():
    valley = plot_valley_and_bowl(*six_flats()).axes[0]
    numbers = [text.get_position() for text in valley.texts if text.get_text()[0].isdigit()]
    offsets = valley.transLimits.transform(numbers) - valley.transLimits.transform((0, 0))
    assert len(numbers) >= 3
    assert np.hypot(*offsets.T).min() > 0.1
