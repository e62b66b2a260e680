"""A matrix product, laid out so that one row and one column can be followed (lesson 6)."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_rows
from course_lib.plots.drawing.output import describe
from course_lib.plots.drawing.style import BLUE, GREY, INK, ORANGE, new_figure
from course_lib.plots.labels import number

MOST_SHOWN = 8  # rows or columns; dots stand for the rest
WIDE, GAP = 1.8, 1.7  # of a cell, and between two matrices, in cell heights

Place = tuple[int, int]


def plot_product(
    A: ArrayLike,
    B: ArrayLike,
    *,
    row: int = 0,
    column: int = 0,
    names: tuple[str, str] = ("A", "B"),
    ax: Axes | None = None,
) -> Axes:
    """A @ B with its shapes. A row of A, a column of B and the entry they make are marked."""
    diagram = ProductDiagram(A, B, names, ax)
    working = diagram.mark(row, column)
    diagram.ax.set_xlabel(working, fontsize=10, wrap=True)
    first, second, product = diagram.shapes
    describe(
        diagram.ax,
        f"{names[0]}, of shape {first}, times {names[1]}, of shape {second}, gives shape "
        f"{product}. Row {row} makes the framed entry: {working}.",
    )
    return diagram.ax


class ProductDiagram:
    """The three matrices of A @ B, with frames that can be moved afterwards."""

    def __init__(self, A: ArrayLike, B: ArrayLike, names: tuple[str, str], ax: Axes | None) -> None:
        A, B = as_rows(A, names[0]), as_rows(B, names[1])
        if A.shape[-1] != len(B):
            raise ValueError(
                f"Shapes {A.shape} and {B.shape} do not multiply: the inner sizes, "
                f"{A.shape[-1]} and {len(B)}, must agree."
            )
        self.A, self.B = np.atleast_2d(A), B.reshape(len(B), -1)
        self.rows = min(len(self.A), MOST_SHOWN)
        self.columns = min(self.B.shape[1], MOST_SHOWN)
        # One row and column more than is shown tells `_draw` to put dots there.
        tables = [self.A, self.B, self.A[: MOST_SHOWN + 1] @ self.B[:, : MOST_SHOWN + 1]]
        tables = [table[: MOST_SHOWN + 1, : MOST_SHOWN + 1] for table in tables]
        self.shapes = [A.shape, B.shape, A.shape[:-1] + B.shape[1:]]

        lefts = np.cumsum([0, *(table.shape[1] * WIDE + GAP for table in tables)])
        self.corners = [(lefts[k], -len(table) / 2) for k, table in enumerate(tables)]
        height = max(map(len, tables))
        size = (float(np.clip(0.4 * lefts[-1], 6.4, 12)), 0.36 * height + 1.1)
        self.ax = ax or new_figure(size).add_subplot()
        self.ax.set(
            xlim=(-GAP / 2, lefts[-1] - GAP / 2), ylim=(height / 2 + 0.3, -height / 2 - 1.7)
        )
        self.ax.set(xticks=[], yticks=[], frame_on=False)
        titles = [*names, " @ ".join(names)]
        *_, self.entries = (
            self._draw(table, *self.corners[k], f"{titles[k]}\nshape {self.shapes[k]}")
            for k, table in enumerate(tables)
        )
        for sign, left in zip("@=", lefts[1:3], strict=True):
            self.ax.text(left - GAP / 2, 0, sign, ha="center", va="center", size=15, color=INK)

        self.frames = [
            self._frame("row", tables[0].shape[1], 1, BLUE),
            self._frame("column", 1, len(tables[1]), BLUE),
            self._frame("entry", 1, 1, ORANGE),
        ]
        self.artists: list[Artist] = [*self.frames]

    def _draw(self, table: Array, left: float, top: float, title: str) -> dict[Place, Text]:
        rows, columns = table.shape
        self.ax.add_patch(Rectangle((left, top), columns * WIDE, rows, fill=False, color=GREY))
        self.ax.text(left + columns * WIDE / 2, top - 0.25, title, ha="center", va="bottom")
        entries = {}
        for (i, j), value in np.ndenumerate(table):
            text = "…" if MOST_SHOWN in (i, j) else number(value)
            where = left + (j + 0.5) * WIDE, top + i + 0.5
            entries[i, j] = self.ax.text(*where, text, ha="center", va="center", color=INK)
        return entries

    def _frame(self, name: str, columns: int, rows: int, color: str) -> Rectangle:
        frame = Rectangle((0, 0), columns * WIDE, rows, fc=(color, 0.13), ec=color, lw=2.5)
        frame.set_gid(name)
        self.ax.add_patch(frame)
        return frame

    def mark(self, row: int, column: int) -> str:
        """Frame a row, a column and their entry. Returns the sum that makes the entry."""
        if row not in range(self.rows) or column not in range(self.columns):
            raise ValueError(
                f"Choose a row from 0 to {self.rows - 1} and a column from 0 to "
                f"{self.columns - 1}, not row {row} and column {column}."
            )
        places = [(row, 0), (0, column), (row, column)]
        for frame, (left, top), (i, j) in zip(self.frames, self.corners, places, strict=True):
            frame.set_xy((left + j * WIDE, top + i))
        across, down = self.A[row], self.B[:, column]
        terms = [
            f"{number(a)} × {f'({number(b)})' if b < 0 else number(b)}"
            for a, b in zip(across[:MOST_SHOWN], down, strict=False)
        ]
        more = " + …" if len(across) > MOST_SHOWN else ""
        return f"{' + '.join(terms)}{more} = {number(across @ down)}"
