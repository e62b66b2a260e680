"""Features and a target from your own CSV file or workbook."""

import csv
import io
from collections.abc import Collection, Sequence
from numbers import Integral
from pathlib import Path

import numpy as np

from course_lib.data import tables
from course_lib.data.columns import read_column
from course_lib.data.csv_text import read_csv_text
from course_lib.data.plain_numbers import body_of, read_plain_numbers
from course_lib.data.summaries import WHOLE_ROWS, RestOfTable, summary_indices
from course_lib.data.summary_labels import labelled_rows, mentions_a_summary
from course_lib.data.tables import Table, read_table, require_aligned, top_of
from course_lib.data.workbooks import is_workbook
from course_lib.inputs import Array


def load_csv(
    path: str | Path,
    features: str | Sequence[str],
    target: str,
    decimal: str | None = None,
    *,
    keep: Collection[int] = (),
) -> tuple[Array, Array]:
    """(x, y) from the named columns. One name gives x of shape (m,); a list gives (m, n).

    Pass decimal="." or decimal="," if the file does not show whether 1,200 means 1200 or 1.2.
    A row that looks like a total or an average is refused, unless `keep` lists its number.
    """
    names = [features, target] if isinstance(features, str) else [*features, target]
    if len(names) < 2 or not all(isinstance(name, str) for name in names):
        raise ValueError("features must be a column's name or a list of names, and target a name.")
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if not isinstance(keep, Collection) or not all(isinstance(row, Integral) for row in keep):
        raise ValueError(f"keep must be a list of row numbers, such as [7], not {keep!r}.")
    file = Path(path).expanduser(), names, decimal, keep
    *x, y = read_all_at_once(*file) or read_cell_by_cell(*file)
    return x[0] if isinstance(features, str) else np.column_stack(x), y


def read_all_at_once(
    path: Path, names: list[str], decimal: str | None, keep: Collection[int] = ()
) -> list[Array] | None:
    """The columns of a clean file. Anything else gives None, and is left to the careful reader."""
    if decimal == "," or is_workbook(path):
        return None
    file = read_csv_text(path, names)
    try:
        top = top_of(file, path.name, names)
        columns = [find_column(top, name) for name in names]
        body = body_of(file.text, top)
        values = read_plain_numbers(body, top, columns, point_is_known=bool(decimal))
    except ValueError as error:
        if path.stat().st_size > tables.MAX_MEGABYTES * 1e6:
            raise ValueError(
                f"{path.name} is over the limit of {tables.MAX_MEGABYTES} MB for a file that holds "
                f"anything but plain numbers in these columns: {error}"
            ) from None
        return None
    if len(values[0]) <= WHOLE_ROWS or mentions_a_summary(body) or summary_indices(values):
        lines = csv.reader(io.StringIO(body, newline=""), delimiter=top.separator)
        rows = {number: row for number, row in enumerate(lines, top.header.number + 1) if row}
        refuse_summaries(top, rows, columns, values, keep)
    return values


def read_cell_by_cell(
    path: Path, names: list[str], decimal: str | None, keep: Collection[int] = ()
) -> list[Array]:
    table = read_table(path, expected=names)
    columns = [find_column(table, name) for name in names]
    if not table.rows:
        raise ValueError(f"{table.name} has no rows below its header.")
    require_aligned(table, columns)
    values = [read_column(table, column, decimal) for column in columns]
    refuse_summaries(table, {row.number: row.cells for row in table.rows}, columns, values, keep)
    return values


def refuse_summaries(
    table: Table,
    rows: dict[int, list[str]],
    columns: list[int],
    values: list[Array],
    keep: Collection[int],
) -> None:
    """Either sign is enough: a total may have gone stale, and a label may be in any language."""
    numbers = list(rows)

    def not_kept(indices: list[int]) -> list[int]:
        return [numbers[index] for index in indices if numbers[index] not in keep]

    found = not_kept(labelled_rows(table.header.cells, list(rows.values()), values[-1]))
    if found := found[:20] or not_kept(summary_indices(values, RestOfTable(rows, columns))):
        others = f" The same goes for row {', '.join(map(str, found[1:]))}." if found[1:] else ""
        raise ValueError(
            f"{table.name}, row {found[0]} looks like a summary, such as a total or an average, "
            f"and not like an example.{others} Delete every such row. If a row is a real example, "
            f"say so in the call: add keep={sorted(map(int, [*keep, *found]))}."
        )


def find_column(table: Table, name: str) -> int:
    column = table.find(name)
    if column is None:
        real = ", ".join(repr(cell) for cell in table.header.cells if cell)
        raise ValueError(f"{table.name} has no column {name!r}. Its columns are: {real}.")
    return column
