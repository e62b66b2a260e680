"""The same descent before and after standardising the feature (lesson 7)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_count, as_number
from course_lib.plots.against_best import draw_wrong_path
from course_lib.plots.charts import plot_curves
from course_lib.plots.cost import plot_contours
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import Function, agree, comparison, crosses, drawable
from course_lib.plots.drawing.marks import note, point, start_mark, trail
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import INK, legend, panels
from course_lib.plots.labels import number, pair
from course_lib.scaling import Scaler


def plot_valley_and_bowl(
    x: ArrayLike, y: ArrayLike, *, steps: int = 20, standardise_function: Function | None = None
) -> Figure:
    """`steps` steps from (0, 0) on the raw and the standardised x, each at half its safe limit.

    `standardise_function(x)` returns (z, mean, std). If its z is wrong, the run on that z is
    drawn beside the right one.
    """
    x, y = examples(x, y)
    steps = as_count(steps, "steps", least=1)
    figure, (valley, bowl) = panels(2, size=(9.6, 4.4))
    z, said = Scaler.fit(x).transform(x), []
    for ax, feature, name in [(valley, x, "Raw"), (bowl, z, "Standardised")]:
        land = Landscape.of(feature, y)
        alpha, best = land.largest_rate / 2, (land.best_w, land.best_b)
        path = land.descend(0, 0, alpha, steps)
        plot_contours(feature, y, include=path, equal=ax is bowl, numbered=ax is valley, ax=ax)
        trail(ax).set_data(*path.T)
        start_mark(ax, 0, 0)
        point(ax, *path[-1]).set(markersize=13, zorder=4)
        note(ax, "start", (0, 0), below=True)
        after = "after 1 step" if np.allclose(path[1], best) else f"after {steps:,} steps"
        note(ax, after, path[-1], below=True)
        ax.set_title(f"{name} feature, rate {number(alpha)}", fontsize=11)
        said.append(f"{name}: {after} the run is at {pair(*path[-1])}; the best is {pair(*best)}.")
    bowl.set(xlabel="$w_z$", ylabel="$b_z$")
    if standardise_function:
        with np.errstate(all="ignore"):
            theirs = drawable(standardise_function(x.copy())[0])
        said.append(comparison(standardise_function, theirs, z))
        if not agree(theirs, z):
            _run_on(theirs, y, steps, bowl)
    describe(figure, " ".join(["A run on the contours, for two forms of the feature.", *said]))
    return figure


def _run_on(z: Array, y: Array, steps: int, ax: Axes) -> None:
    """The run that a learner's z gives, at the rate that suits a standardised feature."""
    if np.isfinite(z).all():
        draw_wrong_path(ax, Landscape.of(z, y).descend(0, 0, 1, steps), "your z")
    else:
        crosses(ax, "your z: not all numbers")
    legend(ax, "center left")  # the start is at the bottom, and the star at the top


def plot_slopes_shrinking(
    x: ArrayLike, y: ArrayLike, tolerance: float, max_steps: int, *, ax: Axes | None = None
) -> Axes:
    """The largest slope at each step, for x raw, less its mean, and standardised.

    Each run starts from (0, 0), at half its safe limit, and ends at the tolerance or the cap.
    """
    x, y = examples(x, y)
    tolerance, max_steps = as_number(tolerance, "tolerance"), as_count(max_steps, "max_steps", 1)
    if tolerance <= 0:
        raise ValueError(f"tolerance must be above 0, but it is {tolerance:g}.")
    z = Scaler.fit(x).transform(x)
    runs, ends, said = {}, [], []
    for name, feature in {"raw": x, "mean subtracted": x - x.mean(), "standardised": z}.items():
        land = Landscape.of(feature, y)
        path = land.descend(0, 0, land.largest_rate / 2, max_steps)
        slopes = np.abs(land.gradient(*path.T)).max(axis=0)
        runs[name] = np.maximum(slopes, tolerance / 10)  # a log axis has no room for 0
        level = np.flatnonzero(slopes <= tolerance)
        ends.append(level[0] if len(level) else max_steps)
        ending = "reaches the tolerance" if len(level) else "is still above the tolerance"
        said.append(f'"{name}" {ending} at step {ends[-1]:,}.')
    ax = plot_curves(np.arange(max_steps + 1), runs, "Steps taken", "Largest slope", log="y", ax=ax)
    for line, end in zip(ax.lines, ends, strict=True):
        line.set(data=np.array(line.get_data())[:, : end + 1], markevery=[end], markersize=8)
    ax.set_xscale("symlog", linthresh=1, linscale=0.5)  # logarithmic, but with room for step 0
    ax.set_xlim(-0.2, 1.5 * max_steps)
    ax.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
    ax.axhline(tolerance, color=INK, linestyle=":", lw=1.5, label="tolerance", gid="tolerance")
    legend(ax, "upper right")
    describe(ax, " ".join(["The largest slope at each step of three runs.", *said]))
    return ax
