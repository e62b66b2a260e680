"""Decides whether a returned value is the expected one, whichever container it comes in."""

import array
import operator
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np

MOST_ITEMS = 10**7  # taken from a range, which can be of any length


def is_shallow(value: Any, depth: int = 4) -> bool:
    """False for a list that contains itself, which `history.append(history)` makes."""
    if not isinstance(value, list | tuple | deque):
        return True
    level = [value]
    for _ in range(depth):
        items = list(chain.from_iterable(level))
        kinds = {kind for kind in set(map(type, items)) if issubclass(kind, list | tuple | deque)}
        if not kinds:
            return True
        level = [*{id(item): item for item in items if type(item) in kinds}.values()]
    return False


def _plain(value: Any) -> Any:
    """A list or an array in place of another container, such as a deque or a pandas Series."""
    if isinstance(value, deque | array.array | range):
        return list(islice(value, MOST_ITEMS))
    if hasattr(type(value), "__array__") and not isinstance(value, np.ndarray | np.generic):
        with suppress(Exception):  # the student's own object may raise anything
            return np.asarray(value)
    return value


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as an array of floats, or None if it holds anything but real numbers."""
    value = _plain(value)
    if not isinstance(value, Real | Decimal | np.ndarray | list | tuple):
        return None
    if not is_shallow(value) or np.ma.is_masked(value):
        return None
    try:
        table = np.asarray(value)
        if table.dtype.kind in "iuf" or all(isinstance(v, Real | Decimal) for v in table.flat):
            return table.astype(float)
    except (ValueError, TypeError, OverflowError):  # ragged, or beyond the range of a float
        pass
    return None


def as_items(value: Any) -> list[Any] | None:
    """The entries of a list, tuple or array, or None for any other value."""
    value = _plain(value)
    if isinstance(value, np.ndarray):
        table = np.asarray(value)  # the rows of an np.matrix would stay two-dimensional
        return list(table) if table.ndim else None
    return list(value) if isinstance(value, list | tuple) else None


def agrees(actual: Any, expected: Any, tolerance: float, scale: float = 0.0) -> bool:
    """Only `expected` chooses how to compare: the `==` of a student's object is never asked."""
    if expected is ...:
        return True
    if expected is None:
        return actual is None
    if isinstance(expected, float) and type(actual) in (
        float,
        np.float64,
    ):  # the commonest, quickly
        size = max(abs(float(expected)), scale) or 1.0
        return abs(float(actual) - float(expected)) <= tolerance * size < np.inf
    if isinstance(expected, str):
        return isinstance(actual, str) and str.__eq__(expected, actual)
    if isinstance(expected, bool | np.bool_):
        return isinstance(actual, bool | np.bool_) and bool(actual) == bool(expected)
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and set(actual) == set(expected)
            and all(agrees(actual[key], expected[key], tolerance, scale) for key in expected)
        )
    if isinstance(expected, list | tuple):
        items = as_items(actual)
        if isinstance(actual, np.ndarray) and actual.shape == (1, len(expected)) != (1, 1):
            items = as_items(np.ravel(actual))  # a pair as a one-row matrix
        return (
            items is not None
            and len(items) == len(expected)
            and all(agrees(a, e, tolerance, scale) for a, e in zip(items, expected, strict=True))
        )
    return _numbers_agree(actual, np.asarray(expected, dtype=float), tolerance, scale)


def _numbers_agree(actual: Any, expected: np.ndarray, tolerance: float, scale: float) -> bool:
    numbers = as_numbers(actual)
    if numbers is None or numbers.size != expected.size:
        return False
    if expected.size == 0:
        return True
    cannot_be_flat = isinstance(actual, np.matrix) and expected.ndim == 1 and 1 in numbers.shape
    if numbers.shape != expected.shape and expected.ndim > 0 and not cannot_be_flat:
        return False
    size = max(float(np.abs(expected).max()), scale) or 1.0
    gap = float(np.abs(numbers.ravel() - expected.ravel()).max())
    return gap <= tolerance * size < np.inf  # false for NaN


def each_number(change: Callable[[Any], Any], value: Any, *args: Any) -> Any:
    if isinstance(value, list | tuple):
        return [each_number(change, item) for item in value]
    return value if isinstance(value, str | bool | dict) else change(value)


def unchanged(after: Any, before: Any) -> bool:
    """Whether an argument is as it was before the call."""
    if after is before:  # only what cannot be changed is passed without being copied
        return True
    if isinstance(before, np.ndarray):
        return after.shape == before.shape and after.tobytes() == before.tobytes()
    if isinstance(before, list | tuple):
        return (
            isinstance(after, list | tuple)
            and len(after) == len(before)
            and (all(map(operator.is_, after, before)) or all(map(unchanged, after, before)))
        )
    return not isinstance(before, Real | str) or repr(after) == repr(before)
