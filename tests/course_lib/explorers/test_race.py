"""The runs of lesson 10, against the library's own steps."""

import numpy as np
import pytest

from course_lib import (
    DivergenceError,
    design_matrix,
    least_squares,
    matrix_gradient,
    minibatch_epoch,
    minibatch_step,
    minibatches,
    momentum_descent,
    momentum_step,
    six_houses,
)
from course_lib.explorers import explore_momentum, explore_race
from course_lib.plots import plot_batch_gradients, plot_noise, plot_race

x, y = six_houses()
X = design_matrix(x)


def drawn(figure, name):
    """The points of each line with this name, from left to right and then down."""
    return [line.get_xydata() for ax in figure.axes for line in ax.lines if line.get_gid() == name]


def batch_path(start, alpha, size, steps):
    rng = np.random.default_rng(0)
    batches = [rows for _ in range(steps) for rows in minibatches(6, size, rng)][:steps]
    path = [start]
    for rows in batches:
        path.append(minibatch_step(X, y, path[-1], alpha, rows))
    return np.array(path), sum(map(len, batches))


@pytest.fixture(scope="module")
def explorer():
    """Driven by functions that are right, but are not the library's own."""
    explorer = explore_race(
        x,
        y,
        10,
        -20,
        epoch_function=lambda *args: minibatch_epoch(*args),
        step_function=lambda *args: momentum_step(*args),
    )
    explorer.set(step=9, beta=0.5, batch=4)
    return explorer


@pytest.mark.parametrize(("name", "beta"), [("full batch", 0), ("momentum", 0.5)])
def test_the_runners_that_read_every_row(explorer, name, beta):
    path, velocity, alpha = [[10, -20]], 0, explorer.controls["alpha"].value
    for _ in range(9):
        gradient = matrix_gradient(X, y, path[-1])
        weights, velocity = momentum_step(path[-1], velocity, gradient, alpha, beta)
        path.append(weights)
    np.testing.assert_allclose(drawn(explorer.figure, name)[0], path)


@pytest.mark.parametrize(("name", "size"), [("mini-batch", 4), ("stochastic", 1)])
def test_the_runners_that_read_batches(explorer, name, size):
    path, rows = batch_path([10, -20], explorer.controls["alpha"].value, size, 9)
    np.testing.assert_allclose(drawn(explorer.figure, name)[0], path)
    cost = np.mean((X @ path[-1] - y) ** 2) / 2
    assert f"{name} {cost:,.0f} ({rows} rows read)" in explorer.readout


def test_a_right_function_gets_no_second_path_at_any_rate(explorer):
    rate = explorer.controls["alpha"]
    first = rate.index
    for index in (0, len(rate.options) - 1, first):
        rate.index = index
        assert not any(map(len, drawn(explorer.figure, "yours")))
        assert "Your" not in explorer.readout


@pytest.mark.parametrize("data", [([3], [7]), ([1e9, 2e9, 9e9], [1e-15, 3e-15, 2e-15])])
def test_the_largest_rate_diverges_without_overflow_or_scribble(data):
    explorer = explore_race(*data)
    rate = explorer.controls["alpha"]
    rate.index = len(rate.options) - 1
    track, curve = drawn(explorer.figure, "full batch")
    assert curve[0, 1] < curve[-1, 1] < np.inf
    assert 1 < np.isfinite(track[:, 0]).sum() < 20


@pytest.mark.parametrize("factor", [0.5, 1e60, np.nan])
def test_a_wrong_epoch_is_drawn_beside_the_right_one(factor):
    def epoch(X, y, weights, alpha, size, order):
        return minibatch_epoch(X, y, weights, factor * alpha, size, order)

    figure = plot_noise(x, y, [(4, 0.05)], steps=7, epoch_function=epoch)
    right, _ = drawn(figure, "batches of 4, rate 0.05")
    np.testing.assert_allclose(right, batch_path([0, 0], 0.05, 4, 7)[0])
    yours, _ = drawn(figure, "yours")
    assert len(yours)
    if factor == 0.5:
        np.testing.assert_allclose(yours, batch_path([0, 0], 0.025, 4, 7)[0])


def test_the_map_counts_the_steps_of_real_runs():
    explorer = explore_momentum(x, y)
    rates = [rate for _, rate in explorer.controls["alpha"].options]
    best = np.array(least_squares(x, y))
    for alpha, beta in [(rates[20], 0), (rates[9], 0.5), (rates[35], 0.8), (rates[3], 0.9)]:
        explorer.set(alpha=alpha, beta=beta)
        path = np.array(momentum_descent(X, y, alpha, beta, 600))
        far = np.linalg.norm(path - best, axis=1) > 0.01 * np.linalg.norm(best)
        assert f"arrives in {np.flatnonzero(far)[-1] + 1} steps" in explorer.readout
        np.testing.assert_allclose(drawn(explorer.figure, "path")[0][:5], path[:5])
    explorer.set(alpha=rates[40], beta=0.5)
    assert "diverges" in explorer.readout
    with pytest.raises(DivergenceError, match="learning rate too large"):
        momentum_descent(X, y, rates[40], 0.5, 5000)


def test_a_wrong_step_is_drawn_beside_the_right_one():
    explorer = explore_momentum(x, y, step_function=lambda w, v, g, a, b: (w - a * g, v))
    assert "Your" not in explorer.readout, "without momentum, this step is right"
    explorer.set(beta=0.5)
    plain = momentum_descent(X, y, explorer.controls["alpha"].value, 0, 150)
    np.testing.assert_allclose(drawn(explorer.figure, "yours")[0], plain)
    assert "Your function takes another path" in explorer.readout


def test_each_arrow_is_the_gradient_of_one_batch():
    singles, whole = drawn(plot_batch_gradients(x, y, [1, 6]), "batches")
    np.testing.assert_allclose(np.unique(singles, axis=0), np.column_stack([x * y, y]))
    np.testing.assert_allclose(whole, [-matrix_gradient(X, y, [0, 0])] * 40)


def test_every_path_is_drawn_and_in_view():
    paths = {"near": [(0, 0), (200, 5)], "far": [(0, 0), (900, -700)]}
    ax = plot_race(x, y, paths, yours=[(0, 0), (5, 5), (np.inf, 1e200)])
    np.testing.assert_array_equal(drawn(ax.figure, "far")[0], paths["far"])
    np.testing.assert_array_equal(drawn(ax.figure, "yours")[0], [(0, 0), (5, 5), (np.nan,) * 2])
    assert ax.viewLim.contains(900, -700)
    with pytest.raises(ValueError, match="at least one"):
        plot_race(x, y, {"none": []})
