"""Checks on what a plot is given, so that a mistake gets a message and not a wrong picture."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_array, as_examples

FAR = 1e100  # a run that gets this far has diverged, and its cost is about to overflow


def examples(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """One feature and its target, as two flat arrays."""
    x, y = as_examples(x, y)
    if x.size != len(x):
        raise ValueError(
            f"This picture shows one feature, but x has {x.shape[1]}. Pick one, such as x[:, 0]."
        )
    return x.ravel(), y.ravel()


def pairs(points: ArrayLike) -> Array:
    """A list of (w, b), perhaps empty, as an array with two columns."""
    if np.size(points) == 0:
        return np.empty((0, 2))
    table = as_array(points, "(w, b)")
    if table.shape[1:] != (2,):
        raise ValueError(f"Expected a list of (w, b) pairs, but its shape is {table.shape}.")
    if np.abs(table).max() > FAR:
        raise ValueError("(w, b) has diverged too far to draw. Plot only the first few steps.")
    return table
