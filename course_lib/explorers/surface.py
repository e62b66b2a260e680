"""Turn the surface of the cost, until from above its rings are the contour map (lesson 3).

Matplotlib's 3-D axes take too long to draw for dragging, so this projects the surface itself.
"""

import ipywidgets
import numpy as np
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.ranges import Range, covering, round_step, round_to
from course_lib.plots.drawing.style import BLUE, GREY, HEIGHTS, INK, new_figure
from course_lib.plots.labels import PLAIN, Labels, number

RINGS, POINTS_ON_A_RING = 8, 60
HEIGHT = 1.2  # of the rim, where the floor runs from -1 to 1 each way
FLOOR = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)])
# One stroke: back along w, out along b, and then up, at a corner where the bowl is not hidden.
AXES = np.array([(1, -1, 0), (-1, -1, 0), (-1, 1, 0), (-1, 1, 1.25 * HEIGHT)])
# Where the axes are named, and then where their ends are numbered.
AXIS_WORDS = np.array([
    (0, -1.2, 0), (-1.2, 0, 0), (-1, 1, 1.25 * HEIGHT + 0.2),
    (-0.9, -1.15, 0), (1, -1.15, 0), (-1.22, -0.9, 0), (-1.22, 1, 0),
])  # fmt: skip


def explore_surface(
    x: ArrayLike,
    y: ArrayLike,
    *,
    labels: Labels = PLAIN,
    alt: str = "The cost as a bowl above the floor of w and b, drawn as rings of equal cost. "
    "Seen from straight above, the rings are the contour map.",
) -> Explorer:
    """The surface up to one height. Drag it, or use the sliders, to turn and tilt it."""
    land = Landscape.of(x, y)
    w, b = ring_points(land)
    costs = land.cost(w, b)
    w_range, b_range = _in_round_numbers(w), _in_round_numbers(b)
    east, north = np.interp(w, w_range, (-1, 1)), np.interp(b, b_range, (-1, 1))
    surface = np.stack([east, north, HEIGHT * costs / costs.max()], axis=-1)
    # The band between two rings is a few strips, which are painted from the back to the front.
    strips = np.array([
        np.vstack([inner[start : start + 6], outer[start : start + 6][::-1]])
        for inner, outer in zip(surface, surface[1:], strict=False)
        for start in range(0, POINTS_ON_A_RING, 5)
    ])  # fmt: skip
    pen_up = np.full((RINGS, 1, 3), np.nan)
    strokes = np.hstack([surface[1:], pen_up]).reshape(-1, 3)
    shades = HEIGHTS(np.repeat(np.linspace(0.15, 1, RINGS), POINTS_ON_A_RING // 5))

    figure = new_figure((6.4, 4.9))
    ax = figure.add_subplot(xlim=(-2.1, 2.1), ylim=(-1.6, 1.6), aspect="equal")
    ax.set_axis_off()
    (floor,) = ax.plot([], [], ":", color=GREY, lw=1, zorder=1)
    (axes,) = ax.plot([], [], color=INK, lw=1.2, zorder=1)
    bowl = PolyCollection([], linewidths=0, antialiaseds=False, zorder=2, gid="surface")
    ax.add_collection(bowl, autolim=False)
    (rings,) = ax.plot([], [], color=BLUE, lw=0.8, zorder=2.5, gid="contours")
    (star,) = ax.plot([], [], "*", color=INK, mew=0, ms=13, zorder=3, gid="minimum")
    names = [ax.text(0, 0, name, ha="center", va="center", size=12) for name in ("w", "b", "J")]
    for end in (*w_range, *b_range):
        names.append(ax.text(0, 0, number(end), ha="center", va="center", size=9, color=GREY))

    def update(turn: int, tilt: int) -> str:
        view = viewpoint(turn, tilt)

        def seen(points: Array) -> Array:
            """Across the page, up the page, and towards the eye."""
            return (points - (0, 0, HEIGHT / 2)) @ view.T

        projected = seen(strips)
        order = projected[..., 2].mean(axis=1).argsort()
        bowl.set(verts=projected[order, :, :2], facecolor=shades[order])
        rings.set_data(*seen(strokes).T[:2])
        floor.set_data(*seen(FLOOR).T[:2])
        axes.set_data(*seen(AXES).T[:2])
        star.set_data(*seen(surface[0, :1]).T[:2])
        for name, place in zip(names, seen(AXIS_WORDS), strict=True):
            name.set_position(place[:2])
        names[2].set_visible(tilt < 80)  # from above, the J axis is only a point
        return (
            f"Across the floor, {labels.w_axis} runs from {number(w_range[0])} to "
            f"{number(w_range[1])}, and {labels.b_axis} from {number(b_range[0])} to "
            f"{number(b_range[1])}. The cost J is {number(land.lowest_cost)} at the star, "
            f"and {number(costs.max())} at the rim."
        ).replace(r"\$", "$")

    grabbed = np.zeros(4)  # where the mouse was pressed, and the turn and tilt at that moment

    def grab(across: float, up: float) -> bool:
        grabbed[:] = across, up, controls["turn"].value, controls["tilt"].value
        return True

    def drag(across: float, up: float) -> None:
        turn, tilt = grabbed[2:] + 60 * np.array([across - grabbed[0], grabbed[1] - up])
        explorer.set(turn=(round(turn) + 180) % 360 - 180, tilt=round(tilt))

    aslant = 10 if land.x_mean >= 0 else -10  # from high up and to one side, a valley looks long
    controls = {
        "turn": ipywidgets.IntSlider(aslant, -180, 180, 5, description="turn", **LOOK),
        "tilt": ipywidgets.IntSlider(60, 0, 90, 5, description="tilt", **LOOK),
    }
    moving = [floor, axes, bowl, rings, star, *names]
    explorer = Explorer(figure, update, controls=controls, moving=moving, alt=alt)
    explorer.on_drag(ax, drag, grab)
    return explorer


def _in_round_numbers(values: Array) -> Range:
    low, high = covering(values)
    step = round_step((high - low) / 25)
    return round_to(low, step), round_to(high, step)


def ring_points(land: Landscape) -> tuple[Array, Array]:
    """w and b, with a row for each ring of equal cost. The first ring is just the minimum."""
    radius = land.w_reach * np.linspace(0, 1, RINGS + 1)[:, None]
    angle = np.linspace(0, 2 * np.pi, POINTS_ON_A_RING + 1)
    w_gap = radius * np.cos(angle)
    mean_residual = radius * np.sin(angle) * (land.x_spread or land.x_size or 1.0)
    return land.best_w + w_gap, land.best_b + mean_residual - land.x_mean * w_gap


def viewpoint(turn: float, tilt: float) -> Array:
    """The page's three directions. Tilt 0 looks from the side, and tilt 90 from above."""
    (cos_turn, cos_tilt), (sin_turn, sin_tilt) = (
        wave(np.radians([turn, tilt])) for wave in (np.cos, np.sin)
    )
    across, away, up = np.array([(cos_turn, -sin_turn, 0), (sin_turn, cos_turn, 0), (0, 0, 1)])
    return np.array([across, sin_tilt * away + cos_tilt * up, sin_tilt * up - cos_tilt * away])
