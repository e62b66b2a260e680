"""Each formula against a route that does not use it."""

from fractions import Fraction

import numpy as np
import pytest
from exact_arithmetic import exact_least_squares, fractions
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import linear_model, metrics, model_selection, preprocessing
from warnings_fail import warnings_fail

import course_lib as lib

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)
numbers = st.integers(-(10**6), 10**6).map(lambda n: n / 64)
examples = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=12).map(np.transpose)


@pytest.fixture
def houses():
    rng = np.random.default_rng(0)
    x = rng.normal([5, -2, 0], [1, 3, 0.5], size=(41, 3))
    return x, x @ [2, -1, 4] + 7 + rng.normal(size=41)


def exact_cost(x, y, w, b):
    return sum((fractions(x) * w + b - fractions(y)) ** 2) / (2 * len(y))


@seeded
@given(examples, numbers, numbers)
def test_cost_and_gradient_against_exact_fractions(data, w, b):
    x, y = data
    W, B = Fraction(w), Fraction(b)
    assert lib.compute_cost(x, y, w, b) == approx(exact_cost(x, y, W, B), rel=1e-14)
    # On a quadratic, a central difference is exact, whatever its step.
    dj_dw = (exact_cost(x, y, W + 1, B) - exact_cost(x, y, W - 1, B)) / 2
    dj_db = (exact_cost(x, y, W, B + 1) - exact_cost(x, y, W, B - 1)) / 2
    expected = approx([float(dj_dw), float(dj_db)], rel=1e-9)
    assert lib.compute_gradient(x, y, w, b) == expected
    assert lib.matrix_gradient(lib.design_matrix(x), y, [w, b]) == expected


@seeded
@given(examples, numbers, numbers)
def test_a_safe_rate_never_raises_the_cost(data, w, b):
    x, y = data
    costs = lib.gradient_descent(x, y, w, b, 1 / (1 + np.mean(x**2)), 10)[2]
    start = lib.compute_cost(x, y, w, b)
    assert np.all(np.diff([start, *costs]) <= 1e-12 * start)


def test_many_features_against_finite_differences(houses):
    x, y = houses
    point = np.array([1.0, 2e4, -3.0, 4.0])
    measured = lib.numerical_gradient(lambda p: lib.compute_cost(x, y, p[:3], p[3]), point)
    assert_allclose(np.append(*lib.compute_gradient(x, y, point[:3], point[3])), measured, 1e-5)


def test_numerical_gradient_against_calculus():
    measured = lib.numerical_gradient(lambda p: np.sin(p[0]) * np.log(p[1]), [1, 10**9])
    assert_allclose(measured, [np.cos(1) * np.log(1e9), np.sin(1) / 1e9], rtol=1e-8)


def test_descent_with_many_features_ends_at_least_squares(houses):
    x, y = houses
    x, start = x - x.mean(axis=0), np.zeros(3)
    w, b, _, path = lib.gradient_descent(x, y, start, 0, 0.1, 1500)
    assert_allclose(np.append(w, b), exact_least_squares(x, y), rtol=1e-9)
    assert not start.any() and not np.allclose(path[0][0], w)


def test_descent_uses_the_functions_it_is_given_and_keeps_every_step():
    w, b, costs, path = lib.gradient_descent(
        [1], [1], 0, 10, 0.5, 100_001, lambda x, y, w, b: w + b, lambda x, y, w, b: (-2, 4)
    )
    assert (costs[:2], path[:2]) == ([9, 8], [[1, 8], [2, 6]])
    assert (len(costs), len(path), path[-1]) == (100_001, 100_001, [w, b])
    assert lib.gradient_descent([1], [1], 3, 4, 0.1, 0) == (3, 4, [], [])


@warnings_fail
def test_divergence_is_an_error_only_once_the_numbers_stop_being_finite():
    with pytest.raises(lib.DivergenceError, match="learning rate too large") as caught:
        lib.gradient_descent(*lib.two_houses(), 0, 0, 0.8, 10_000)
    step = int(str(caught.value).split("step ")[1].split(":")[0])
    costs = lib.gradient_descent(*lib.two_houses(), 0, 0, 0.8, step - 1)[2]
    assert 1e306 < costs[-1] < np.inf


def test_least_squares_against_scikit_learn_and_in_awkward_units(houses):
    x, y = houses
    model = linear_model.LinearRegression().fit(x, y)
    assert_allclose(np.append(*lib.least_squares(x, y)), [*model.coef_, model.intercept_], 1e-10)
    x = x * [1e-12, 1, 1e12] + [0, 1e9, 0]
    assert_allclose(np.append(*lib.least_squares(x, y)), exact_least_squares(x, y), 1e-10)


def test_scaler_against_scikit_learn(houses):
    x = np.column_stack([houses[0], np.full(41, 0.1)])
    ours, theirs = lib.Scaler.fit(x[:30]), preprocessing.StandardScaler().fit(x[:30])
    assert_allclose(ours.transform(x[30:]), theirs.transform(x[30:]), atol=1e-12)
    w, b = ours.unscale([1, 2, 3, 4], 5)
    assert_allclose(x @ w + b, theirs.transform(x) @ [1, 2, 3, 4] + 5)


def test_errors_against_scikit_learn(houses):
    x, y = houses
    guesses = x @ [2, -1, 3] + 6
    assert lib.rmse(y, guesses) == approx(metrics.root_mean_squared_error(y, guesses))
    assert lib.r_squared(y, guesses) == approx(metrics.r2_score(y, guesses))
    assert (lib.rmse(y, y.mean()), lib.r_squared(y, y.mean())) == approx((y.std(), 0))


@pytest.mark.parametrize(("m", "fraction"), [(2, 0.5), (41, 0.2), (10, 0.25), (1000, 0.1)])
def test_a_split_keeps_pairs_together_and_has_scikit_learns_sizes(m, fraction):
    x = np.arange(m)
    ours = lib.train_test_split(x, -x, fraction, seed=1)
    theirs = model_selection.train_test_split(x, -x, test_size=fraction)
    assert list(map(len, ours)) == list(map(len, theirs))
    assert_array_equal(np.concatenate(ours[:2]), -np.concatenate(ours[2:]))
    assert sorted(np.concatenate(ours[:2])) == list(x)


def test_the_seed_decides_the_split():
    first, again, other = (lib.train_test_split(range(50), range(50), seed=s)[1] for s in (1, 1, 2))
    assert list(first) == list(again) != list(other)


def test_an_epoch_visits_every_row_once():
    batches = lib.minibatches(10, 4, np.random.default_rng(0))
    rows = list(np.concatenate(batches))
    assert list(map(len, batches)) == [4, 4, 2]
    assert rows != sorted(rows) == list(range(10))


def test_single_row_steps_against_scikit_learn(houses):
    x, y = houses
    model = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.01, shuffle=False
    ).partial_fit(x, y)
    weights = np.zeros(4)
    for row in range(len(y)):
        weights = lib.minibatch_step(lib.design_matrix(x), y, weights, 0.01, [row])
    assert_allclose(weights, [*model.coef_, *model.intercept_])


def test_a_batch_step_is_the_mean_of_its_rows_steps(houses):
    X, y = lib.design_matrix(houses[0]), houses[1]
    singles = [lib.minibatch_step(X, y, np.ones(4), 0.1, [row]) for row in (3, 9, 20)]
    assert_allclose(lib.minibatch_step(X, y, np.ones(4), 0.1, [3, 9, 20]), np.mean(singles, axis=0))


def test_momentum_is_a_fading_sum_of_past_gradients():
    gradients = np.random.default_rng(0).normal(size=20)
    weights, velocity = np.zeros(1), np.zeros(1)
    for gradient in gradients:
        weights, velocity = lib.momentum_step(weights, velocity, [gradient], 0.1, 0.9)
    moves = -0.1 * np.convolve(gradients, 0.9 ** np.arange(20))[:20]
    assert_allclose([*weights, *velocity], [moves.sum(), moves[-1]])
