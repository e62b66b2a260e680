"""Marks and comments that a person gives to one student."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy.orm import Session

from course_tools.assignments.assignment import Assignment
from course_tools.errors import CourseError
from course_tools.gradebook.marking_tables import DECISIONS, put, settled_by_hand, transaction


class Overtaken(CourseError):
    """Someone else changed it after this marker opened it."""

    def __init__(self) -> None:
        super().__init__("Someone else changed this after you opened it, so nothing was saved.")


@dataclass(frozen=True)
class Mark:
    automatic: float | None
    by_hand: float | None
    waiting: bool

    @property
    def points(self) -> float | None:
        """Without extra credit."""
        return self.automatic if self.by_hand is None else self.by_hand


@dataclass(frozen=True)
class Marks:
    """A student's marks and comments, by cell."""

    marks: dict[str, Mark]
    comments: dict[str, str]


def check_mark(mark: float | None, out_of: float) -> None:
    if mark is not None and not 0 <= mark <= out_of:
        raise CourseError(f"{mark:g} is not a mark between 0 and {out_of:g}.")


def enter_mark(
    gradebook: Gradebook,
    assignment: Assignment,
    student: str,
    key: str,
    mark: float | None,
    comment: str | None = None,
) -> None:
    """As Formgrader does. A mark of None confirms the automatic one."""
    submission = gradebook.find_submission(assignment.name, student)
    _enter(assignment, submission, {key: mark}, {} if comment is None else {key: comment})
    gradebook.db.commit()


def read_marks(gradebook: Gradebook, assignment: Assignment, student: str) -> Marks:
    with transaction(gradebook) as db:
        return _read(assignment, _submission(db, gradebook, assignment, student))


def change_marks(
    gradebook: Gradebook,
    assignment: Assignment,
    seen: Mapping[str, Marks],
    marks: Mapping[str, float | None],
    comments: Mapping[str, str],
    unreadable: str = "",
    handed_in_at: datetime | None = None,
) -> None:
    """Give these to each student in `seen`, unless theirs are no longer as the marker saw them.

    `unreadable` is the fingerprint of a hand-in that cannot be graded, which this settles.
    """
    out_of = {cell.key: cell.points for cell in assignment.cells if cell.carries_points}
    for key, mark in marks.items():
        check_mark(mark, out_of[key])
    with transaction(gradebook) as db:
        for student, before in seen.items():
            submission = _submission(db, gradebook, assignment, student)
            if _read(assignment, submission) != before:
                raise Overtaken
            if submission is None:
                submission = _add_submission(db, gradebook, assignment, student)
                submission.timestamp = handed_in_at
            _enter(assignment, submission, marks, comments)
            if unreadable:
                subject = settled_by_hand(student, unreadable)
                put(db, DECISIONS, assignment=assignment.name, subject=subject)
                for notebook in submission.notebooks:
                    notebook.flagged = False


def _submission(
    db: Session, gradebook: Gradebook, assignment: Assignment, student: str
) -> SubmittedAssignment | None:
    row = gradebook.find_assignment(assignment.name)
    return db.query(SubmittedAssignment).filter_by(assignment_id=row.id, student_id=student).first()


def _add_submission(
    db: Session, gradebook: Gradebook, assignment: Assignment, student: str
) -> SubmittedAssignment:
    """Gradebook.add_submission would commit half-way."""
    row = gradebook.find_assignment(assignment.name)
    person = db.get(Student, student) or Student(id=student)
    db.add(submission := SubmittedAssignment(assignment=row, student=person))
    with db.no_autoflush:
        for notebook in row.notebooks:
            db.add(handed_in := SubmittedNotebook(notebook=notebook, assignment=submission))
            for table, cells in [(Grade, notebook.grade_cells), (Comment, notebook.solution_cells)]:
                db.add_all(
                    table(cell=c, notebook=handed_in) for c in [*cells, *notebook.task_cells]
                )
    return submission


def _rows(assignment: Assignment, submission: SubmittedAssignment | None, kind: str) -> dict:
    return {
        assignment.key(notebook.name, row.name): row
        for notebook in (submission.notebooks if submission else ())
        for row in getattr(notebook, kind)
    }


def _read(assignment: Assignment, submission: SubmittedAssignment | None) -> Marks:
    grades, comments = (_rows(assignment, submission, kind) for kind in ("grades", "comments"))
    return Marks(
        {
            key: Mark(g.auto_score, g.manual_score, g.needs_manual_grade)
            for key, g in sorted(grades.items())
        },
        {key: row.manual_comment or "" for key, row in sorted(comments.items())},
    )


def _enter(
    assignment: Assignment,
    submission: SubmittedAssignment,
    marks: Mapping[str, float | None],
    comments: Mapping[str, str],
) -> None:
    grades, said = (_rows(assignment, submission, kind) for kind in ("grades", "comments"))
    for key, mark in marks.items():
        grades[key].manual_score = mark
        grades[key].needs_manual_grade = mark is None and grades[key].auto_score is None
    for key, comment in comments.items():
        said[key].manual_comment = comment or None
