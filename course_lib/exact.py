"""The best line by linear algebra, as a cross-check on descent (lesson 7)."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Slope, as_examples
from course_lib.matrix import design_matrix
from course_lib.scaling import Scaler


def least_squares(x: ArrayLike, y: ArrayLike) -> tuple[Slope, float]:
    """The (w, b) with the lowest cost, found without any descent.

    Scaling first keeps the answer accurate when the features differ greatly in size.

    >>> np.round(least_squares([1.0, 2.0], [300, 500]), 9)
    array([200., 100.])
    """
    x, y = as_examples(x, y)
    scaler, y_mean = Scaler.fit(x), y.mean()
    X = design_matrix(scaler.transform(x))
    weights = np.linalg.lstsq(X, y.ravel() - y_mean)[0]
    return scaler.unscale(weights[:-1].reshape(x.shape[1:]), weights[-1] + y_mean)
