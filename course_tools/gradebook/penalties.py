"""The late penalty: the configured plugin's, for the marks and the due date as they are now."""

import contextlib
import logging

from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from course_tools.course import Course
from course_tools.gradebook.queries import submission_rows
from course_tools.gradebook.record import read_record
from course_tools.gradebook.result import Result, Wait, Why
from course_tools.submissions.collection import Collection
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp


class Lateness:
    def __init__(self, course: Course, assignment: str, collection: Collection) -> None:
        self.course, self.assignment, self.collection = course, assignment, collection
        step = AssignLatePenalties(config=course.config)
        self.plugin = step.plugin_class(parent=step, log=logging.Logger("quiet", logging.ERROR))

    def apply(self, result: Result, row: SubmittedAssignment) -> None:
        """Give the result its penalty, or make it wait if the penalty is in doubt."""
        hand_in = self.collection.hand_ins.get(result.student)
        result.late = bool(hand_in and hand_in.late)
        if row.assignment.duedate is None:
            return
        result.late = row.total_seconds_late > 0
        result.penalty = self._penalty(result, row.total_seconds_late)
        folder = self.course.submitted(result.student, self.assignment)
        try:
            if read_timestamp(folder / TIMESTAMP_FILE) not in (None, row.timestamp):
                result.waiting.append(Wait(Why.TIME_CHANGED))
        except ValueError:
            result.waiting.append(Wait(Why.TIME_UNREADABLE))
        guess = hand_in and hand_in.timestamp_is_guess and parse_utc(hand_in.timestamp)
        if guess == row.timestamp and result.penalty > self._penalty(result, 1):
            result.waiting.append(Wait(Why.TIME_GUESSED))

    def _penalty(self, result: Result, seconds_late: float) -> float:
        if seconds_late <= 0:
            return 0.0
        penalty = self.plugin.late_submission_penalty(result.student, result.total, seconds_late)
        return round(float(min(max(penalty or 0, 0), result.total)), 9)


def store_times(course: Course, assignment: str) -> None:
    """Bring each submission's time in the gradebook up to date with its timestamp.txt."""
    with course.gradebook() as gradebook:
        for student, row in submission_rows(gradebook, assignment).items():
            record = read_record(course.autograded(student, assignment))
            if record and not record.unreadable:  # or the time is not that of the marked work
                with contextlib.suppress(ValueError):  # the result reports this
                    path = course.submitted(student, assignment) / TIMESTAMP_FILE
                    row.timestamp = read_timestamp(path) or row.timestamp
        gradebook.db.commit()


def store_penalties(course: Course, assignment: str, results: dict[str, Result]) -> None:
    """For Formgrader to show. It adds up the notebooks' penalties, so the first carries it all."""
    with course.gradebook() as gradebook:
        rows = submission_rows(gradebook, assignment)
        left = {rows[each].id: results[each].penalty for each in rows.keys() & results.keys()}
        ours = set(left)
        for notebook in gradebook.db.query(SubmittedNotebook):
            if notebook.assignment_id in ours:
                notebook.late_submission_penalty = left.pop(notebook.assignment_id, None) or None
        gradebook.db.commit()
