"""Shift and scale a feature, and watch the valley turn into a bowl (lesson 7)."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.marks import point, start_mark, trail
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import GREY, INK, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import plot_data
from course_lib.scaling import Scaler

STEPS = 20
START = np.array([-0.6, -0.8])  # a gap of length 1, so that the read-out can give a share of it
MOST_DOTS = 300
TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.array([[*np.cos(TURN), np.nan], [*np.sin(TURN), np.nan]])  # NaN lifts the pen
RINGS = np.hstack([radius * CIRCLE for radius in (0.25, 0.5, 0.75, 1)])


def explore_scaling(
    x: ArrayLike,
    y: ArrayLike,
    *,
    labels: Labels = PLAIN,
    alt: str = "The data after shifting and scaling, beside the contours of its cost and a run of "
    "descent. The contours are circles when the feature is standardised.",
) -> Explorer:
    """The cost's contours for the feature (x - subtract) / divide, with a slider for each."""
    x, y = examples(x, y)
    scaler = Scaler.fit(x)
    spread = scaler.std if np.ptp(x) else 0.0
    shown = np.linspace(0, len(x) - 1, min(len(x), MOST_DOTS)).astype(int)

    figure, (left, right) = panels(2, size=(9.0, 4.0))
    (dots,) = plot_data(x[shown], y[shown], labels=labels, ax=left).lines
    left.axvline(0, color=GREY, lw=1)
    reach = covering(x, x / scaler.std, x - 1.25 * scaler.mean, scaler.transform(x))
    left.set(xlim=reach, xlabel=f"{labels.x}, after subtracting and dividing")
    left.set_title("The data", fontsize=11)
    right.set(xlim=(-1.3, 1.3), ylim=(-1.1, 1.1), xlabel="Gap in w", ylabel="Gap in b")
    right.set_aspect("equal")
    right.grid(False)
    right.set_title(f"The contours, and {STEPS} steps", fontsize=11)
    (rings,) = right.plot([], [], color=GREY, lw=0.9, gid="contours")
    (star,) = right.plot(0, 0, "*", color=INK, ms=12, zorder=7)
    start_mark(right, *START)
    path, end = trail(right), point(right, [], [])

    def update(subtract: float, divide: float) -> str:
        mean, std = (scaler.mean - subtract) / divide, spread / divide
        (_, steepest), directions = np.linalg.eigh([[mean**2 + std**2, mean], [mean, 1]])
        # The two bends multiply to std squared, which gives the gentle one without rounding error.
        bends = np.array([(std / steepest) ** 2, 1])  # as shares of the steepest
        lengths = 1 / np.sqrt(np.maximum(bends, 1e-6))
        factors = (1 - bends) ** np.arange(STEPS + 1)[:, None]
        gaps = (factors * (START @ directions)) @ directions.T
        dots.set_xdata((x[shown] - subtract) / divide)
        rings.set_data(*(directions * lengths) @ RINGS)
        path.set_data(*gaps.T)
        end.set_data(*gaps[-1:].T)
        condition = number(1 / bends[0]) if bends[0] else "infinite, as the feature never changes"
        return (
            f"The condition number is {condition}. After {STEPS} steps at rate "
            f"{number(1 / steepest)}, {np.hypot(*gaps[-1]):.0%} of the gap is left."
        )

    shifts = {scaler.mean * k / 20: "" for k in range(26) if k != 20} | {scaler.mean: " (mean)"}
    ends = min(1, scaler.std / 3), max(1, scaler.std * 3)
    divisors = {float(f"{value:.2g}"): "" for value in [1, *np.geomspace(*ends, 24)]}
    controls = {
        "subtract": _choice("subtract", shifts, 0),
        "divide": _choice("divide by", divisors | {scaler.std: " (std)"}, 1),
    }
    moving = [dots, rings, path, end, star]
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt)


def _choice(name: str, remarks: dict[float, str], value: float) -> ipywidgets.SelectionSlider:
    options = [(number(option) + remarks[option], option) for option in sorted(remarks)]
    look = {**LOOK, "layout": {"width": "400px"}}
    return ipywidgets.SelectionSlider(options=options, value=value, description=name, **look)
