"""New columns made from old ones: a category's (lesson 9) and a polynomial's (lesson 11)."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_count, as_vector


def one_hot(values: ArrayLike, categories: ArrayLike) -> Array:
    """A row for each value and a column for each category: 1 where they are equal, otherwise 0.

    Numbers or names will do. A value that is not among the categories gets a row of zeros.

    >>> one_hot([98004, 98001, 98004], categories=[98001, 98002, 98004])
    array([[0., 0., 1.],
           [1., 0., 0.],
           [0., 0., 1.]])
    """
    values, categories = np.asarray(values), np.asarray(categories)
    if values.ndim != 1 or categories.ndim != 1:
        raise ValueError(
            "values and categories must each be a list or a one-dimensional array, "
            f"but their shapes are {values.shape} and {categories.shape}."
        )
    if {values.dtype.kind, categories.dtype.kind} in ({"U", "f"}, {"U", "i"}):
        raise ValueError("One of values and categories holds text and the other holds numbers.")
    return (values[:, None] == categories).astype(float)


def powers(z: ArrayLike, degree: int) -> Array:
    """A row for each value, holding the value, its square, and so on up to the degree.

    >>> powers([2, -1], degree=3)
    array([[ 2.,  4.,  8.],
           [-1.,  1., -1.]])
    """
    z, degree = as_vector(z, "z").ravel(), as_count(degree, "degree", least=1)
    return np.column_stack([z**power for power in range(1, degree + 1)])
