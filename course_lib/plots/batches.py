"""How far the gradient of a batch is from the true one (lesson 10)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.runs import Runs
from course_lib.plots.drawing.style import BLUE, INK, legend, panels
from course_lib.plots.labels import number

ARROWS = 40


def plot_batch_gradients(x: ArrayLike, y: ArrayLike, batch_sizes: Sequence[int]) -> Figure:
    """For each size, the way downhill from (0, 0) as 40 batches see it, and as all the rows do."""
    if not len(batch_sizes):
        raise ValueError("Give one or more batch sizes.")
    runs = Runs(x, y, 0, 0, ARROWS)
    true = -np.array(runs.land.gradient(0, 0))
    tips = [-np.array([land.gradient(0, 0) for land in runs.landscapes(n)]) for n in batch_sizes]
    across, up = np.vstack([*tips, true, (0, 0)]).T
    size = (min(9.6, 1 + 3.2 * len(tips)), 3.5)
    figure, grid = panels(len(tips), size=size, sharex=True, sharey=True, squeeze=False)
    said = []
    for ax, batch_size, ends in zip(grid[0], batch_sizes, tips, strict=True):
        strokes = np.stack([np.zeros_like(ends), ends, np.full_like(ends, np.nan)], axis=1)
        ax.plot(*strokes.reshape(-1, 2).T, color=BLUE, lw=0.7, alpha=0.35)
        ax.plot(*ends.T, "o", color=BLUE, ms=4, mew=0, label="one batch", gid="batches")
        look = {"arrowstyle": "-|>", "color": INK, "lw": 2.2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(true), (0, 0), arrowprops=look)
        ax.plot([], [], color=INK, lw=2.2, label="all the rows")
        ax.set(xlim=covering(across), ylim=covering(up), xlabel="Pull on w")
        ax.set_title(f"batches of {batch_size:,}", fontsize=11)
        miss = np.sqrt(np.mean(np.sum((ends - true) ** 2, axis=1)))
        said.append(f"{number(miss)} for batches of {batch_size:,}")
    grid[0, 0].set_ylabel("Pull on b")
    legend(grid[0, -1], "lower right")
    describe(
        figure,
        f"Fans of {ARROWS} estimates round the true downhill arrow, whose length is "
        f"{number(np.hypot(*true))}. Their tips miss its tip by about {', '.join(said)}.",
    )
    return figure
