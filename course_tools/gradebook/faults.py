"""Remembers that an assignment's model answers fail, so that every command can say why it waits."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.errors import ModelFails
from course_tools.files import write_whole


@contextmanager
def noting_faults(course: Course, assignment: Assignment) -> Iterator[None]:
    """For a block that runs the model answers."""
    try:
        yield
    except ModelFails as error:
        write_whole(_path(course, assignment), json.dumps({assignment.fingerprint: error.tests}))
        raise
    _path(course, assignment).unlink(missing_ok=True)


def failed_by_model(course: Course, assignment: Assignment) -> list[str]:
    """The keys of the tests that failed when the assignment, as it is now, was last tried."""
    path = _path(course, assignment)
    return json.loads(path.read_bytes()).get(assignment.fingerprint, []) if path.is_file() else []


def _path(course: Course, assignment: Assignment) -> Path:
    return course.root / course.coursedir.autograded_directory / ".faults" / assignment.name
