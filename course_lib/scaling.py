"""Standardising features, and converting a line back to their own units (lesson 7)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, Slope, as_array, as_number, as_rows


@dataclass(frozen=True, eq=False)
class Scaler:
    """Each feature's mean and standard deviation: numbers for one feature, arrays for several.

    >>> scaler = Scaler.fit([1000, 3000])
    >>> scaler.transform([1000, 2000, 4000])
    array([-1.,  0.,  2.])
    >>> scaler.unscale(w=100, b=400)
    (0.1, 200.0)
    """

    mean: Slope
    std: Slope

    @classmethod
    def fit(cls, x: ArrayLike) -> "Scaler":
        """Measure the training rows. A feature that never changes gets std 1, and scales to 0."""
        x = as_rows(x, "x")
        if x.ndim == 1:
            return cls(*mean_and_std(x))
        mean, std = np.transpose([mean_and_std(column) for column in x.T])
        return cls(mean, std)

    def transform(self, x: ArrayLike) -> Array:
        """How many standard deviations each value lies above its feature's mean."""
        x = as_array(x, "x")
        self._require_same_features(x.shape[-1:] if np.ndim(self.mean) else x.shape[1:], "x")
        return (x - self.mean) / self.std

    def unscale(self, w: ArrayLike, b: float) -> tuple[Slope, float]:
        """Turn a line fitted to the scaled features into the same line in the original units."""
        w, b = as_array(w, "w"), as_number(b, "b")
        self._require_same_features(w.shape, "w")
        w = w / self.std
        b = b - np.sum(w * self.mean)
        return w if np.ndim(w) else float(w), float(b)

    def _require_same_features(self, shape: tuple[int, ...], name: str) -> None:
        if (shape or (1,)) != (np.size(self.mean),):
            raise ValueError(
                f"The scaler was fitted to {np.size(self.mean)} feature(s), "
                f"but the shape of {name} does not give one value for each."
            )


def mean_and_std(values: Array) -> tuple[float, float]:
    """Like np.mean and np.std, in units of any size."""
    low, high = values.min(), values.max()
    if low == high:
        return float(low), 1.0
    # Squares of 1e200 or 1e-200 do not fit in a float, so work in a unit near the values' size.
    # Dividing by a power of two changes no digits.
    unit = 2.0 ** np.floor(np.log2(max(-low, high)) - 1)
    deviations = values / unit
    mean = deviations.mean()
    deviations -= mean
    std = np.sqrt(np.dot(deviations, deviations) / len(values))
    return float(mean * unit), float(std * unit)
