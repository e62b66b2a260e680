"""Takes the place of an nbgrader converter's loop over notebooks.

Preprocessors come too late for that: before any of them runs, nbgrader has skipped a renamed
file, entered an unreadable one as 0, or emptied release/. So this uses the earliest extension
point, `exporter_class`. It rests on the order of two lines in `BaseConverter.start`, which makes
the exporter after it lists the notebooks and before it converts them. A test holds that order.
"""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException

from course_tools.course import Course
from course_tools.errors import CourseError


class TakeOver(NotebookExporter):
    """Does all that the loop was about to, and leaves it nothing to do."""

    def __init__(self, parent: BaseConverter, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        parent.assignments = {}
        course, asked = Course(parent.config, parent.coursedir), parent.coursedir.assignment_id
        try:
            matching = [name for name in course.assignments() if fnmatchcase(name, asked)]
            for assignment in matching or [course.assignment(asked)]:
                for line in self.convert(parent, course, assignment):
                    parent.log.info(line)
        except CourseError as error:
            parent.log.error(error.message)
            raise NbGraderException(error.message) from error

    def convert(self, converter: Any, course: Course, assignment: str) -> list[str]:
        """Returns the lines to log."""
        raise NotImplementedError
