"""The chain rule and backpropagation, drawn as boxes and arrows (lesson 12)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from course_lib.backpropagation import backward
from course_lib.inputs import as_number
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import BACKING, BLUE, GREY, INK, ORANGE, new_figure
from course_lib.plots.labels import listed, number

MIDDLE: dict[str, Any] = {"ha": "center", "va": "center", "size": 11}
FRAME = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": GREY}
BACK = {"arrowstyle": "-|>", "color": ORANGE, "linestyle": "--"}
LAST_STEPS = ["residual\n$r = f - y$", "loss\n$L = r^2 / 2$"]


def plot_chain(x: float, y: float, w: float, b: float) -> Figure:
    """One example's loss as a chain of small steps, with each value and each slope."""
    x, y, w, b = map(as_number, (x, y, w, b), "xywb")
    r = w * x + b - y
    boxes = ["weight\n$w$", "product\n$p = wx$", "prediction\n$f = p + b$", *LAST_STEPS]
    return _chain(boxes, [w, w * x, w * x + b, r, r**2 / 2], [x, 1, 1, r], blanks=False)


def plot_unit_chain(
    x: float, y: float, w: float, b: float, u: float, *, blanks: bool = False
) -> Figure:
    """The chain for the prediction u * relu(w * x + b). `blanks` hides the way back."""
    x, y, w, b, u = map(as_number, (x, y, w, b, u), "xywbu")
    line = w * x + b
    output = max(line, 0)
    r = u * output - y
    boxes = ["weight\n$w$", "line\n$a = wx + b$", "output\n$o$ = relu($a$)", "prediction\n$f = uo$"]
    values = [w, line, output, u * output, r, r**2 / 2]
    return _chain(boxes + LAST_STEPS, values, [x, float(line > 0), u, 1, r], blanks)


def _times(factor: float) -> str:
    return f"× ({number(factor)})" if factor < 0 else f"× {number(factor)}"


def _chain(boxes: list[str], values: list[float], local: list[float], blanks: bool) -> Figure:
    slopes = np.cumprod([1, *local[::-1]])[::-1]
    figure, left = new_figure((9.6, 2.7)), -0.23 * len(boxes)
    ax = figure.add_subplot(xlim=(left, len(boxes) - 0.55), ylim=(-1.25, 0.95))
    ax.set_axis_off()
    for k, (name, value, slope) in enumerate(zip(boxes, values, slopes, strict=True)):
        shown = "?" if blanks and k < len(local) else number(slope)
        ax.text(k, 0, name, color=INK, bbox=FRAME, **MIDDLE)
        ax.text(k, 0.68, number(value), color=BLUE, weight="bold", gid="value", **MIDDLE)
        ax.text(k, -0.95, shown, color=ORANGE, weight="bold", gid="slope", **MIDDLE)
    for k, factor in enumerate(local):
        forward = {"arrowstyle": "-|>", "color": BLUE}
        ax.annotate("", (k + 0.7, 0.68), (k + 0.3, 0.68), arrowprops=forward)
        ax.plot([k, k + 1], [0, 0], color=GREY, lw=1, zorder=0)
        ax.annotate("", (k + 0.28, -0.95), (k + 0.72, -0.95), arrowprops=BACK)
        ax.text(k + 0.5, -0.7, "× ?" if blanks else _times(factor), color=INK, **MIDDLE)
    ax.text(left, 0.68, "Forward:\nits value", color=BLUE, va="center", size=10)
    ax.text(left, -0.95, "Backward:\nthe slope of $L$", color=ORANGE, va="center", size=10)
    names = [box.partition("\n")[0] for box in boxes]
    back = "are left blank" if blanks else f"{listed(local[::-1])} multiply to {number(slopes[0])}"
    describe(
        figure,
        f"A chain from {names[0]} to {', '.join(names[1:-1])} and {names[-1]}. The values are "
        f"{listed(values)}. Going back, the local slopes {back}.",
    )
    return figure


def plot_sweep(tape: Sequence[Sequence[tuple[int, float]]], names: Sequence[str]) -> Figure:
    """A short tape as boxes and arrows, with a row for each stage of its backward sweep."""
    backward(tape)  # which refuses a tape that cannot be swept
    if len(names) != len(tape):
        raise ValueError(f"Give a name for each of the {len(tape)} places, not {len(names)}.")
    last = len(tape) - 1
    stages = [None, *(place for place in range(last, -1, -1) if tape[place])]
    figure, said = new_figure((9.6, 1.6 * len(stages))), []
    slopes = [0.0] * last + [1.0]
    for ax, turn in zip(figure.subplots(len(stages), squeeze=False)[:, 0], stages, strict=True):
        ax.set(xlim=(-0.45 * len(tape), last + 0.4), ylim=(-0.75, 1.15))
        ax.set_axis_off()
        for place, sources in enumerate(tape):
            for source, local in sources:
                label = _times(local)
                look: dict[str, Any] = {"arrowstyle": "-|>", "color": GREY}
                if place == turn:
                    slopes[source] += slopes[place] * local
                    label, look = f"{number(slopes[place])} {label}", {**BACK, "lw": 2}
                if place - source == 1:
                    ends, top = [(source + 0.22, 0.0), (place - 0.22, 0.0)], 0.2
                else:  # over the boxes in between
                    ends, top = [(source, 0.35), (place, 0.35)], 0.93
                    look["connectionstyle"] = f"bar,fraction={0.11 / (place - source)}"
                ax.annotate("", *ends, arrowprops=look)
                ax.text((source + place) / 2, top, label, color=INK, bbox=BACKING, **MIDDLE)
        for place, (name, slope) in enumerate(zip(names, slopes, strict=True)):
            ax.text(place, 0, f"place {place}\n{name}", color=INK, bbox=FRAME, **MIDDLE)
            ax.text(place, -0.6, f"slope {number(slope)}", color=ORANGE, weight="bold", **MIDDLE)
        stage = "At the start" if turn is None else f"After place {turn}'s turn"
        ax.text(ax.get_xlim()[0], 0, stage, color=INK, va="center", size=11)
        said.append(f"{stage}, the slopes are {listed(slopes)}.")
    boxes = ", ".join(names).replace("$", "")
    describe(figure, f"Boxes for {boxes}, with arrows to their sources. {' '.join(said)}")
    return figure
