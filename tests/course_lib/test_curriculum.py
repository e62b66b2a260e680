"""The figures that the lessons print."""

import numpy as np
import pytest
from pytest import approx

import course_lib as lib

# Cost, dj_dw, dj_db, w and b at iterations 0, 1000, ..., 9000.
TABLE = """\
7.93e+04 -6.500e+02 -4.000e+02 6.500e+00 4.00000e+00
3.41e+00 -3.712e-01 6.007e-01 1.949e+02 1.08228e+02
7.93e-01 -1.789e-01 2.895e-01 1.975e+02 1.03966e+02
1.84e-01 -8.625e-02 1.396e-01 1.988e+02 1.01912e+02
4.28e-02 -4.158e-02 6.727e-02 1.994e+02 1.00922e+02
9.95e-03 -2.004e-02 3.243e-02 1.997e+02 1.00444e+02
2.31e-03 -9.660e-03 1.563e-02 1.999e+02 1.00214e+02
5.37e-04 -4.657e-03 7.535e-03 1.999e+02 1.00103e+02
1.25e-04 -2.245e-03 3.632e-03 2.000e+02 1.00050e+02
2.90e-05 -1.082e-03 1.751e-03 2.000e+02 1.00024e+02"""


def test_two_houses():
    x, y = lib.two_houses()
    assert lib.compute_model_output(x, 100, 100).tolist() == [200, 300]
    assert lib.compute_model_output(1.2, 200, 100) == 340
    assert [lib.compute_cost(x, y, w, 100) for w in (100, 160, 200)] == [12500, 2000, 0]
    assert lib.compute_gradient(x, y, 0, 0) == (-650, -400)


def test_six_houses():
    x, y = lib.six_houses()
    w, b = lib.least_squares(x, y)
    assert (w, b) == approx((209.36293, 2.42278), abs=5e-6)
    assert lib.compute_cost(x, y, w, b) == approx(1735.8832, abs=5e-5)


def test_the_table_of_ten_thousand_steps():
    x, y = lib.two_houses()
    w, b, costs, path = lib.gradient_descent(
        x, y, 0, 0, 0.01, 10_000, lib.compute_cost, lib.compute_gradient
    )
    assert (round(w, 4), round(b, 4)) == (199.9929, 100.0116)
    before = [[0, 0], *path]
    rows = [
        "{:.2e} {:.3e} {:.3e} {:.3e} {:.5e}".format(
            costs[i], *lib.compute_gradient(x, y, *before[i]), *path[i]
        )
        for i in range(0, 10_000, 1000)
    ]
    assert rows == TABLE.splitlines()


@pytest.mark.parametrize(("alpha", "falls"), [(0.58358, True), (0.58360, False)])
def test_the_rate_above_which_two_houses_diverge(alpha, falls):
    costs = lib.gradient_descent(*lib.two_houses(), 0, 0, alpha, 500)[2]
    assert (costs[-1] < costs[-3]) == falls


def test_all_nine_million_and_one_steps_on_six_flats():
    """Every step is taken, in plain floats for speed. The library is held to the same gradient."""
    x, y = lib.six_flats()
    X, flats = lib.design_matrix(x), list(zip(x.tolist(), y.tolist(), strict=True))
    assert 6 * lib.matrix_gradient(X, y, [1, 1]) == approx([-85453, -786])
    w = b = 1.0
    for steps, expected in [
        (1_000_001, (1.29468499, 99.38493123)),
        (8_000_000, (1.08593592, 122.67595099)),
    ]:
        for _ in range(steps):
            dj_dw = dj_db = 0.0
            for area, price in flats:
                residual = w * area + b - price
                dj_dw += residual * area
                dj_db += residual
            w, b = w - 1e-5 * dj_dw, b - 1e-5 * dj_db
        assert (w, b) == approx(expected, abs=5e-9, rel=0)
        assert 6 * lib.matrix_gradient(X, y, [w, b]) == approx([dj_dw, dj_db], rel=1e-3, abs=1e-9)


def test_scaling_turns_the_valley_into_a_bowl():
    x, y = lib.six_flats()
    scaler = lib.Scaler.fit(x)
    X, Z = lib.design_matrix(x), lib.design_matrix(scaler.transform(x))
    assert (np.linalg.cond(X.T @ X), np.linalg.cond(Z.T @ Z)) == approx((439_395, 1), rel=2e-6)
    one_step = -lib.matrix_gradient(Z, y, [0, 0])
    assert scaler.unscale(*one_step) == approx((1.08593555, 122.67599301), abs=5e-9)


@pytest.mark.parametrize(
    ("features", "w", "b", "rmse", "r_squared"),
    [
        ("sqft_living", 280.6235679, -43580.74309, 261_441, 0.49285),
        (
            lib.KING_COUNTY_FEATURES,
            [183.012698, -47893.8917, 59643.7003, 132399.4794, -4070.61812],
            7204194.050,
            227_774,
            0.61506,
        ),
    ],
)
def test_king_county(features, w, b, rmse, r_squared):
    x, y = lib.king_county(features)
    line = lib.fit(x, y)
    assert len(y) == 21_613
    assert (line.w, line.b) == (approx(w, rel=1e-9), approx(b, rel=1e-9))
    assert round(lib.rmse(y, line.predict(x))) == rmse
    assert round(lib.r_squared(y, line.predict(x)), 5) == r_squared


def test_anscombes_four_sets_share_a_line():
    lines = [np.polyfit(x, y, 1) for x, y in lib.anscombe()]
    np.testing.assert_allclose(lines, [[0.5, 3]] * 4, atol=0.003)
