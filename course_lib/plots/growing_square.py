"""What a small step does to one squared residual (lesson 4)."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.inputs import as_number
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import BLUE, INK, ORANGE, panels
from course_lib.plots.labels import number


def plot_growing_square(residual: float, size: float, steps: Sequence[float]) -> Figure:
    """For each step h in w, the square on a residual grows by two strips and a corner."""
    residual, size = as_number(residual, "residual"), as_number(size, "size")
    steps = [as_number(h, "steps") for h in steps]
    if not steps or min(residual, size, *steps) <= 0:
        raise ValueError("To draw areas, give a residual, a size and steps that are above 0.")
    figure, _ = panels(len(steps), size=(4.6 * len(steps), 4.3))
    reach, said = residual + size * max(steps), []
    for ax, h in zip(figure.axes, steps, strict=True):
        strip, corner = _draw(ax, residual, h * size)
        ax.set(xlim=(-0.14 * reach, 1.3 * reach), ylim=(-0.1 * reach, 1.14 * reach), aspect="equal")
        ax.set_title(f"h = {number(h)}: the side grows by {number(h * size)}", fontsize=11)
        said.append(f"With h = {number(h)}, each strip has area {strip} and the corner {corner}.")
    start = f"A square of side {number(residual)} grows by two strips and a corner."
    describe(figure, " ".join([start, *said]))
    return figure


def _draw(ax: Axes, side: float, growth: float) -> tuple[str, str]:
    """Draw the four pieces. Returns the areas of a strip and of the corner, as written on them."""
    strip, corner, whole = number(side * growth), number(growth**2), side + growth
    for name, where, width, height, color in [
        ("square", (0, 0), side, side, (ORANGE, 0.2)),
        ("strip", (side, 0), growth, side, (BLUE, 0.35)),
        ("strip", (0, side), side, growth, (BLUE, 0.35)),
        ("corner", (side, side), growth, growth, INK),
    ]:
        ax.add_patch(Rectangle(where, width, height, fc=color, ec=INK, lw=0.8, gid=name))
    for text, where, across, up in [
        (f"the old square\n{number(side**2)}", (side / 2, side / 2), 0, 0),
        (f"strip\n{strip}", (whole, side / 2), 1, 0),
        (f"strip: {strip}", (side / 2, whole), 0, 1),
        (f"corner: {corner}", (whole, whole), 1, 1),
        (f"r = {number(side)}", (side / 2, 0), 0, -1),
    ]:
        ha, va = ("center", "left")[across], ("center", "bottom", "top")[up]
        shift = (5 * across, 5 * up)
        ax.annotate(text, where, shift, textcoords="offset points", ha=ha, va=va, color=INK)
    ax.set_axis_off()
    return strip, corner
