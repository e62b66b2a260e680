"""Moodle: its grading worksheet, and "Download all submissions"."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

import dateutil.parser

from course_lib.data.numerals import decimal_marks
from course_lib.data.tables import Row, Table
from course_tools.errors import CourseError
from course_tools.lms.interface import Arrival, Lms, Owner, Unplaced
from course_tools.lms.roster import (
    EMAIL,
    EMAIL_COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    Roster,
    Student,
    bad_row,
    cell_of,
    safe_id,
)

MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 501", in the site's language
FURTHEST_AHEAD_OF_UTC = timedelta(hours=14)
SECONDS_IN = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
YEAR = re.compile(r"\d{4}")


class Moodle(Lms):
    name = "Moodle"

    def wrote(self, table: Table) -> bool:
        return table.find("Identifier") is not None or _is_translated_moodle(table)

    def students(self, table: Table) -> Iterator[Student]:
        return _moodle_students(table)

    def owner(self, parts: tuple[str, ...], roster: Roster | None) -> Owner | None:
        for depth, part in enumerate(parts, start=1):
            if match := MOODLE.fullmatch(part):
                filename = match["file"] if depth == len(parts) else parts[-1]
                return Owner(_moodle_student(self, match, roster).id, filename, self)
        return None

    def arrival(self, roster: Roster, student: Student, due: datetime | None) -> Arrival:
        seconds = moodle_seconds_late(roster, student)
        return Arrival(seconds, student.number, moodle_remarks(roster, student, due))

    def mark_column(self, table: Table, assignment: str) -> int:
        return _moodle_column(table)

    def participant(self, student: Student) -> str:
        return student.number

    def maximum(self, table: Table, column: int) -> str:
        if table.find("Scale") is not None:
            raise CourseError(
                f"{table.name} is marked on a scale of words. In Moodle, set the assignment's "
                "grade type to Point and download the worksheet again."
            )
        at = table.find("Maximum Grade") if table.find("Grade") is not None else column + 1
        maxima = set() if at is None else {row[at] for row in table.rows} - {""}
        if len(maxima) > 1:
            raise CourseError(
                f"{table.name} gives several maximum grades: {', '.join(sorted(maxima))}. "
                "Download the worksheet again."
            )
        return next(iter(maxima), "")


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
        logins = [cell_of(table, row, title) for title in ID_COLUMNS]
        found = [text(row, email_column), *logins, text(row, name_column)]
        return [" ".join(label.lower().split()) for label in found if label]

    uses = Counter(label for row in table.rows for label in set(labels(row)))
    for row in table.rows:
        match = PARTICIPANT.fullmatch(row[identifier])
        if not match:
            raise bad_row(table, row, f"{row[identifier]!r} is not like 'Participant 501'")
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


def _moodle_student(lms: Lms, match: re.Match[str], roster: Roster | None) -> Student:
    if roster is None or not lms.wrote(roster.table):
        raise Unplaced("it is from Moodle, so --roster must be the assignment's grading worksheet")
    student = roster.by_number.get(match["number"])
    namesakes = roster.called(match["name"])
    if student is None or (namesakes and student not in namesakes):
        raise Unplaced(
            "the worksheet does not give its participant number to this student; "
            "each assignment has a worksheet of its own"
        )
    return student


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


def moodle_seconds_late(roster: Roster, student: Student) -> int:
    """From a status such as "Submitted for grading - 2 days 3 hours late". 0 if on time.

    In any language, a number in the status that is no part of a date is a lateness.
    """
    for part in _status(roster, student).split(" - "):
        says_late = re.search(r"(?i)\blate\b", part) or re.search(r"\d", part)
        if says_late and not YEAR.search(part) and not re.search("early|overdue", part):
            amounts = re.findall(rf"(\d+) ({'|'.join(SECONDS_IN)})", part)
            in_english = "late" in part
            return max(1, sum(int(n) * SECONDS_IN[unit] for n, unit in amounts if in_english))
    return 0


def moodle_remarks(roster: Roster, student: Student, due: datetime | None) -> list[str]:
    """What costs the student nothing, but the instructor may want to know."""
    status = _status(roster, student)
    if status.startswith("Draft"):
        return ["still a draft in Moodle, and collected all the same"]
    column = roster.table.find("Last modified (submission)")
    written = "" if column is None else student.row[column]
    # Only a month in words is safe from the muddle of 01/02/2026.
    in_full = YEAR.search(written) and re.search(r"[A-Za-z]{3}|^\d{4}-", written)
    if due and in_full and not YEAR.search(status) and not moodle_seconds_late(roster, student):
        with contextlib.suppress(ValueError, OverflowError):  # the time names no zone
            if dateutil.parser.parse(written, ignoretz=True) - FURTHEST_AHEAD_OF_UTC > due:
                return [f"handed in after your due date ({written}), but not late by Moodle's"]
    return []


def _status(roster: Roster, student: Student) -> str:
    column = roster.table.find("Status")
    if column is not None:
        return student.row[column]
    if roster.table.find("Identifier") is not None:
        return ""
    # In another language: the status comes soon after the name, and has parts joined by dashes.
    return next((cell for cell in student.row.cells[2:5] if " - " in cell), "")
