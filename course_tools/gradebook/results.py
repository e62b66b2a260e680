"""Where each submission stands: its score, or what it is waiting for."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import Assignment as AssignmentRow
from nbgrader.api import BaseCell, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook

from course_tools.course import Course
from course_tools.assignments.assignment import Assignment
from course_tools.files import digest, handed_in
from course_tools.gradebook.penalties import Penalties, read_timestamp
from course_tools.assignments.source import load_assignment
from course_tools.gradebook.record import Record, read_record

UNMARKED = "written answer not marked yet"


@dataclass
class Standing:
    student: str
    record: Record | None
    waiting: list[str] = field(default_factory=list)  # why there is no final score yet
    score: float | None = None  # after any late penalty; None while anything is waiting
    max_score: float = 0.0
    stale: bool = False  # grading it (again) is the next step
    automatic: float | None = None  # the points from test cells


def standings(course: Course, assignment: str) -> list[Standing]:
    """For each student who has a folder in submitted/."""
    with course.gradebook() as gradebook:
        return list(each_standing(course, gradebook, load_assignment(course, assignment)))


def submission_rows(gradebook: Gradebook, assignment: str) -> dict[str, SubmittedAssignment]:
    rows = gradebook.db.query(SubmittedAssignment).join(AssignmentRow)
    return {row.student_id: row for row in rows.filter(AssignmentRow.name == assignment)}


def marks_by_student(gradebook: Gradebook, assignment: str) -> dict[str, list[Any]]:
    """The whole class's marks in one query."""
    columns = Grade.auto_score, Grade.manual_score, Grade.score, Grade.needs_manual_grade
    rows = (
        gradebook.db.query(SubmittedAssignment.student_id, BaseCell.name, *columns)
        .select_from(Grade)
        .join(BaseCell, Grade.cell_id == BaseCell.id)
        .join(SubmittedNotebook, Grade.notebook_id == SubmittedNotebook.id)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(AssignmentRow, SubmittedAssignment.assignment_id == AssignmentRow.id)
        .filter(AssignmentRow.name == assignment)
    )
    marks = defaultdict(list)
    for row in rows.yield_per(1000):
        marks[row.student_id].append(row)
    return marks


def each_standing(
    course: Course, gradebook: Gradebook, assignment: Assignment
) -> Iterator[Standing]:
    name = assignment.name
    marks, rows = marks_by_student(gradebook, name), submission_rows(gradebook, name)
    penalties = Penalties(course)
    max_score = sum(cell.points for cell in assignment.cells)
    for student in course.students(name):
        record = read_record(course.autograded(student, name))
        standing = Standing(student, record, max_score=max_score)
        if record is None:
            standing.stale, standing.waiting = True, ["not graded yet"]
        elif record.unreadable and not record.work:
            standing.stale, standing.waiting = True, [f"unreadable: {record.unreadable}"]
        elif not _is_current(course, assignment, student, record, marks[student]):
            standing.stale, standing.waiting = True, ["changed since it was graded"]
        elif record.unreadable:
            kept = " (a resubmission; the earlier marks are kept)" if marks[student] else ""
            standing.waiting = [f"unreadable: {record.unreadable}{kept}"]
        else:
            _add_marks(standing, record, marks[student])
            standing.waiting += _doubt_about_time(course, name, rows[student])
            if not standing.waiting:
                score = sum(mark.score for mark in marks[student])
                standing.score = score - (penalties.of(rows[student], score) or 0)
        yield standing


def _is_current(
    course: Course, assignment: Assignment, student: str, record: Record, marks: list[Any]
) -> bool:
    """Whether the work, the tests, the gradebook and autograded/ all agree with the record."""
    files = handed_in(course.submitted(student, assignment.name))
    notebook = course.autograded(student, assignment.name) / f"{assignment.notebook}.ipynb"
    same_tests = record.tests == assignment.fingerprint or bool(record.unreadable)
    if record.format == 1 and notebook.is_file():  # its fingerprint covered our code too
        marked_on = {"".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"]}
        same_tests = all(c.source in marked_on for c in assignment.cells if c.role != "answer")
    if not same_tests or record.work != digest("", files):
        return False
    entered = {mark.name: mark.auto_score for mark in marks}
    agree = all(entered.get(name) == verdict.points for name, verdict in record.verdicts.items())
    return bool(record.unreadable) or (bool(marks) and agree and notebook.is_file())


def _add_marks(standing: Standing, record: Record, marks: list[Any]) -> None:
    standing.automatic = sum(verdict.points for verdict in record.verdicts.values())
    changed = {entry["cell"] for entry in record.superseded}
    for mark in marks:
        if mark.needs_manual_grade and mark.manual_score is None and mark.name == record.held:
            standing.waiting.append(f"confirm the mark for {mark.name} in Formgrader")
        elif mark.needs_manual_grade and mark.manual_score is not None:
            cause = "the answer was resubmitted" if mark.name in changed else "its points changed"
            standing.waiting.append(
                f"review the mark of {mark.manual_score:g} for {mark.name}: {cause} after marking"
            )
    if any(mark.manual_score is None and mark.auto_score is None for mark in marks):
        standing.waiting.append(UNMARKED)


def _doubt_about_time(course: Course, assignment: str, row: SubmittedAssignment) -> list[str]:
    if row.assignment.duedate is None:
        return []
    try:
        handed_in_at = read_timestamp(course.submitted(row.student_id, assignment))
    except ValueError:
        return ["timestamp.txt does not hold a time, so lateness is unknown"]
    changed = handed_in_at not in (None, row.timestamp)
    return ["its time of submission changed since it was graded"] if changed else []
