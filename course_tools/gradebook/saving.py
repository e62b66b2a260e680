"""The one writer of automatic marks and of autograded/, a whole submission at a time.

The marks go in as one transaction and the record is written last, so after a kill the submission
counts as not graded and is done again.
"""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.files import fill_folder, write_whole
from course_tools.gradebook.editions import SameTests
from course_tools.gradebook.entries import Entries
from course_tools.gradebook.record import Graded, Record, read_record, write_record
from course_tools.gradebook.regrading import enter_mark, keep_higher_marks


class Saver:
    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        self.entries = Entries(gradebook, assignment)
        self.same_tests = SameTests(course, assignment)

    def save(self, student: str, graded: Graded) -> None:
        folder = self.course.autograded(student, self.assignment.name)
        record, old = graded.record, read_record(folder) or Record()
        if record.failure:
            return write_record(folder, replace(old, failure=record.failure))
        notebooks = self.entries.notebooks(student)
        if record.unreadable or old.unreadable:
            for notebook in notebooks:
                notebook.flagged = bool(record.unreadable)
        if record.unreadable:
            self.entries.db.commit()
            new = "tests", "work", "edition", "unreadable", "failure", "format"
            return write_record(folder, replace(old, **{n: getattr(record, n) for n in new}))
        record.superseded = old.superseded
        keep_higher_marks(self.same_tests, student, record, old)
        for key, comment in self.entries.rows(Comment, notebooks).items():
            comment.auto_comment = _note(key, graded)
        for key, grade in self.entries.rows(Grade, notebooks).items():
            enter_mark(key, grade, graded, old)
        if not notebooks:
            self.entries.add(student, partial(_first_values, graded))
        self.entries.db.commit()
        for path in folder.glob("*.ipynb"):
            if path.stem not in graded.notebooks:  # renamed in source/
                path.unlink()
        for name, text in graded.notebooks.items():
            write_whole(folder / f"{name}.ipynb", text)
        fill_folder(folder, self.assignment.data)
        write_record(folder, record)


def _first_values(graded: Graded, table: Any, key: str) -> dict[str, Any]:
    if table is Comment:
        return {"auto_comment": _note(key, graded)}
    grade = SimpleNamespace(auto_score=None, manual_score=None, needs_manual_grade=True)
    enter_mark(key, grade, graded, Record())
    return vars(grade)


def _note(key: str, graded: Graded) -> str | None:
    return "No response." if key in graded.blank else None
