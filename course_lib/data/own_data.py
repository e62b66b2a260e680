"""Features and a target from your own CSV file or workbook."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from course_lib.data import tables
from course_lib.data.columns import read_column
from course_lib.data.csv_text import read_csv_text
from course_lib.data.plain_numbers import body_of, read_plain_numbers
from course_lib.data.summaries import find_summary_row
from course_lib.data.summary_labels import labelled_rows, mentions_a_summary
from course_lib.data.tables import Table, read_table, require_aligned, top_of
from course_lib.data.workbooks import is_workbook
from course_lib.inputs import Array


def load_csv(
    path: str | Path, features: str | Sequence[str], target: str, decimal: str | None = None
) -> tuple[Array, Array]:
    """(x, y) from the named columns. One name gives x of shape (m,); a list gives (m, n).

    Pass decimal="." or decimal="," if the file does not show whether 1,200 means 1200 or 1.2.
    """
    names = [features, target] if isinstance(features, str) else [*features, target]
    if len(names) < 2 or not all(isinstance(name, str) for name in names):
        raise ValueError("features must be a column's name or a list of names, and target a name.")
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    path = Path(path).expanduser()
    *x, y = read_all_at_once(path, names, decimal) or read_cell_by_cell(path, names, decimal)
    return x[0] if isinstance(features, str) else np.column_stack(x), y


def read_all_at_once(path: Path, names: list[str], decimal: str | None) -> list[Array] | None:
    """The columns of a clean file. Anything else gives None, and is left to the careful reader."""
    if decimal == "," or is_workbook(path):
        return None
    file = read_csv_text(path, names)
    try:
        top = top_of(file, path.name, names)
        columns = [find_column(top, name) for name in names]
        body = body_of(file.text, top)
        values = read_plain_numbers(body, top, columns, point_is_known=bool(decimal))
        lines = io.StringIO(body if mentions_a_summary(body) else "", newline="")
        rows = [row for row in csv.reader(lines, delimiter=top.separator) if row]
        if summary_rows(top, rows, values):
            raise ValueError("a row looks like a total or another summary. Delete it.")
    except ValueError as error:
        if path.stat().st_size > tables.MAX_MEGABYTES * 1e6:
            raise ValueError(
                f"{path.name} is over the limit of {tables.MAX_MEGABYTES} MB for a file that holds "
                f"anything but plain numbers in these columns: {error}"
            ) from None
        return None
    return values


def read_cell_by_cell(path: Path, names: list[str], decimal: str | None) -> list[Array]:
    table = read_table(path, expected=names)
    columns = [find_column(table, name) for name in names]
    if not table.rows:
        raise ValueError(f"{table.name} has no rows below its header.")
    require_aligned(table, columns)
    values = [read_column(table, column, decimal) for column in columns]
    if found := summary_rows(table, [row.cells for row in table.rows], values):
        first, *more = (str(table.rows[index].number) for index in found[:20])
        others = f" The same goes for row {', '.join(more)}." if more else ""
        raise ValueError(
            f"{table.name}, row {first} looks like a summary, such as a total or an average, "
            f"and not like an example.{others} Delete every such row. If it is an example, reword "
            "any label such as Total, or else move it to the middle of the table."
        )
    return values


def summary_rows(table: Table, rows: list[list[str]], values: list[Array]) -> list[int]:
    """Either sign is enough: a total may have gone stale, and a label may be in any language."""
    if found := labelled_rows(table.header.cells, rows, values[-1]):
        return found
    return [] if (index := find_summary_row(values)) is None else [index]


def find_column(table: Table, name: str) -> int:
    column = table.find(name)
    if column is None:
        real = ", ".join(repr(cell) for cell in table.header.cells if cell)
        raise ValueError(f"{table.name} has no column {name!r}. Its columns are: {real}.")
    return column
