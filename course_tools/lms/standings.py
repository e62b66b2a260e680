"""Where each student stands, given what is known about how their work was collected."""

from nbgrader.utils import parse_utc

from course_tools.course import Course
from course_tools.grading.lateness import Penalties
from course_tools.grading.status import Standing, standings, submission_rows
from course_tools.lms.collection import read_collection

GUESSED = (
    "the late penalty runs to the time of collection, as there was no due date then; "
    "run `course collect` and `course grade` again"
)


def standings_by_student(course: Course, assignment: str) -> dict[str, Standing]:
    """For every page and sheet. A score that a guessed time has lowered is held back."""
    found = {standing.student: standing for standing in standings(course, assignment)}
    hand_ins = read_collection(course, assignment).hand_ins
    penalty_for = Penalties(course).plugin.late_submission_penalty
    with course.gradebook() as gradebook:
        rows = submission_rows(gradebook, assignment)
        for student, standing in found.items():
            hand_in = hand_ins.get(student)
            if standing.score is not None and hand_in and hand_in.timestamp_is_guess:
                row = rows[student]
                at_best = row.score - (penalty_for(student, row.score, 1) or 0)
                is_lowered = round(at_best - standing.score, 6) > 0
                if is_lowered and row.timestamp == parse_utc(hand_in.timestamp):
                    standing.score, standing.waiting = None, [GUESSED]
    return found
