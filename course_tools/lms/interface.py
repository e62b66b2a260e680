"""What differs from one LMS to the next. Each has one file, with one subclass of `Lms`."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from course_lib.data.tables import Row, Table
from course_tools.lms.roster import Roster, Student
from course_tools.lms.titles import column_for
from course_tools.submissions.collection import Collection

Parts = tuple[str, ...]  # a path
RECEIPT = (".receipt.txt",)  # the LMS's own note on a hand-in: kept, but hidden from grading


@dataclass(frozen=True)
class Delay:
    """How many seconds late the LMS says that work is. It seldom says exactly."""

    least: float
    most: float | None  # None if there is no telling
    extension: float | None = 0  # which it has taken off already; None if it hides how long


ON_TIME, LATE, PERHAPS_LATE = Delay(0, 0), Delay(1, None), Delay(0, None)


@dataclass(frozen=True)
class Download:
    """The names in a download, and all that helps to read them."""

    paths: list[Parts]
    roster: Roster | None
    assignments: list[str]  # the course's, with the one that is being collected first
    due: datetime | None
    zone: tzinfo | None = None  # of the LMS's clock


@dataclass(frozen=True)
class Owner:
    """A student whose work a file is, and what the LMS says about it."""

    student: str  # the id
    path: Parts  # as the student called it
    delay: Delay | None = None
    clock: datetime | None = None  # when it came, in the LMS's time zone; one for each attempt
    upload: int = 0  # a number that rises with time
    reply_as: str = ""
    remark: str = ""
    group_id: str = ""  # the LMS's number for the group whose work it is
    dated: str = ""  # the roster's words for when it came, which the roster's `delay` is about


@dataclass(frozen=True)
class Unplaced:
    """A file that belongs to nobody, or not certainly to one student."""

    why: str
    path: Parts  # as the student called it
    candidates: Sequence[Student] = ()
    delay: Delay | None = PERHAPS_LATE


@dataclass(frozen=True)
class Reply:
    """A file of feedback, and everyone to whom the LMS will show it."""

    name: str  # in the zip; the ending says the kind. Empty if no name is sure to reach only them
    readers: list[str]


def to_groups(collection: Collection, members: dict[str, list[str]]) -> list[Reply]:
    """`members` is by the reply's name. A partner reads it too, whose work has been replaced."""
    linked = defaultdict(set)
    for student, hand_in in collection.hand_ins.items():
        for partner in hand_in.partners:
            linked[student].add(partner)
            linked[partner].add(student)
    return [
        Reply(name, sorted({*group}.union(*(linked[each] for each in group))))
        for name, group in members.items()
    ]


Placing = list[Owner] | Unplaced  # several owners are a group; none, a file that is not work


class Lms(ABC):
    name: str
    titles: tuple[str, ...] = ()  # of columns, which show where its sheet's header is
    gives_times = True  # if not, a timestamp.txt among the files is believed
    caps_marks = False  # whether it refuses a mark above the maximum
    takes_whole_sheet = False  # or only the marks, with the columns in `titles`
    excused = ""  # what its sheet takes in place of a mark
    feedback_advice = ""

    @abstractmethod
    def wrote(self, table: Table) -> bool:
        """Whether this is its sheet of marks."""

    @abstractmethod
    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        """`labels` are the names of the students' files and folders."""

    @abstractmethod
    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        """Whose each file is, for the files that are named as this LMS names them."""

    def roster_of(self, download: Download) -> Roster | None:
        """The roster, if it is this LMS's own."""
        return download.roster if download.roster and self.wrote(download.roster.table) else None

    def participants(self, roster: Roster) -> dict[str, str]:
        """By student id, if each assignment numbers the students anew."""
        return {}

    def group_names(self, roster: Roster) -> dict[str, str]:
        """By student id, if the roster says who is in which group."""
        return {}

    def mark_column(self, table: Table, assignment: str) -> int:
        """One past the last column, if it has to be added."""
        return column_for(table, self.short_titles(table), assignment)

    def short_titles(self, table: Table) -> dict[int, str]:
        """The assignments' columns, without what the LMS adds to their titles."""
        return {}

    def maximum(self, table: Table, column: int) -> str:
        """What the column's marks are out of, as written."""
        return ""

    def row_of_maxima(self, table: Table) -> Row | None:
        return None

    def comment_column(self, table: Table) -> int | None:
        return None

    def to_skip_row(self, table: Table) -> dict[int, str]:
        """The cells, by column, that make it leave a student's mark and comment as they are."""
        return {}

    def columns_to_upload(self, table: Table) -> Sequence[int]:
        """Besides the marks. Any other would undo what has changed in the LMS since."""
        if self.takes_whole_sheet:
            return range(len(table.header.cells))
        return [index for index in map(table.find, self.titles) if index is not None]

    def rules_out_groups(self, table: Table) -> bool:
        """Whether the sheet shows that each student hands in alone."""
        return False

    def groups(self, collection: Collection) -> list[list[str]]:
        """Those who handed in together, where the download gives each a copy of the work."""
        return []

    def replies(self, collection: Collection, assignment: str) -> list[Reply]:
        """The places in the one zip of feedback that it hands out."""
        return []
