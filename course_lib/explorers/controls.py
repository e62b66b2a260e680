"""Sliders and buttons. A slider moves by mouse, or by arrow keys once it has the focus."""

import math
from collections.abc import Mapping
from typing import Any

import ipywidgets
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from traitlets import CFloat

from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.ranges import round_step, round_to

LOOK: Mapping[str, Any] = {"layout": {"width": "340px"}, "style": {"description_width": "70px"}}


IN_UNITS = {
    "sync": True,
    "to_json": lambda value, slider: float(f"{value / slider.unit:.15g}"),
    # The page works out a value from the handle's position, so 0 can arrive as 5.7e-14.
    "from_json": lambda value, slider: float(f"{round(value, 8) * slider.unit:.15g}"),
}


class Slider(ipywidgets.FloatSlider):
    """A slider that the page shows in multiples of `unit`, as it cannot step by less than 1e-7."""

    unit = CFloat(1.0)
    value = CFloat(0.0).tag(**IN_UNITS)
    min = CFloat(0.0).tag(**IN_UNITS)
    max = CFloat(100.0).tag(**IN_UNITS)
    step = CFloat(0.1).tag(**IN_UNITS)


def slider(name: str, low: float, high: float, value: float) -> Slider:
    """A slider from about `low` to about `high`, in one or two hundred round steps.

    The steps are up to ten times finer if that lets the slider stop exactly on `value`.
    """
    steps = [round_step((high - low) / count) for count in (100, 200, 500, 1000)]
    step = next((step for step in steps if round_to(value, step) == value), steps[0])
    power = math.floor(math.log10(step))
    shift = 0 if -5 <= power <= 4 else power + 1
    return Slider(
        unit=10.0**shift,
        value=value,
        min=min(value, round_to(math.ceil(low / step) * step, step)),
        max=max(value, round_to(math.floor(high / step) * step, step)),
        step=step,
        description=f"{name} (×1e{shift})" if shift else name,
        readout_format=f".{max(0, shift - power)}f",
        layout=LOOK["layout"],
        style={"description_width": "initial"} if shift else LOOK["style"],
    )


def slider_along(name: str, axis: Axis, value: float) -> Slider:
    """A slider over the range that an axis shows."""
    low, high = axis.get_view_interval()
    return slider(name, float(low), float(high), value)


def player(steps: ipywidgets.IntSlider) -> ipywidgets.HBox:
    """Buttons that run a slider through its values.

    The buttons of ipywidgets' own player have no names for a screen reader, so it is hidden and
    only keeps time.
    """
    clock = ipywidgets.Play(value=steps.value, min=steps.min, max=steps.max, interval=120)
    clock.layout.display = "none"
    play = ipywidgets.ToggleButton(description="Play", layout={"width": "70px"})
    stop = ipywidgets.Button(description="Stop", layout={"width": "70px"})
    ipywidgets.jslink((steps, "value"), (clock, "value"))
    playing = "playing" if clock.has_trait("playing") else "_playing"  # in Colab's ipywidgets 7
    ipywidgets.jslink((play, "value"), (clock, playing))
    is_stopping = False

    def rename(change: Any) -> None:
        play.description = "Pause" if change.new else "Play"

    def rewind(_: object) -> None:
        nonlocal is_stopping
        is_stopping = getattr(clock, playing)
        play.value, steps.value = False, steps.min

    def finish_stopping(change: Any) -> None:
        """Ticks that were on their way at the click arrive before the clock says it has stopped."""
        if is_stopping and not change.new:
            rewind(None)

    clock.observe(finish_stopping, playing)
    play.observe(rename, "value")
    stop.on_click(rewind)
    return ipywidgets.HBox([play, stop, clock])


def pick_by_click(explorer: Explorer, contours: Axes) -> None:
    """Let a click on the contours move the sliders named w and b to their nearest steps."""
    w_step, b_step = explorer.controls["w"].step, explorer.controls["b"].step
    explorer.on_click(
        contours, lambda w, b: explorer.set(w=round_to(w, w_step), b=round_to(b, b_step))
    )


def row_counts(fewest: int, most: int) -> list[int]:
    """Round numbers of rows from `fewest` to `most`, as the stops of a slider."""
    steps = (k * 10**power for power in range(len(str(most))) for k in (1, 2, 3, 5))
    return sorted({min(fewest, most), most, *(k for k in steps if fewest < k < most)})
