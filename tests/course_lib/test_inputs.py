import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import course_lib as lib

TAKING_X_AND_Y = {
    "cost": lambda x, y: lib.compute_cost(x, y, 2, 1),
    "gradient": lambda x, y: lib.compute_gradient(x, y, 2, 1),
    "descent": lambda x, y: lib.gradient_descent(x, y, 2, 1, 1e-30, 2)[2],
    "matrix": lambda x, y: lib.matrix_gradient(lib.design_matrix(x), y, [2, 1]),
    "fit": lambda x, y: lib.fit(x, y).predict(x),
    "least squares": lambda x, y: lib.least_squares(x, y),
    "rmse": lambda x, y: lib.rmse(y, x),
    "r squared": lambda x, y: lib.r_squared(y, x),
    "split": lambda x, y: np.concatenate(lib.train_test_split(x, y)),
}
each_function = pytest.mark.parametrize("function", TAKING_X_AND_Y.values(), ids=TAKING_X_AND_Y)
FLAT, COLUMN = np.array([1.0, 2.0, 4.0]), np.array([[3.0], [5.0], [6.0]])


@each_function
def test_any_real_type_gives_the_same_answer_as_floats(function):
    for values in [
        np.array([120, 3, 90], np.int8),
        np.array([250, 3, 90], np.uint8),
        np.array([4_000_000_000, 3, 90], np.int64),
        np.array([True, False, False]),
        np.array([0.1, 3000, 90], np.float16),
        np.array([0.1, 3e10, 90], np.float32),
        [Fraction(1, 3), 2, 10**20],
    ]:
        floats = np.array(values, dtype=float)
        floats.flags.writeable = False  # no function may change its input
        assert_array_equal(function(values, values[::-1]), function(floats, floats[::-1]))


@each_function
def test_bad_data_is_refused_with_the_cause(function):
    for x, y, cause in [
        ([1, 2, 3], [1, 2], "same length"),
        ([1, 2, 3], [1], "same length"),
        ([], [], "no rows"),
        ([1, np.nan], [1, 2], "[1] is NaN"),
        ([1, 2], [None, 2], "y[0] is NaN"),
        ([1, 2], [1, np.inf], "y[1] is infinite"),
        (["1", "2"], [1, 2], "text"),
        ([1j, 2], [1, 2], "complex"),
        ([[1, 2], [3]], [1, 2], "rows of one length"),
        ([1, 2], np.eye(2), "flat or one column"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], "masked"),
    ]:
        with pytest.raises(ValueError, match=re.escape(cause)):
            function(x, y)


@pytest.mark.parametrize("name", ["cost", "gradient", "descent", "rmse", "r squared"])
def test_a_column_against_a_flat_array_is_refused_but_two_columns_will_do(name):
    function = TAKING_X_AND_Y[name]
    for x, y in [(FLAT, COLUMN), (COLUMN, FLAT)]:
        with pytest.raises(ValueError, match="broadcast to 3 by 3"):
            function(x, y)
    with pytest.warns(PendingDeprecationWarning):
        matrices = np.matrix(FLAT).T, np.matrix(COLUMN)
    assert_allclose(function(*matrices), function(FLAT, COLUMN.ravel()))


@pytest.mark.parametrize("y", [COLUMN, COLUMN.ravel()])
@pytest.mark.parametrize("shape", [(2,), (2, 1)])
def test_the_matrix_gradient_is_shaped_like_the_weights(y, shape):
    gradient = lib.matrix_gradient(lib.design_matrix(FLAT), y, np.ones(shape))
    assert_allclose(gradient, np.reshape([-3, -4 / 3], shape), strict=True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lib.compute_model_output(FLAT, FLAT, 0), "w must be one number"),
        (lambda: lib.compute_model_output(np.eye(3), 2, 0), "one weight for each"),
        (lambda: lib.compute_cost(FLAT, FLAT, np.nan, 0), "w is NaN"),
        (lambda: lib.compute_cost(FLAT, FLAT, 1, COLUMN), "b must be one number"),
        (lambda: lib.gradient_descent(FLAT, FLAT, 0, 0, -0.1, 5), "uphill"),
        (lambda: lib.gradient_descent(FLAT, FLAT, 0, 0, 0.1, 2.5), "whole number"),
        (lambda: lib.matrix_gradient(FLAT, FLAT, [1, 1]), "design_matrix"),
        (lambda: lib.matrix_gradient(np.eye(3), FLAT, [1, 1]), "one weight for each column"),
        (lambda: lib.Scaler.fit(np.eye(3)).transform(COLUMN), "3 feature"),
        (lambda: lib.Scaler.fit(FLAT).transform(np.eye(3)), "1 feature"),
        (lambda: lib.train_test_split([1], [1]), "no rows to train on"),
        (lambda: lib.train_test_split(FLAT, FLAT, 20), "between 0 and 1"),
        (lambda: lib.r_squared([2, 2], [1, 3]), "undefined"),
        (lambda: lib.minibatches(5, 0, np.random.default_rng(0)), "batch_size"),
        (lambda: lib.minibatch_step(np.eye(3), [1, 2], FLAT, 0.1, [0]), "same length"),
        (lambda: lib.momentum_step(FLAT, FLAT, COLUMN, 0.1, 0.9), "one shape"),
        (lambda: lib.momentum_step(FLAT, FLAT, FLAT, 0.1, 1), "beta"),
        (lambda: lib.king_county("size"), "sqft_living"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
