"""A learner's results are drawn beside the right ones, and the alt text says if they differ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib import compute_cost, compute_gradient, gradient_descent, two_houses
from course_lib import plots as p
from course_lib.plots.drawing.output import description

X, Y = two_houses()


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def not_halved(x, y, w, b):
    return np.mean((w * x + b - y) ** 2)


def downhill(x, y, w, b):
    return -np.array(compute_gradient(x, y, w, b))


def test_a_models_predictions():
    ax = p.plot_model(X, Y, 200, 100, model_function=lambda x, w, b: b * x + w)
    assert_allclose(drawn(ax, "yours")[0].get_xydata(), [[1, 300], [2, 400]])
    assert_allclose(drawn(ax, "predictions")[0].get_xydata(), [[1, 300], [2, 500]])


def test_a_cost_curve():
    ax = p.plot_cost_curve(X, Y, 100, cost_function=not_halved)
    w, theirs = drawn(ax, "yours")[0].get_data()
    assert_allclose(theirs, 2.5 * (w - 200) ** 2, atol=1e-9)
    assert theirs.max() < ax.get_ylim()[1]
    assert "not_halved gives something else" in description(ax)
    right = p.plot_cost_curve(X, Y, 100, cost_function=compute_cost)
    assert description(right).endswith("compute_cost agrees.")


def test_contours_at_the_same_costs():
    (rings,) = drawn(p.plot_contours(X, Y, cost_function=not_halved), "yours")
    for w, b in rings.get_paths()[-1].vertices[::10]:
        assert not_halved(X, Y, w, b) == pytest.approx(rings.levels[-1], rel=0.02)
    assert not drawn(p.plot_contours(X, Y, cost_function=compute_cost), "yours")


def test_a_gradient_field():
    ax = p.plot_gradient_field(X, Y, gradient_function=downhill)
    (theirs,), (right,) = drawn(ax, "yours"), drawn(ax, "gradient")
    assert_allclose([theirs.U, theirs.V], [-right.U, -right.V], atol=1e-9)
    assert not drawn(p.plot_gradient_field(X, Y, gradient_function=compute_gradient), "yours")


def test_a_path_that_overflows_leaves_the_right_one_in_view():
    right = gradient_descent(X, Y, 0, 0, 0.1, 4)[3]
    theirs = [(-65, -40), (-1e50, -1e50), (-1e200, np.inf), (np.nan, np.nan)]
    ax = p.plot_path(X, Y, theirs, start=(0, 0), right=right)
    ax.figure.draw_without_rendering()
    assert_allclose(drawn(ax, "yours")[0].get_xydata()[:2], [(0, 0), (-65, -40)])
    assert_allclose(drawn(ax, "path")[0].get_xydata()[1:], right)
    assert np.ptp(ax.get_xlim()) < 1000
    assert not drawn(p.plot_path(X, Y, right, right=right), "yours")
