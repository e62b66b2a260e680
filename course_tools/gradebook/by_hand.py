"""Marks and comments that a person gives to one student."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from nbgrader.api import Comment, Grade, Gradebook

from course_tools.assignments.assignment import Assignment
from course_tools.errors import CourseError
from course_tools.gradebook.editions import fingerprint_of_questions
from course_tools.gradebook.entries import Entries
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


def enter(grade: Grade, mark: float | None) -> None:
    """As Formgrader does. A mark of None confirms the automatic one."""
    grade.manual_score = mark
    grade.needs_manual_grade = mark is None and grade.auto_score is None


def read_marks(gradebook: Gradebook, assignment: Assignment, student: str) -> Marks:
    with transaction(gradebook):
        return _read(Entries(gradebook, assignment), student)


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
        entries = Entries(gradebook, assignment)
        for student, before in seen.items():
            if _read(entries, student) != before:
                raise Overtaken
            if not (notebooks := entries.notebooks(student)):
                entries.add(student)
                notebooks = entries.notebooks(student)
                notebooks[0].assignment.timestamp = handed_in_at
            grades, said = entries.rows(Grade, notebooks), entries.rows(Comment, notebooks)
            if grades.keys() != out_of.keys():
                raise CourseError(
                    f"Its questions have changed. Run `course grade {assignment.name}`."
                )
            for key, mark in marks.items():
                enter(grades[key], mark)
            for key, comment in comments.items():
                said[key].manual_comment = comment or None
            if unreadable:
                subject = settled_by_hand(student, unreadable, fingerprint_of_questions(assignment))
                put(db, DECISIONS, assignment=assignment.name, subject=subject)
                for notebook in notebooks:
                    notebook.flagged = False


def _read(entries: Entries, student: str) -> Marks:
    notebooks = entries.notebooks(student)
    grades, said = (sorted(entries.rows(table, notebooks).items()) for table in (Grade, Comment))
    return Marks(
        {key: Mark(g.auto_score, g.manual_score, g.needs_manual_grade) for key, g in grades},
        {key: row.manual_comment or "" for key, row in said},
    )
