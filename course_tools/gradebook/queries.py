"""A whole class's rows of nbgrader's database, one query for each kind."""

from collections import defaultdict
from typing import Any

from nbgrader import api
from nbgrader.api import BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook

from course_tools.assignments.assignment import Assignment


def submission_rows(gradebook: Gradebook, assignment: str) -> dict[str, SubmittedAssignment]:
    rows = gradebook.db.query(SubmittedAssignment).join(api.Assignment)
    return {row.student_id: row for row in rows.filter(api.Assignment.name == assignment)}


def grade_rows(gradebook: Gradebook, assignment: Assignment) -> dict[str, dict[str, Any]]:
    """By student, then by the cell's key."""
    columns = Grade.auto_score, Grade.manual_score, Grade.score, Grade.needs_manual_grade
    return _by_student(gradebook, assignment, Grade, (*columns, Grade.id, Grade.cell_id))


def comment_rows(gradebook: Gradebook, assignment: Assignment) -> dict[str, dict[str, Any]]:
    """By student, then by the cell's key."""
    return _by_student(gradebook, assignment, Comment, (Comment.manual_comment,))


def _by_student(
    gradebook: Gradebook, assignment: Assignment, table: Any, columns: tuple[Any, ...]
) -> dict[str, dict[str, Any]]:
    who = SubmittedAssignment.student_id, api.Notebook.name.label("notebook"), BaseCell.name
    rows = (
        gradebook.db.query(*who, *columns)
        .select_from(table)
        .join(BaseCell, table.cell_id == BaseCell.id)
        .join(SubmittedNotebook, table.notebook_id == SubmittedNotebook.id)
        .join(api.Notebook, SubmittedNotebook.notebook_id == api.Notebook.id)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(api.Assignment, SubmittedAssignment.assignment_id == api.Assignment.id)
        .filter(api.Assignment.name == assignment.name)
    )
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in rows.yield_per(1000):
        found[row.student_id][assignment.key(row.notebook, row.name)] = row
    return found
