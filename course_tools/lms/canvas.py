"""Canvas: its gradebook export, and "Download Submissions"."""

import re
from collections.abc import Iterator

from course_lib.data.tables import Row, Table, fold
from course_tools.errors import CourseError
from course_tools.lms.interface import Lms, Owner, Unplaced
from course_tools.lms.roster import (
    EMAIL,
    Roster,
    Student,
    bad_row,
    cell_of,
    name_key,
)

CANVAS_NUMBERS = re.compile(r"(?=_(?P<number>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$)))")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_\w+?_")
CANVAS_TITLE = re.compile(r"(.*)[(（]\d+[)）]")


class Canvas(Lms):
    name = "Canvas"
    late_advice = "Canvas does not say how late, so each counts as just after the due date."

    def wrote(self, table: Table) -> bool:
        return table.find("Student") is not None and table.find("ID") is not None

    def students(self, table: Table) -> Iterator[Student]:
        return _canvas_students(table)

    def owner(self, parts: tuple[str, ...], roster: Roster | None) -> Owner | None:
        if matches := list(CANVAS_NUMBERS.finditer(parts[-1])):
            return _canvas_owner(self, parts[-1], matches, roster)
        if CANVAS_ANONYMOUS.match(parts[-1]):
            raise Unplaced("it is anonymous; turn anonymous grading off and download again")
        return None

    def mark_column(self, table: Table, assignment: str) -> int:
        return _canvas_column(table, assignment)

    def row_of_maxima(self, table: Table) -> Row | None:
        return points_possible_row(table)

    def short_titles(self, table: Table) -> dict[int, str]:
        return _canvas_titles(table)


def points_possible_row(table: Table) -> Row | None:
    """Canvas's row of maximum marks. In another language, its indented name gives it away."""
    for row in table.rows[:3]:
        name, is_indented = cell_of(table, row, "Student"), row.text.lstrip('"').startswith("  ")
        if (
            name
            and not cell_of(table, row, "ID")
            and (is_indented or fold(name) == "pointspossible")
        ):
            return row
    return None


def _canvas_students(table: Table) -> Iterator[Student]:
    points_possible = points_possible_row(table)
    for row in table.rows:
        name, written = cell_of(table, row, "Student"), cell_of(table, row, "ID")
        logins = tuple(cell_of(table, row, title) for title in ["SIS User ID", "SIS Login ID"])
        if not written and (not name or row is points_possible):
            continue
        match = re.fullmatch(r"(\d+|\d{1,3}(?:[,.\s]\d{3})+)(?:[.,]0{1,2})?", written)
        if not match:
            raise bad_row(table, row, f"the ID {written!r} is not a whole number")
        number = str(int(re.sub(r"\D", "", match[1])))
        email = next(filter(EMAIL.fullmatch, logins), "")
        yield Student(number, name, row, number, email, logins)


def _canvas_owner(
    lms: Lms, filename: str, matches: list[re.Match[str]], roster: Roster | None
) -> Owner:
    if roster is None or not lms.wrote(roster.table):
        raise Unplaced("it is named as by Canvas, so --roster must be the Canvas gradebook")

    def is_named(match: re.Match[str]) -> bool:
        student = roster.by_number.get(match["number"])
        written = filename[: match.start()].removesuffix("_LATE")
        return student is not None and name_key(student.name) == name_key(written)

    # A name or a student's file name may hold numbers too. Where the name agrees, that settles it.
    match = next(filter(is_named, matches), matches[0])
    if CANVAS_ANONYMOUS.match(filename) and not is_named(match):
        raise Unplaced("it is anonymous; turn anonymous grading off and download again")
    if match["number"] not in roster.by_number:
        raise Unplaced("its Canvas user id is not on the roster; export the gradebook again")
    own_name = filename[match.start() :].split("_", 3 if match["upload"] else 2)[-1]
    late = filename[: match.start()].split("_")[-1] == "LATE"
    student = roster.by_number[match["number"]]
    return Owner(student.id, own_name, lms, late, int(match["upload"] or 0))


def _canvas_titles(table: Table) -> dict[int, str]:
    """The assignments' columns, without the ids that Canvas puts after their titles."""
    matches = enumerate(map(CANVAS_TITLE.fullmatch, table.header.cells))
    return {index: match[1] for index, match in matches if match}


def _canvas_column(table: Table, assignment: str) -> int:
    if (exact := table.find(assignment)) is not None:
        return exact
    titles = _canvas_titles(table)
    every = dict(enumerate(table.header.cells)) | titles
    found = [i for i, title in every.items() if name_key(title) == name_key(assignment)]
    found = found or [i for i, title in every.items() if title and _starts_alike(title, assignment)]
    if not found and not titles:
        return len(table.header.cells)  # Canvas makes a new assignment of an unknown title
    if len(found) != 1:
        raise CourseError(
            f"It is not clear which column of {table.name} is {assignment}. Add --column with "
            f"one of: {', '.join(repr(table.header[index]) for index in found or titles)}."
        )
    return found[0]


def _starts_alike(title: str, assignment: str) -> bool:
    """Whether "PS 1", "Problem Set 1" or "Model and cost" is the title of ps1_model_and_cost."""
    code, _, subject = map(name_key, assignment.partition("_"))
    words = re.findall(r"[^\W\d_]+|\d+", title.casefold())
    for length in range(1, len(words) + 1):
        initials = "".join(word if word.isdigit() else word[0] for word in words[:length])
        if code in ("".join(words[:length]), initials):
            return name_key("".join(words[length:])) in ("", subject)
    return name_key(title) == subject
