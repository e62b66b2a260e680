"""Runs with mini-batches or momentum: the right path, and the one that a learner's step takes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.inputs import Array, as_count, as_rate
from course_lib.matrix import design_matrix
from course_lib.plots.drawing.arguments import FAR, examples, pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import Function, agree
from course_lib.plots.drawing.paths import descent_path
from course_lib.steps import minibatch_epoch, momentum_step

# The right path, and the learner's. The second is empty unless the two differ.
Run = tuple[Array, Array]
NO_PATH = np.empty((0, 2))


class Runs:
    """Runs of one length from one start. Every run with batches deals them from one shuffle."""

    def __init__(self, x: ArrayLike, y: ArrayLike, w: float, b: float, steps: int) -> None:
        self.x, self.y = examples(x, y)
        self.start, self.steps = pairs([(w, b)])[0], as_count(steps, "steps", least=1)
        self.land = Landscape.of(self.x, self.y)
        self._lands: dict[int, list[Landscape]] = {}

    def with_momentum(self, alpha: float, beta: float, step: Function = momentum_step) -> Run:
        w, b = self.start.tolist()
        right = descent_path([self.land.gradient] * self.steps, w, b, as_rate(alpha), beta)
        if step is momentum_step:
            return right, NO_PATH

        def yours() -> Iterator[Array]:
            weights, velocity = self.start.copy(), np.zeros(2)
            while True:
                gradient = np.array(self.land.gradient(*weights))
                weights, velocity = step(weights, velocity, gradient, alpha, beta)
                yield weights

        return self._beside(right, yours())

    def with_batches(self, alpha: float, size: int, epoch: Function = minibatch_epoch) -> Run:
        w, b = self.start.tolist()
        gradients = [land.gradient for land in self.landscapes(size)]
        right = descent_path(gradients, w, b, as_rate(alpha))
        if epoch is minibatch_epoch:
            return right, NO_PATH

        def yours() -> Iterator[Array]:
            weights = self.start.copy()
            for rows in self.epochs(size):  # only the rows that these few steps will read
                X, order = design_matrix(self.x[rows]), np.arange(len(rows))
                path = epoch(X, self.y[rows], weights, alpha, size, order)
                yield from path
                weights = path[-1]

        return self._beside(right, yours())

    def epochs(self, size: int) -> Iterator[NDArray[np.int64]]:
        """The shuffled row numbers of each epoch, as far as the run gets."""
        rng, left = np.random.default_rng(0), self.steps
        while left > 0:
            rows = rng.permutation(len(self.x))[: left * size]
            left -= -(-len(rows) // size)
            yield rows

    def landscapes(self, size: int) -> list[Landscape]:
        """For each step, the cost as its batch alone sees it."""
        size = as_count(size, "batch_size", least=1)
        if size not in self._lands:
            self._lands[size] = [
                Landscape.of(self.x[batch], self.y[batch])
                for rows in self.epochs(size)
                for batch in np.split(rows, range(size, len(rows), size))
            ]
        return self._lands[size]

    def rows_read(self, size: int, steps: int) -> int:
        """How many rows `steps` batches hold. The last batch of an epoch may be short."""
        epochs, more = divmod(steps, -(-len(self.x) // size))
        return epochs * len(self.x) + more * size

    def _beside(self, right: Array, steps: Iterator[Array]) -> Run:
        path = [self.start]
        # The library refuses weights that have overflowed, which is where such a path ends.
        with np.errstate(all="ignore"), suppress(ValueError, IndexError):
            for weights in islice(steps, self.steps):
                if not np.abs(weights).sum() <= FAR:
                    break
                path.append(np.array(weights, dtype=float).reshape(2))
        return right, NO_PATH if agree(path, right) else np.array(path)
