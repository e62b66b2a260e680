"""Watch a small network learn (lesson 12)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.evaluation import rmse
from course_lib.explorers.controls import LOOK, player
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array, as_array
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import agree, crosses, drawable
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import GREY, INK, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number, with_unit
from course_lib.plots.network import require_units, unit_lines, unit_outputs
from course_lib.scaling import Scaler

FRAMES = 60
MOST_DOTS = 3000
HUGE = 1e6  # for a weight on standardised data


def explore_network(
    x: ArrayLike,
    y: ArrayLike,
    path: ArrayLike,
    *,
    right: ArrayLike | None = None,
    labels: Labels = PLAIN,
    alt: str = "What each unit of a network adds, beside their sum among the examples. As it "
    "trains, the sum bends to follow the examples more closely than the best straight line does.",
) -> Explorer:
    """Play through `path`, the weights at each step of a network trained on standardised x and y.

    Where `right` differs, it is the run that is shown, and `path` gives a purple curve beside it.
    """
    x, y = examples(x, y)
    your_run = drawable(path)
    run = your_run if right is None else as_array(right, "right")
    if run.ndim != 2 or your_run.shape != run.shape:
        raise ValueError("A path is a row of weights for each step, and `right` has its shape.")
    require_units(run.shape[1])
    differs = right is not None and not agree(your_run, run)
    tame = np.cumprod(np.all(np.abs(run) < HUGE, axis=1), dtype=bool)
    tame[0], run = True, np.nan_to_num(run)
    run, ending = run[tame], "" if tame.all() else " This run explodes, so it is cut short."
    # Most of the change comes early, so the frames are close together there.
    steps = np.unique(np.append(0, np.geomspace(1, len(run), FRAMES).round() - 1)).astype(int)
    x_scaler, y_scaler, land = Scaler.fit(x), Scaler.fit(y), Landscape.of(x, y)

    def parts(at: Array, weights: Array) -> Array:
        return unit_outputs(x_scaler.transform(at), weights) * y_scaler.std

    def total(at: Array, weights: Array) -> Array:
        return parts(at, weights).sum(axis=0) + weights[-1] * y_scaler.std + y_scaler.mean

    figure, (left, both) = panels(2)
    grid = np.linspace(*covering(np.quantile(x, [0, 0.998]), margin=0.02), 200)
    units = unit_lines(left, grid, run.shape[1] // 3)
    left.set(xlim=grid[[0, -1]], ylim=covering(*(parts(grid, run[step]) for step in steps)))
    left.set(xlabel=labels.x_axis, ylabel=with_unit("Adds", labels.y_unit))
    left.set_title("Each unit, times its output weight", fontsize=11)
    every = slice(None, None, -(-len(x) // MOST_DOTS))
    both.plot(x[every], y[every], "o", color=GREY, mew=0, ms=2.5, alpha=0.3, gid="data")
    both.plot(grid, land.best_w * grid + land.best_b, "--", color=ORANGE, lw=2, label="best line")
    (network,) = both.plot([], [], color=INK, lw=2, zorder=4, label="network", gid="network")
    yours = crosses(both, "your network" if differs else "")
    yours.set(markevery=15, visible=differs)
    both.set(xlim=grid[[0, -1]], ylim=covering(0, np.quantile(y, [0, 0.998])))
    both.set(xlabel=labels.x_axis, ylabel=labels.y_axis)
    both.set_title("Their sum, plus the bias", fontsize=11)
    legend(left)
    legend(both)

    def update(frame: int) -> str:
        step = steps[frame]
        for line, heights in zip(units, parts(grid, run[step]), strict=True):
            line.set_ydata(heights)
        network.set_data(grid, total(grid, run[step]))
        your_heights = drawable(total(grid, your_run[step]))
        yours.set_data(grid, your_heights)
        low, high = both.get_ylim()
        in_view = np.any((your_heights >= low) & (your_heights <= high))
        where = "is drawn in purple" if in_view else "has left this view. Try an earlier frame"
        unit = f" (in {labels.y_unit})" if labels.y_unit else ""
        error = rmse(y, total(x, run[step]))
        return (
            f"After {step:,} steps the training RMSE{unit} is {number(error)}."
            f" The best line's is {number(np.sqrt(2 * land.lowest_cost))}."
            + (f" Your run differs, and {where}." if differs else "")
            + ending
        )

    last = len(steps) - 1
    controls = {"frame": ipywidgets.IntSlider(last, 0, last, description="frame", **LOOK)}
    extras, moving = [player(controls["frame"])], [*units, network, yours]
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt, extras=extras)
