"""The pictures' quick form of the cost, against the formulas that the lessons teach."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import compute_cost, compute_gradient, gradient_descent, six_houses, two_houses
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.ranges import covering, round_step, round_to
from course_lib.plots.labels import number

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
tenths = st.integers(-500, 500).map(lambda k: k / 10)
scales = st.sampled_from([1e-9, 1.0, 1e9])


@seeded
@given(st.lists(st.tuples(tenths, tenths), min_size=1, max_size=8), tenths, tenths, scales, scales)
def test_cost_and_gradient_agree_with_the_sums_in_any_units(rows, w, b, x_unit, y_unit):
    x, y = (np.array(rows) * (x_unit, y_unit)).T
    w, b = w * y_unit / x_unit, b * y_unit
    land = Landscape.of(x, y)
    assert land.cost(w, b) == pytest.approx(compute_cost(x, y, w, b), abs=1e-9 * y_unit**2)
    dj_dw, dj_db = compute_gradient(x, y, w, b)
    assert land.gradient(w, b)[0] == pytest.approx(dj_dw, abs=1e-7 * x_unit * y_unit)
    assert land.gradient(w, b)[1] == pytest.approx(dj_db, abs=1e-9 * y_unit)
    best = land.best_w_for(b)
    assert compute_gradient(x, y, best, b)[0] == pytest.approx(0, abs=1e-7 * x_unit * y_unit)
    (left, right), (bottom, top) = land.window([(w, b)])
    assert left < w < right and left < land.best_w < right
    assert bottom < b < top and bottom < land.best_b < top


def test_the_figures_that_the_lessons_quote():
    land = Landscape.of(*six_houses())
    expected = (209.36293, 2.42278, 1735.8832)
    assert (land.best_w, land.best_b, land.lowest_cost) == pytest.approx(expected, abs=1e-4)
    assert Landscape.of(*two_houses()).largest_rate == pytest.approx(0.58359, abs=1e-5)


def test_descend_takes_the_steps_of_gradient_descent():
    p_history = gradient_descent(*six_houses(), 3, -4, 0.1, 50)[3]
    path = Landscape.of(*six_houses()).descend(3, -4, 0.1, 50)
    np.testing.assert_allclose(path, [[3, -4], *p_history])


def test_a_diverging_run_stops_while_its_cost_is_finite():
    land = Landscape.of(*two_houses())
    path = land.descend(0, 0, 50, 10_000)
    assert 10 < len(path) < 100
    assert np.isfinite(land.cost(*path.T)).all()


@pytest.mark.parametrize("values", [[0], [5, 5], [-1e-20], [1, 2], [-3e12, 1e-9]])
def test_a_range_has_room_round_every_value(values):
    low, high = covering(values)
    assert low < min(values) and max(values) < high


def test_round_numbers():
    assert [round_step(size) for size in (1, 4.9, 5, 0.03, 9.9e-16)] == [1, 2, 5, 0.02, 5e-16]
    assert [round_to(0.31, 0.1), round_to(-1234, 50), round_to(3.3e-9, 2e-9)] == [0.3, -1250, 4e-9]


def test_numbers_are_written_as_one_would_say_them():
    written = [number(value) for value in (4.413e8, 209.36293, -650, -0.0, 3.4176e14, 2e-15)]
    assert written == ["441,300,000", "209.4", "−650", "0", "3.418e+14", "2e-15"]
