"""Race full-batch, momentum, mini-batch and stochastic descent (lesson 10)."""

from functools import cache

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, player
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.drawing.arguments import examples, pairs
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.marks import start_mark
from course_lib.plots.drawing.paths import descent_path
from course_lib.plots.drawing.style import legend, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.race import lanes, race_track
from course_lib.steps import minibatches

STEPS = 100
BETA = 0.8
NAMES = ["full batch", "momentum", "mini-batch", "stochastic"]
RATES = [0.01, 0.02, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7, 0.9, 1.1]  # as shares of the limit


def explore_race(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    labels: Labels = PLAIN,
    alt: str = "Four paths on the contours of the cost: full batch, momentum, mini-batch and "
    "stochastic descent. Beside them, how far each is above the lowest cost after each step.",
) -> Explorer:
    """Four methods from (w, b) at one rate, with sliders for step, rate, momentum and batch."""
    x, y = examples(x, y)
    pairs([(w, b)])
    land, m = Landscape.of(x, y), len(x)
    sizes = sorted({min(2**power, m) for power in range(1, 8)})
    batches = {size: batch_landscapes(x, y, size) for size in {1, *sizes}}

    rates = [float(f"{land.largest_rate * share:.2g}") for share in RATES]
    first_rate = rates[RATES.index(0.15)]

    @cache
    def run(alpha: float, beta: float, size: int | None) -> Array:
        lands = batches[size] if size else [land] * STEPS
        return descent_path([batch.gradient for batch in lands], w, b, alpha, beta)

    figure, (left, right) = panels(2, size=(9.6, 4.0))
    race_track(land, [run(first_rate, beta, None) for beta in (0, BETA)], labels, left)
    start_mark(left, w, b)
    top = land.cost(*np.meshgrid(left.get_xlim(), left.get_ylim())).max() - land.lowest_cost
    right.set(xlim=(-3, STEPS + 3), yscale="log", ylim=(top / 1e8, top))
    right.set(xlabel="Steps taken", ylabel="Cost above the lowest")
    right.minorticks_off()
    tracks, curves = lanes(left, NAMES), lanes(right, NAMES)
    legend(right, "lower left")

    def update(step: int, alpha: float, beta: float, batch: int) -> str:
        methods = [(0, None), (beta, None), (0, batch), (0, 1)]
        said = []
        for name, (kept, size), track, curve in zip(NAMES, methods, tracks, curves, strict=True):
            path = run(alpha, kept, size)[: step + 1]
            costs = land.cost(*path.T)
            # Leave out points far off the map, or a diverging run scribbles over the others.
            track.set_data(*np.where(costs < land.lowest_cost + 10 * top, path.T, np.nan))
            curve.set_data(np.arange(len(path)), np.maximum(costs - land.lowest_cost, top / 1e9))
            read = rows_read(m, size or m, len(path) - 1)
            said.append(f"{name} {number(costs[-1])} ({read:,} rows read)")
        return (
            f"Cost after {step} steps: {', '.join(said)}. The lowest: {number(land.lowest_cost)}."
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
            options=sizes, value=min(16, m), description="batch size", **LOOK
        ),
    }
    play = player(controls["step"])
    moving = [*tracks, *curves]
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt, extras=[play])


def batch_landscapes(x: Array, y: Array, size: int) -> list[Landscape]:
    """For each step, the cost as its batch alone sees it. Each epoch is shuffled afresh."""
    rng = np.random.default_rng(0)
    batches: list[np.ndarray] = []
    while len(batches) < STEPS:
        batches += minibatches(len(x), size, rng)
    return [Landscape.of(x[rows], y[rows]) for rows in batches[:STEPS]]


def rows_read(m: int, size: int, steps: int) -> int:
    """How many rows `steps` batches hold, given that the last batch of an epoch may be short."""
    epochs, more = divmod(steps, -(-m // size))
    return epochs * m + more * size
