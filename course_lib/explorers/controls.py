"""Sliders and buttons. A slider moves by mouse, or by arrow keys once it has the focus."""

import math
from collections.abc import Mapping
from typing import Any

import ipywidgets
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from course_lib.explorers.explorer import Explorer
from course_lib.plots.ranges import round_step, round_to

LOOK: Mapping[str, Any] = {"layout": {"width": "340px"}, "style": {"description_width": "70px"}}


def slider(name: str, low: float, high: float, value: float) -> ipywidgets.FloatSlider:
    """A slider from about `low` to about `high`, in one or two hundred round steps.

    The steps are up to ten times finer if that lets the slider stop exactly on `value`.
    """
    steps = [round_step((high - low) / count) for count in (100, 200, 500, 1000)]
    step = next((step for step in steps if round_to(value, step) == value), steps[0])
    decimals = max(0, -math.floor(math.log10(step)))
    return ipywidgets.FloatSlider(
        value=value,
        min=min(value, round_to(math.ceil(low / step) * step, step)),
        max=max(value, round_to(math.floor(high / step) * step, step)),
        step=step,
        description=name,
        readout_format=f".{decimals}f" if 1e-5 < step < 1e5 else ".3g",
        **LOOK,
    )


def slider_along(name: str, axis: Axis, value: float) -> ipywidgets.FloatSlider:
    """A slider over the range that an axis shows."""
    low, high = axis.get_view_interval()
    return slider(name, float(low), float(high), value)


def player(steps: ipywidgets.IntSlider) -> ipywidgets.Play:
    """Play, pause and stop buttons that run a slider through its values."""
    play = ipywidgets.Play(value=steps.value, min=steps.min, max=steps.max, interval=120)
    play.show_repeat = False
    ipywidgets.jslink((steps, "value"), (play, "value"))
    return play


def pick_by_click(explorer: Explorer, contours: Axes) -> None:
    """Let a click on the contours move the sliders named w and b to their nearest steps."""
    w_step, b_step = explorer.controls["w"].step, explorer.controls["b"].step
    explorer.on_click(
        contours, lambda w, b: explorer.set(w=round_to(w, w_step), b=round_to(b, b_step))
    )
