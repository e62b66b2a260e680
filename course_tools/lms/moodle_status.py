"""How late a row of Moodle's worksheet says that work is."""

import contextlib
import re
from datetime import UTC, datetime, timedelta, tzinfo

import dateutil.parser

from course_tools.lms.dates import read_time
from course_tools.lms.durations import DAY, HOUR, read_duration
from course_tools.lms.interface import LATE, ON_TIME, PERHAPS_LATE, Delay

YEAR = re.compile(r"\d{4}")
MINUTE = re.compile(r"\d{4}\D.*(?<!\d)\d\d?[:.h時] ?(\d\d)(?!\d)")  # in a date and time
FURTHEST_AHEAD_OF_UTC = timedelta(hours=14)


def read_status(
    status: str, time: str, due: datetime | None, zone: tzinfo | None
) -> tuple[Delay, str]:
    """The delay, and any remark. `time` is when the work was last changed, on Moodle's clock."""
    if not status:
        return PERHAPS_LATE, ""
    if status.startswith("No submission"):
        return PERHAPS_LATE, "the worksheet is older than this work; download it again"
    delay, remark = _delay(status, time, due), ""
    if status.startswith("Draft"):
        remark = "still a draft in Moodle, and collected all the same"
    elif delay == ON_TIME and not YEAR.search(status) and _is_surely_after(time, due):
        remark = f"handed in after your due date ({time}), but not late by Moodle's"
    if delay.least:
        delay = Delay(delay.least, delay.most, _extension(status, time, delay, due, zone))
    return delay, remark


def _delay(status: str, time: str, due: datetime | None) -> Delay:
    """From a status such as "Submitted for grading - 2 days 3 hours late".

    In any language, a number in the status that is no part of a date is a lateness.
    """
    parts = [part for part in status.split(" - ") if not re.search(r"\d{4}|early|overdue", part)]
    said = next((part for part in parts if re.search(r"(?i)\d|\blate\b", part)), None)
    if said is None:
        return ON_TIME
    if not (duration := read_duration(said)):
        return LATE
    least, precision = duration
    # Moodle drops the minutes of "1 day 30 minutes". They are the same in nearly every time zone.
    match = MINUTE.search(time) if precision == HOUR else None
    if due and match and (minutes := (int(match[1]) - due.minute) % 60):
        return Delay(least + 60 * minutes, least + 60 * minutes)
    return Delay(least, least + precision - 1)


def _extension(
    status: str, time: str, delay: Delay, due: datetime | None, zone: tzinfo | None
) -> float | None:
    """The seconds by which Moodle has moved this student's due date, or None if in doubt."""
    if not (granted := next(filter(YEAR.search, status.split(" - ")), None)):
        # The status does not mention an override, but the time then lies too far from the due date.
        moved = due and delay.most is not None and due + timedelta(seconds=delay.most + HOUR)
        return None if moved and _is_surely_after(time, moved) else 0
    until = read_time(granted.partition(": ")[2])
    if not (until and due):
        return None
    seconds = (until.replace(tzinfo=zone or UTC) - due.replace(tzinfo=UTC)).total_seconds()
    return max(seconds, 0) if zone or seconds % DAY == 0 else None


def _is_surely_after(time: str, due: datetime | None) -> bool:
    # Only a month in words is safe from the muddle of 01/02/2026. The time names no zone.
    if due and YEAR.search(time) and re.search(r"[A-Za-z]{3}|^\d{4}-", time):
        with contextlib.suppress(ValueError, OverflowError):
            return dateutil.parser.parse(time, ignoretz=True) - FURTHEST_AHEAD_OF_UTC > due
    return False
