"""The valley, the bowl and the scaling explorer, against real descent on the scaled data."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib import compute_cost, design_matrix, gradient_descent, six_flats, six_houses
from course_lib.explorers import explore_scaling
from course_lib.plots import plot_valley_and_bowl


def drawn(ax, gid):
    (line,) = (line for line in ax.lines if line.get_gid() == gid)
    return line.get_xydata()


def half_the_limit(x):
    return len(x) / np.linalg.norm(design_matrix(x), 2) ** 2


def test_the_valley_stalls_and_the_bowl_takes_one_step():
    x, y = six_flats()
    valley, bowl = plot_valley_and_bowl(x, y, steps=20).axes
    plt.close()
    real = gradient_descent(x, y, 0, 0, half_the_limit(x), 20)[3]
    np.testing.assert_allclose(drawn(valley, "path")[1:], real)
    np.testing.assert_allclose(drawn(bowl, "path")[1], np.polyfit((x - 108.5) / x.std(), y, 1))
    assert "after 20 steps" in [text.get_text() for text in valley.texts]
    assert "after 1 step" in [text.get_text() for text in bowl.texts]


def test_the_sliders_reach_a_condition_number_of_one():
    x, y = six_flats()
    explorer = explore_scaling(x, y)
    assert "condition number is 439,395." in explorer.readout
    explorer.set(subtract=108.5)
    assert "condition number is 333.6." in explorer.readout
    divide = explorer.controls["divide"]
    divide.label = "18.26 (std)"
    assert "condition number is 1. After 20 steps at rate 1, 0% of" in explorer.readout


def test_the_path_and_the_rings_belong_to_the_scaled_data():
    x, y = six_houses()
    explorer = explore_scaling(x, y)
    subtract, divide = explorer.controls["subtract"], explorer.controls["divide"]
    subtract.index, divide.index = 9, 4
    scaled = (x - subtract.value) / divide.value
    best = np.polyfit(scaled, y, 1)
    data, contours = explorer.figure.axes
    np.testing.assert_allclose(drawn(data, "data")[:, 0], scaled)

    path = best + drawn(contours, "path")
    real = gradient_descent(scaled, y, *path[0], half_the_limit(scaled), 20)[3]
    np.testing.assert_allclose(path[1:], real)
    ring = contours.collections[0].get_paths()[0].vertices
    costs = [compute_cost(scaled, y, *(best + gap)) for gap in ring]
    assert np.ptp(costs) < 1e-9


@pytest.mark.parametrize("x", [[5, 5, 5], [-2e9, -3e9, -7e9], [-1e-9, 0, 1e-9]])
def test_awkward_features_give_finite_pictures(x):
    explorer = explore_scaling(x, [1, 3, 2])
    for control in explorer.controls.values():
        control.index = len(control.options) - 1
        assert np.isfinite(drawn(explorer.figure.axes[1], "path")).all()
    assert ("infinite" in explorer.readout) == (x[0] == 5)
