"""Reads back a notebook in autograded/. It holds hidden tests, so it is not for students."""

import json
from typing import Any

from course_tools.assignments.questions import Question
from course_tools.course import Course


def autograded_cells(course: Course, assignment: str, student: str, notebook: str) -> list[Any]:
    try:
        cells = json.loads(
            (course.autograded(student, assignment) / f"{notebook}.ipynb").read_bytes()
        )["cells"]
    except FileNotFoundError:
        return []
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def answer_cell(cells: list[Any], question: Question) -> dict[str, Any]:
    """With the pictures that the student pasted into it, or the outputs of its code."""
    name = question.name.rpartition("/")[2]
    for cell in cells:
        labels = cell["metadata"].get("nbgrader", {})
        if labels.get("solution") and labels.get("grade_id") == name:
            return cell
    return {}
