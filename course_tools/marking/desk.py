"""What the marking page knows of one assignment, between requests."""

import contextlib
from collections.abc import Collection
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from course_tools.assignments.questions import questions_of, title_of
from course_tools.copying.findings import Finding
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.marking_tables import create_tables
from course_tools.gradebook.penalties import store_penalties
from course_tools.gradebook.people import enrolled
from course_tools.gradebook.record import Record, read_record
from course_tools.gradebook.result import Result
from course_tools.gradebook.written_answers import WrittenAnswers
from course_tools.grading.batch import grade_class
from course_tools.pages import render
from course_tools.submissions.collection import label, read_collection

LOADER = ChoiceLoader([PackageLoader("course_tools.marking"), PackageLoader("course_tools.pages")])
TEMPLATES = render.TEMPLATES.overlay(loader=LOADER)


class Desk:
    def __init__(self, course: Course, name: str, unconfined: bool = False) -> None:
        self.course, self.name, self.unconfined = course, name, unconfined
        if not any(self.record(student).work for student in course.students(name)):
            raise CourseError(f"Nothing has been graded yet. Run `course grade {name}` first.")
        self.closing = contextlib.ExitStack()
        self.gradebook = self.closing.enter_context(course.gradebook())  # opening it is slow
        create_tables(self.gradebook)
        self.results: dict[str, Result] = {}
        self.findings: list[Finding] = []
        self.compared: object = None  # the answers that the findings are for
        self.notices: list[str] = []
        self.read_source()

    def read_source(self) -> None:
        self.collection = read_collection(self.course, self.name)
        self.assignment = assignment_of_class(self.course, self.name)
        self.people = enrolled(self.course)
        self.title = title_of(self.assignment)
        self.questions = {each.name: each for each in questions_of(self.assignment)}
        self.written = {
            name: WrittenAnswers(self.gradebook, self.name, question, self._work, self.partners)
            for name, question in self.questions.items()
            if question.by_hand
        }
        self.notices += [
            f"The points of an item changed in source/, so {count} marks for {name} have changed."
            for name, answers in self.written.items()
            if (count := answers.changed_by_source)
        ]

    def read_results(self, students: Collection[str] | None = None) -> None:
        """Also keeps the late penalties that Formgrader shows in step with the marks."""
        self.collection = read_collection(self.course, self.name)
        found = class_results(self.course, self.assignment, students)
        store_penalties(self.course, self.name, {s: r for s, r in found.items() if not r.stale})
        self.results = found if students is None else self.results | found

    def grade(self, students: list[str]) -> None:
        grade_class(self.course, self.name, self.unconfined, students=students)
        self.read_source()

    def record(self, student: str) -> Record:
        return read_record(self.course.autograded(student, self.name)) or Record()

    def partners(self, student: str) -> list[str]:
        """Those who handed in with the student, and whose graded work is the same."""
        others = self.collection.partners(student)
        return [other for other in others if self._work(other) == self._work(student)]

    def label(self, student: str) -> str:
        return label(student, self.people[student].name if student in self.people else student)

    def html(self, template: str, **values: Any) -> str:
        return render.render(TEMPLATES.get_template(template), desk=self, **values)

    def _work(self, student: str) -> str:
        return self.record(student).work
