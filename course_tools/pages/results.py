"""Every student's marks and comments on an assignment, read from the gradebook in one go."""

from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import Row
from sqlalchemy.orm import Session

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.grading.record import Verdict
from course_tools.grading.status import Standing, standings

Cell = tuple[str, str]  # the notebook's name and the cell's grade_id


@dataclass
class Result:
    standing: Standing
    name: str
    marks: dict[Cell, float] = field(default_factory=dict)  # only those given so far
    comments: dict[Cell, str] = field(default_factory=dict)

    @property
    def unreadable(self) -> str:
        return self.standing.record.unreadable if self.standing.record else ""

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return self.standing.record.verdicts if self.standing.record else {}

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return sum(self.marks.values())

    def marks_in(self, notebook: str) -> dict[str, float]:
        return {cell: mark for (name, cell), mark in self.marks.items() if name == notebook}

    def comments_in(self, notebook: str) -> dict[str, str]:
        return {cell: text for (name, cell), text in self.comments.items() if name == notebook}


def class_results(course: Course, assignment: str) -> tuple[dict[str, Result], list[str]]:
    """The results by student id, and the names of enrolled students who handed nothing in."""
    found = standings(course, assignment)
    with course.gradebook() as gradebook:
        names = {
            each.id: " ".join(filter(None, [each.first_name, each.last_name])) or each.id
            for each in gradebook.students
        }
        results = {
            each.student: Result(each, names.pop(each.student, each.student)) for each in found
        }
        marked = Grade.auto_score.is_not(None) | Grade.manual_score.is_not(None)
        for student, *cell, score in _rows(gradebook.db, assignment, Grade, Grade.score, marked):
            if student in results:
                results[student].marks[tuple(cell)] = score
        written = Comment.manual_comment != ""
        for student, *cell, text in _rows(
            gradebook.db, assignment, Comment, Comment.manual_comment, written
        ):
            if student in results:
                results[student].comments[tuple(cell)] = text
    if not any(result.marks or result.unreadable for result in results.values()):
        raise CourseError(f"Nothing has been graded yet. Run `course grade {assignment}` first.")
    return results, sorted(names.values())


def _rows(
    db: Session, assignment: str, table: type[Grade | Comment], column: Any, where: Any
) -> list[Row]:
    return (
        db.query(SubmittedAssignment.student_id, Notebook.name, BaseCell.name, column)
        .select_from(table)
        .join(BaseCell, table.cell_id == BaseCell.id)
        .join(Notebook, BaseCell.notebook_id == Notebook.id)
        .join(SubmittedNotebook, table.notebook_id == SubmittedNotebook.id)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Assignment, SubmittedAssignment.assignment_id == Assignment.id)
        .filter(Assignment.name == assignment, where)
        .all()
    )
