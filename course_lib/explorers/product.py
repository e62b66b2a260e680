"""Follow any row and column through a matrix product (lesson 6)."""

import ipywidgets
from numpy.typing import ArrayLike

from course_lib.explorers.controls import LOOK
from course_lib.explorers.explorer import Explorer
from course_lib.plots.product import ProductDiagram


def explore_product(
    A: ArrayLike,
    B: ArrayLike,
    *,
    names: tuple[str, str] = ("A", "B"),
    alt: str = "Two matrices and their product, each with its shape. A row of the first and a "
    "column of the second are framed, and so is the entry of the product that they make.",
) -> Explorer:
    """A @ B, with sliders that choose a row of A and a column of B."""
    diagram = ProductDiagram(A, B, names, None)

    def update(row: int, column: int) -> str:
        return f"Row {row} with column {column}: {diagram.mark(row, column)}."

    controls = {
        "row": ipywidgets.IntSlider(0, 0, diagram.rows - 1, description="row", **LOOK),
        "column": ipywidgets.IntSlider(0, 0, diagram.columns - 1, description="column", **LOOK),
    }
    figure = diagram.ax.get_figure(root=True)
    assert figure is not None
    return Explorer(figure, update, controls=controls, moving=diagram.artists, alt=alt)
