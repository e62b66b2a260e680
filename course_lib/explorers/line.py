"""Move a straight line through the data (lesson 2)."""

from numpy.typing import ArrayLike

from course_lib.explorers.controls import slider
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.arguments import examples
from course_lib.plots.drawing.landscape import Landscape
from course_lib.plots.labels import PLAIN, Labels, number
from course_lib.plots.scatter import model_panel


def explore_line(
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    *,
    labels: Labels = PLAIN,
    alt: str = "The data and a straight line. Sliders set its slope w and its intercept b.",
) -> Explorer:
    """Sliders for w and b, and the line that they give."""
    x, y = examples(x, y)
    w_range, b_range = Landscape.of(x, y).window([(w, b)])
    ax, line = model_panel(x, y, w, b, False, labels, None)
    ends = sorted({x.argmin(), x.argmax()})

    def update(w: float, b: float) -> str:
        line.move(w, b)
        predictions = (
            f"At x = {number(x[i])} it predicts {number(w * x[i] + b)} (actual: {number(y[i])})."
            for i in ends
        )
        return f"The line has w = {number(w)} and b = {number(b)}. {' '.join(predictions)}"

    controls = {"w": slider("w", *w_range, w), "b": slider("b", *b_range, b)}
    return Explorer(ax.figure, update, controls=controls, moving=line.artists, alt=alt)  # type: ignore[arg-type]
