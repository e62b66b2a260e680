"""Move a straight line through the data (lesson 2)."""

from numpy.typing import ArrayLike

from course_lib.explorers.controls import slider
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.drawing.learner import (
    Function,
    comparison,
    crosses,
    drawable,
    name_of,
)
from course_lib.plots.drawing.style import legend
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import model_panel


def explore_line(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    model_function: Function | None = None,
    labels: Labels = PLAIN,
    alt: str = "The data and a straight line. Sliders set its slope w and its intercept b.",
) -> Explorer:
    """Sliders for w and b, and the line that they give. Crosses mark `model_function(x, w, b)`."""
    x, y = examples(x, y)
    w_range, b_range = Landscape.of(x, y).window([(w, b)])
    ax, line = model_panel(x, y, w, b, False, labels, None)
    ends = sorted({x.argmin(), x.argmax()})
    moving = [*line.artists]
    if model_function:
        marks = crosses(ax, f"from {name_of(model_function)}", linestyle="")
        moving.append(marks)
        legend(ax)

    def update(w: float, b: float) -> str:
        line.move(w, b)
        predictions = (
            f"At x = {number(x[i])} it predicts {number(w * x[i] + b)} (actual: {number(y[i])})."
            for i in ends
        )
        readout = f"The line has w = {number(w)} and b = {number(b)}. {' '.join(predictions)}"
        if not model_function:
            return readout
        theirs = drawable(model_function(line.x.copy(), w, b))
        marks.set_data(line.x, theirs)
        return f"{readout} {comparison(model_function, theirs, w * line.x + b)}"

    controls = {"w": slider("w", *w_range, w), "b": slider("b", *b_range, b)}
    return Explorer(ax.figure, update, controls=controls, moving=moving, alt=alt)  # type: ignore[arg-type]
