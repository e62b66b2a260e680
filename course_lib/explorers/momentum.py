"""A map of every learning rate against every momentum (lesson 10)."""

from functools import cache

import ipywidgets
import numpy as np
from matplotlib import colormaps
from matplotlib.colors import BoundaryNorm, ListedColormap
from numpy.typing import ArrayLike, NDArray

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.inputs import Array
from course_lib.plots.cost import contour_map
from course_lib.plots.drawing.learner import Function, crosses
from course_lib.plots.drawing.marks import point, start_mark, trail
from course_lib.plots.drawing.runs import Runs
from course_lib.plots.drawing.style import BACKING, GREY, INK, panels
from course_lib.plots.labels import PLAIN, Labels
from course_lib.plots.race import YOURS_DIFFERS, around, on_the_map
from course_lib.steps import momentum_step

STEPS = 400
CLOSE = 0.01  # a run has arrived once it stays within this share of its first distance
BANDS = [0, 25, 35, 50, 75, 100, 150, 250, STEPS + 1]
BETAS = np.arange(50) / 50


def explore_momentum(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    step_function: Function = momentum_step,
    labels: Labels = PLAIN,
    alt: str = "A map of the steps that descent needs, for each learning rate and momentum. It is "
    "quickest at a high rate with middling momentum. Beside it, the path for one setting.",
) -> Explorer:
    """The steps needed from (w, b) at each rate and momentum. Click the map to see that run."""
    runs = Runs(x, y, w, b, STEPS)
    land, limit = runs.land, runs.land.largest_rate
    rates = np.array([float(f"{limit * share:.3g}") for share in (np.arange(55) + 0.5) / 25])
    needed = steps_to_arrive(runs, *np.meshgrid(rates, BETAS))
    run = cache(lambda alpha, beta: runs.with_momentum(alpha, beta, step_function))

    figure, (left, right) = panels(2, size=(9.6, 4.1), width_ratios=[5, 4])
    shades = ListedColormap(colormaps["YlGnBu"](np.linspace(0, 0.9, len(BANDS) - 1)))
    norm = BoundaryNorm(BANDS, shades.N)
    cells = left.pcolormesh(rates, BETAS, needed, cmap=shades.with_extremes(over=INK), norm=norm)
    bar = figure.colorbar(cells, label="Steps to arrive", ticks=BANDS[:-1], extend="max", pad=0.02)
    bar.ax.tick_params(labelsize=9)
    left.set(xlim=(0, rates[-1]), ylim=(-0.01, 0.99), xlabel="Learning rate α", ylabel="Momentum β")
    edge = np.array(left.get_ylim())
    look = {"facecolor": "white", "edgecolor": GREY, "hatch": "//", "lw": 0.8}
    left.fill_betweenx(edge, limit * (1 + edge), 3 * limit, gid="diverges", **look)
    left.text(1.8 * limit, 0.25, "diverges", ha="center", color=INK, bbox=BACKING)
    left.grid(False)
    chosen = point(left, [], [])
    chosen.set_clip_on(False)

    view = around(land, [runs.with_momentum(0.6 * limit, 0.6)[0]])
    contour_map(land, *view, labels, right, numbered=False)
    start_mark(right, *runs.start)
    track, yours = trail(right), crosses(right, "your path")
    track.set(linewidth=0.8, markersize=2.5)
    yours.set_markevery(10)

    def update(alpha: float, beta: float) -> str:
        path, your_path = run(alpha, beta)
        steps = needed[round(beta * len(BETAS)), rates.searchsorted(alpha)]
        chosen.set_data([alpha], [beta])
        track.set_data(*on_the_map(right, path[: min(steps, 150) + 1]).T)
        yours.set_data(*on_the_map(right, your_path[:151]).T)
        if alpha > limit * (1 + beta):
            outcome = "The run diverges."
        elif steps > STEPS:
            outcome = f"The run has not arrived after {STEPS} steps."
        else:
            outcome = f"The run arrives in {steps} steps."
        if steps > 150:
            outcome += " Only its first 150 steps are drawn."
        differs = f" {YOURS_DIFFERS}" if len(your_path) else ""
        return f"Rate {alpha:g}, momentum {beta:g}. {outcome}{differs}"

    controls = {
        "alpha": ipywidgets.SelectionSlider(
            options=[(f"{rate:g}", rate) for rate in rates.tolist()],
            index=12,
            description="rate α",
            **LOOK,
        ),
        "beta": ipywidgets.FloatSlider(0, min=0, max=0.98, step=0.02, description="keep β", **LOOK),
    }
    explorer = Explorer(figure, update, controls=controls, moving=[chosen, track, yours], alt=alt)
    explorer.on_click(
        left, lambda alpha, beta: explorer.set(alpha=near(rates, alpha), beta=near(BETAS, beta))
    )
    return explorer


def steps_to_arrive(runs: Runs, alpha: Array, beta: Array) -> NDArray[np.int64]:
    """For every setting at once, the step from which the run stays close to the lowest point."""
    best = np.array([runs.land.best_w, runs.land.best_b])[:, None, None]
    weights = runs.start[:, None, None] * np.ones_like(alpha)
    close, velocity = CLOSE * np.hypot(*(weights - best)), np.zeros_like(weights)
    needed = np.zeros(alpha.shape, dtype=np.int64)
    with np.errstate(all="ignore"):
        for step in range(1, 2 * STEPS):  # twice as long, as a swinging run can pass by and leave
            velocity = beta * velocity - alpha * np.array(runs.land.gradient(*weights))
            weights = weights + velocity
            needed[~(np.hypot(*(weights - best)) <= close)] = step
    return needed + 1


def near(stops: Array, value: float) -> float:
    return float(stops[np.abs(stops - value).argmin()])
