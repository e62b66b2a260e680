"""Moodle: its grading worksheet, and "Download all submissions"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from course_lib.data.numerals import decimal_marks
from course_lib.data.tables import Row, Table
from course_tools.errors import CourseError
from course_tools.lms.interface import (
    Download,
    Lms,
    Owner,
    Parts,
    Placing,
    Reply,
    Unplaced,
    to_groups,
)
from course_tools.lms.moodle_status import MINUTE, read_status
from course_tools.lms.roster import (
    EMAIL,
    EMAIL_COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    Roster,
    Student,
    bad_row,
    name_key,
    safe_id,
    words_in,
)
from course_tools.submissions.collection import Collection, HandIn

FOLDER = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
REPLY = "{}_{}_assignsubmission_file_/"
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 501", in the site's language
STATUS_TITLES = [
    *("Status", "Statut", "Estado", "Estat", "Stato", "Stav", "Stan", "Tila", "Durum", "Állapot"),
    *("Статус", "ステータス", "状态", "狀態", "상태", "Trạng thái", "الحالة"),
]


class Moodle(Lms):
    name = "Moodle"
    titles = ("Identifier", "Grade", "Status", "フルネーム")
    caps_marks = True
    takes_whole_sheet = True
    feedback_advice = (
        'Upload the marks first, and then give it to "Upload multiple feedback files in a zip". '
        "In the other order, Moodle ignores the marks."
    )

    def wrote(self, table: Table) -> bool:
        """In another language, a worksheet is known by its first column: a word and a number."""
        if table.find("Identifier") is not None:
            return True
        words = {row[0].rstrip("0123456789") for row in table.rows}
        numbered = all(PARTICIPANT.fullmatch(row[0]) for row in table.rows)
        if not numbered or len(words) != 1 or len(table.header.cells) < 6:
            return False
        # A plain list can look the same, with ids such as s01. Moodle's own title is often "ID".
        word, grade = words.pop(), _grade_column(table)
        if grade and (not word.isascii() or not table.rows[0][grade + 1].isdigit()):
            return True
        has_plain_ids = table.find(*ID_COLUMNS) == 0 and len(word) < len("Teilnehmer")
        return not has_plain_ids and table.find(*NAME_COLUMNS, "first name", "last name") is None

    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        """The participant number changes with each assignment, so the id is the e-mail address."""
        sheet = Worksheet(table)

        def logins(row: Row) -> list[str]:
            columns = [sheet.email, *sheet.logins, sheet.name]
            return [" ".join(text.lower().split()) for text in _cells(row, *columns) if text]

        uses = Counter(login for row in table.rows for login in set(logins(row)))
        for row in table.rows:
            identifier, name, email = _cells(row, sheet.identifier, sheet.name, sheet.email)
            if not (match := PARTICIPANT.fullmatch(identifier)):
                raise bad_row(table, row, f"{identifier!r} is not like 'Participant 501'")
            # With nothing else to tell two students apart, the number must do, for this assignment.
            unique = (login for login in logins(row) if uses[login] == 1)
            student_id = safe_id(next(unique, f"participant-{match[1]}"))
            yield Student(student_id, name or identifier, row, match[1], email, tuple(logins(row)))

    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        roster = self.roster_of(download)
        folders = Folders(roster, download) if roster else None
        for path in download.paths:
            for depth, part in enumerate(path, start=1):
                if match := FOLDER.fullmatch(part):
                    own = path[depth:] or (match["file"],)
                    why = (
                        "it is from Moodle, so --roster must be the assignment's grading worksheet"
                    )
                    yield path, folders.place(match, own) if folders else Unplaced(why, own)
                    break

    def participants(self, roster: Roster) -> dict[str, str]:
        return {student.id: student.number for student in roster.students}

    def group_names(self, roster: Roster) -> dict[str, str]:
        column = Worksheet(roster.table).group
        return {} if column is None else {each.id: each.row[column] for each in roster.students}

    def mark_column(self, table: Table, assignment: str) -> int:
        if (column := _grade_column(table)) is None:
            raise CourseError(f"{table.name} has no column called Grade. Name it with --column.")
        return column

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

    def comment_column(self, table: Table) -> int | None:
        if table.find("Identifier") is not None:
            return table.find("Feedback comments")
        last = len(table.header.cells) - 1  # it follows the date of the grade
        return last if _holds_dates(table, last - 1) and not _holds_dates(table, last) else None

    def to_skip_row(self, table: Table) -> dict[int, str]:
        """Without the date of its grade, a row counts as out of date."""
        before_comment = (self.comment_column(table) or 0) - 1
        return {table.find("Last modified (grade)") or before_comment: "-"}

    def rules_out_groups(self, table: Table) -> bool:
        return Worksheet(table).group is None

    def replies(self, collection: Collection, assignment: str) -> list[Reply]:
        """In group work, Moodle reads a folder's number as a group's, whatever the name before it.
        So a participant's number is safe only if the download or the worksheet has shown it."""
        page, members, unknown = f"{assignment}.html", defaultdict(list), []
        if collection.individual:
            return [
                Reply(REPLY.format("Participant", number) + page, [student])
                for student, number in collection.participants.items()
            ]
        for student in collection.participants:
            if folder := collection.hand_ins.get(student, HandIn()).reply_as:
                members[folder + page].append(student)
            else:
                unknown.append(Reply("", [student]))
        return to_groups(collection, members) + unknown


class Worksheet:
    """Where the columns are. Their order is the same in every language:

    identifier, [name, address and so on], status, [group], [marker], grade, maximum, ...
    """

    def __init__(self, table: Table) -> None:
        in_english = table.find("Identifier") is not None
        grade = _grade_column(table) or len(table.header.cells)
        self.identifier = table.find("Identifier") or 0
        self.logins = [c for c in map(table.find, ID_COLUMNS) if c not in (None, self.identifier)]
        self.email = table.find(*EMAIL_COLUMNS) or _column_of_addresses(table)
        self.status = table.find(*STATUS_TITLES)
        if self.status is None and not in_english:
            parted = (c for c in range(1, grade) if any(" - " in row[c] for row in table.rows))
            self.status = next(parted, grade - 1)
        if in_english:
            self.name, self.group = table.find("Full name"), table.find("Group")
            self.time = table.find("Last modified (submission)")
        else:
            after = (self.status or 0) + 1
            self.name, self.group = None if after == 2 else 1, after if after < grade else None
            columns = range(grade, len(table.header.cells))
            self.time = next((c for c in columns if _holds_dates(table, c)), None)


class Folders:
    """Says whose work is in each folder of a download."""

    def __init__(self, roster: Roster, download: Download) -> None:
        self.roster, self.download, self.sheet = roster, download, Worksheet(roster.table)
        self.groups: dict[str, list[Student]] = defaultdict(list)
        for student in roster.students:
            if group := self._group(student):
                self.groups[_as_folder(group)].append(student)

    def place(self, match: re.Match[str], path: Parts) -> Placing:
        if members := self.groups.get(_as_folder(match["name"])):  # the number is the group's
            if not match["number"] or len(set(map(self._group, members))) > 1:
                return Unplaced("it is not certainly one group's work", path, members)
            reply_as = REPLY.format("Group", match["number"])
            owners = (self._owner(member, path, reply_as) for member in members)
            return [replace(each, group_id=match["number"]) for each in owners]
        student, namesakes = (
            self.roster.by_number.get(match["number"]),
            self.roster.called(match["name"]),
        )
        if student and (
            student in namesakes if namesakes else self._could_be(student, match["name"])
        ):
            return [self._owner(student, path, REPLY.format("Participant", student.number))]
        why = (
            "the worksheet has no such group, and does not give its number to this student; "
            "each assignment has a worksheet of its own"
        )
        return Unplaced(why, path, namesakes)

    def _group(self, student: Student) -> str:
        return _cells(student.row, self.sheet.group)[0]

    def _could_be(self, student: Student, name: str) -> bool:
        """Whether a folder with the student's number and not quite their name is theirs."""
        key, theirs = name_key(name), name_key(student.name)
        if group := self._group(student):  # before version 4.1: a folder for each member
            return key.endswith(theirs) or _as_folder(name).startswith(f"{_as_folder(group)}-")
        is_blind = self.sheet.name is None or key in name_key(student.row[self.sheet.identifier])
        is_garbled = not (self.roster.table.encoding.startswith("utf") or name.isascii())
        is_alike = (
            key in theirs or theirs in key or set(words_in(name)) & set(words_in(student.name))
        )
        return bool(is_blind or is_garbled or is_alike)

    def _owner(self, student: Student, path: Parts, reply_as: str) -> Owner:
        status, time = _cells(student.row, self.sheet.status, self.sheet.time)
        delay, remark = read_status(status, time, self.download.due, self.download.zone)
        dated = time.strip("-")
        return Owner(student.id, path, delay, reply_as=reply_as, remark=remark, dated=dated)


def _as_folder(group: str) -> str:
    """Moodle escapes a group's name as HTML, and then drops the &: "R&D" becomes "Ramp;D"."""
    group = re.sub("(?:amp|lt|gt);", "", group)
    return " ".join(re.sub(r"""[&<>"`|':\\/*?]""", "", group).replace("_", " ").split()).casefold()


def _cells(row: Row, *columns: int | None) -> list[str]:
    return ["" if column is None else row[column] for column in columns]


def _grade_column(table: Table) -> int | None:
    if (grade := table.find("Grade")) is not None:
        return grade
    # In another language: the grade stands just before the maximum, which is one repeated number.
    for index in reversed(range(2, len(table.header.cells) - 1)):
        maxima = {row[index + 1] for row in table.rows}
        grades = [row[index] for row in table.rows]
        if len(maxima) == 1 and all(maxima) and decimal_marks([*maxima, *grades]):
            return index
    return None


def _holds_dates(table: Table, column: int) -> bool:
    cells = (row[column] for row in table.rows)
    return all(cell == "-" or (len(cell) < 80 and MINUTE.search(cell)) for cell in cells)


def _column_of_addresses(table: Table) -> int | None:
    for column in range(len(table.header.cells)):
        cells = [row[column] for row in table.rows if row[column]]
        if 2 * len(cells) > len(table.rows) and all(map(EMAIL.fullmatch, cells)):
            return column
    return None
