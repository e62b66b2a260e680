"""Slider-to-picture time of each explorer, beside `ipywidgets.interact` drawing the same figure.

    python benchmarks/explorers.py

Both sides run in one real kernel. The clock is the kernel's CPU time from setting a slider's
value until the picture has been encoded and sent; the browser's share is not included.

`interact` is timed twice. "usual" builds the figure in its callback, as its documentation does.
"reused" is its best case: it keeps the figure and its layout, and only moves the marks.
"""

import ast
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import DEFAULT, patch

import click
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from jupyter_client.manager import run_kernel

from course_lib import (
    design_matrix,
    explorers,
    king_county,
    powers,
    six_flats,
    six_houses,
    train_test_split,
)
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.output import DPI


def flats_product() -> tuple[Any, ...]:
    return design_matrix(six_flats()[0]), [1.0, 1.0]


def split_sales() -> tuple[Any, ...]:
    x_train, x_test, y_train, y_test = train_test_split(*king_county())
    return x_train, y_train, x_test, y_test


def curved_sales() -> tuple[Any, ...]:
    sizes, prices = king_county()
    sets = sizes[:30], prices[:30], sizes[30:150], prices[30:150]
    return *sets, lambda x: design_matrix(powers(x / 2000 - 1.5, 8))


def network_run() -> tuple[Any, ...]:
    return *king_county(), np.random.default_rng(0).normal(0, 0.02, (680, 10)).cumsum(axis=0)


CASES: list[tuple[Callable[..., Explorer], Callable[[], tuple[Any, ...]], str]] = [
    (explorers.explore_line, six_houses, "w"),
    (explorers.explore_cost_curve, six_houses, "w"),
    (explorers.explore_cost, six_houses, "w"),
    (explorers.explore_squares, six_houses, "y_i"),
    (explorers.explore_surface, six_houses, "turn"),
    (explorers.explore_bounces, six_houses, "alpha"),
    (explorers.explore_tangent, six_houses, "w"),
    (explorers.explore_direction, six_houses, "w"),
    (explorers.explore_descent, six_houses, "w"),
    (explorers.explore_cost, king_county, "w"),
    (explorers.explore_product, flats_product, "row"),
    (explorers.explore_scaling, six_flats, "subtract"),
    (explorers.explore_training_size, split_sales, "rows"),
    (explorers.explore_degree, split_sales, "degree"),
    (explorers.explore_race, king_county, "beta"),
    (explorers.explore_momentum, six_houses, "beta"),
    (explorers.explore_penalty, curved_sales, "penalty"),
    (explorers.explore_network, network_run, "frame"),
]


def milliseconds(slider: Any, moves: int) -> float:
    """The median time of a move, after one to warm up."""
    if isinstance(slider, ipywidgets.SelectionSlider):
        stops = [value for _, value in slider.options]
    elif isinstance(slider, ipywidgets.IntSlider):
        stops = list(range(slider.min, slider.max + 1))
    else:
        stops = [slider.min + (slider.max - slider.min) * k / (moves + 2) for k in range(moves + 2)]
    times = []
    for value in islice(cycle(stops), 1, moves + 2):
        start = time.process_time()
        slider.value = value
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times[1:])


def bare_figure(make: Callable[[], Explorer]) -> Explorer:
    """The explorer's figure and its `update`, with no widgets made and nothing drawn yet."""

    def keep(self: Explorer, figure: Any, update: Any, controls: Any, **_: Any) -> None:
        self.figure, self.update, self.controls = figure, update, controls
        figure.set_dpi(DPI)

    with patch.multiple(Explorer, __init__=keep, on_click=DEFAULT, on_drag=DEFAULT):
        return make()


def with_interact(make: Callable[[], Explorer], moved: str, reuse: bool) -> Any:
    """The slider named `moved`, which shows the same figure through `interact`."""
    kept = bare_figure(make)
    plt.close(kept.figure)
    kept.figure.draw_without_rendering()
    kept.figure.set_layout_engine("none")
    values = {name: control.value for name, control in kept.controls.items()}

    def draw(value: float) -> None:
        explorer = kept if reuse else bare_figure(make)
        print(explorer.update(**values | {moved: value}))
        display(explorer.figure)
        plt.close(explorer.figure)

    ipywidgets.interact(draw, value=kept.controls[moved])
    return kept.controls[moved]


def measure(moves: int) -> str:
    """The table of results. This runs in the kernel."""
    rows = [f"{'ms a move':36}{'ours':>7}{'usual':>8}{'ratio':>7}{'reused':>8}{'ratio':>7}"]
    for explore, data, moved in CASES:
        make = partial(explore, *data())
        ours = milliseconds(make().controls[moved], 10 * moves)
        usual = milliseconds(with_interact(make, moved, reuse=False), moves)
        reused = milliseconds(with_interact(make, moved, reuse=True), moves)
        name = f"{explore.__name__}, {data.__name__}"
        rows.append(
            f"{name:36}{ours:7.1f}{usual:8.0f}{usual / ours:7.1f}{reused:8.0f}{reused / ours:7.1f}"
        )
    return "\n".join(rows)


@click.command(help=__doc__)
@click.option("--moves", default=3, help="Moves to time with interact; ours gets ten times more.")
def main(moves: int) -> None:
    code = f"""
%config InlineBackend.print_figure_kwargs = {{"bbox_inches": None}}  # no cropping: the same pixels
import runpy
table = runpy.run_path({str(Path(__file__).resolve())!r})["measure"]({moves})
"""
    kernel: Any  # a blocking client, though annotated as its base class
    with run_kernel() as kernel:
        reply = kernel.execute_interactive(
            code, user_expressions={"table": "table"}, output_hook=lambda _: None
        )["content"]
    if reply["status"] != "ok":
        raise click.ClickException("\n".join(reply["traceback"]))
    print(ast.literal_eval(reply["user_expressions"]["table"]["data"]["text/plain"]))


if __name__ == "__main__":
    main()
