"""What the marking page knows of one assignment, between requests."""

import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from course_tools.assignments.questions import questions_of, title_of
from course_tools.copying.findings import Finding
from course_tools.course import CONFIG_FILE, Course
from course_tools.errors import CourseError
from course_tools.files import files_in, stamp_of
from course_tools.gradebook.book import Book
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.following import Results
from course_tools.gradebook.record import read_record
from course_tools.gradebook.result import Result
from course_tools.grading.batch import grade_class
from course_tools.marking import wording
from course_tools.pages import render

LOADER = ChoiceLoader([PackageLoader("course_tools.marking"), PackageLoader("course_tools.pages")])
TEMPLATES = render.TEMPLATES.overlay(loader=LOADER)
TEMPLATES.filters = TEMPLATES.filters | wording.FILTERS
TEMPLATES.globals = TEMPLATES.globals | {
    "ABSENT": wording.ABSENT,
    "SETTLEMENTS": wording.SETTLEMENTS,
}

Reply = dict[str, Any]


class Desk:
    def __init__(self, course: Course, name: str, unconfined: bool = False) -> None:
        self.course, self.name, self.unconfined = course, name, unconfined
        self.findings: list[Finding] = []
        self.compared: object = None  # the answers that the findings are for
        self._stamps: dict[str, object] = {}
        self._reading = threading.Lock()
        self.marking = threading.Lock()  # held while a marker waits for the next answer
        self.follow_source()
        if not any(map(self._graded_work, course.students(name))):
            raise CourseError(f"Nothing has been graded yet. Run `course grade {name}` first.")

    def follow_source(self) -> None:
        """Each request begins with this, so none is answered from an outdated assignment."""
        files = files_in(self.course.source(self.name), links=True)
        stamps: dict[str, object] = {name: stamp_of(path) for name, path in files.items()}
        stamps[""] = settings = stamp_of(self.course.root / CONFIG_FILE)
        with self._reading:
            if stamps == self._stamps:
                return
            if settings != self._stamps.get("", settings):
                self.course = Course.find(self.course.root)
            self.assignment = assignment_of_class(self.course, self.name)
            self.title = title_of(self.assignment)
            self.questions = {each.name: each for each in questions_of(self.assignment)}
            self.book = Book(self.course, self.assignment)
            self._results, self._stamps = Results(self.book, self._give_way), stamps

    def folder(self, student: str) -> Path:
        is_known = student in self.book.collection.names or student in self._results.known
        if not is_known and student not in self.course.students(self.name):
            raise CourseError(f"There is no student {student!r} in this class.")
        return self.course.submitted(student, self.name)

    @property
    def withdrawn(self) -> list[str]:
        """Those who were last seen to have no work, though the gradebook may have rows for them."""
        return [student for student, result in self._results.known.items() if result.absent]

    def results(self) -> dict[str, Result]:
        """Everyone's, as they are now."""
        return self._results.read()

    def grade(self, students: Collection[str]) -> None:
        if present := [each for each in students if self.folder(each).is_dir()]:
            grade_class(self.course, self.name, self.unconfined, students=present)

    def partners(self, student: str) -> list[str]:
        """Those who handed in with the student, and whose graded work is the same."""
        others = self.book.collection.partners(student)
        return [each for each in others if self._graded_work(each) == self._graded_work(student)]

    def html(self, template: str, **values: Any) -> str:
        return render.render(TEMPLATES.get_template(template), desk=self, **values)

    def _give_way(self) -> None:
        with self.marking:
            pass

    def _graded_work(self, student: str) -> str:
        run = read_record(self.course.autograded(student, self.name))
        return run.work if run else ""
