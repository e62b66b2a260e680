"""D2L Brightspace: the export from Grades, and the download of an assignment's submissions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from course_lib.data.tables import Table
from course_tools.lms.dates import read_time
from course_tools.lms.interface import PERHAPS_LATE, Download, Lms, Owner, Parts, Placing, Unplaced
from course_tools.lms.roster import Student, bad_row, cell_of, last_first, safe_id
from course_tools.lms.titles import titles_matching

# <user>-<assignment> - <name> - <time>, as a folder or followed by " - " and the file's own name.
# Some sites put a student's number before the name, and no space after it.
HAND_IN = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?!- ).)*(?<!\d)20\d\d(?!\d)(?:(?! ?- ).)*)(?: - (?P<file>.+))?"
)
TITLE = re.compile(r"(?i)(?P<title>.*) Points Grade(?: <.*>)?")
END = "End-of-Line Indicator"


class Brightspace(Lms):
    name = "Brightspace"
    titles = ("OrgDefinedId", "Username", "Last Name", "First Name", "Email", END)

    def wrote(self, table: Table) -> bool:
        return table.find(END, "OrgDefinedId") is not None

    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        for row in table.rows:
            logins = tuple(cell_of(table, row, each).removeprefix("#") for each in self.titles[:2])
            if not (login := logins[1] or logins[0]):
                raise bad_row(table, row, "it has no 'Username' and no 'OrgDefinedId'")
            name, email = last_first(table, row) or login, cell_of(table, row, "Email")
            yield Student(safe_id(login), name, row, email=email, logins=logins)

    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        """The sheet does not have the user's number, so only the name says who it is."""
        found, users = {}, defaultdict(set)
        times: dict[str, dict[str, datetime | None]] = defaultdict(dict)  # by user
        for path in download.paths:
            for depth, part in enumerate(path, start=1):
                if (match := HAND_IN.fullmatch(part)) and (path[depth:] or match["file"]):
                    found[path] = match, path[depth:] or (match["file"],), path[: depth - 1]
                    users[match["name"]].add(match["user"])
                    times[match["user"]][match["time"]] = read_time(match["time"])
                    break
        for path, (match, own, _) in found.items():
            students = download.roster.mentioned(match["name"]) if download.roster else []
            if not download.roster:
                yield path, Unplaced("it is from Brightspace, so --roster is needed", own)
            elif not students:
                yield path, Unplaced("its name is not on the roster; it may be a group's", own)
            elif len(students) > 1 or len(users[match["name"]]) > 1:
                yield path, Unplaced("more than one student has this name", own, students)
            elif len(theirs := times[match["user"]]) > 1 and None in theirs.values():
                why = "the dates of this student's attempts cannot be read, to say which is last"
                yield path, Unplaced(why, own, students)
            else:
                clock = theirs[match["time"]]
                yield path, [Owner(students[0].id, own, None if clock else PERHAPS_LATE, clock)]
        for top in {top for _, _, top in found.values()}:
            yield (*top, "index.html"), []  # Brightspace's list of the files

    def short_titles(self, table: Table) -> dict[int, str]:
        return titles_matching(table, TITLE)

    def maximum(self, table: Table, column: int) -> str:
        match = re.search(r"(?i)MaxPoints:([^\s>]+)", table.header[column])
        return match[1] if match else ""
