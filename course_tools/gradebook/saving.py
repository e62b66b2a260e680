"""The one writer of automatic marks and of autograded/, a whole submission at a time.

The marks go in as one transaction and the record is written last, so after a kill the submission
counts as not graded and is done again.
"""

import shutil
from dataclasses import replace
from types import SimpleNamespace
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
from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.gradebook.editions import SameTests
from course_tools.gradebook.queries import submission_rows
from course_tools.gradebook.record import Graded, Record, read_record, write_record
from course_tools.gradebook.result import Why


class Saver:
    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self.course, self.assignment, self.db = course, assignment, gradebook.db()
        self.same_tests = SameTests(course, assignment)
        row = gradebook.find_assignment(assignment.name)
        self.assignment_id = row.id
        self.entered = set(submission_rows(gradebook, assignment.name))
        self.enrolled = {student for (student,) in self.db.query(Student.id)}
        # For each table and each notebook's id: the keys of its cells, by their ids.
        self.keys: dict[type, dict[str, dict[str, str]]] = {Grade: {}, Comment: {}}
        for notebook in row.notebooks:
            for table, cells in [(Grade, notebook.grade_cells), (Comment, notebook.solution_cells)]:
                self.keys[table][notebook.id] = {
                    cell.id: assignment.key(notebook.name, cell.name)
                    for cell in [*cells, *notebook.task_cells]
                }

    def save(self, student: str, graded: Graded) -> None:
        folder = self.course.autograded(student, self.assignment.name)
        record, old = graded.record, read_record(folder) or Record()
        notebooks = self._find(student) if student in self.entered else []
        if record.unreadable or old.unreadable:
            for notebook in notebooks:
                notebook.flagged = bool(record.unreadable)
        if record.unreadable:
            record = replace(
                old, tests=record.tests, work=record.work, unreadable=record.unreadable
            )
            record.edition, record.format = graded.record.edition, graded.record.format
        else:
            record.superseded = old.superseded
            if old.work == record.work and self.same_tests(student, old):
                _keep_higher_marks(record, old)
            for notebook in notebooks:
                self._update(notebook, graded, old)
            if not notebooks:
                self._add(student, graded)
        self.db.commit()
        if not record.unreadable:
            for name, text in graded.notebooks.items():
                write_whole(folder / f"{name}.ipynb", text)
            for name, path in self.assignment.data.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
        write_record(folder, record)

    def _find(self, student: str) -> list[SubmittedNotebook]:
        rows = self.db.query(SubmittedNotebook).join(SubmittedAssignment)
        return rows.filter(
            SubmittedAssignment.student_id == student,
            SubmittedAssignment.assignment_id == self.assignment_id,
            SubmittedNotebook.notebook_id.in_(self.keys[Grade]),
        ).all()

    def _add(self, student: str, graded: Graded) -> None:
        """Gradebook.add_submission would commit a submission with no marks in it, and making
        these rows as objects takes several times as long."""
        submission = {"id": new_uuid(), "assignment_id": self.assignment_id, "student_id": student}
        person = {"id": student, "last_name": student, "first_name": ""}
        rows: dict[Any, list[dict[str, Any]]] = {
            Student: [person] * (student not in self.enrolled),
            SubmittedAssignment: [submission],
            SubmittedNotebook: [],
            Grade: [],
            Comment: [],
        }
        for notebook in self.keys[Grade]:
            place = {"notebook_id": new_uuid()}
            row = {"id": place["notebook_id"], "assignment_id": submission["id"]}
            rows[SubmittedNotebook].append(row | {"notebook_id": notebook})
            for cell, key in self.keys[Grade][notebook].items():
                grade = SimpleNamespace(auto_score=None, manual_score=None, needs_manual_grade=True)
                _enter_mark(key, grade, graded, Record())
                rows[Grade].append(place | {"cell_id": cell} | vars(grade))
            for cell, key in self.keys[Comment][notebook].items():
                rows[Comment].append(place | {"cell_id": cell, "auto_comment": _note(key, graded)})
        for table, values in rows.items():
            if values:
                self.db.execute(insert(table.__table__), values)
        self.entered.add(student)

    def _update(self, notebook: SubmittedNotebook, graded: Graded, old: Record) -> None:
        for key, comment in self._rows(Comment, notebook).items():
            comment.auto_comment = _note(key, graded)
        for key, grade in self._rows(Grade, notebook).items():
            _enter_mark(key, grade, graded, old)

    def _rows(self, table: Any, notebook: SubmittedNotebook) -> dict[str, Any]:
        keys = self.keys[table][notebook.notebook_id]
        # Naming the cells lets the database use its index, so a large class is no slower.
        query = self.db.query(table).filter_by(notebook_id=notebook.id)
        return {keys[row.cell_id]: row for row in query.filter(table.cell_id.in_(keys))}


def _note(key: str, graded: Graded) -> str | None:
    return "No response." if key in graded.blank else None


def _keep_higher_marks(record: Record, old: Record) -> None:
    """An upgrade never lowers what version 1.0 gave for the same work on the same tests."""
    for key in old.verdicts if old.format == 1 else old.kept:
        if key in record.verdicts and old.verdicts[key].points > record.verdicts[key].points:
            record.verdicts[key] = old.verdicts[key]
            record.doubts = [doubt for doubt in record.doubts if doubt.cell != key]
            record.kept.append(key)


def _enter_mark(key: str, grade: Any, graded: Graded, old: Record) -> None:
    record, before = graded.record, grade.auto_score
    verdict = record.verdicts.get(key)
    grade.auto_score = verdict.points if verdict else 0.0 if key in graded.blank else None
    if grade.manual_score is None:
        unchanged = old.work == record.work and before == grade.auto_score
        confirmed = unchanged and old.doubts_about(key) and not grade.needs_manual_grade
        held = bool(record.doubts_about(key)) and not confirmed
        grade.needs_manual_grade = grade.auto_score is None or held
        return
    if old.work != record.work and _marked(old, key) != _marked(record, key):
        cause = Why.RESUBMITTED
    elif verdict and verdict.points not in (before, grade.manual_score):
        cause = Why.TEST_CHANGED
    else:
        return
    grade.needs_manual_grade = grade.notebook.flagged = True
    answer = old.answers.get(verdict.exercise if verdict else key)
    entry = {"cell": key, "mark": grade.manual_score, "answer": answer, "cause": cause}
    record.superseded.append(entry)


def _marked(record: Record, cell: str) -> tuple[object, ...]:
    """The work that a person's mark on a cell is given for."""
    if cell in record.verdicts:
        return record.answers.get(record.verdicts[cell].exercise), record.other_code
    if cell in record.answers:
        return record.answers[cell], record.remarks.get(cell)
    return record.answers, record.remarks  # a task cell's mark is for the notebook as a whole
