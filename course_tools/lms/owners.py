"""Whose each file in a download is, read from the way each LMS names its files."""

import re
from dataclasses import dataclass

from course_tools.lms.roster import Roster, Student, name_key, safe_id

MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS_NUMBERS = re.compile(r"(?=_(?P<number>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$)))")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_\w+?_")


class Unplaced(Exception):
    """Why a file belongs to nobody, or not certainly to one student."""


@dataclass(frozen=True)
class Owner:
    student: str  # the id
    filename: str  # as the student called it
    layout: str  # "Canvas", "Moodle" or "folders"
    late: bool = False
    upload: int = 0  # Canvas's attachment id, which rises with time


def find_owner(parts: tuple[str, ...], roster: Roster | None) -> Owner:
    """The owner of the file at this path. Any folder that wraps the whole download is ignored."""
    for depth, part in enumerate(parts, start=1):
        if match := MOODLE.fullmatch(part):
            filename = match["file"] if depth == len(parts) else parts[-1]
            return Owner(_moodle_student(match, roster).id, filename, "Moodle")
    if roster is None and len(parts) > 1:
        return Owner(safe_id(parts[0]), parts[-1], "folders")
    named = [roster.called(part) for part in parts[:-1]] if roster else []
    if students := next(filter(None, named), None):
        if len(students) > 1:
            raise Unplaced("its folder's name fits more than one student; name it with their id")
        return Owner(students[0].id, parts[-1], "folders")
    if matches := list(CANVAS_NUMBERS.finditer(parts[-1])):
        return _canvas_owner(parts[-1], matches, roster)
    if CANVAS_ANONYMOUS.match(parts[-1]):
        raise Unplaced("it is anonymous; turn anonymous grading off and download again")
    if len(parts) > 1:
        raise Unplaced("its folder is not named after anyone on the roster")
    raise Unplaced("it is not in a student's folder, and not named as Canvas or Moodle name files")


def _moodle_student(match: re.Match[str], roster: Roster | None) -> Student:
    if roster is None or roster.lms != "Moodle":
        raise Unplaced("it is from Moodle, so --roster must be the assignment's grading worksheet")
    student = roster.by_number.get(match["number"])
    namesakes = roster.called(match["name"])
    if student is None or (namesakes and student not in namesakes):
        raise Unplaced(
            "the worksheet does not give its participant number to this student; "
            "each assignment has a worksheet of its own"
        )
    return student


def _canvas_owner(filename: str, matches: list[re.Match[str]], roster: Roster | None) -> Owner:
    if roster is None or roster.lms != "Canvas":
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
    return Owner(student.id, own_name, "Canvas", late, int(match["upload"] or 0))
