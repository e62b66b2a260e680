"""Shift and scale a feature, and watch the valley turn into a bowl (lesson 7)."""

import ipywidgets
import numpy as np
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.plots.directions import valley_directions
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.marks import NOTE, point, start_mark, trail
from course_lib.plots.drawing.ranges import covering
from course_lib.plots.drawing.style import GREEN, GREY, HEIGHTS, INK, panels
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import plot_data
from course_lib.scaling import Scaler

STEPS = 20
START = np.array([0.28, -0.96])  # a gap of length 1, so that the read-out can give a share of it
MOST_DOTS = 300
TURN = np.linspace(0, 2 * np.pi, 61)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])
RADII = np.array([1, 0.6, 0.3, 0.1])  # across the valley, from the outermost ring in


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
    shifts = {scaler.mean * k / 20: "" for k in range(26) if k != 20} | {scaler.mean: " (mean)"}
    ends = min(1, scaler.std / 3), max(1, scaler.std * 3)
    divisors = {float(f"{value:.2g}"): "" for value in [1, *np.geomspace(*ends, 24)]}

    figure, (left, right) = panels(2, size=(8.4, 3.8))
    (dots,) = plot_data(x[shown], y[shown], labels=labels, ax=left).lines
    left.axvline(0, color=GREY, lw=1)
    reach = covering(x, x / scaler.std, x - 1.25 * scaler.mean, scaler.transform(x))
    left.set(xlim=reach, xlabel="New feature: (x \N{MINUS SIGN} subtract) / divide by")
    left.set_title("The data", fontsize=11)
    right.set(xlim=(-1.3, 1.3), ylim=(-1.1, 1.1), facecolor=HEIGHTS(0.8), aspect="equal")
    right.set(xlabel="Weight, minus its best value", ylabel="Bias, minus its best value")
    right.grid(False)
    right.set_title(f"The contours of the cost, and {STEPS} steps", fontsize=11)
    shades = HEIGHTS(np.linspace(0.6, 0, len(RADII)))
    rings = PolyCollection([], facecolors=shades, edgecolors=GREY, linewidths=0.7, gid="contours")
    right.add_collection(rings, autolim=False)
    (floor,) = right.plot([], [], "--", color=GREEN, lw=1.5, gid="along")
    words = NOTE | {"color": GREEN}
    name = right.annotate("valley floor", (0, 0), xytext=(0, 0), ha="center", **words)
    (star,) = right.plot(0, 0, "*", color=INK, ms=12, zorder=7)
    start, path, end = start_mark(right, *START), trail(right), point(right, [], [])

    def update(subtract: float, divide: float) -> str:
        bends, directions = valley_directions((scaler.mean - subtract) / divide, spread / divide)
        shares = bends / bends[0]
        lengths = 1 / np.sqrt(np.maximum(shares, 1e-6))
        gaps = ((1 - shares) ** np.arange(STEPS + 1)[:, None] * (directions @ START)) @ directions
        dots.set_xdata((x[shown] - subtract) / divide)
        rings.set_verts([radius * CIRCLE * lengths @ directions for radius in RADII])
        floor.set_data(*np.outer([-2, 2], directions[1]).T)
        name.xy = tuple(0.85 * directions[1])
        for artist in (floor, name):
            artist.set_visible(shares[1] < 0.99)  # a round bowl has no floor to point out
        path.set_data(*gaps.T)
        end.set_data(*gaps[-1:].T)
        condition = number(1 / shares[1]) if spread else "infinite, as the feature never changes"
        return (
            f"The condition number is {condition}. After {STEPS} steps at rate "
            f"{number(1 / bends[0])}, {np.hypot(*gaps[-1]):.0%} of the gap is left."
        )

    controls = {
        "subtract": _choice("subtract", shifts, 0),
        "divide": _choice("divide by", divisors | {scaler.std: " (std)"}, 1),
    }
    moving = [dots, rings, floor, name, start, path, end, star]
    return Explorer(figure, update, controls=controls, moving=moving, alt=alt)


def _choice(name: str, remarks: dict[float, str], value: float) -> ipywidgets.SelectionSlider:
    options = [(number(option) + remarks[option], option) for option in sorted(remarks)]
    look = {**LOOK, "layout": {"width": "400px"}}
    return ipywidgets.SelectionSlider(options=options, value=value, description=name, **look)
