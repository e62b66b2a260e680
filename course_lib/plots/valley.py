"""The same descent before and after standardising the feature (lesson 7)."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.inputs import as_count
from course_lib.plots.cost import plot_contours
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import note, point, start_mark, trail
from course_lib.plots.drawing.style import panels
from course_lib.plots.labels import number
from course_lib.scaling import Scaler


def plot_valley_and_bowl(x: ArrayLike, y: ArrayLike, *, steps: int = 20) -> Figure:
    """`steps` steps from (0, 0) on the raw and the standardised x, each at half its safe limit."""
    x, y = examples(x, y)
    steps = as_count(steps, "steps", least=1)
    figure, (valley, bowl) = panels(2, size=(9.6, 4.4))
    cases = [(valley, x, "Raw"), (bowl, Scaler.fit(x).transform(x), "Standardised")]
    for ax, feature, name in cases:
        land = Landscape.of(feature, y)
        alpha = land.largest_rate / 2
        path = land.descend(0, 0, alpha, steps)
        plot_contours(feature, y, include=path, equal=ax is bowl, numbered=ax is valley, ax=ax)
        trail(ax).set_data(*path.T)
        start_mark(ax, 0, 0)
        point(ax, *path[-1]).set(markersize=13, zorder=4)
        note(ax, "start", (0, 0), below=True)
        arrived = np.allclose(path[1], (land.best_w, land.best_b))
        note(ax, "after 1 step" if arrived else f"after {steps:,} steps", path[-1], below=True)
        ax.set_title(f"{name} feature, rate {number(alpha)}", fontsize=11)
    bowl.set(xlabel="$w_z$", ylabel="$b_z$")
    return figure
