"""Features and a target from your own CSV file (lesson 8)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from course_lib.data.numerals import decimal_marks, read_number
from course_lib.data.tables import Row, Table, fold, read_table, require_aligned
from course_lib.inputs import Array

SUMMARY_LABELS = {"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean"}
SUMMARY_LABELS |= {"summe", "gesamt", "totaal", "totale"}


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
    table = read_table(path, expected=names)
    columns = [find_column(table, name) for name in names]
    if not table.rows:
        raise ValueError(f"{table.name} has no rows below its header.")
    require_aligned(table, columns)
    refuse_summary_row(table)
    *x, y = (read_column(table, column, decimal) for column in columns)
    return x[0] if isinstance(features, str) else np.column_stack(x), y


def find_column(table: Table, name: str) -> int:
    column = table.find(name)
    if column is None:
        real = ", ".join(repr(cell) for cell in table.header.cells if cell)
        raise ValueError(f"{table.name} has no column {name!r}. Its columns are: {real}.")
    return column


def refuse_summary_row(table: Table) -> None:
    """A row of totals would pass for one enormous house."""
    labels = [fold(next(filter(None, row.cells))).rstrip(":") for row in table.rows]
    for row, label in zip(table.rows[-3:], labels[-3:], strict=True):
        if label in SUMMARY_LABELS and label not in labels[:-3]:
            raise ValueError(
                f"{table.name}, row {row.number}: {label!r} looks like a summary of the other "
                "rows, not an example. Delete the row, or rename it if it is an example."
            )


def read_column(table: Table, column: int, decimal: str | None) -> Array:
    """The column's numbers. They must share one decimal mark and one currency."""
    cells = [row[column] for row in table.rows]
    texts = set(cells)
    marks = [decimal] if decimal else [".", ","]
    readings = {mark: {text: read_number(text, mark) for text in texts} for mark in marks}
    # The mark that reads most cells, so that an error points at the odd one out.
    mark = max(marks, key=lambda mark: sum(map(bool, readings[mark].values())))
    if not decimal and all(all(reading.values()) for reading in readings.values()):
        unclear = (
            row for row in table.rows if len({r[row[column]] for r in readings.values()}) > 1
        )
        if row := next(unclear, None):
            mark = decimal_mark_of_file(table, row, column)

    if len(cells) > 1 and cells[0] and not any(readings[mark].values()) and not decimal:
        raise ValueError(
            f"{place(table, table.rows[0], column)}: {cells[0][:40]!r} is not a number, and nor is "
            "anything below it. Choose a column of numbers, with any unit in its heading only."
        )

    values, column_unit = [], ""
    for row, text in zip(table.rows, cells, strict=True):
        number = readings[mark][text]
        if number is None:
            raise ValueError(f"{place(table, row, column)}: {why_not_a_number(text, mark)}")
        value, unit = number
        column_unit = column_unit or unit
        if unit and unit != column_unit:
            raise ValueError(
                f"{place(table, row, column)}: {text!r} is in {unit}, but the rows above are in "
                f"{column_unit}. Use one unit for the whole column."
            )
        values.append(value)
    if column_unit == "%":
        refuse_bare_numbers(table, column)
    return np.array(values)


def decimal_mark_of_file(table: Table, row: Row, column: int) -> str:
    """Settle a column such as 1,200 by the file's other columns, or else by its separator."""
    others = ([each[i] for each in table.rows] for i in range(len(table.header.cells)))
    shown = {marks[0] for marks in map(decimal_marks, others) if len(marks) == 1}
    if len(shown) == 1:
        return shown.pop()
    if not shown and table.separator == ",":
        return "."
    raise ValueError(
        f"{place(table, row, column)}: {row[column]!r} is ambiguous. Its mark could separate "
        'thousands or decimals. Say which is the decimal mark: add decimal="." or decimal=",".'
    )


def refuse_bare_numbers(table: Table, column: int) -> None:
    for row in table.rows:
        if "%" not in row[column]:
            raise ValueError(
                f"{place(table, row, column)}: {row[column]!r} is ambiguous, because other rows "
                "have a % sign. Write it in every row or in none."
            )


def why_not_a_number(text: str, mark: str) -> str:
    if not text:
        return "the value is missing. Fill it in, or delete the row."
    if decimal_marks([text]):
        return f"{text!r} does not fit this column, whose decimal mark is {mark!r}. Retype it."
    return f"{text[:40]!r} is not a number. Correct it, or delete the row."


def place(table: Table, row: Row, column: int) -> str:
    return f"{table.name}, row {row.number}, column {table.header[column]!r}"
