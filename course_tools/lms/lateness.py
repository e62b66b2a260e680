"""What Moodle's worksheet says about lateness.

The LMS decides who is late, since it alone knows the extensions and each group's own due date.
"""

import contextlib
import re
from datetime import datetime, timedelta

import dateutil.parser

from course_tools.lms.roster import Roster, Student

FURTHEST_AHEAD_OF_UTC = timedelta(hours=14)
SECONDS_IN = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
YEAR = re.compile(r"\d{4}")


def moodle_seconds_late(roster: Roster, student: Student) -> int:
    """From a status such as "Submitted for grading - 2 days 3 hours late". 0 if on time.

    In any language, a number in the status that is no part of a date is a lateness.
    """
    for part in _status(roster, student).split(" - "):
        says_late = re.search(r"(?i)\blate\b", part) or re.search(r"\d", part)
        if says_late and not YEAR.search(part) and not re.search("early|overdue", part):
            amounts = re.findall(rf"(\d+) ({'|'.join(SECONDS_IN)})", part)
            in_english = "late" in part
            return max(1, sum(int(n) * SECONDS_IN[unit] for n, unit in amounts if in_english))
    return 0


def moodle_remarks(roster: Roster, student: Student, due: datetime | None) -> list[str]:
    """What costs the student nothing, but the instructor may want to know."""
    status = _status(roster, student)
    if status.startswith("Draft"):
        return ["still a draft in Moodle, and collected all the same"]
    column = roster.table.find("Last modified (submission)")
    written = "" if column is None else student.row[column]
    # Only a month in words is safe from the muddle of 01/02/2026.
    in_full = YEAR.search(written) and re.search(r"[A-Za-z]{3}|^\d{4}-", written)
    if due and in_full and not YEAR.search(status) and not moodle_seconds_late(roster, student):
        with contextlib.suppress(ValueError, OverflowError):  # the time names no zone
            if dateutil.parser.parse(written, ignoretz=True) - FURTHEST_AHEAD_OF_UTC > due:
                return [f"handed in after your due date ({written}), but not late by Moodle's"]
    return []


def _status(roster: Roster, student: Student) -> str:
    column = roster.table.find("Status")
    if column is not None:
        return student.row[column]
    if roster.table.find("Identifier") is not None:
        return ""
    # In another language: the status comes soon after the name, and has parts joined by dashes.
    return next((cell for cell in student.row.cells[2:5] if " - " in cell), "")
