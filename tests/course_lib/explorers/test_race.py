"""The race of lesson 10, against the library's own steps."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib import (
    design_matrix,
    matrix_gradient,
    minibatch_step,
    minibatches,
    momentum_step,
    six_houses,
)
from course_lib.explorers import explore_race
from course_lib.plots import plot_race

x, y = six_houses()
X = design_matrix(x)


def track(ax, name):
    (line,) = (line for line in ax.lines if line.get_gid() == name)
    return line.get_xydata()


@pytest.fixture(scope="module")
def explorer():
    explorer = explore_race(x, y, 10, -20)
    explorer.set(step=9, beta=0.5, batch=4)
    return explorer


@pytest.mark.parametrize(("name", "beta"), [("full batch", 0), ("momentum", 0.5)])
def test_the_runners_that_read_every_row(explorer, name, beta):
    path, velocity, alpha = [[10, -20]], 0, explorer.controls["alpha"].value
    for _ in range(9):
        gradient = matrix_gradient(X, y, path[-1])
        weights, velocity = momentum_step(path[-1], velocity, gradient, alpha, beta)
        path.append(weights)
    np.testing.assert_allclose(track(explorer.figure.axes[0], name), path)


@pytest.mark.parametrize(("name", "size"), [("mini-batch", 4), ("stochastic", 1)])
def test_the_runners_that_read_batches(explorer, name, size):
    rng = np.random.default_rng(0)
    batches = [rows for _ in range(9) for rows in minibatches(6, size, rng)][:9]
    path = [[10, -20]]
    for rows in batches:
        path.append(minibatch_step(X, y, path[-1], explorer.controls["alpha"].value, rows))
    np.testing.assert_allclose(track(explorer.figure.axes[0], name), path)
    cost = np.mean((X @ path[-1] - y) ** 2) / 2
    assert f"{name} {cost:,.0f} ({sum(map(len, batches))} rows read)" in explorer.readout


@pytest.mark.parametrize("data", [([3], [7]), ([1e9, 2e9, 9e9], [1e-15, 3e-15, 2e-15])])
def test_the_largest_rate_diverges_without_overflow(data):
    explorer = explore_race(*data)
    rate = explorer.controls["alpha"]
    rate.index = len(rate.options) - 1
    excess = track(explorer.figure.axes[1], "full batch")[:, 1]
    assert excess[0] < excess[-1] < np.inf


def test_a_diverging_run_does_not_scribble_over_the_map():
    explorer = explore_race(x, y)
    rate = explorer.controls["alpha"]
    rate.index = len(rate.options) - 1
    shown = np.isfinite(track(explorer.figure.axes[0], "full batch")[:, 0])
    assert 2 < shown.sum() < 20


def test_every_path_is_drawn_and_in_view():
    paths = {"near": [(0, 0), (200, 5)], "far": [(0, 0), (900, -700)]}
    ax = plot_race(x, y, paths)
    plt.close()
    np.testing.assert_array_equal(track(ax, "far"), paths["far"])
    assert ax.viewLim.contains(900, -700)
    with pytest.raises(ValueError, match="at least one"):
        plot_race(x, y, {"none": []})
