"""Decisions and lengths of time, in words for the marking page."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from babel.lists import format_list

from course_tools.gradebook.decisions import Absent, Decision, Given, Kind, Settlement

ABSENT = {
    Absent.UNSETTLED: "Not decided",
    Absent.ZERO: "A mark of 0",
    Absent.EXCUSED: "Excused",
    Absent.TO_COME: "Still to come",
}
SETTLEMENTS = {
    Settlement.COUNT: "Count it as it ran",
    Settlement.GIVE: "Give everyone its points",
    Settlement.LEAVE_OUT: "Leave it out of the total",
}


def length(time: timedelta) -> str:
    """Such as "2 days and 3 hours"."""
    hours, minutes = divmod(round(time.total_seconds() / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    said = [f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count]
    return format_list(said, locale="en_GB") or "none"


def signed(decision: Decision) -> str:
    return f"{decision.by}, {decision.at:%d %b %Y %H:%M} UTC"


def described(decision: Decision) -> str:
    cell, value = decision.cell, decision.value
    match decision.kind:
        case Kind.MARK if value["points"] is None:
            return f"Took away the mark for {cell}"
        case Kind.MARK:
            given = Given(**value)
            out_of = f" of {decision.basis['points']:g}" if "points" in decision.basis else ""
            return f"{'Accepted' if given.accepted else 'Gave'} {given.points:g}{out_of} for {cell}"
        case Kind.EXTRA:
            return f"Gave {value or 0:g} of extra credit for {cell}"
        case Kind.COMMENT:
            return f"Commented on {cell}: {value}" if value else f"Deleted the comment on {cell}"
        case Kind.EARLIER:
            return f"Found that {cell} now gets less than its earlier {value:g}"
        case Kind.TIME:
            return f"Said that the work came at {value[:16]} UTC"
        case Kind.EXTENSION:
            return f"Set the extension to {length(timedelta(seconds=value))}"
        case Kind.MOVE:
            return f"Confirmed that they are now in {value}"
        case Kind.ABSENT:
            return f"Nothing handed in: {ABSENT[value].lower()}"
        case Kind.CHOICE:
            return f"{'Added' if value.get('added') else 'Chose'} {value['files'][0]} to be graded"
        case Kind.SCHEME:
            return f"Has {len(value)} items in the mark scheme of {cell}"
        case Kind.ITEM:
            return f"Made an item of {cell} worth {value:g}"
        case Kind.UNSOUND:
            return f"Found {cell} unsound: {value}"
        case Kind.SETTLEMENT:
            return f"The test {cell}: {SETTLEMENTS[value].lower()}"
        case Kind.FILE if value["students"]:
            return f"Gave {value['name']} to {', '.join(value['students'])}"
        case Kind.FILE:
            return f"Set {value['name']} aside"
        case Kind.LOOKED:
            return "Looked at hand-ins that are alike"
    return "Undid a step"


FILTERS: dict[str, Callable[..., Any]] = {
    "length_of_time": length,
    "signed": signed,
    "described": described,
}
