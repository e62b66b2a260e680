"""Columns of plain numbers, such as 1180 and 2570.5, read at the speed of NumPy's own reader."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from course_lib.data.columns import marks_shown
from course_lib.data.tables import Table
from course_lib.inputs import Array

THREE_DECIMALS = re.compile(r"\.[0-9]{3}(?![0-9])")


def read_plain_numbers(
    path: Path, text: str, top: Table, columns: list[int], point_is_known: bool
) -> list[Array]:
    """The `columns` below the header in `top`. A ValueError means that they need a closer look."""
    if not top.rows:
        raise ValueError("no rows follow the header.")
    if '"' in text and not quotes_are_closed(text, top.separator):
        raise ValueError("a quotation mark is out of place.")
    above = "".join(row.text for row in top.all_rows[: top.header.number])
    read: Callable[..., np.ndarray] = partial(
        np.loadtxt,
        path,
        delimiter=top.separator,
        quotechar='"',
        comments=None,
        skiprows=len(re.findall("\r\n|\r|\n", above)),
        encoding=top.encoding,
    )
    # With a field for every column, NumPy refuses a row that is wider or narrower than the header.
    fields = [(str(i), "f8" if i in columns else "U0") for i in range(len(top.header.cells))]
    rows = read(dtype=fields, ndmin=1)
    values = [rows[str(column)].copy() for column in columns]
    if not all(np.isfinite(each).all() for each in values):
        raise ValueError("a value is not finite.")

    # 3.310 might be 3310. One 2.5 settles that; between commas, so does a point in every row.
    shown = marks_shown(top)
    if not point_is_known and shown != {"."} and THREE_DECIMALS.search(text):
        has_point = np.strings.find(read(dtype="S24", usecols=columns, ndmin=2), b".") >= 0
        pointed = [column for column in has_point.T if column.any()]
        if pointed and (shown or top.separator != "," or not all(map(np.all, pointed))):
            raise ValueError('a point could separate thousands. If not, add decimal=".".')
    return values


def quotes_are_closed(text: str, separator: str) -> bool:
    """NumPy would let a stray quotation mark swallow the rows below it."""
    edge = re.escape(separator) + r"\r\n"
    quoted_cell = rf'(?<![^{edge}])"[^"]*+(?:""[^"]*+)*+"(?![^{edge}])'
    return re.fullmatch(rf'(?:[^"]*+{quoted_cell})*+[^"]*+', text) is not None
