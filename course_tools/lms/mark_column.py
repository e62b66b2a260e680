"""Where an assignment's marks go in an LMS's sheet, and what they are out of."""

import re
from dataclasses import dataclass

from course_lib.data.numerals import decimal_marks, read_number
from course_lib.data.tables import Table, fold
from course_tools.errors import CourseError
from course_tools.lms.roster import WHO_COLUMNS, Roster, name_key, points_possible_row

CANVAS_TITLE = re.compile(r"(.*)[(（]\d+[)）]")


@dataclass(frozen=True)
class MarkColumn:
    index: int  # one past the last column, if it has to be added
    title: str
    maximum: float | None
    decimal: str


def find_mark_column(roster: Roster, assignment: str, title: str | None) -> MarkColumn:
    table = roster.table
    if title:
        index = _titled(table, title)
        if fold(title) in map(fold, WHO_COLUMNS):
            raise CourseError(f"{title!r} says who a student is. Give --column the one for marks.")
    elif roster.lms == "Moodle":
        index = _moodle_column(table)
    elif roster.lms == "Canvas":
        index = _canvas_column(table, assignment)
    else:
        found = table.find(assignment)
        index = len(table.header.cells) if found is None else found

    written = _maximum_as_written(roster, index)
    decimal = _decimal_mark(table, [written, *(row[index] for row in table.rows)])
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
    found = [i for i, name in _canvas_titles(table).items() if fold(name) == fold(title)]
    if len(found) != 1:
        raise CourseError(
            f"{table.name} has no one column called {title!r}. "
            f"Give --column one of: {', '.join(map(repr, table.header.cells))}."
        )
    return found[0]


def _canvas_titles(table: Table) -> dict[int, str]:
    """The assignments' columns, without the ids that Canvas puts after their titles."""
    matches = enumerate(map(CANVAS_TITLE.fullmatch, table.header.cells))
    return {index: match[1] for index, match in matches if match}


def _canvas_column(table: Table, assignment: str) -> int:
    if (exact := table.find(assignment)) is not None:
        return exact
    titles = _canvas_titles(table)
    every = dict(enumerate(table.header.cells)) | titles
    found = [i for i, title in every.items() if name_key(title) == name_key(assignment)]
    found = found or [i for i, title in every.items() if title and _starts_alike(title, assignment)]
    if not found and not titles:
        return len(table.header.cells)  # Canvas makes a new assignment of an unknown title
    if len(found) != 1:
        raise CourseError(
            f"It is not clear which column of {table.name} is {assignment}. Add --column with "
            f"one of: {', '.join(repr(table.header[index]) for index in found or titles)}."
        )
    return found[0]


def _starts_alike(title: str, assignment: str) -> bool:
    """Whether "PS 1", "Problem Set 1" or "Model and cost" is the title of ps1_model_and_cost."""
    code, _, subject = map(name_key, assignment.partition("_"))
    words = re.findall(r"[^\W\d_]+|\d+", title.casefold())
    for length in range(1, len(words) + 1):
        initials = "".join(word if word.isdigit() else word[0] for word in words[:length])
        if code in ("".join(words[:length]), initials):
            return name_key("".join(words[length:])) in ("", subject)
    return name_key(title) == subject


def _moodle_column(table: Table) -> int:
    if (grade := table.find("Grade")) is not None:
        return grade
    # In another language: the grade stands just before the maximum, which is one repeated number.
    for index in reversed(range(2, len(table.header.cells) - 1)):
        maxima = {row[index + 1] for row in table.rows}
        grades = [row[index] for row in table.rows]
        if len(maxima) == 1 and all(maxima) and decimal_marks([*maxima, *grades]):
            return index
    raise CourseError(f"{table.name} has no column called Grade. Name the column with --column.")


def _maximum_as_written(roster: Roster, index: int) -> str:
    table = roster.table
    if roster.lms == "Canvas":
        row = points_possible_row(table)
        return row[index] if row else ""
    if roster.lms == "Moodle":
        if table.find("Scale") is not None:
            raise CourseError(
                f"{table.name} is marked on a scale of words. In Moodle, set the assignment's "
                "grade type to Point and download the worksheet again."
            )
        column = table.find("Maximum Grade") if table.find("Grade") is not None else index + 1
        maxima = set() if column is None else {row[column] for row in table.rows} - {""}
        if len(maxima) > 1:
            raise CourseError(
                f"{table.name} gives several maximum grades: {', '.join(sorted(maxima))}. "
                "Download the worksheet again."
            )
        return next(iter(maxima), "")
    return ""


def _decimal_mark(table: Table, cells: list[str]) -> str:
    """The mark that the sheet uses already, or else the one that goes with its separator."""
    written = (re.fullmatch(r"\d+([.,])\d+", cell) for cell in cells)
    return next((match[1] for match in written if match), "," if table.separator == ";" else ".")
