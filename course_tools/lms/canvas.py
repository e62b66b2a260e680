"""Canvas: its gradebook export, and "Download Submissions"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from course_lib.data.tables import Row, Table, fold
from course_tools.lms.interface import (
    LATE,
    ON_TIME,
    Download,
    Lms,
    Owner,
    Parts,
    Placing,
    Reply,
    Unplaced,
    to_groups,
)
from course_tools.lms.roster import (
    EMAIL,
    Roster,
    Student,
    as_typed,
    bad_row,
    cell_of,
    last_first,
    name_key,
)
from course_tools.lms.titles import titles_matching
from course_tools.submissions.collection import Collection

# A file is <name>[_LATE]_<user>_<upload>_<its own name>, and both names may hold numbers too.
NUMBERS = re.compile(r"(?=_(?P<user>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$)))")
ANONYMOUS = re.compile(r"(LATE_)?anon_\w+?_")
TITLE = re.compile(r"(?P<title>.*)[(（]\d+[)）]")
MOST_GROUPS = 99


class Canvas(Lms):
    name = "Canvas"
    titles = (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    )
    excused = "EX"
    feedback_advice = 'Give it to "Re-Upload Submissions" on the assignment\'s page.'

    def wrote(self, table: Table) -> bool:
        split = table.header.cells[:3] == ["LastName", "FirstName", "ID"]
        return split or (table.find("Student") is not None and table.find("ID") is not None)

    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        maxima = self.row_of_maxima(table)
        for row in table.rows:
            name, written = _name(table, row), cell_of(table, row, "ID")
            if row is maxima or not (name or written) or _is_test_student(table, row):
                continue
            if not as_typed(written).isdecimal():
                raise bad_row(table, row, f"the ID {written!r} is not a whole number")
            number = str(int(as_typed(written)))
            logins = tuple(cell_of(table, row, each) for each in ["SIS User ID", "SIS Login ID"])
            yield Student(
                number, name, row, number, next(filter(EMAIL.fullmatch, logins), ""), logins
            )

    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        ours = [p for p in download.paths if NUMBERS.search(p[-1]) or ANONYMOUS.match(p[-1])]
        if roster := self.roster_of(download):
            for path in ours:
                placing = _place(path[-1], roster)
                is_certain = isinstance(placing, list) and _is_named_for(path[-1], placing, roster)
                if is_certain or not any(map(roster.mentioned, path[:-1])):
                    yield path, placing
        elif 2 * len(ours) > len(download.paths):
            why = "it is named as by Canvas, so --roster must be the Canvas gradebook"
            everyone = download.roster
            in_folders = not everyone and len({path[:-1] for path in ours}) > 1
            for path in ours:
                if not (in_folders or (everyone and any(map(everyone.mentioned, path[:-1])))):
                    yield path, Unplaced(why, path[-1:])

    def mark_column(self, table: Table, assignment: str) -> int:
        if self.short_titles(table) or len(self.columns_to_upload(table)) < len(table.header.cells):
            return super().mark_column(table, assignment)
        return len(table.header.cells)  # Canvas makes a new assignment of an unknown title

    def short_titles(self, table: Table) -> dict[int, str]:
        return titles_matching(table, TITLE)

    def maximum(self, table: Table, column: int) -> str:
        row = self.row_of_maxima(table)  # Canvas writes two decimals at most, so 1,000 is 1000
        return re.sub(r"(?<=\d)[.,\s](?=\d{3}\b)", "", row[column]) if row else ""

    def row_of_maxima(self, table: Table) -> Row | None:
        """In another language, its indented name gives it away."""
        for row in table.rows[:3]:
            name, is_indented = _name(table, row), row.text.lstrip('"').startswith("  ")
            is_titled = fold(name) == "pointspossible"
            if name and not cell_of(table, row, "ID") and (is_indented or is_titled):
                return row
        return None

    def groups(self, collection: Collection) -> list[list[str]]:
        """Where a group is graded individually, each member has a copy of the one upload."""
        found = defaultdict(list)
        for student, hand_in in collection.hand_ins.items():
            if hand_in.upload and hand_in.reply_as:  # only Canvas gives both
                found[hand_in.upload, hand_in.digest].append(student)
        return list(found.values())

    def replies(self, collection: Collection, assignment: str) -> list[Reply]:
        """Canvas shows a file to the student's whole group, even if it is graded individually."""
        groups = self.groups(collection)
        return to_groups(collection, {collection.hand_ins[g[0]].reply_as: g for g in groups})


def _name(table: Table, row: Row) -> str:
    return cell_of(table, row, "Student") or last_first(table, row)


def _is_test_student(table: Table, row: Row) -> bool:
    """The one that "Student View" makes."""
    is_named = name_key(_name(table, row)) in ("studenttest", "teststudent")
    return is_named and not cell_of(table, row, "SIS User ID")


def _is_named_for(filename: str, owners: list[Owner], roster: Roster) -> bool:
    names = [name_key(roster.with_login(owner.student)[0].name) for owner in owners]
    return all(name and name_key(filename).startswith(name) for name in names)


def _place(filename: str, roster: Roster) -> Placing:
    def prefix(match: re.Match[str]) -> str:
        return filename[: match.start()]

    def is_named(match: re.Match[str]) -> bool:
        student = roster.by_number.get(match["user"])
        written = name_key(prefix(match).removesuffix("_LATE"))
        return student is not None and name_key(student.name) == written

    readings = list(NUMBERS.finditer(filename))
    named = list(filter(is_named, readings))
    if not named and ANONYMOUS.match(filename):
        why = "it is anonymous; turn anonymous grading off and download again"
        return Unplaced(why, (filename,), delay=LATE if filename.startswith("LATE_") else ON_TIME)
    # Where the name is not a student's, it may be a group's that ends in a number: Team_3.
    possible = named[:1] or readings[: 2 if int(readings[0]["user"]) <= MOST_GROUPS else 1]
    known = [each for each in possible if each["user"] in roster.by_number]
    match = (known or readings)[0]
    own_name = filename[match.start() :].split("_", 3 if match["upload"] else 2)[-1]
    delay = LATE if prefix(match).split("_")[-1] == "LATE" else ON_TIME
    students = [roster.by_number[each["user"]] for each in known]
    if len(students) > 1:
        return Unplaced(
            "two numbers in its name could be the user id", (own_name,), students, delay
        )
    if not students:
        if name_key(prefix(match).removesuffix("_LATE")) == "studenttest":
            return []
        why = "its Canvas user id is not on the roster; export the gradebook again"
        return Unplaced(why, (own_name,), delay=delay)
    # On the way back, Canvas takes the first two numbers for the user and the upload.
    reply_as = re.sub(r"(?<![^_])(\d+)(?![^_])", r"n\1", prefix(match)) + filename[match.start() :]
    upload = int(match["upload"] or 0)
    return [Owner(students[0].id, (own_name,), delay, None, upload, reply_as if upload else "")]
