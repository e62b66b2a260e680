"""Every student's marks and comments on an assignment, read from the gradebook in one go."""

from collections import defaultdict
from dataclasses import dataclass

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
)

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.grading.record import Verdict
from course_tools.grading.status import Standing, marks_by_student
from course_tools.lms.collection import label, read_collection
from course_tools.lms.standings import standings_by_student


@dataclass
class Result:
    standing: Standing
    name: str
    marks: dict[str, float]  # by grade_id; only those given so far
    comments: dict[str, str]

    @property
    def label(self) -> str:
        """The name with the id, which tells namesakes apart."""
        return label(self.standing.student, self.name)

    @property
    def unreadable(self) -> str:
        return self.standing.record.unreadable if self.standing.record else ""

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return self.standing.record.verdicts if self.standing.record else {}

    @property
    def answers(self) -> dict[str, str]:
        return self.standing.record.answers if self.standing.record else {}

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return sum(self.marks.values())


def class_results(course: Course, assignment: str) -> tuple[dict[str, Result], list[str]]:
    """The results by student id, and who handed nothing in."""
    with course.gradebook() as gradebook:
        names = {
            each.id: " ".join(filter(None, [each.first_name, each.last_name])) or each.id
            for each in gradebook.students
        }
        rows = marks_by_student(gradebook, assignment)
        comments = _comments_by_student(gradebook, assignment)
    results = {}
    for student, standing in standings_by_student(course, assignment).items():
        given = [row for row in rows[student] if (row.auto_score, row.manual_score) != (None, None)]
        marks = {row.name: row.score for row in given}
        results[student] = Result(standing, names.pop(student, student), marks, comments[student])
    if not any(result.marks or result.unreadable for result in results.values()):
        raise CourseError(f"Nothing has been graded yet. Run `course grade {assignment}` first.")
    # The gradebook also keeps those who have left, so this assignment's roster comes first.
    collection = read_collection(course, assignment)
    absent = collection.missing if collection.names else names
    return results, sorted(label(student, names.get(student, student)) for student in absent)


def _comments_by_student(gradebook: Gradebook, assignment: str) -> dict[str, dict[str, str]]:
    rows = (
        gradebook.db.query(SubmittedAssignment.student_id, BaseCell.name, Comment.manual_comment)
        .select_from(Comment)
        .join(BaseCell, Comment.cell_id == BaseCell.id)
        .join(SubmittedNotebook, Comment.notebook_id == SubmittedNotebook.id)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Assignment, SubmittedAssignment.assignment_id == Assignment.id)
        .filter(Assignment.name == assignment, Comment.manual_comment != "")
    )
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    for student, cell, text in rows:
        comments[student][cell] = text
    return comments
