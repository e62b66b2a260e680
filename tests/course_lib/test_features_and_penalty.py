import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures

import course_lib as lib


def test_postcodes_and_the_logarithm_give_the_known_errors():
    x, y = lib.king_county(lib.KING_COUNTY_FEATURES)
    postcodes, _ = lib.king_county("zipcode")
    categories, counts = np.unique(postcodes, return_counts=True)
    assert (len(categories), counts.min()) == (70, 50)
    located = np.hstack([x, lib.one_hot(postcodes, categories)])
    logged = np.column_stack([located, np.log(x[:, 0])])
    predictions = [
        lib.fit(x, y).predict(x),
        lib.fit(located, y).predict(located),
        np.exp(lib.fit(logged, np.log(y)).predict(logged)),
    ]
    errors = [(round(lib.rmse(y, p)), round(np.median(abs(p - y)))) for p in predictions]
    assert errors == [(227_774, 104_372), (180_180, 72_714), (154_035, 47_401)]


@pytest.mark.parametrize("names", [np.arange(6), np.array(list("abcdef"))])
def test_one_hot_agrees_with_scikit_learn(names):
    values, known = np.random.default_rng(0).choice(names, 40), names[:4]
    encoder = OneHotEncoder(handle_unknown="ignore").fit(known[:, None])
    assert (lib.one_hot(values, known) == encoder.transform(values[:, None]).toarray()).all()


def test_powers_agree_with_scikit_learn_and_do_not_overflow():
    z = np.array([3000, -2, 0])
    theirs = PolynomialFeatures(9, include_bias=False).fit_transform(z[:, None])
    np.testing.assert_allclose(lib.powers(z, 9), theirs)


@pytest.mark.parametrize(
    ("m", "n", "penalty"), [(30, 4, 0.3), (5, 12, 1e-3), (9, 1, 0), (7, 2, 50)]
)
def test_the_penalty_agrees_with_scikit_learn_and_with_measured_slopes(m, n, penalty):
    rng = np.random.default_rng(m)
    x, y, weights = rng.normal(3, 1, (m, n)), rng.normal(9, 1, m), rng.normal(size=n + 1)
    X, theirs = lib.design_matrix(x), Ridge(alpha=m * penalty).fit(x, y)
    np.testing.assert_allclose(lib.ridge(X, y, penalty), [*theirs.coef_, theirs.intercept_])

    def cost(weights):
        return lib.compute_cost(x, y, weights[:-1], weights[-1]) + penalty / 2 * sum(
            weights[:-1] ** 2
        )

    measured = lib.numerical_gradient(cost, weights)
    np.testing.assert_allclose(lib.ridge_gradient(X, y, weights, penalty), measured, rtol=1e-6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lib.king_county("price"), "Choose features"),
        (lambda: lib.one_hot([[1], [2]], [1, 2]), "one-dimensional"),
        (lambda: lib.one_hot([98001.0], ["98001"]), "text"),
        (lambda: lib.powers([1, 2], 0), "degree"),
        (lambda: lib.ridge([[1, 1]], [2], -1), "negative"),
        (lambda: lib.ridge([1, 2], [1, 2], 1), "design_matrix"),
        (lambda: lib.ridge([[1, 1]], [1, 2], 1), "same length"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
