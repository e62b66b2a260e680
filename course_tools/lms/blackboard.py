"""Blackboard Learn: "Work Offline" in its Grade Center, and "Assignment File Download"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from course_lib.data.tables import Table
from course_tools.errors import CourseError
from course_tools.lms.interface import RECEIPT, Download, Lms, Owner, Parts, Placing, Unplaced
from course_tools.lms.roster import Roster, Student, bad_row, cell_of, last_first, safe_id
from course_tools.lms.titles import titles_matching

# <title>_<username>_attempt_<time>_<its own name>, and for each attempt a note that ends at .txt
FILE = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
TITLE = re.compile(
    r"(?P<title>.*?) ?\[[^\[\]]*: (?:[^\d\[\]]* )?(?P<points>\d[\d.,]*) ?(?P<display>[^\[\]]*)\]"
    r" ?(?:\|\d+)?"
)
# Any other display, such as Letter, Text or a schema of the instructor's own, takes no number.
SCORE = ("score", "points", "punten", "puntuación", "pontuação", "punteggio", "punktzahl", "分数")
PERCENTAGE = ("percentage", "porcentaje", "porcentagem", "pourcentage", "percentuale", "百分比")


class Blackboard(Lms):
    name = "Blackboard"
    titles = ("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability")

    def wrote(self, table: Table) -> bool:
        has_own_columns = self.short_titles(table) or table.find("Availability") is not None
        return table.find("Username") is not None and bool(has_own_columns)

    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        for row in table.rows:
            if not (username := cell_of(table, row, "Username")):
                raise bad_row(table, row, "'Username' is empty")
            logins = (username, cell_of(table, row, "Student ID"))
            yield Student(safe_id(username), last_first(table, row) or username, row, logins=logins)

    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        matches = {path: match for path in download.paths if (match := FILE.fullmatch(path[-1]))}
        roster = download.roster
        title = _title({match["who"] for match in matches.values()}, roster) if roster else ""
        for path, match in matches.items():
            own = (match["file"],) if match["file"] else RECEIPT
            students = roster.with_login(match["who"].removeprefix(title)) if roster else []
            if len(students) == 1:
                try:
                    clock = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
                    yield path, [Owner(students[0].id, own, clock=clock)]
                except ValueError:
                    yield path, Unplaced("the time in its name is not a time", own, students)
            elif roster:
                why = "its name does not hold one student's username; it may be a group's"
                yield path, Unplaced(why, own, students)
            else:
                yield path, Unplaced("it is from Blackboard, so --roster is needed", own)

    def short_titles(self, table: Table) -> dict[int, str]:
        return titles_matching(table, TITLE)

    def maximum(self, table: Table, column: int) -> str:
        """A grade is entered as its column displays it."""
        if not (match := TITLE.fullmatch(table.header[column])):
            return ""
        points, display = match["points"], match["display"].casefold()
        if display in PERCENTAGE:
            return "100"
        if display not in ("", *SCORE):
            raise CourseError(
                f"{table.name} shows {match['title']!r} as {match['display']!r}, not as points. "
                "In Blackboard, set the column's Primary Display to Score and download it again. "
                "If that word does mean points, delete it from the column's title."
            )
        return re.sub(r",(?=\d{3}\b)", "", points)


def _title(prefixes: set[str], roster: Roster) -> str:
    """A title and a username may both hold underscores, but the title is the same for everyone."""
    titles = Counter(
        prefix[: cut.end()]
        for prefix in sorted(prefixes)
        for cut in re.finditer("_", prefix)
        if roster.with_login(prefix[cut.end() :])
    )
    return max(titles, key=titles.__getitem__, default="")
