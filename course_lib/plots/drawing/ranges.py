"""Axis ranges and round numbers, worked out from the values that are to be shown."""

import math

import numpy as np
from numpy.typing import ArrayLike

Range = tuple[float, float]


def covering(*groups: ArrayLike, margin: float = 0.08) -> Range:
    """A range that holds every value, with a margin. It is never empty, even for one value."""
    values = np.concatenate([np.ravel(group) for group in groups])
    low, high = float(values.min()), float(values.max())
    one_value = high - low <= 1e-12 * abs(high)
    room = (abs(high) / 2 or 1.0) if one_value else margin * (high - low)
    return low - room, high + room


def round_step(size: float) -> float:
    """The largest of ..., 0.5, 1, 2, 5, 10, 20, ... that is at most `size`."""
    first_digit, exponent = f"{size:e}".split("e")
    return float(f"{max(k for k in (1, 2, 5) if k <= float(first_digit))}e{exponent}")


def round_to(value: float, step: float) -> float:
    """The multiple of a round step that is nearest to `value`: 0.3, not 0.30000000000000004."""
    return round(round(float(value) / step) * step, 1 - math.floor(math.log10(step)))
