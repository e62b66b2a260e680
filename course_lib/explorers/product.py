"""Follow any row and column through a matrix product (lesson 6)."""

import ipywidgets
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.plots.drawing.style import INK
from course_lib.plots.product import ProductDiagram


def explore_product(
    A: ArrayLike,
    B: ArrayLike,
    *,
    names: tuple[str, str] = ("A", "B"),
    alt: str = "Two matrices and their product, each with its shape. A row of the first and a "
    "column of the second are framed, and so is the entry of the product that they make.",
) -> Explorer:
    """A @ B, with sliders that choose a row and a column. Their entry is hidden until asked for."""
    diagram = ProductDiagram(A, B, names, None)
    for entry in diagram.entries.values():
        entry.set_visible(entry.get_text() == "…")
    answer = diagram.ax.text(0, 0, "", ha="center", va="center", color=INK, zorder=5)

    def update(row: int, column: int, shown: bool) -> str:
        working, entry = diagram.mark(row, column), diagram.entries[row, column]
        answer.set(position=entry.get_position(), text=entry.get_text() if shown else "?")
        if shown:
            return f"Row {row} with column {column}: {working}."
        return f"What is row {row} of {names[0]} dotted with column {column} of {names[1]}?"

    controls = {
        "row": ipywidgets.IntSlider(0, 0, diagram.rows - 1, description="row", **LOOK),
        "column": ipywidgets.IntSlider(0, 0, diagram.columns - 1, description="column", **LOOK),
        "shown": ipywidgets.Checkbox(False, description="Show the answer", indent=False),
    }
    for name in ("row", "column"):  # before the explorer's own observers, so no frame gives it away
        controls[name].observe(lambda _: setattr(controls["shown"], "value", False), "value")
    figure = diagram.ax.get_figure(root=True)
    assert figure is not None
    return Explorer(figure, update, controls=controls, moving=[*diagram.artists, answer], alt=alt)
