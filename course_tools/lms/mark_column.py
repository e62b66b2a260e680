"""Where an assignment's marks go in an LMS's sheet, and what they are out of."""

import re
from dataclasses import dataclass

from course_lib.data.numerals import read_number
from course_lib.data.tables import Table, fold
from course_tools.errors import CourseError
from course_tools.lms.roster import WHO_COLUMNS
from course_tools.lms.systems import lms_of


@dataclass(frozen=True)
class MarkColumn:
    index: int  # one past the last column, if it has to be added
    title: str
    maximum: float | None
    decimal: str


def find_mark_column(table: Table, assignment: str, title: str | None) -> MarkColumn:
    lms = lms_of(table)
    index = _titled(table, title) if title else lms.mark_column(table, assignment)
    if title and fold(title) in map(fold, WHO_COLUMNS):
        raise CourseError(f"{title!r} says who a student is. Give --column the one for marks.")
    written = lms.maximum(table, index)
    # A mark of 1,000 may have either kind of comma, so it has no say.
    marks = [row[index] for row in table.rows if not re.search(r"[.,]\d{3}$", row[index])]
    decimal = _decimal_mark(table, [written, *marks])
    number = read_number(written, decimal)
    if written and number is None:
        raise CourseError(
            f"{table.name} says that {table.header[index]!r} is out of {written!r}, which is not "
            "a number of points. Correct it, or choose another column with --column."
        )
    maximum = number[0] if number and number[0] > 0 else None
    return MarkColumn(index, table.header[index] or assignment, maximum, decimal)


def _titled(table: Table, title: str) -> int:
    exact = table.find(title)
    if exact is not None:
        return exact
    short_titles = lms_of(table).short_titles(table)
    found = [index for index, name in short_titles.items() if fold(name) == fold(title)]
    if len(found) != 1:
        raise CourseError(
            f"{table.name} has no one column called {title!r}. "
            f"Give --column one of: {', '.join(map(repr, table.header.cells))}."
        )
    return found[0]


def _decimal_mark(table: Table, cells: list[str]) -> str:
    """The mark that the sheet uses already, or else the one that goes with its separator."""
    written = (re.fullmatch(r"\d+([.,])\d+", cell) for cell in cells)
    return next((match[1] for match in written if match), "," if table.separator == ";" else ".")
