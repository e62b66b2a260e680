"""Race full-batch, momentum, mini-batch and stochastic descent (lesson 10)."""

from functools import cache, partial

import ipywidgets
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, player
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.learner import Function
from course_lib.plots.drawing.runs import Runs
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.race import YOURS_DIFFERS, Lanes, around
from course_lib.steps import minibatch_epoch, momentum_step

STEPS = 100
BETA = 0.8
BATCH = 16
NAMES = ["full batch", "momentum", "mini-batch", "stochastic"]
RATES = [0.01, 0.02, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7, 0.9, 1.1]  # as shares of the limit


def explore_race(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    epoch_function: Function = minibatch_epoch,
    step_function: Function = momentum_step,
    labels: Labels = PLAIN,
    alt: str = "Full batch, momentum, mini-batch and stochastic descent, side by side. Each has "
    "its path on the contours, and below that, how far it is above the lowest cost at each step.",
) -> Explorer:
    """Four methods from (w, b) at one rate, with sliders for step, rate, momentum and batch."""
    runs = Runs(x, y, w, b, STEPS)
    land, m = runs.land, len(runs.x)
    sizes = sorted({min(2**power, m) for power in range(1, 8)})
    with_momentum = cache(partial(runs.with_momentum, step=step_function))
    with_batches = cache(partial(runs.with_batches, epoch=epoch_function))

    rates = [float(f"{land.largest_rate * share:.2g}") for share in RATES]
    first_rate = rates[RATES.index(0.15)]
    # Work ahead, so that a move of a slider seldom waits for more than one run.
    for size in sizes:
        runs.landscapes(size)
    for rate in rates:
        with_momentum(rate, 0)
        with_momentum(rate, BETA)
        with_batches(rate, 1)
        with_batches(rate, min(BATCH, m))
    view = around(land, [runs.with_momentum(first_rate, beta)[0] for beta in (0, BETA)])
    lanes = Lanes(runs, NAMES, view, labels)

    def update(step: int, alpha: float, beta: float, batch: int) -> str:
        results = [with_momentum(alpha, 0), with_momentum(alpha, beta)]
        results += [with_batches(alpha, batch), with_batches(alpha, 1)]
        lanes.move(results, step)
        said = []
        for name, size, (path, _) in zip(NAMES, [m, m, batch, 1], results, strict=True):
            last = min(step, len(path) - 1)
            cost, read = land.cost(*path[last]), runs.rows_read(size, last)
            said.append(f"{name} {number(cost)} ({read:,} rows read)")
        return (
            f"Cost after {step} steps: {', '.join(said)}. The lowest: {number(land.lowest_cost)}."
            + (f" {YOURS_DIFFERS}" if any(len(yours) for _, yours in results) else "")
        )

    controls = {
        "step": ipywidgets.IntSlider(STEPS, 0, STEPS, description="step", **LOOK),
        "alpha": ipywidgets.SelectionSlider(
            options=[(f"{rate:g}", rate) for rate in rates],
            value=first_rate,
            description="rate α",
            **LOOK,
        ),
        "beta": ipywidgets.FloatSlider(
            BETA, min=0, max=0.98, step=0.02, description="keep β", **LOOK
        ),
        "batch": ipywidgets.SelectionSlider(
            options=sizes, value=min(BATCH, m), description="batch size", **LOOK
        ),
    }
    extras = [player(controls["step"])]
    return Explorer(
        lanes.figure, update, controls=controls, moving=lanes.artists, alt=alt, extras=extras
    )
