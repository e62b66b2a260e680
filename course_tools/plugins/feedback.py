"""Gives `nbgrader generate_feedback`, and Formgrader's button for it, our pages."""

from typing import Any

from nbconvert.exporters import Exporter

from course_tools.course import Course
from course_tools.grading.explaining import explain_class
from course_tools.pages.feedback import Feedback


class FeedbackExporter(Exporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.feedback: dict[str, Feedback] = {}

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        names = resources["nbgrader"]
        assignment = names["assignment"]
        if assignment not in self.feedback:
            explain_class(Course(self.config), assignment)
            self.feedback[assignment] = Feedback(Course(self.config), assignment)
        page = self.feedback[assignment].page(names["student"])
        return page, resources | {"output_extension": ".html"}
