"""A table's column as numbers, cell by cell. What is in doubt is refused, with its place."""

import numpy as np

from course_lib.data.numerals import decimal_marks, read_number
from course_lib.data.tables import Row, Table
from course_lib.inputs import Array


def read_column(table: Table, column: int, decimal: str | None) -> Array:
    """The column's numbers. They must share one decimal mark and one currency."""
    written = [row for row in table.rows if row.stored_number(column) is None]
    texts = {row[column] for row in written}
    marks = [decimal] if decimal else [".", ","]
    readings = {mark: {text: read_number(text, mark) for text in texts} for mark in marks}
    # The mark that reads most cells, so that an error points at the odd one out.
    mark = max(marks, key=lambda mark: sum(map(bool, readings[mark].values())))
    if not decimal and all(all(reading.values()) for reading in readings.values()):
        unclear = (row for row in written if len({r[row[column]] for r in readings.values()}) > 1)
        if row := next(unclear, None):
            mark = decimal_mark_of_file(table, row, column)

    first = table.rows[0]
    all_text = len(written) == len(table.rows) > 1 and not any(readings[mark].values())
    if all_text and first[column] and not decimal:
        raise ValueError(
            f"{place(table, first, column)}: {first[column][:40]!r} is not a number, and nor is "
            "anything below it. Choose a column of numbers, with any unit in its heading only."
        )

    values, column_unit = [], ""
    for row in table.rows:
        text, stored = row[column], row.stored_number(column)
        number = readings[mark][text] if stored is None else (stored, "")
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
    shown = marks_shown(table)
    if len(shown) == 1:
        return shown.pop()
    cells = {each[column] for each in table.rows}
    if not shown and table.separator == "," and not row.stored and not points_may_group(cells):
        return "."
    raise ValueError(
        f"{place(table, row, column)}: {row[column]!r} is ambiguous. Its mark could separate "
        'thousands or decimals. Say which is the decimal mark: add decimal="." or decimal=",".'
    )


def marks_shown(table: Table) -> set[str]:
    """The decimal marks that the table's columns leave no doubt about."""
    columns = (
        [row[i] for row in table.rows if row.stored_number(i) is None]
        for i in range(len(table.header.cells))
    )
    return {marks[0] for marks in map(decimal_marks, columns) if len(marks) == 1}


def points_may_group(cells: set[str]) -> bool:
    """A program that writes three decimals writes them in every row, and with no currency."""
    units = {number[1] for cell in cells if (number := read_number(cell, "."))}
    with_point = sum("." in cell or "．" in cell for cell in cells)
    return with_point > 0 and (with_point < len(cells) or not units <= {"", "%"})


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
