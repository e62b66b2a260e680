"""The students in an LMS's own sheet: Canvas's gradebook, Moodle's worksheet or a plain list."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.data.tables import Row, Table, fold, read_table, require_aligned
from course_tools.errors import CourseError

ID_COLUMNS = ["id", "student id", "username", "login", "SIS Login ID", "SIS User ID", "ID number"]
EMAIL_COLUMNS = ["email", "email address", "e-mail"]
NAME_COLUMNS = ["Student", "Full name", "name"]
WHO_COLUMNS = [*ID_COLUMNS, *EMAIL_COLUMNS, *NAME_COLUMNS, "Section", "Identifier"]
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 501", in the site's language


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
    lms: str  # "Canvas", "Moodle" or "" for a plain list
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


def read_roster(path: Path) -> Roster:
    try:
        table = read_table(path, expected=[*WHO_COLUMNS, "Grade"])
        require_aligned(table, columns=[])
        if table.find("Student") is not None and table.find("ID") is not None:
            roster = Roster("Canvas", table, list(_canvas_students(table)))
        elif table.find("Identifier") is not None or _is_translated_moodle(table):
            roster = Roster("Moodle", table, list(_moodle_students(table)))
        else:
            roster = Roster("", table, list(_listed_students(table)))
    except ValueError as error:
        raise CourseError(str(error)) from error
    if not roster.students:
        raise CourseError(f"{table.name} lists no students. Export it from the LMS again.")
    _refuse_repeats(roster)
    return roster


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


def points_possible_row(table: Table) -> Row | None:
    """Canvas's row of maximum marks. In another language, its indented name gives it away."""
    for row in table.rows[:3]:
        name, is_indented = _cell(table, row, "Student"), row.text.lstrip('"').startswith("  ")
        if name and not _cell(table, row, "ID") and (is_indented or fold(name) == "pointspossible"):
            return row
    return None


def _canvas_students(table: Table) -> Iterator[Student]:
    points_possible = points_possible_row(table)
    for row in table.rows:
        name, written = _cell(table, row, "Student"), _cell(table, row, "ID")
        logins = tuple(_cell(table, row, title) for title in ["SIS User ID", "SIS Login ID"])
        if not written and (not name or row is points_possible):
            continue
        match = re.fullmatch(r"(\d+|\d{1,3}(?:[,.\s]\d{3})+)(?:[.,]0{1,2})?", written)
        if not match:
            raise _bad_row(table, row, f"the ID {written!r} is not a whole number")
        number = str(int(re.sub(r"\D", "", match[1])))
        email = next(filter(EMAIL.fullmatch, logins), "")
        yield Student(number, name, row, number, email, logins)


def _is_translated_moodle(table: Table) -> bool:
    """A worksheet in another language is known by its first column: one word and a number."""
    words = {row[0].rstrip("0123456789") for row in table.rows}
    numbered = all(PARTICIPANT.fullmatch(row[0]) for row in table.rows)
    if not numbered or len(words) != 1 or len(table.header.cells) < 6:
        return False
    # A plain list can look the same, with ids such as s01. German Moodle's title is "ID" too.
    has_plain_ids = table.find(*ID_COLUMNS) == 0 and len(words.pop()) < len("Teilnehmer")
    return not has_plain_ids and table.find(*NAME_COLUMNS, "first name", "last name") is None


def _moodle_students(table: Table) -> Iterator[Student]:
    """The participant number changes with each assignment, so the id is the e-mail address."""
    identifier, name_column = table.find("Identifier"), table.find("Full name")
    if identifier is None:
        identifier, name_column = 0, 1
    email_column = table.find(*EMAIL_COLUMNS)
    if email_column is None:
        email_column = _column_of_addresses(table)

    def text(row: Row, column: int | None) -> str:
        return "" if column is None else row[column]

    def labels(row: Row) -> list[str]:
        logins = [_cell(table, row, title) for title in ID_COLUMNS]
        found = [text(row, email_column), *logins, text(row, name_column)]
        return [" ".join(label.lower().split()) for label in found if label]

    uses = Counter(label for row in table.rows for label in set(labels(row)))
    for row in table.rows:
        match = PARTICIPANT.fullmatch(row[identifier])
        if not match:
            raise _bad_row(table, row, f"{row[identifier]!r} is not like 'Participant 501'")
        # With nothing else to tell two students apart, the number must do, for this assignment.
        unique = (label for label in labels(row) if uses[label] == 1)
        student_id = safe_id(next(unique, f"participant-{match[1]}"))
        name, email = text(row, name_column) or row[identifier], text(row, email_column)
        yield Student(student_id, name, row, match[1], email, tuple(labels(row)))


def _column_of_addresses(table: Table) -> int | None:
    for column in range(len(table.header.cells)):
        cells = [row[column] for row in table.rows if row[column]]
        if 2 * len(cells) > len(table.rows) and all(map(EMAIL.fullmatch, cells)):
            return column
    return None


def _listed_students(table: Table) -> Iterator[Student]:
    column = table.find(*ID_COLUMNS, *EMAIL_COLUMNS)
    if column is None:
        raise CourseError(
            f"{table.name} is neither a Canvas gradebook nor a Moodle grading worksheet, and has "
            f"no column called id or email. Its columns are: {', '.join(table.header.cells)}."
        )
    for row in table.rows:
        if not row[column]:
            raise _bad_row(table, row, f"{table.header[column]!r} is empty")
        parts = [_cell(table, row, "first name"), _cell(table, row, "last name", "surname")]
        name = _cell(table, row, *NAME_COLUMNS) or " ".join(parts).strip() or row[column]
        logins = tuple(_cell(table, row, title) for title in ID_COLUMNS)
        email = _cell(table, row, *EMAIL_COLUMNS)
        yield Student(safe_id(row[column]), name, row, email=email, logins=logins)


def _refuse_repeats(roster: Roster) -> None:
    seen: dict[str, Student] = {}
    for student in roster.students:
        first = seen.setdefault(student.number or student.id.casefold(), student)
        if first is not student:
            raise CourseError(
                f"{roster.table.name}: rows {first.row.number} and {student.row.number} have the "
                f"same id, {student.number or student.id}. Delete or correct one of them."
            )


def _cell(table: Table, row: Row, *titles: str) -> str:
    column = table.find(*titles)
    return "" if column is None else row[column]


def _bad_row(table: Table, row: Row, problem: str) -> CourseError:
    return CourseError(
        f"{table.name}, row {row.number}: {problem}. Correct the row, or export the sheet again."
    )
