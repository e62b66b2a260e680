"""What a download says of when work came, as the arrivals that the collection keeps."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta, tzinfo

from course_tools.lms.interface import Delay
from course_tools.submissions.arrival import Arrival
from course_tools.submissions.collection import HandIn


def after_delay(part: str, delay: Delay, due: datetime | None) -> Arrival:
    return Arrival(part, due=str(due or ""), **asdict(delay))


def at_clock(part: str, clock: datetime, zone: tzinfo | None) -> Arrival:
    time = clock.replace(tzinfo=zone or UTC).astimezone(UTC).replace(tzinfo=None)
    return Arrival(part, str(time), zone_is_unknown=zone is None)


def add_arrivals(known: dict[str, Arrival], news: dict[str, Arrival]) -> dict[str, Arrival]:
    """A key names an upload, and after a "/" what a worksheet said of it. Collecting the same
    upload again corrects it, unless that would lose something. All else is only added."""
    known = dict(known)
    for key, new in news.items():
        same_files = [each for each in known.values() if each.part == new.part]
        is_correction = key in known and _is_silent(new)
        if not is_correction and any(_says_more(each, new) for each in same_files):
            continue
        known.pop(key.partition("/")[0], None)
        known = {
            old_key: old
            for old_key, old in known.items()
            if not _is_outdone(old, new)
            if old.due == new.due or not _dated(key) or _dated(old_key) != _dated(key)
        } | {key: new}
    return known


def _dated(key: str) -> str:
    """When a worksheet says that the upload came. That stays the same if the due date moves."""
    return key.partition("/")[2].rpartition(" ")[0]


def _says_more(old: Arrival, new: Arrival) -> bool:
    if new.time:
        return new.zone_is_unknown and bool(old.time) and not old.zone_is_unknown
    if new.most is None:
        return bool(old.time) or (not new.least and not _is_silent(old))
    return new.extension is None and bool(old.extension) and _is_outdone(old, new)


def _is_outdone(old: Arrival, new: Arrival) -> bool:
    has_no_zone = old.zone_is_unknown and bool(new.time) and not new.zone_is_unknown
    is_same = replace(old, extension=new.extension) == new
    return old.part == new.part and (is_same or has_no_zone or _is_silent(old))


def _is_silent(arrival: Arrival) -> bool:
    return not arrival.least and arrival.most is None


def earliest_time(hand_in: HandIn, due: datetime | None) -> datetime | None:
    """For nbgrader to show. Work that an LMS only calls on time has none."""

    def time_of(arrival: Arrival) -> datetime | None:
        if arrival.time:
            return datetime.fromisoformat(arrival.time)
        late = timedelta(seconds=arrival.least + (arrival.extension or 0))
        return due + late if due and arrival.least else None

    times = list(map(time_of, hand_in.present_arrivals))
    return min(filter(None, times)) if times and all(times) else None


def is_late(hand_in: HandIn, due: datetime | None) -> bool:
    """By the downloads alone, before any decision of a person's."""
    arrivals = hand_in.present_arrivals
    return bool(arrivals) and all(
        each.least or (due and not each.zone_is_unknown and each.time > str(due))
        for each in arrivals
    )
