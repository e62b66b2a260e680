"""One page for each student.

A page is put together from the released notebook, the student's answer cells, the verdicts and the
gradebook. The autograded notebook's test cells and outputs are never read, so nothing hidden in
them can reach a student.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from course_tools.course import Course
from course_tools.pages.exercises import exercises_of, title_of
from course_tools.pages.render import render
from course_tools.pages.results import class_results
from course_tools.release.versions import versions

# `nbgrader release_feedback` matches a page to its submission by these.
RECEIPTS = ["timestamp.txt", "submission_secret.txt"]


class Feedback:
    """The pages of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course = course
        self.assignment = assignment
        self.results, _ = class_results(course, assignment)
        self.notebooks = {
            notebook.name: (title_of(notebook), exercises_of(notebook))
            for notebook in versions(course, assignment)
        }

    def page(self, student: str, notebook: str) -> str:
        title, exercises = self.notebooks[notebook]
        result = self.results[student]
        path = self.course.autograded(student, self.assignment) / f"{notebook}.ipynb"
        return render(
            "feedback.html.j2",
            title=title,
            exercises=exercises,
            result=result,
            answers=_answers(path) if result.marks else {},
            marks=result.marks_in(notebook),
            comments=result.comments_in(notebook),
        )

    def write(self, student: str) -> None:
        folder = self.course.feedback(student, self.assignment)
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in self.notebooks:
            (folder / f"{notebook}.html").write_text(self.page(student, notebook), encoding="utf-8")
        for name in RECEIPTS:
            receipt = self.course.autograded(student, self.assignment) / name
            if receipt.is_file():
                shutil.copyfile(receipt, folder / name)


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
        page = self.feedback[assignment].page(names["student"], names["notebook"])
        return page, resources | {"output_extension": ".html"}


def _answers(path: Path) -> dict[str, dict[str, Any]]:
    """The answer cells by grade_id. Grading has validated the file, so plain JSON will do."""
    answers = {}
    for cell in json.loads(path.read_bytes())["cells"] if path.is_file() else []:
        metadata = cell["metadata"].get("nbgrader", {})
        if metadata.get("solution"):
            answers[metadata["grade_id"]] = {
                "is_code": cell["cell_type"] == "code",
                "source": "".join(cell["source"]),
                "attachments": cell.get("attachments"),
            }
    return answers
