"""No LMS in particular: a list of students, and a folder for each."""

from collections.abc import Iterator

from course_lib.data.tables import Table
from course_tools.errors import CourseError
from course_tools.lms.interface import Lms, Owner, Unplaced
from course_tools.lms.roster import (
    EMAIL_COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    Roster,
    Student,
    bad_row,
    cell_of,
    safe_id,
)


class Plain(Lms):
    name = "folders"
    trusts_timestamp_file = True

    def wrote(self, table: Table) -> bool:
        return True

    def students(self, table: Table) -> Iterator[Student]:
        return _listed_students(table)

    def owner(self, parts: tuple[str, ...], roster: Roster | None) -> Owner | None:
        if roster is None:
            return Owner(safe_id(parts[0]), parts[-1], self) if len(parts) > 1 else None
        students = next(filter(None, map(roster.called, parts[:-1])), [])
        if len(students) > 1:
            raise Unplaced("its folder's name fits more than one student; name it with their id")
        return Owner(students[0].id, parts[-1], self) if students else None

    def mark_column(self, table: Table, assignment: str) -> int:
        found = table.find(assignment)
        return len(table.header.cells) if found is None else found


def _listed_students(table: Table) -> Iterator[Student]:
    column = table.find(*ID_COLUMNS, *EMAIL_COLUMNS)
    if column is None:
        raise CourseError(
            f"{table.name} is neither a Canvas gradebook nor a Moodle grading worksheet, and has "
            f"no column called id or email. Its columns are: {', '.join(table.header.cells)}."
        )
    for row in table.rows:
        if not row[column]:
            raise bad_row(table, row, f"{table.header[column]!r} is empty")
        parts = [cell_of(table, row, "first name"), cell_of(table, row, "last name", "surname")]
        name = cell_of(table, row, *NAME_COLUMNS) or " ".join(parts).strip() or row[column]
        logins = tuple(cell_of(table, row, title) for title in ID_COLUMNS)
        email = cell_of(table, row, *EMAIL_COLUMNS)
        yield Student(safe_id(row[column]), name, row, email=email, logins=logins)
