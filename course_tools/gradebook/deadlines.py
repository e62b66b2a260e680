"""What a person decides about lateness. Marks follow at once, with no regrade."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from nbgrader.api import MissingEntry, SubmittedAssignment

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.penalties import VERY_LATE, store_penalties
from course_tools.submissions.collection import read_collection, write_collection
from course_tools.submissions.folder import TIMESTAMP_FILE


def say_how_late(course: Course, assignment: str, student: str, late_by: timedelta) -> None:
    """`late_by` counts from the class's due date. It holds until the student hands in again."""
    with _changing(course, assignment, student, late_by) as row:
        row.timestamp = row.assignment.duedate + late_by
        write_whole(course.submitted(student, assignment) / TIMESTAMP_FILE, f"{row.timestamp} UTC")
        collection = read_collection(course, assignment)
        if hand_in := collection.hand_ins.get(student):
            hand_in.timestamp, hand_in.late = "", bool(late_by)  # the time is no longer the LMS's
            hand_in.given_delay = None
            write_collection(course, assignment, collection)


def grant_extension(course: Course, assignment: str, student: str, extra: timedelta) -> None:
    """It replaces any earlier extension, so a length of 0 takes one away."""
    with _changing(course, assignment, student, extra) as row:
        row.extension = extra or None


@contextmanager
def _changing(
    course: Course, assignment: str, student: str, length: timedelta
) -> Iterator[SubmittedAssignment]:
    if not 0 <= length.total_seconds() <= VERY_LATE:
        raise CourseError("Give a length of time between 0 and ten years.")
    with course.lock():
        with course.gradebook() as gradebook:
            try:
                row = gradebook.find_submission(assignment, student)
            except MissingEntry:
                raise CourseError(
                    f"{student} has no graded work for {assignment}. Grade it first."
                ) from None
            if row.assignment.duedate is None:
                raise CourseError(f"{assignment} has no due date to count from. Set one first.")
            yield row
            gradebook.db.commit()
        store_penalties(course, assignment, class_results(course, assignment, [student]))
