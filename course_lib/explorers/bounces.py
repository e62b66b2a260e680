"""Watch steps creep, land or bounce on one parabola as the rate grows (lesson 5)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, slider
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.bounces import bounces, parabola
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    agree,
    comparison,
    crosses,
    drawable,
    name_of,
    results_at,
)
from course_lib.plots.drawing.marks import point, trail
from course_lib.plots.drawing.ranges import round_step
from course_lib.plots.drawing.style import GREY, legend, panels
from course_lib.plots.labels import PLAIN, Labels, listed, number

STEPS = 8


def explore_bounces(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    step_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "Steps of gradient descent on the U-shaped curve of the cost against w, beside w "
    "after each step. Small rates creep down one side, and large ones bounce from side to side.",
) -> Explorer:
    """Sliders for the rate and the steps taken from `w`, with b held still.

    `step_function(x, y, w, b, alpha)` returns the new (w, b), of which only w is kept.
    """
    land = Landscape.of(x, y)
    limit = 2 / (land.x_size**2 or 1.0)
    figure, (left, right) = panels(2)
    parabola(land, w, b, labels, left).set_title(f"The cost, with b = {number(b)}", fontsize=11)
    right.set(xlim=(-0.3, STEPS + 0.3), ylim=left.get_xlim(), xlabel="Steps taken")
    right.set_ylabel(labels.w_axis)
    right.set_title("w after each step", fontsize=11)
    right.axhline(land.best_w_for(b), color=GREY, lw=1, linestyle=":", label="best w")
    hops, history, here = trail(left), trail(right), point(left, [], [])
    moving = [hops, history, here]
    if step_function:
        their_hops = crosses(left, "")
        their_history = crosses(right, f"from {name_of(step_function)}")
        moving += [their_hops, their_history]
    legend(right)

    def their_run(step: Function, alpha: float, steps: int) -> Array:
        run = [w]
        while len(run) <= steps and np.isfinite(run[-1]):
            run.append(results_at(lambda *line: step(*line, alpha), x, y, [(run[-1], b)])[0, 0])
        return drawable(run)

    def update(alpha: float, steps: int) -> str:
        run = bounces(land, w, b, alpha, steps)
        hops.set_data(run, land.cost(run, b))
        here.set_data(run[-1:], land.cost(run[-1:], b))
        history.set_data(np.arange(len(run)), run)
        readout = f"At rate {number(alpha)}, w goes: {listed(run)}."
        if not step_function:
            return readout
        theirs = their_run(step_function, alpha, steps)
        their_hops.set(data=(theirs, land.cost(theirs, b)), visible=not agree(theirs, run))
        their_history.set_data(np.arange(len(theirs)), theirs)
        their_history.set_linestyle("" if agree(theirs, run) else "--")
        return f"{readout} {comparison(step_function, theirs, run)}"

    controls = {
        "alpha": slider("rate α", 0, 1.26 * limit, round_step(limit / 8)),
        "steps": ipywidgets.IntSlider(STEPS, 0, STEPS, description="steps", **LOOK),
    }
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt)
