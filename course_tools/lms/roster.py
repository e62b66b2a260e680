"""The students in an LMS's own sheet: Canvas's gradebook, Moodle's worksheet or a plain list."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from course_lib.data.tables import Row, Table
from course_tools.errors import CourseError

ID_COLUMNS = ["id", "student id", "username", "login", "SIS Login ID", "SIS User ID", "ID number"]
EMAIL_COLUMNS = ["email", "email address", "e-mail"]
NAME_COLUMNS = ["Student", "Full name", "name"]
WHO_COLUMNS = [*ID_COLUMNS, *EMAIL_COLUMNS, *NAME_COLUMNS, "Section", "Identifier"]
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Student:
    id: str  # nbgrader's id: the same in every assignment
    name: str
    row: Row
    number: str = ""  # what the LMS calls the student in the file names of this download
    email: str = ""
    logins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    table: Table
    students: list[Student]

    @cached_property
    def by_number(self) -> dict[str, Student]:
        return {student.number: student for student in self.students if student.number}

    def called(self, label: str) -> list[Student]:
        """Those whom a folder's name could mean: by id, login or address, and else by name."""
        return self._by_login.get(label.casefold()) or self._by_name.get(name_key(label), [])

    @cached_property
    def _by_login(self) -> dict[str, list[Student]]:
        index: dict[str, list[Student]] = {}
        for student in self.students:
            labels = [student.id, student.email, student.email.partition("@")[0], *student.logins]
            for label in {label.casefold() for label in labels if label}:
                index.setdefault(label, []).append(student)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        index: dict[str, list[Student]] = {}
        for student in self.students:
            last, _, first = student.name.partition(",")
            for key in {name_key(last + first), name_key(first + last)} - {""}:
                index.setdefault(key, []).append(student)
        return index


def name_key(name: str) -> str:
    """A name without the case, spaces, punctuation and accents that file names may lose."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def safe_id(label: str) -> str:
    """An id that is safe as a folder's name and in nbgrader's globs. No two labels share one."""
    label = unicodedata.normalize("NFC", label)
    safe = re.sub(r"[^\w.@-]+", "-", label)[:50].strip(".-")
    if safe == label and not re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", label):
        return label
    return f"{safe.replace('.', '-') or 'student'}-{hashlib.sha256(label.encode()).hexdigest()[:8]}"


def refuse_repeats(roster: Roster) -> None:
    seen: dict[str, Student] = {}
    for student in roster.students:
        first = seen.setdefault(student.number or student.id.casefold(), student)
        if first is not student:
            raise CourseError(
                f"{roster.table.name}: rows {first.row.number} and {student.row.number} have the "
                f"same id, {student.number or student.id}. Delete or correct one of them."
            )


def cell_of(table: Table, row: Row, *titles: str) -> str:
    column = table.find(*titles)
    return "" if column is None else row[column]


def bad_row(table: Table, row: Row, problem: str) -> CourseError:
    return CourseError(
        f"{table.name}, row {row.number}: {problem}. Correct the row, or export the sheet again."
    )
