"""Play a run of gradient descent, step by step and at any rate (lesson 5)."""

import math
from functools import lru_cache

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, pick_by_click, player, slider_along
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.cost import plot_contours
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    agree,
    comparison,
    crosses,
    drawable,
)
from course_lib.plots.drawing.marks import Hops, point, start_mark
from course_lib.plots.drawing.ranges import round_step
from course_lib.plots.drawing.style import BLUE, GREY, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import model_panel

MOST_STEPS = 10_000  # every change of rate runs the whole descent again


def explore_descent(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    alpha: float | None = None,
    steps: int = 100,
    descent_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "A run of gradient descent, seen three ways: the line through the data, the path "
    "on the contours of the cost, and the cost after each step.",
) -> Explorer:
    """A run from (w, b), with play buttons and sliders for the step, the rate and the start.

    `descent_function(x, y, w, b, alpha, num_iters)` returns (w, b, J_history, p_history). If its
    run differs from the right one, both are drawn.
    """
    x, y = examples(x, y)
    land = Landscape.of(x, y)
    if not 1 <= steps <= MOST_STEPS:
        raise ValueError(f"steps must be from 1 to {MOST_STEPS:,}, not {steps}.")
    if alpha is None:
        alpha = round_step(land.largest_rate / 4)
    if not 0 < alpha < math.inf:
        raise ValueError(f"The learning rate alpha must be a positive number, not {alpha}.")

    figure, (left, middle, right) = panels(3, size=(9.2, 3.5), width_ratios=[1, 1.25, 1])
    _, line = model_panel(x, y, w, b, False, labels, left)
    plot_contours(x, y, include=[(w, b)], numbered=False, labels=labels, ax=middle)
    highest = land.cost(*np.meshgrid(middle.get_xlim(), middle.get_ylim())).max()
    right.set(yscale="log", ylim=(max(land.lowest_cost / 2, highest / 1e8), 10 * highest))
    right.set(xlim=(-0.03 * steps, 1.03 * steps), xlabel="Steps taken", ylabel=labels.cost_axis)
    right.minorticks_off()
    left.legend().remove()  # it would cover the data in so narrow a panel
    left.set_title("The line", fontsize=11)
    middle.set_title("The path: click to start it", fontsize=11)
    right.set_title("The cost, on a log scale", fontsize=11)
    path_so_far, on_map = Hops(middle), point(middle, [], [])
    start = start_mark(middle, [], [])
    (all_costs,) = right.plot([], [], ":", color=GREY, lw=1.2)
    (costs_so_far,) = right.plot([], [], color=BLUE, lw=2, gid="cost")
    on_curve = point(right, [], [])

    their_path, their_costs = crosses(middle, ""), crosses(right, "")
    their_costs.set_marker("")
    run = lru_cache(maxsize=1)(land.descend)

    @lru_cache(maxsize=1)
    def their_run(descent: Function, w: float, b: float, alpha: float) -> tuple[Array, Array]:
        try:
            with np.errstate(all="ignore"):
                _, _, costs, history = descent(x.copy(), y.copy(), w, b, alpha, steps)
        except (ArithmeticError, ValueError):  # it overflowed
            costs, history = [], []
        return drawable([(w, b), *history]), drawable([land.cost(w, b), *costs])

    def compare(descent: Function, path: Array, alpha: float, step: int) -> str:
        theirs, costs = their_run(descent, *path[0], alpha)
        same_path, same_costs = agree(theirs, path), agree(costs, land.cost(*path.T))
        their_path.set(data=theirs[: step + 1].T, visible=not same_path)
        their_costs.set(
            data=(np.arange(len(costs))[: step + 1], costs[: step + 1]), visible=not same_costs
        )
        if same_path:
            return comparison(descent, costs, land.cost(*path.T))
        return comparison(descent, theirs, path)

    def update(step: int, alpha: float, w: float, b: float) -> str:
        path = run(w, b, alpha, steps)
        costs = land.cost(*path.T)
        step = min(step, len(path) - 1)
        line.move(*path[step])
        start.set_data([w], [b])
        path_so_far.move(path[: step + 1])
        on_map.set_data(*path[step : step + 1].T)
        all_costs.set_data(np.arange(len(costs)), costs)
        costs_so_far.set_data(np.arange(step + 1), costs[: step + 1])
        on_curve.set_data([step], [costs[step]])
        warning = " This rate is too large: the run diverges." if alpha > land.largest_rate else ""
        if descent_function:
            warning += f" {compare(descent_function, path, alpha, step)}"
        return (
            f"Step {step} at rate {number(alpha)}: w = {number(path[step, 0])}, "
            f"b = {number(path[step, 1])}, and the cost is {number(costs[step])}.{warning}"
        )

    rates = [(f"{rate:g}", rate) for rate in sorted({alpha, *rates_around(land.largest_rate)})]
    controls = {
        "step": ipywidgets.IntSlider(steps, 0, steps, description="step", **LOOK),
        "alpha": ipywidgets.SelectionSlider(
            options=rates, value=alpha, description="rate α", **LOOK
        ),
        "w": slider_along("start w", middle.xaxis, w),
        "b": slider_along("start b", middle.yaxis, b),
    }
    moving = [*line.artists, *path_so_far.artists, start, on_map, their_path]
    moving += [all_costs, costs_so_far, on_curve, their_costs]
    play = player(controls["step"])
    explorer = Explorer(figure, update, controls=controls, moving=moving, alt=alt, extras=[play])
    pick_by_click(explorer, middle)
    return explorer


def rates_around(limit: float) -> list[float]:
    """Round learning rates from far below `limit` to a little above, closest together near it."""
    slow = [round_step(limit / 2.2**k) for k in range(2, 10)]
    shares = [0.35, 0.5, 0.7, 0.85, 0.94, 1.06, 1.2, 1.4]
    digit = 10.0 ** (math.floor(math.log10(limit)) - 1)
    just_below = math.floor(limit / digit) * digit
    near = [just_below, just_below + digit, *(limit * share for share in shares)]
    return slow + [float(f"{rate:.2g}") for rate in near]
