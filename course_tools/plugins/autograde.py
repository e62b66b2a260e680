"""Sends `nbgrader autograde` and Formgrader's button through the same grading as `course grade`.

Autograde's preprocessors come too late for that: before any of them runs, nbgrader has skipped a
renamed file, failed on a byte-order mark and entered an unreadable submission as 0. So this uses
the earliest extension point, `Autograde.exporter_class`.
"""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.students import enrolled
from course_tools.grading.batch import grade_class
from course_tools.pages.table import summary_lines


class GradeSafely(NotebookExporter):
    """Autograde makes one of these just before its loop. It grades all that the loop was about
    to, and leaves the loop nothing to do."""

    def __init__(self, parent: Autograde, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        parent.assignments = {}
        course = Course(parent.config, parent.coursedir)
        asked = parent.coursedir.assignment_id
        try:
            matching = [name for name in course.assignments() if fnmatchcase(name, asked)]
            for assignment in matching or [course.assignment(asked)]:
                _grade(parent, course, assignment)
        except CourseError as error:
            parent.log.error(error.message)
            raise NbGraderException(error.message) from error


def _grade(autograde: Autograde, course: Course, assignment: str) -> None:
    asked, excluded = course.coursedir.student_id, course.coursedir.student_id_exclude.split(",")
    students = [s for s in course.students(assignment) if s == asked or fnmatchcase(s, asked)]
    students = [student for student in students if student not in excluded]
    if not autograde.create_student and (unknown := set(students) - set(enrolled(course))):
        raise CourseError(f"Not in the gradebook: {', '.join(sorted(unknown))}. Add them.")
    if students:
        summary = grade_class(course, assignment, students=students, force=autograde.force)
        for line in summary_lines(assignment, summary.results, len(summary.graded)):
            autograde.log.info(line)
        record = summary.results[0].record
        if students == [asked] and record and record.unreadable:
            raise CourseError(f"Unreadable: {record.unreadable}")  # so that Formgrader says so
