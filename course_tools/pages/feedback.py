"""One page for each student.

A page is put together from the released notebook, the grading record and the gradebook, and
never from the autograded notebook, which holds hidden tests and marking notes.
"""

import shutil
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from course_tools.course import Course
from course_tools.files import BOOKKEEPING
from course_tools.assignments.questions import exercises_of, title_of
from course_tools.pages.render import render
from course_tools.pages.results import class_results
from course_tools.assignments.versions import versions


class Feedback:
    """The pages of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course = course
        self.assignment = assignment
        self.results, _ = class_results(course, assignment)
        (notebook,) = versions(course, assignment)
        self.name, self.title, self.exercises = (
            notebook.name,
            title_of(notebook),
            exercises_of(notebook),
        )

    def page(self, student: str) -> str:
        result = self.results[student]
        return render(
            "feedback.html.j2",
            title=self.title,
            exercises=self.exercises,
            result=result,
            answers=result.answers,
            other_code=result.standing.record.other_code if result.standing.record else "",
        )

    def write(self, student: str) -> Path:
        folder = self.course.feedback(student, self.assignment)
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.name}.html"
        path.write_text(self.page(student), encoding="utf-8")
        for name in BOOKKEEPING:  # `nbgrader release_feedback` needs these
            receipt = self.course.autograded(student, self.assignment) / name
            if receipt.is_file():
                shutil.copyfile(receipt, folder / name)
        return path


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback`, and Formgrader's button for it, the same pages."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.feedback: dict[str, Feedback] = {}

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        names = resources["nbgrader"]
        assignment = names["assignment"]
        if assignment not in self.feedback:
            self.feedback[assignment] = Feedback(Course(self.config), assignment)
        page = self.feedback[assignment].page(names["student"])
        return page, resources | {"output_extension": ".html"}
