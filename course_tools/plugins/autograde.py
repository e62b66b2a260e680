"""Sends `nbgrader autograde` and Formgrader's button through the same grading as `course grade`."""

from fnmatch import fnmatchcase

from nbgrader.converters import Autograde

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.people import enrolled
from course_tools.grading.batch import grade_class
from course_tools.pages.table import summary_lines
from course_tools.plugins.takeover import TakeOver


def students_to_grade(course: Course, assignment: str) -> list[str]:
    """As nbgrader's settings choose them."""
    asked, excluded = course.coursedir.student_id, course.coursedir.student_id_exclude.split(",")
    students = [s for s in course.students(assignment) if s == asked or fnmatchcase(s, asked)]
    students = [student for student in students if student not in excluded]
    may_add = Autograde(course.coursedir, config=course.config).create_student
    if not may_add and (unknown := set(students) - set(enrolled(course))):
        raise CourseError(f"Not in the gradebook: {', '.join(sorted(unknown))}. Add them.")
    return students


class GradeSafely(TakeOver):
    def convert(self, converter: Autograde, course: Course, assignment: str) -> list[str]:
        asked = course.coursedir.student_id
        students = students_to_grade(course, assignment)
        if not students:
            return []
        summary = grade_class(course, assignment, students=students, force=converter.force)
        if students == [asked] and (why := summary.results[0].unreadable):
            raise CourseError(f"Unreadable: {why}")  # so that Formgrader says so
        return summary_lines(assignment, summary.results, len(summary.graded))
