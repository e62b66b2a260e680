"""Input checks, kept here so that the other modules show only their formulas.

Everything becomes a plain array of 64-bit floats. Integers would overflow or wrap round when
squared, 32-bit floats would lose digits, and np.matrix gives `*` another meaning.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
# A float for one feature and an array for several. Callers know which; a type checker cannot.
Slope: TypeAlias = Any


def as_array(values: ArrayLike, name: str) -> Array:
    """`values` as finite floats, in any shape."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError("it holds text" if array.dtype.kind in "US" else f"not {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers, in rows of one length: {error}") from None
    if array.size == 0:
        missing = "columns" if len(array) else "rows"
        raise ValueError(f"{name} is empty: it has no {missing}.")
    if np.count_nonzero(np.isfinite(array)) < array.size:
        index = tuple(np.argwhere(~np.isfinite(array))[0].tolist())
        place = f"{name}{list(index)}" if index else name
        problem = "NaN (a missing value)" if np.isnan(array[index]) else "infinite"
        raise ValueError(f"{place} is {problem}. Every value must be a finite number.")
    if hasattr(values, "recordmask") and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values. Leave those rows out first.")
    return array


def as_number(value: ArrayLike, name: str) -> float:
    """`value` as one finite float."""
    if isinstance(value, (float, int)) and math.isfinite(value):
        return float(value)
    array = as_array(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
    return array.item()


def as_rate(alpha: float) -> float:
    """A learning rate: one number that is not negative."""
    alpha = as_number(alpha, "alpha")
    if alpha < 0:
        raise ValueError(f"alpha is {alpha:g}, but a negative learning rate would walk uphill.")
    return alpha


def as_count(value: int, name: str, least: int) -> int:
    """`value` as a whole number of at least `least`. A whole float, such as 1e4, will do."""
    number = as_number(value, name)
    if number < least or not number.is_integer():
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value}.")
    return int(number)


def as_rows(values: ArrayLike, name: str) -> Array:
    """One row for each example: shape (m,) or (m, n)."""
    array = as_array(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (m,) or (m, n), but its shape is {array.shape}.")
    return array


def as_vector(values: ArrayLike, name: str) -> Array:
    """A flat array or a column, in the shape it came in."""
    array = as_array(values, name)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be flat or one column, but its shape is {array.shape}.")
    return array


def as_examples(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Features of shape (m,) or (m, n), and their m targets, flat or as a column."""
    x, y = as_rows(x, "x"), as_vector(y, "y")
    require_same_length(x, y, "x", "y")
    return x, y


def as_slope(w: ArrayLike, x: Array) -> Slope:
    """One weight for each feature of `x`: a float, or a flat array."""
    if x.ndim < 2:
        return as_number(w, f"x has one feature (shape {x.shape}), so w")
    w = as_array(w, "w")
    if x.ndim == 2 and w.shape == x.shape[1:]:
        return w
    if x.shape[1:] == (1,) and w.ndim == 0:
        return float(w)
    raise ValueError(
        f"x has shape {x.shape} and w has shape {w.shape}. "
        "With x of shape (m, n), w must be flat, with one weight for each of the n features."
    )


def as_line_problem(
    x: ArrayLike, y: ArrayLike, w: ArrayLike, b: float
) -> tuple[Array, Array, Slope, float]:
    """Examples and a line, such that `np.dot(x, w) + b - y` is a flat array of m residuals."""
    x, y = as_examples(x, y)
    w, b = as_slope(w, x), as_number(b, "b")
    one_feature = isinstance(w, float)
    require_same_shape(x.shape if one_feature else x.shape[:1], y.shape)
    return x.ravel() if one_feature else x, y.ravel(), w, b


def as_matrix_problem(X: ArrayLike, y: ArrayLike, weights: ArrayLike) -> tuple[Array, Array, Array]:
    """A matrix, its targets and its weights, with y made flat or a column to match the weights."""
    X, y, weights = as_array(X, "X"), as_vector(y, "y"), as_vector(weights, "weights")
    require_matrix(X)
    require_same_length(X, y, "X", "y")
    if X.shape[1] != len(weights):
        raise ValueError(
            f"X has shape {X.shape} and weights has shape {weights.shape}, but X @ weights needs "
            "one weight for each column of X, the column of ones included."
        )
    return X, y.reshape(-1, *weights.shape[1:]), weights


def as_comparison(y: ArrayLike, predictions: ArrayLike) -> tuple[Array, Array]:
    """Targets and predictions of one shape. A single prediction stands for every row."""
    y, predictions = as_vector(y, "y"), as_array(predictions, "predictions")
    if predictions.ndim > 0:
        require_same_length(as_vector(predictions, "predictions"), y, "predictions", "y")
        require_same_shape(predictions.shape, y.shape)
    return y, predictions


def require_matrix(X: NDArray[Any]) -> None:
    if X.ndim != 2:
        raise ValueError(f"X must be a matrix, such as design_matrix(x), not of shape {X.shape}.")


def require_same_length(a: NDArray[Any], b: NDArray[Any], a_name: str, b_name: str) -> None:
    if len(a) != len(b):
        raise ValueError(
            f"{a_name} and {b_name} must have the same length, one row for each example, "
            f"but their lengths are {len(a)} and {len(b)}."
        )


def require_same_shape(predictions: tuple[int, ...], y: tuple[int, ...]) -> None:
    if predictions != y:
        raise ValueError(
            f"The predictions have shape {predictions} and y has shape {y}. Subtracting one from "
            f"the other would broadcast to {y[0]} by {y[0]}. Flatten the column with .ravel()."
        )
