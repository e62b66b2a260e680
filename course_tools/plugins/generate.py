"""Sends `nbgrader generate_assignment` and Formgrader's Generate through `course release`."""

from nbgrader.converters import GenerateAssignment

from course_tools.course import Course
from course_tools.grading.pool import judges
from course_tools.grading.releasing import release_assignment
from course_tools.plugins.takeover import TakeOver


class ReleaseSafely(TakeOver):
    def convert(self, converter: GenerateAssignment, course: Course, assignment: str) -> list[str]:
        with judges(1) as executor:
            return release_assignment(
                course, assignment, executor, database=not converter.no_database
            )
