"""Watch a line settle on the data, before knowing how it is done (lesson 1)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, player
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.style import GREY, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import plot_data

STEPS, RATE = 80, 0.06
EARLIER = (0, 4, 9, 16, 28)  # the steps whose lines stay in the picture


def explore_learning(
    x: ArrayLike,
    y: ArrayLike,
    *,
    labels: Labels = PLAIN,
    alt: str = "A line starts level, at zero. Step by step it rises and tilts, until it runs "
    "through the middle of the data.",
) -> Explorer:
    """Play gradient descent on the standardised feature, with only the data and the line shown."""
    x, y = examples(x, y)
    mean, spread = x.mean(), x.std() or 1.0
    land = Landscape.of((x - mean) / spread, y)
    path = land.descend(0, 0, RATE, STEPS)
    figure, ax = panels(1)
    plot_data(x, y, labels=labels, ax=ax)
    ends = np.array(ax.get_xlim())
    lines = np.outer(path[:, 0], (ends - mean) / spread) + path[:, 1:]
    ax.plot(ends, lines[list(EARLIER)].T, "--", color=GREY, lw=0.8)[0].set_label("on the way")
    (line,) = ax.plot([], [], color=ORANGE, lw=2.5, label="the line", gid="model")
    legend(ax)

    def update(step: int) -> str:
        line.set_data(ends, lines[step])
        miss = np.sqrt(2 * land.cost(*path[step]))
        return f"At step {step}, the line's error is {number(miss)} {labels.y_unit}".strip() + "."

    step = ipywidgets.IntSlider(STEPS, 0, STEPS, description="step", **LOOK)
    return Explorer(
        figure, update, controls={"step": step}, moving=[line], alt=alt, extras=[player(step)]
    )
