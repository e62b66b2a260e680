"""A late penalty by the day, as an nbgrader plugin."""

import math

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

DAY = 24 * 60 * 60


class LatePenalty(LateSubmissionPlugin):
    percent_per_day = Float(
        0, min=0, max=100, help="Share of the score lost for each day late, or part of one."
    ).tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        if self.penalty_method == "zero":
            return score
        days = math.ceil(total_seconds_late / DAY)
        return score * min(100, days * self.percent_per_day) / 100 or None
