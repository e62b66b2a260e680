"""Feel the slope of the cost: along w, and in any direction (lesson 4)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK, pick_by_click, slider_along
from course_lib.explorers.explorer import Explorer
from course_lib.plots.cost import cost_against_w, plot_contours
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    crosses,
    name_of,
    results_at,
)
from course_lib.plots.drawing.marks import Tangent, point
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, legend, panels
from course_lib.plots.labels import PLAIN, Labels, number


def explore_tangent(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    gradient_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "The curve of the cost against w, with its tangent at the chosen w.",
) -> Explorer:
    """A slider that moves the tangent along the cost curve, with b held still.

    A second line has the slope that `gradient_function(x, y, w, b)` gives.
    """
    land = Landscape.of(x, y)
    figure, ax = panels(1)
    cost_against_w(land, b, [w], labels, ax)
    tangent = Tangent(ax)
    moving = [*tangent.artists]
    if gradient_function:
        tangent.line.set_label("tangent")
        their_tangent = crosses(ax, f"from {name_of(gradient_function)}", linestyle=":")
        moving.append(their_tangent)
        legend(ax, "upper center")

    def update(w: float) -> str:
        cost, slope = land.cost(w, b), land.gradient(w, b)[0]
        tangent.move(w, cost, slope)
        advice = "The curve is level here."
        if slope:
            advice = f"A slightly {'larger' if slope < 0 else 'smaller'} w lowers the cost."
        facts = f"At w = {number(w)} the cost is {number(cost)} and the slope is {number(slope)}."
        if gradient_function:
            theirs = results_at(gradient_function, x, y, [(w, b)])[0, 0]
            their_tangent.set_data(w + tangent.reach, cost + theirs * tangent.reach)
            facts += f" {name_of(gradient_function)} gives {number(theirs)}."
        return f"{facts} {advice}"

    controls = {"w": slider_along("w", ax.xaxis, w)}
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt)


def explore_direction(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    labels: Labels = PLAIN,
    alt: str = "A dial on the contours of the cost, beside the slope in each direction: a wave "
    "that is highest along the gradient and lowest opposite it.",
) -> Explorer:
    """A dial at (w, b) that shows the slope each way: 0° is more w, and 90° is more b."""
    land = Landscape.of(x, y)
    figure, (left, right) = panels(2, size=(9.6, 4.2), width_ratios=[1, 1.2])
    radius = max(np.ptp(land.window([(w, b)]), axis=1)) / 6
    room = [(w - radius, b - radius), (w + radius, b + radius)]
    plot_contours(x, y, include=room, equal=True, numbered=False, labels=labels, ax=left)
    left.set_title("The dial: click to move it", fontsize=11)
    degrees = np.arange(0, 361, 3)
    circle = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    (rim,) = left.plot([], [], color=INK, lw=0.8, zorder=3)
    (uphill,) = left.plot([], [], color=BLUE, lw=3.5, zorder=6, label="gradient", gid="gradient")
    (hand,) = left.plot([], [], color=ORANGE, lw=1.8, zorder=7, label="your direction", gid="hand")
    legend(left, "upper right")

    # The wave always fills its panel, so it is the numbers on the axis that change.
    right.set(xlim=(0, 360), ylim=(-1.15, 1.15), xlabel="Direction (degrees)")
    right.set_xticks(
        [0, 90, 180, 270, 360], ["0\nmore w", "90\nmore b", "180\nless w", "270\nless b", "360"]
    )
    right.set_yticks([-1, 0, 1], ["", "0", ""])
    right.set_ylabel("Slope of the cost", labelpad=40)
    right.set_title("The slope in each direction", fontsize=11)
    right.axhline(0, color=GREY, lw=0.8)
    top, bottom = (right.text(-8, h, "", ha="right", va="center", size=9) for h in (1, -1))
    (wave,) = right.plot([], [], color=BLUE, lw=2, gid="slopes")
    (peak,) = right.plot([], [], "^", color=BLUE, ms=9, clip_on=False)
    chosen = point(right, [], [])
    chosen.set_clip_on(False)

    def update(angle: float, w: float, b: float) -> str:
        here, gradient = np.array([w, b]), np.array(land.gradient(w, b))
        steepest = float(np.hypot(*gradient))
        up = gradient / (steepest or 1.0)
        up_angle = np.degrees(np.arctan2(up[1], up[0])) % 360
        way = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]).round(15)
        rim.set_data(*(here[:, None] + radius * circle))
        hand.set_data(*_arrow(here, radius * way))
        uphill.set_data(*_arrow(here, radius * up))
        wave.set_data(degrees, up @ circle)
        peak.set_data([up_angle], [1])
        chosen.set_data([angle], [up @ way])
        top.set_text(number(steepest))
        bottom.set_text(number(-steepest))
        for artist in (uphill, peak):
            artist.set_visible(steepest > 0)
        if steepest == 0:
            return f"At w = {number(w)} and b = {number(b)} the cost is level in every direction."
        return (
            f"Facing {angle:.0f}°, the slope is {number(gradient @ way)}. "
            f"The gradient ({number(gradient[0])}, {number(gradient[1])}) points to "
            f"{up_angle:.0f}°, where the slope is steepest: {number(steepest)}."
        )

    controls = {
        "angle": ipywidgets.IntSlider(0, 0, 360, description="direction", **LOOK),
        "w": slider_along("w", left.xaxis, w),
        "b": slider_along("b", left.yaxis, b),
    }
    moving = [rim, uphill, hand, wave, peak, chosen, top, bottom]
    explorer = Explorer(figure, update, controls=controls, moving=moving, alt=alt)
    pick_by_click(explorer, left)
    return explorer


def _arrow(tail: np.ndarray, length: np.ndarray) -> np.ndarray:
    """The x and y of an arrow in one stroke, which draws many times faster than a patch."""
    across = np.array([-length[1], length[0]])
    tip, back = tail + length, tail + 0.8 * length
    return np.transpose([tail, tip, back + 0.11 * across, tip, back - 0.11 * across])
