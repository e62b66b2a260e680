"""Save: the one writer of marks and of autograded/, a whole submission at a time.

The marks go in as one transaction and the record is written last, so after a kill the submission
counts as not graded and is done again.
"""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)

from course_tools.course import Course
from course_tools.assignments.assignment import Assignment
from course_tools.files import BOOKKEEPING
from course_tools.gradebook.record import RECORD_FILE, Record, read_record
from course_tools.grading.submission import Graded


def write_whole(path: Path, text: str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    os.replace(partial, path)


def copy_bookkeeping(course: Course, student: str, assignment: str) -> None:
    """nbgrader's feedback commands look for these files in autograded/."""
    for name in BOOKKEEPING:
        path = course.submitted(student, assignment) / name
        copy = course.autograded(student, assignment) / name
        if path.is_file() and not path.is_symlink() and copy.parent.is_dir():
            shutil.copyfile(path, copy)


class Saver:
    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self.course, self.assignment, self.db = course, assignment, gradebook.db()
        notebook = gradebook.find_notebook(assignment.notebook, assignment.name)
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.graded = {c.id: c.name for c in [*notebook.grade_cells, *notebook.task_cells]}
        self.commented = {c.id: c.name for c in [*notebook.solution_cells, *notebook.task_cells]}

    def save(self, student: str, graded: Graded) -> None:
        folder = self.course.autograded(student, self.assignment.name)
        folder.mkdir(parents=True, exist_ok=True)
        record, old = graded.record, read_record(folder) or Record()
        notebook = self._find(student)
        if record.unreadable:
            record = replace(
                old, tests=record.tests, work=record.work, unreadable=record.unreadable
            )
            if notebook:
                notebook.flagged = True
        else:
            record.superseded = old.superseded
            if notebook and old.unreadable:
                notebook.flagged = False
            self._enter_marks(student, notebook, graded, old)
        self.db.commit()
        if not record.unreadable:
            write_whole(folder / f"{self.assignment.notebook}.ipynb", graded.notebook)
            for name, path in self.assignment.data.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
        write_whole(folder / RECORD_FILE, record.to_json())

    def _find(self, student: str) -> SubmittedNotebook | None:
        return (
            self.db.query(SubmittedNotebook)
            .join(SubmittedAssignment)
            .filter(
                SubmittedAssignment.student_id == student,
                SubmittedAssignment.assignment_id == self.assignment_id,
                SubmittedNotebook.notebook_id == self.notebook_id,
            )
            .one_or_none()
        )

    def _enter_marks(
        self, student: str, notebook: SubmittedNotebook | None, graded: Graded, old: Record
    ) -> None:
        if notebook is None:
            # Gradebook.add_submission would commit a submission with no marks in it.
            person = self.db.get(Student, student) or Student(id=student)
            submission = SubmittedAssignment(assignment_id=self.assignment_id, student=person)
            notebook = SubmittedNotebook(notebook_id=self.notebook_id, assignment=submission)
            grades = [Grade(cell_id=cell, notebook=notebook) for cell in self.graded]
            comments = [Comment(cell_id=cell, notebook=notebook) for cell in self.commented]
            self.db.add_all([notebook, *grades, *comments])
        else:
            grades = self._rows(Grade, self.graded, notebook)
            comments = self._rows(Comment, self.commented, notebook)
        for comment in comments:
            blank = self.commented[comment.cell_id] in graded.blank
            comment.auto_comment = "No response." if blank else None
        for grade in grades:
            self._enter_mark(grade, graded, old)

    def _rows(self, table: type, cells: dict[str, str], notebook: SubmittedNotebook) -> list:
        # Naming the cells lets the database use its index, so a large class is no slower.
        rows = self.db.query(table).filter_by(notebook_id=notebook.id)
        return rows.filter(table.cell_id.in_(cells)).all()  # type: ignore[attr-defined]

    def _enter_mark(self, grade: Grade, graded: Graded, old: Record) -> None:
        name, record = self.graded[grade.cell_id], graded.record
        verdict = record.verdicts.get(name)
        grade.auto_score = verdict.points if verdict else 0.0 if name in graded.blank else None
        if grade.manual_score is None:
            confirmed = (old.held, old.work) == (name, record.work) and not grade.needs_manual_grade
            held = name == record.held and not confirmed
            grade.needs_manual_grade = grade.auto_score is None or held
        elif old.work != record.work and _marked(old, name) != _marked(record, name):
            grade.needs_manual_grade = grade.notebook.flagged = True
            answer = old.answers.get(verdict.exercise if verdict else name)
            record.superseded.append({"cell": name, "mark": grade.manual_score, "answer": answer})


def _marked(record: Record, cell: str) -> tuple[object, ...]:
    """The work that a person's mark on a cell is given for."""
    if cell in record.verdicts:
        return record.answers.get(record.verdicts[cell].exercise), record.other_code
    if cell in record.answers:
        return record.answers[cell], record.remarks.get(cell)
    return record.answers, record.remarks  # a task cell's mark is for the notebook as a whole
