"""Marks and comments that a person gives."""

from nbgrader.api import Gradebook

from course_tools.assignments.assignment import Assignment


def enter_mark(
    gradebook: Gradebook,
    assignment: Assignment,
    student: str,
    key: str,
    mark: float | None,
    comment: str | None = None,
) -> None:
    """As Formgrader does. A mark of None confirms the automatic one."""
    notebook, _, cell = key.rpartition("/")
    where = cell, notebook or assignment.notebooks[0].name, assignment.name, student
    grade = gradebook.find_grade(*where)
    grade.manual_score, grade.needs_manual_grade = mark, False
    if comment is not None:
        gradebook.find_comment(*where).manual_comment = comment
    gradebook.db.commit()
