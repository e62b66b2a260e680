"""Seeded inputs for hidden tests. The seeds and the right answers stay in the test cells."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from course_lib.checker.exercise import TOLERANCE, Case, Function

# What kind of input it is, in words that a student may be shown; then the arguments.
Call = tuple[str, tuple[Any, ...]]

SINGLE_PRECISION = 1e-4
MANY_ROWS = 2503  # a prime, so that working in equal batches leaves some rows over


def judged_by(reference: Function, calls: Iterable[Call], scale: float = 0.0) -> list[Case]:
    """A case for each call. The reference works on copies, in double precision."""
    cases = []
    for about, args in calls:
        single = any(isinstance(arg, np.ndarray) and arg.dtype == np.float32 for arg in args)
        doubles = [arg.astype(float) if isinstance(arg, np.ndarray) else arg for arg in args]
        tolerance = SINGLE_PRECISION if single else TOLERANCE
        cases.append(Case(args, reference(*doubles), about, tolerance, scale))
    return cases


def line_problems(rng: np.random.Generator) -> list[Call]:
    """(x, y, w, b) across size, sign, scale, order, repeats and dtype."""

    def draw(m: int, x_unit: float = 1.0, y_unit: float = 1.0) -> tuple[Any, ...]:
        x, y = rng.uniform(0.5, 4, m) * x_unit, rng.uniform(1, 9, m) * y_unit
        return x, y, rng.uniform(2, 3) * y_unit / x_unit, rng.uniform(1, 2) * y_unit

    x, y, w, b = draw(7)
    again = np.array([4, 4, 0, 2, 4, 0, 5, 5, 1, 4])
    whole_x, whole_y = rng.integers(400, 6000, 11), rng.integers(90_000, 2_000_000, 11)
    signed = np.append(rng.normal(-1, 3, 12), 0.0)
    return [
        ("other houses", (x, y, w, b)),
        ("the same houses again, and w = 0", (x, y, 0.0, -b)),
        ("new prices for the same sizes, and b = 0", (x, 9 * y[::-1], w, 0.0)),
        ("the same sizes and line, and one house on it", (x, np.append(w * x[0] + b, y[1:]), w, b)),
        ("a single house", draw(1)),
        ("zeros and negative numbers", (signed, rng.permutation(signed) * 5, -w, -b)),
        ("repeated houses", (x[again], y[again], w, b)),
        ("houses that are all one size", (np.full(5, x[0]), y[:5], -w, b)),
        ("a perfect fit", (np.array([4.0, 2.0, 1.0]), np.array([11.0, 7.0, 5.0]), 2.0, 3.0)),
        ("whole numbers only", (whole_x, whole_y, 281, -43_000)),
        ("arrays of whole numbers", (whole_x % 9, whole_y % 50, w, b)),
        ("single-precision arrays", (x.astype(np.float32), y.astype(np.float32), 4 * w, b)),
        ("very small numbers", draw(9, 1e-9, 1e-14)),
        ("very large numbers", draw(37, 1e7, 1e12)),
        ("thousands of houses", draw(MANY_ROWS)),
    ]


def mixed_types(rng: np.random.Generator) -> list[Call]:
    """(x, y, w, b), with whole numbers in one place at a time."""
    x, y, (w, b) = rng.uniform(0.5, 4, 4), rng.uniform(1, 9, 4), rng.uniform(1, 3, 2).tolist()
    return [
        ("whole-number sizes", (rng.integers(1, 9, 4), y, w, b)),
        ("whole-number prices", (x, rng.integers(1, 30, 4), w, b)),
        ("a whole-number w and b", (x, y, 3, -2)),
    ]


def tables(rng: np.random.Generator) -> list[Call]:
    """(x, y), with x of shape (m, n), across the same kinds."""

    def draw(m: int, n: int, x_unit: Any = 1.0, y_unit: float = 1.0) -> tuple[Any, Any]:
        return rng.uniform(0.5, 4, (m, n)) * x_unit, rng.uniform(1, 9, m) * y_unit

    x, y = draw(7, 3)
    again = np.array([4, 4, 0, 2, 4, 0, 5, 5, 1, 4])
    signed = np.vstack([rng.normal(-1, 3, (12, 2)), np.zeros(2)])
    return [
        ("other houses", (x, y)),
        ("new numbers in arrays of the same shape", draw(7, 3)),
        ("a single house", draw(1, 3)),
        ("a single column", draw(5, 1)),
        ("as many columns as rows", draw(4, 4)),
        ("more columns than rows", draw(3, 12)),
        ("zeros and negative numbers", (signed, rng.permutation(signed[:, 0]) * 5)),
        ("repeated houses", (x[again], y[again])),
        ("arrays of whole numbers", (rng.integers(-9, 30, (11, 3)), rng.integers(-50, 900, 11))),
        ("single-precision arrays", (x.astype(np.float32), y.astype(np.float32))),
        ("very small numbers", draw(9, 2, 1e-12, 1e-14)),
        ("very large numbers", draw(37, 2, 1e9, 1e12)),
        ("columns in very different units", draw(8, 3, np.array([1e3, 1.0, 1e-2]))),
        ("thousands of houses", draw(MANY_ROWS, 3)),
    ]
