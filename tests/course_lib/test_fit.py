import tracemalloc

import numpy as np
import pytest
from exact_arithmetic import exact_least_squares
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from course_lib import fit, fitting, least_squares

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def correlated(m, n, condition, seed=0):
    """Features whose standardised curvature has about this condition number, and a target."""
    rng = np.random.default_rng(seed)
    spread = np.sqrt(n / max(condition - 1, 1e-3))
    x = rng.normal(size=(m, 1)) + spread * rng.normal(size=(m, n))
    return x, x @ rng.uniform(1, 3, n) + 5 + rng.normal(size=m)


def assert_nine_digits(x, y):
    line = fit(x, y)
    assert line.converged
    assert_allclose(np.append(line.w, line.b), exact_least_squares(x, y), rtol=1e-10)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    st.lists(st.integers(-100, 100), min_size=1, max_size=4),
    st.integers(-100, 100),
    st.sampled_from([1, 90, 1e4]),
    st.integers(0, 1000),
)
def test_nine_digits_in_any_units(x_powers, y_power, condition, seed):
    x, y = correlated(30, len(x_powers), condition, seed)
    assert_nine_digits(x * 10.0 ** np.array(x_powers), y * 10.0**y_power)


@pytest.mark.parametrize(
    ("scale", "offset", "y_scale"),
    [(1e9, 0, 1e-15), (1, 1e9, 1e-15), (10, 1e15, 1), (1e200, 0, 1e190), (1e-200, 0, 1e-190)],
)
@pytest.mark.parametrize("n", [1, 3])
def test_nine_digits_far_from_zero(scale, offset, y_scale, n):
    x, y = correlated(50, n, 1e4)
    assert_nine_digits(x * scale + offset, y * y_scale)


def test_nine_digits_in_a_very_narrow_valley():
    x, y = correlated(60, 3, 1.5e7)
    assert np.linalg.cond(np.corrcoef(x.T)) > 1e7
    assert_nine_digits(x, y)


def test_many_sorted_rows_with_a_feature_that_the_sample_misses():
    x, y = correlated(20_001, 3, 1e4)
    rare = np.zeros(len(y))
    rare[[1, 7]] = 1e-15
    x, y = np.column_stack([np.sort(x, axis=0), rare]), np.sort(y)
    line = fit(x, y)
    assert_allclose(np.append(line.w, line.b), np.append(*least_squares(x, y)), rtol=1e-9)


def test_the_result_is_shaped_like_the_features():
    assert fit([1, 2], [300, 500]).predict(1.2) == 340
    assert isinstance(fit([1, 2], [[300], [500]]).w, float)
    assert fit([[1], [2]], [300, 500]).w.shape == (1,)
    with pytest.raises(ValueError, match="shape"):
        fit(*correlated(9, 3, 1)).predict([[1, 2]])


def test_constant_and_repeated_features_share_the_plain_fit():
    x, y = correlated(50, 1, 1)
    w, _ = exact_least_squares(x, y)
    wide = np.column_stack([x, 2 * x + 273.15, np.full(50, 0.1)])
    line = fit(wide, y)
    assert_allclose(line.w, [w / 2, w / 4, 0])
    assert_allclose(line.predict(wide), fit(x, y).predict(x))
    assert line.converged and "equally well" in line.reason


@pytest.mark.parametrize(
    ("x", "y", "b"), [([3], [4], 4), ([0.1] * 3, [1, 2, 6], 3), ([1, 2, 3], [0.1] * 3, 0.1)]
)
def test_with_no_slope_to_learn_the_fit_is_the_mean(x, y, b):
    line = fit(x, y)
    assert (line.w, line.b, line.converged) == (0, pytest.approx(b), True)


def test_more_features_than_rows():
    x, y = correlated(3, 8, 1)
    assert_allclose(fit(x, y).predict(x), y)


def test_a_slope_too_large_for_a_float_is_an_error():
    with pytest.raises(ValueError, match="units"):
        fit([0, 1e-200], [0, 1e200])


def test_a_run_that_hits_its_cap_says_so(monkeypatch):
    """This also shows that the answer comes from the steps: with fewer, it is further off."""
    x, y = correlated(50, 3, 1e4)
    errors = []
    for cap in (10, 1000):
        monkeypatch.setattr(fitting, "MAX_STEPS", cap)
        with pytest.warns(RuntimeWarning, match="did not converge"):
            line = fit(x, y)
        assert (line.converged, line.steps) == (False, cap) and "limit" in line.reason
        errors.append(np.abs(line.w - exact_least_squares(x, y)[:-1]).max())
    assert errors[0] > 10 * errors[1] > 1e-9


def test_the_data_is_not_copied():
    x, y = correlated(200_000, 10, 1e3)
    tracemalloc.start()
    fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4
