"""The shape of the cost for standardised data, measured in one pass over the rows.

With X and y standardised, the gradient X.T @ (X @ weights - y) / m multiplies out to
curvature @ weights - pull, where curvature = X.T @ X / m and pull = X.T @ y / m. Both are small
however many rows there are. The best b is 0 for standardised data, so X needs no column of ones.
"""

from collections.abc import Callable, Iterator

import numpy as np

from course_lib.inputs import Array, Slope
from course_lib.scaling import Scaler

ROUNDING = 1e-13  # beside numbers near 1, anything smaller may be rounding error
# Small blocks stay in the processor's cache. They are also too small for NumPy to share among
# threads, which on a busy machine spend most of their time waiting for each other.
BLOCK_MULTIPLICATIONS = 200_000


class StandardisedCost:
    """The cost of the examples (x, y), both standardised, as a function of the weights."""

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y, self.m = x.reshape(len(x), -1), y.ravel(), len(y)
        self.w_shape = x.shape[1:]

        # A sample gives a rough scale, which keeps the sums accurate in any units.
        every = max(1, self.m // 1000)
        self.rough = Scaler.fit(np.column_stack([self.x[::every], self.y[::every]]))
        with np.errstate(over="ignore", invalid="ignore"):
            products = self.mean_of(lambda block: block @ block[:-1].T)
        require_in_range(products)

        # The sums then give the exact scale: the last row of `products` holds the means.
        mean = products[-1]
        covariance = products[:-1] - np.outer(mean, mean)
        variance = covariance.diagonal()
        self.exact = Scaler(mean, np.sqrt(np.where(variance > 0, variance, 1)))
        scaled = covariance / np.outer(self.exact.std, self.exact.std)
        self.curvature, self.pull = scaled[:-1, :-1], scaled[:-1, -1]

        # The eigenvalues say how sharply the cost bends along each of its axes.
        bends = np.linalg.eigvalsh(self.curvature)
        self.steepest = max(bends.max(), 1.0)
        curved = bends[bends > ROUNDING * self.steepest]
        self.gentlest = curved.min(initial=self.steepest)
        self.has_flat_floor = len(curved) < len(bends)  # from a constant or repeated feature

    def blocks(self) -> Iterator[Array]:
        """A few examples at a time, one in each column: the features, the target and a 1."""
        height = self.x.shape[1] + 2
        width = max(256, BLOCK_MULTIPLICATIONS // height**2)
        space = np.ones((height, min(self.m, width)))
        mean, shrink = self.rough.mean[:, None], 1 / self.rough.std[:, None]
        for start in range(0, self.m, width):
            x, y = self.x[start : start + width], self.y[start : start + width]
            block = space[:, : len(y)]
            np.subtract(x.T, mean[:-1], out=block[:-2])
            np.subtract(y, mean[-1], out=block[-2])
            block[:-1] *= shrink
            yield block

    def mean_of(self, total_of_block: Callable[[Array], Array]) -> Array:
        return np.asarray(sum(map(total_of_block, self.blocks()))) / self.m

    def gradient(self, weights: Array) -> Array:
        """The gradient of the cost. A narrow valley magnifies rounding, so it rereads the rows."""
        if self.steepest < 100 * self.gentlest or not weights.any():
            return self.curvature @ weights - self.pull
        to_residual = np.append(*self.exact.unscale(np.append(weights, -1), 0))
        means = self.mean_of(lambda block: block @ (to_residual @ block))
        return ((means[:-1] - self.exact.mean * means[-1]) / self.exact.std)[:-1]

    def unscale(self, weights: Array) -> tuple[Slope, float]:
        """The line (w, b), in the data's own units, that these weights stand for."""
        with np.errstate(over="ignore", invalid="ignore"):
            mean = self.rough.mean + self.rough.std * self.exact.mean
            std = self.rough.std * self.exact.std
            w = weights * std[-1] / std[:-1]
            b = mean[-1] - w @ mean[:-1]
        require_in_range(np.append(w, b))
        return w if self.w_shape else float(w[0]), float(b)


def require_in_range(values: Array) -> None:
    if not np.isfinite(values).all():
        raise ValueError("The data's sizes differ too much for a float to hold. Change its units.")
