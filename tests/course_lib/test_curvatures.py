"""The curvatures, against eigenvalues and against real descent."""

import numpy as np
import pytest

from course_lib import curvatures, design_matrix, gradient_descent, six_houses


@pytest.mark.parametrize("shape", [(6,), (9, 3), (2, 4), (1,)])
def test_they_are_the_extreme_eigenvalues(shape):
    X = design_matrix(np.random.default_rng(0).normal(2, 3, shape))
    assert curvatures(X) == pytest.approx(np.linalg.eigvalsh(X.T @ X / len(X))[[0, -1]])


@pytest.mark.parametrize(("share", "falls"), [(0.999, True), (1.001, False)])
def test_the_steepest_sets_the_limit_on_the_rate(share, falls):
    x, y = six_houses()
    costs = gradient_descent(x, y, 0, 0, share * 2 / curvatures(design_matrix(x))[1], 200)[2]
    assert (costs[-1] < costs[-3]) == falls


def test_a_feature_without_its_design_matrix_is_refused():
    with pytest.raises(ValueError, match="design_matrix"):
        curvatures([1.0, 2.0])
