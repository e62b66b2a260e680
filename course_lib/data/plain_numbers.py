"""Columns of plain numbers, such as 1180 and 2570.5, read by NumPy's compiled reader."""

import io
import re

import numpy as np

from course_lib.data.columns import marks_shown
from course_lib.data.tables import Table
from course_lib.inputs import Array

THREE_DECIMALS = re.compile(r"\.[0-9]{3}(?![0-9])")


def body_of(text: str, top: Table) -> str:
    """The rows below the header in `top`, without a space after each separator."""
    body = text[sum(len(row.text) for row in top.all_rows[: top.header.number]) :]
    return body.replace(f"{top.separator} ", top.separator) if " " in body else body


def read_plain_numbers(
    text: str, top: Table, columns: list[int], point_is_known: bool
) -> list[Array]:
    """The `columns` of a table's body. A ValueError means that they need a closer look."""
    if not top.rows:
        raise ValueError("no rows follow the header.")
    if '"' in text and not quotes_are_closed(text, top.separator):
        raise ValueError("a quotation mark is out of place.")
    values = _read(text, top, columns, "f8")
    if not all(np.isfinite(each).all() for each in values):
        raise ValueError("a value is not finite.")

    # 3.310 might be 3310. One 2.5 settles that; between commas, so does a point in every row.
    shown = marks_shown(top)
    if not point_is_known and shown != {"."} and THREE_DECIMALS.search(text):
        has_point = (np.char.find(cells, b".") >= 0 for cells in _read(text, top, columns, "S24"))
        pointed = [each for each in has_point if each.any()]
        if pointed and (shown or top.separator != "," or not all(map(np.all, pointed))):
            raise ValueError('a point could separate thousands. If not, add decimal=".".')
    return values


def _read(text: str, top: Table, columns: list[int], kind: str) -> list[np.ndarray]:
    """With a field for every column, NumPy refuses a row that is wider or narrower than those."""
    fields = [(str(i), kind if i in columns else "U0") for i in range(len(top.header.cells))]
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    table = np.loadtxt(lines, fields, None, top.separator, ndmin=1, quotechar='"')
    return [table[str(i)].copy() for i in columns]


def quotes_are_closed(text: str, separator: str) -> bool:
    """NumPy would let a stray quotation mark swallow the rows below it."""
    edge = re.escape(separator) + r"\r\n"
    quoted_cell = rf'(?<![^{edge}])"[^"]*+(?:""[^"]*+)*+"(?![^{edge}])'
    return re.fullmatch(rf'(?:[^"]*+{quoted_cell})*+[^"]*+', text) is not None
