"""The LMS's word on lateness, as the timestamp that nbgrader compares with its due date.

The LMS decides who is late, since it alone knows the extensions. Canvas gives no times, and Moodle
gives them in an unnamed time zone, so each timestamp is the earliest that the LMS's word allows.
"""

import contextlib
import re
from datetime import datetime, timedelta

import dateutil.parser

from course_tools.lms.roster import Roster, Student

ON_TIME = datetime(1970, 1, 1)  # before any due date that may be set later
FURTHEST_AHEAD_OF_UTC = timedelta(hours=14)
SECONDS_IN = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
YEAR = re.compile(r"\d{4}")


def moodle_seconds_late(roster: Roster, student: Student) -> int:
    """From a status such as "Submitted for grading - 2 days 3 hours late". 0 if on time.

    In any language, a number in the status that is no part of a date is a lateness.
    """
    for part in _status(roster, student).split(" - "):
        says_late = re.search(r"(?i)\blate\b", part) or re.search(r"\d", part)
        if says_late and not YEAR.search(part) and "early" not in part:
            amounts = re.findall(rf"(\d+) ({'|'.join(SECONDS_IN)})", part)
            in_english = "late" in part
            return max(1, sum(int(n) * SECONDS_IN[unit] for n, unit in amounts if in_english))
    return 0


def moodle_earliest_time(roster: Roster, student: Student) -> datetime:
    """The earliest that the hand-in can have been, in UTC. ON_TIME if there was an extension."""
    column = roster.table.find("Last modified (submission)")
    written = "" if column is None else student.row[column]
    # Only a month in words is safe from the muddle of 01/02/2026.
    in_full = YEAR.search(written) and re.search(r"[A-Za-z]{3}|^\d{4}-", written)
    if in_full and not YEAR.search(_status(roster, student)):
        with contextlib.suppress(ValueError, OverflowError):
            return dateutil.parser.parse(written, ignoretz=True) - FURTHEST_AHEAD_OF_UTC
    return ON_TIME


def _status(roster: Roster, student: Student) -> str:
    column = roster.table.find("Status")
    if column is not None:
        return student.row[column]
    if roster.table.find("Identifier") is not None:
        return ""
    # In another language: the status comes soon after the name, and has parts joined by dashes.
    return next((cell for cell in student.row.cells[2:5] if " - " in cell), "")
