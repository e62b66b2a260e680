"""Who is in the class now: the latest roster of each of its sections, in collected/."""

import json
from pathlib import Path

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import write_whole


def note_roster(course: Course, students: set[str]) -> None:
    """It replaces each roster with which it shares most students. Others are other sections'."""
    others = [
        old for old in _read(course) if 2 * len(old & students) < min(len(old), len(students))
    ]
    write_whole(_path(course), json.dumps([sorted(each) for each in [*others, students]]))


def on_roster(course: Course) -> set[str]:
    """Empty if no roster has been noted."""
    return set().union(*_read(course))


def _read(course: Course) -> list[set[str]]:
    try:
        return [set(each) for each in json.loads(_path(course).read_bytes())]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError):
        raise CourseError(f"{_path(course)} is damaged. Delete it, and collect again.") from None


def _path(course: Course) -> Path:
    return course.root / "collected" / "rosters.json"
