"""One student's rows for an assignment, to be made or changed. The caller commits."""

from collections.abc import Callable
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import insert

from course_tools.assignments.assignment import Assignment


class Entries:
    def __init__(self, gradebook: Gradebook, assignment: Assignment) -> None:
        row = gradebook.find_assignment(assignment.name)
        self.db, self.assignment_id = gradebook.db(), row.id
        # For each table and each notebook's id: the keys of its cells, by their ids.
        self.keys: dict[Any, dict[str, dict[str, str]]] = {Grade: {}, Comment: {}}
        for notebook in row.notebooks:
            for table, cells in [(Grade, notebook.grade_cells), (Comment, notebook.solution_cells)]:
                self.keys[table][notebook.id] = {
                    cell.id: assignment.key(notebook.name, cell.name)
                    for cell in [*cells, *notebook.task_cells]
                }

    def notebooks(self, student: str) -> list[SubmittedNotebook]:
        """Empty until the student is added."""
        rows = self.db.query(SubmittedNotebook).join(SubmittedAssignment)
        return rows.filter(
            SubmittedAssignment.student_id == student,
            SubmittedAssignment.assignment_id == self.assignment_id,
            SubmittedNotebook.notebook_id.in_(self.keys[Grade]),
        ).all()

    def rows(self, table: Any, notebooks: list[SubmittedNotebook]) -> dict[str, Any]:
        """Of `Grade` or `Comment`, by the cell's key."""
        found: dict[str, Any] = {}
        for notebook in notebooks:
            keys = self.keys[table][notebook.notebook_id]
            # Naming the cells lets the database use its index, so a large class is no slower.
            query = self.db.query(table).filter_by(notebook_id=notebook.id)
            found |= {keys[row.cell_id]: row for row in query.filter(table.cell_id.in_(keys))}
        return found

    def add(self, student: str, values: Callable[[Any, str], dict[str, Any]] | None = None) -> None:
        """`values` gives a row's columns, from its table and key. Gradebook.add_submission would
        commit a submission with no marks in it, and takes several times as long."""
        submission = {"id": new_uuid(), "assignment_id": self.assignment_id, "student_id": student}
        person = {"id": student, "last_name": student, "first_name": ""}
        ids = {notebook: new_uuid() for notebook in self.keys[Grade]}
        rows: dict[Any, list[dict[str, Any]]] = {
            Student: [] if self.db.get(Student, student) else [person],
            SubmittedAssignment: [submission],
            SubmittedNotebook: [
                {"id": ids[each], "assignment_id": submission["id"], "notebook_id": each}
                for each in ids
            ],
        }
        for table, notebooks in self.keys.items():
            rows[table] = [
                {"notebook_id": ids[each], "cell_id": cell} | (values(table, key) if values else {})
                for each, cells in notebooks.items()
                for cell, key in cells.items()
            ]
        for table in filter(rows.get, rows):
            self.db.execute(insert(table.__table__), rows[table])
