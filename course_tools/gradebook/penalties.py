"""The late penalty: the configured plugin's, for the marks and the due date as they are now."""

import contextlib
import logging
from datetime import datetime, timedelta

from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from course_tools.course import Course
from course_tools.gradebook.people import due_date
from course_tools.gradebook.queries import submission_rows
from course_tools.gradebook.record import read_record
from course_tools.gradebook.result import Result, Wait, Why
from course_tools.submissions.collection import (
    Collection,
    Delay,
    HandIn,
    read_collection,
    write_collection,
)
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp

HOUR = 3600
VERY_LATE = 10 * 365 * 24 * HOUR
MOST_AHEAD_OF_UTC, MOST_BEHIND_UTC = 14 * HOUR, 12 * HOUR


class Lateness:
    def __init__(self, course: Course, assignment: str, collection: Collection) -> None:
        self.course, self.assignment, self.collection = course, assignment, collection
        step = AssignLatePenalties(config=course.config)
        self.plugin = step.plugin_class(parent=step, log=logging.Logger("quiet", logging.ERROR))

    def apply(self, result: Result, row: SubmittedAssignment) -> None:
        """Give the result its penalty. It waits if the earliest and latest times differ in cost."""
        hand_in = self.collection.hand_ins.get(result.student, HandIn())
        result.late, result.extension = hand_in.late, row.extension or timedelta(0)
        if (due := row.assignment.duedate) is None:
            return
        folder = self.course.submitted(result.student, self.assignment)
        try:
            written = read_timestamp(folder / TIMESTAMP_FILE)
        except ValueError:
            result.waiting.append(Wait(Why.TIME_UNREADABLE))
            return
        if written and written != parse_utc(hand_in.timestamp or None):
            # A person or the exchange gave this time, so it is exact.
            is_outdated = str(written) == hand_in.given_after  # by a file that was added later
            hand_in = HandIn(given_delay=hand_in.given_delay if is_outdated else None)
        if not hand_in.delay and written not in (None, row.timestamp):
            result.waiting.append(Wait(Why.TIME_CHANGED))
        least, most, doubt = _seconds_late(hand_in, row.timestamp or due, due)
        if hand_in.given_delay:  # the later of the two counts
            at_least, at_most, why = _as_the_lms_says(hand_in.given_delay, due)
            least, most, doubt = max(least, at_least), *max((most, doubt), (at_most, why))
        extension = result.extension.total_seconds()
        result.late = least > extension
        result.penalty = self._penalty(result, least - extension)
        if self._penalty(result, most - extension) != result.penalty:
            result.waiting.append(Wait(doubt))

    def _penalty(self, result: Result, seconds_late: float) -> float:
        if seconds_late <= 0:
            return 0.0
        penalty = self.plugin.late_submission_penalty(result.student, result.total, seconds_late)
        return round(float(min(max(penalty or 0, 0), result.total)), 9)


def _seconds_late(hand_in: HandIn, time: datetime, due: datetime) -> tuple[float, float, Why]:
    """The least and the most that it can be, and why they may differ."""
    if hand_in.delay:
        return _as_the_lms_says(hand_in.delay, due)
    seconds = (time - due).total_seconds()
    if hand_in.zone_is_unknown:
        return seconds - MOST_AHEAD_OF_UTC, seconds + MOST_BEHIND_UTC, Why.ZONE_UNKNOWN
    return min(seconds, 1) if hand_in.timestamp_is_guess else seconds, seconds, Why.HOW_LATE


def _as_the_lms_says(delay: Delay, due: datetime) -> tuple[float, float, Why]:
    if delay.most != 0 and delay.due not in ("", str(due)):
        return 0, VERY_LATE, Why.DUE_DATE_MOVED
    most = VERY_LATE if delay.most is None else delay.most
    return delay.least, most, Why.HOW_LATE if delay.least else Why.WHETHER_LATE


def store_times(course: Course, assignment: str) -> None:
    """Bring each submission's time in the gradebook up to date with its timestamp.txt."""
    collection, due = read_collection(course, assignment), due_date(course, assignment)
    hand_ins = collection.hand_ins
    if due and collection.count_from(str(due)):
        write_collection(course, assignment, collection)
    with course.gradebook() as gradebook:
        for student, row in submission_rows(gradebook, assignment).items():
            record = read_record(course.autograded(student, assignment))
            if record and not (record.unreadable or record.failure):  # or it is other work's time
                with contextlib.suppress(ValueError):  # the result reports this
                    time = read_timestamp(course.submitted(student, assignment) / TIMESTAMP_FILE)
                    if time or (student in hand_ins and not hand_ins[student].timestamp):
                        row.timestamp = time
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
