"""What differs from one LMS to the next. Each has one file, with one subclass of `Lms`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from course_lib.data.tables import Row, Table
from course_tools.lms.roster import Roster, Student


class Unplaced(Exception):
    """Why a file belongs to nobody, or not certainly to one student."""


@dataclass(frozen=True)
class Owner:
    student: str  # the id
    filename: str  # as the student called it
    lms: "Lms"  # the one that named the file
    late: bool = False
    upload: int = 0  # a number that rises with time


@dataclass(frozen=True)
class Arrival:
    """What the LMS says about when a student's work came."""

    seconds_late: int = 0
    participant: str = ""  # its number for the student in this assignment only
    remarks: list[str] = field(default_factory=list)


class Lms(ABC):
    name: str
    trusts_timestamp_file = False
    late_advice = ""

    @abstractmethod
    def wrote(self, table: Table) -> bool:
        """Whether this is its sheet of marks."""

    @abstractmethod
    def students(self, table: Table) -> Iterator[Student]: ...

    @abstractmethod
    def owner(self, parts: tuple[str, ...], roster: Roster | None) -> Owner | None:
        """Whose file this is, or None if the LMS does not name files so. May raise `Unplaced`."""

    def arrival(self, roster: Roster, student: Student, due: datetime | None) -> Arrival:
        return Arrival()

    @abstractmethod
    def mark_column(self, table: Table, assignment: str) -> int:
        """One past the last column, if it has to be added."""

    def maximum(self, table: Table, column: int) -> str:
        """What the column's marks are out of, as written."""
        row = self.row_of_maxima(table)
        return row[column] if row else ""

    def row_of_maxima(self, table: Table) -> Row | None:
        return None

    def short_titles(self, table: Table) -> dict[int, str]:
        """The assignments' columns, without what the LMS adds to their titles."""
        return {}

    def participant(self, student: Student) -> str:
        """The student's number, if each assignment has its own numbers."""
        return ""
