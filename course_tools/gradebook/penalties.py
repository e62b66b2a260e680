"""When work was handed in, and nbgrader's late penalty for it."""

import logging
from datetime import datetime
from pathlib import Path

from nbgrader.api import SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from course_tools.course import Course


def read_timestamp(folder: Path) -> datetime | None:
    """Raises ValueError when timestamp.txt does not hold a time."""
    path = folder / "timestamp.txt"
    text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
    try:
        return parse_utc(text) if text else None
    except OverflowError as error:
        raise ValueError(error) from None


class Penalties:
    """The configured plugin's penalty, for the marks and the due date as they are now."""

    def __init__(self, course: Course) -> None:
        step = AssignLatePenalties(config=course.config)
        self.plugin = step.plugin_class(parent=step, log=logging.Logger("quiet", logging.ERROR))

    def of(self, submission: SubmittedAssignment, score: float) -> float | None:
        if submission.assignment.duedate is None or submission.total_seconds_late <= 0:
            return None
        late = submission.total_seconds_late
        penalty = self.plugin.late_submission_penalty(submission.student_id, score, late)
        return None if penalty is None else min(max(penalty, 0), score)
