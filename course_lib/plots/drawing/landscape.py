"""The cost of every (w, b) on one data set, in a form that is quick to draw.

The cost is a quadratic bowl, so a few averages of the data describe all of it. After one pass
over the rows, the cost or gradient at a point takes the same time for two houses or a million.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.plots.drawing.arguments import examples, pairs
from course_lib.plots.drawing.paths import descent_path
from course_lib.plots.drawing.ranges import Range, covering


@dataclass(frozen=True)
class Landscape:
    x_mean: float
    x_spread: float  # the standard deviation; 0 when every x is the same
    best_w: float
    best_b: float
    lowest_cost: float
    w_reach: float  # how far from the best w a picture should extend

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> "Landscape":
        x, y = examples(x, y)
        if np.ptp(x) == 0:
            spread, w, typical_w = 0.0, 0.0, 0.0
        else:
            spread = x.std()
            w = np.mean((x - x.mean()) * (y - y.mean())) / spread**2
            typical_w = y.std() / spread if np.ptp(y) else 0.0
        typical_w = typical_w or (np.abs(y).max() or 1.0) / (np.abs(x).max() or 1.0)
        b = y.mean() - w * x.mean()
        lowest = np.mean((w * x + b - y) ** 2) / 2
        return cls(*map(float, (x.mean(), spread, w, b, lowest, 1.25 * typical_w)))

    @property
    def x_size(self) -> float:
        """The root mean square of x: roughly how much b does the same as one unit of w."""
        return float(np.hypot(self.x_mean, self.x_spread))

    @property
    def largest_rate(self) -> float:
        """The learning rate above which gradient descent diverges."""
        curvature = [[self.x_size**2, self.x_mean], [self.x_mean, 1.0]]
        return 2 / float(np.linalg.eigvalsh(curvature)[-1])

    def cost(self, w: Any, b: Any) -> Any:
        """J(w, b), for two numbers or two arrays."""
        tilt = self.x_spread * (w - self.best_w)
        return self.lowest_cost + (tilt**2 + self._mean_residual(w, b) ** 2) / 2

    def gradient(self, w: Any, b: Any) -> tuple[Any, Any]:
        """(dj_dw, dj_db), for two numbers or two arrays."""
        dj_db = self._mean_residual(w, b)
        return self.x_spread**2 * (w - self.best_w) + self.x_mean * dj_db, dj_db

    def _mean_residual(self, w: Any, b: Any) -> Any:
        return self.x_mean * (w - self.best_w) + (b - self.best_b)

    def best_w_for(self, b: float) -> float:
        """The w with the lowest cost when b is held still."""
        if self.x_size == 0:
            return self.best_w
        return self.best_w - self.x_mean * (b - self.best_b) / self.x_size**2

    def descend(self, w: float, b: float, alpha: float, steps: int) -> NDArray[np.float64]:
        """The start and each step of gradient descent as rows of (w, b). Stops before overflow."""
        return descent_path([self.gradient] * steps, w, b, alpha)

    def window(self, include: ArrayLike = ()) -> tuple[Range, Range]:
        """Ranges of w and b that show the whole bowl, and the (w, b) pairs in `include`."""
        b_reach = self.w_reach * (self.x_size or 1.0)
        w_range = (self.best_w - self.w_reach, self.best_w + self.w_reach)
        b_range = (self.best_b - b_reach, self.best_b + b_reach)
        w, b = pairs(include).T
        return (
            covering(w_range, covering(w, self.best_w) if len(w) else (), margin=0),
            covering(b_range, covering(b, self.best_b) if len(b) else (), margin=0),
        )
