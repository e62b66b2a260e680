"""Columns of plain numbers, such as 1180 and 2570.5, read by Arrow's compiled reader."""

import io
import re
from typing import Any

import numpy as np

from course_lib.data.columns import marks_shown
from course_lib.data.tables import Table
from course_lib.inputs import Array

THREE_DECIMALS = re.compile(r"\.[0-9]{3}(?![0-9])")


def read_plain_numbers(
    text: str, top: Table, columns: list[int], point_is_known: bool
) -> list[Array]:
    """The `columns` below the header in `top`. A ValueError means that they need a closer look."""
    if not top.rows:
        raise ValueError("no rows follow the header.")
    if " " in text:
        text = text.replace(f"{top.separator} ", top.separator)
    if '"' in text and not quotes_are_closed(text, top.separator):
        raise ValueError("a quotation mark is out of place.")
    above = "".join(row.text for row in top.all_rows[: top.header.number])
    body = io.BytesIO(text.encode())
    start = len(above.replace(f"{top.separator} ", top.separator).encode())

    def read(kind: str) -> list[Any]:
        body.seek(start)
        return _arrow_columns(body, top, columns, kind)

    values = [np.array(each.to_numpy()) for each in read("float64")]
    if not all(np.isfinite(each).all() for each in values):
        raise ValueError("a value is not finite.")

    # 3.310 might be 3310. One 2.5 settles that; between commas, so does a point in every row.
    shown = marks_shown(top)
    if not point_is_known and shown != {"."} and THREE_DECIMALS.search(text):
        pointed = [each for each in map(_has_point, values, read("string")) if each.any()]
        if pointed and (shown or top.separator != "," or not all(map(np.all, pointed))):
            raise ValueError('a point could separate thousands. If not, add decimal=".".')
    return values


def _arrow_columns(body: io.BytesIO, top: Table, columns: list[int], kind: str) -> list[Any]:
    """With a field for every column, Arrow refuses a row that is wider or narrower than those."""
    from arro3.core import DataType, Field, Schema  # here, as a browser's Python may lack it
    from arro3.io import read_csv

    kinds = [kind if i in columns else "null" for i in range(len(top.header.cells))]
    schema = Schema([Field(str(i), getattr(DataType, each)()) for i, each in enumerate(kinds)])
    try:
        table = read_csv(body, schema, has_header=False, delimiter=top.separator).read_all()
    except Exception as error:  # Arrow has no narrower type
        raise ValueError(str(error).rpartition("error: ")[2]) from None
    return [table.column(i) for i in columns]


def _has_point(values: Array, texts: Any) -> np.ndarray:
    """Only of a whole number does the text have to be looked at."""
    found = values != np.round(values)
    whole = np.flatnonzero(~found)
    cells = texts.combine_chunks().take(whole).to_pylist()
    found[whole] = ["." in cell for cell in cells]
    return found


def quotes_are_closed(text: str, separator: str) -> bool:
    """Arrow would let a stray quotation mark swallow the rows below it."""
    edge = re.escape(separator) + r"\r\n"
    quoted_cell = rf'(?<![^{edge}])"[^"]*+(?:""[^"]*+)*+"(?![^{edge}])'
    return re.fullmatch(rf'(?:[^"]*+{quoted_cell})*+[^"]*+', text) is not None
