"""What has been collected for an assignment, kept in collected/<assignment>/."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.submissions.arrival import Arrival
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp

FORMAT = 3


@dataclass
class Given:
    """What giving an unplaced file to a student did, so that it can be undone."""

    files: dict[str, str] | None  # the digests of those that it added, by name, if known
    after: str  # the time in timestamp.txt then. A later word there covers this file too
    partners: list[str] = field(default_factory=list)  # those that it made partners


@dataclass
class HandIn:
    """The version of a student's work that was last put into submitted/."""

    digest: str = ""  # of its files as they came, so a repair by hand is not another version
    part: str = ""  # the same without their names, which an LMS may change on a second upload
    upload: int = 0
    saved: str = ""
    timestamp: str = ""  # what we wrote into timestamp.txt. Anything else there is a person's word
    arrivals: dict[str, Arrival] = field(default_factory=dict)  # of every version, by its upload
    given: dict[str, Given] = field(default_factory=dict)  # by the name in `Collection.kept`
    reply_as: str = ""  # the name under which the LMS takes feedback on it
    partners: list[str] = field(default_factory=list)  # who handed it in with them
    group: str = ""  # whose work it is, if the roster names groups
    group_id: str = ""  # its number, if the download gives one. That outlasts a new name
    moves: list[str] = field(default_factory=list)  # their groups, by rosters that may be old
    earlier: list[str] = field(default_factory=list)  # the digests of the versions it replaced
    is_flat: bool = False  # `digest` is of its files without their subfolders

    @property
    def recency(self) -> tuple[int, str]:
        return self.upload, self.saved

    @property
    def present_arrivals(self) -> list[Arrival]:
        return [each for each in self.arrivals.values() if each.part == self.part]


@dataclass
class KeptFile:
    """A file that could not be placed, and is kept in unplaced/<digest>/."""

    digest: str
    path: str  # the one that it would have in a student's folder
    candidates: list[str]
    arrival: Arrival | None  # None if it came from no LMS
    saved: str = ""


@dataclass
class Collection:
    names: dict[str, str] = field(default_factory=dict)  # of the whole roster, by student id
    participants: dict[str, str] = field(default_factory=dict)  # numbers for this assignment only
    individual: bool = False  # a Moodle worksheet has shown that the work is not done in groups
    hand_ins: dict[str, HandIn] = field(default_factory=dict)
    # Everyone on the roster that was collected last, with their group. None if that is not known.
    roster: dict[str, str | None] = field(default_factory=dict)
    left: dict[str, dict[str, str]] = field(default_factory=dict)  # who, and when, by `group_of`
    unplaced: dict[str, str] = field(default_factory=dict)  # why, by the file's name
    kept: dict[str, KeptFile] = field(default_factory=dict)  # those, and the ones dealt with
    newest: str = ""  # when the latest upload in any download was saved
    comments_sent: list[str] = field(default_factory=list)  # fingerprints, of those exported
    # While a download is being collected, or was stopped: its upload, date and digest by student.
    unfinished: dict[str, tuple[int, str, str]] = field(default_factory=dict)
    format: int = FORMAT

    def missing(self, present: Iterable[str]) -> list[str]:
        """Those on the roster who are not among the students with work in submitted/."""
        return sorted(self.roster.keys() - present)

    def partners(self, student: str) -> list[str]:
        """Those who share the student's hand-in, and have not replaced it with their own."""
        theirs = self.hand_ins.get(student, HandIn()).partners
        return [each for each in theirs if student in self.hand_ins.get(each, HandIn()).partners]

    def group_of(self, student: str) -> str:
        """What their group is known by, whoever is in it: its number, its name or its upload."""
        hand_in = self.hand_ins.get(student, HandIn())
        if not hand_in.group:
            return f"upload {hand_in.upload} {hand_in.digest}" if hand_in.upload else ""
        is_in_it = self.roster.get(student, "") in (None, hand_in.group)
        return (hand_in.group_id or f"name {hand_in.group}") if is_in_it else ""

    def former_members(self, student: str) -> dict[str, datetime]:
        """Those who have left the student's group, and when, in UTC."""
        left, now = self.left.get(self.group_of(student), {}), [student, *self.partners(student)]
        return {each: datetime.fromisoformat(at) for each, at in left.items() if each not in now}

    def past_and_present(self, student: str) -> list[str]:
        """The others under whose names the decisions on the student's group may stand."""
        return [*self.partners(student), *self.former_members(student)]

    def arrivals(self, student: str, folder: Path) -> list[Arrival]:
        """All that is known of when the student's present work came."""
        hand_in, file = self.hand_ins.get(student, HandIn()), folder / TIMESTAMP_FILE
        try:
            written = str(read_timestamp(file) or "")
        except ValueError:
            return [Arrival(file.read_text("utf-8", "replace"), is_unreadable=True)]
        is_ours = written in ("", hand_in.timestamp.removesuffix(" UTC"))
        added = [
            self.kept[name].arrival
            for name, given in hand_in.given.items()
            if given.files != {} and (is_ours or given.after == written)
        ]
        collected = hand_in.present_arrivals if is_ours else [Arrival(written, written)]
        return [*collected, *filter(None, added)]

    def count_from(self, due: str) -> bool:
        """Give the delays that have no due date this one, so that moving it will be noticed.
        Returns whether there were any."""
        found = False
        for hand_in in self.hand_ins.values():
            timed = {each.part for each in hand_in.arrivals.values() if each.time}
            for key, arrival in hand_in.arrivals.items():
                if not (arrival.part in timed or arrival.due):
                    hand_in.arrivals[key], found = replace(arrival, due=due), True
        for kept in self.kept.values():
            if kept.arrival and not kept.arrival.due:
                kept.arrival, found = replace(kept.arrival, due=due), True
        return found

    def label(self, student: str) -> str:
        return label(student, self.names.get(student, student))


def label(student: str, name: str) -> str:
    return student if name == student else f"{name} ({student})"


def collected_folder(course: Course, assignment: str) -> Path:
    return course.root / "collected" / assignment


def set_aside(course: Course, assignment: str, student: str, folder: Path) -> None:
    """Move a folder to the student's other versions."""
    versions = collected_folder(course, assignment) / "versions" / student
    versions.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, next(p for n in count(1) if not (p := versions / str(n)).exists()))


def collection_file(course: Course, assignment: str) -> Path:
    return collected_folder(course, assignment) / "collection.json"


def stored_collection(path: Path) -> dict[str, Any]:
    """Its fields as they are stored, in whichever format."""
    try:
        fields = {"format": 1} | json.loads(path.read_bytes())
    except FileNotFoundError:
        return vars(Collection())
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None
    if fields["format"] > FORMAT:
        raise CourseError(f"{path} is from a newer version of the course. Upgrade the course.")
    return fields


def read_collection(course: Course, assignment: str) -> Collection:
    fields = stored_collection(path := collection_file(course, assignment))
    if fields["format"] < FORMAT:  # put back while a command was running
        raise CourseError(f"{path} is in an older format now. Run the command again.")
    fields["hand_ins"] = {key: _hand_in(**each) for key, each in fields["hand_ins"].items()}
    fields["kept"] = {name: _kept_file(**each) for name, each in fields["kept"].items()}
    fields["unfinished"] = {key: tuple(each) for key, each in fields["unfinished"].items()}
    return Collection(**fields)


def write_collection(course: Course, assignment: str, collection: Collection) -> None:
    write_whole(collection_file(course, assignment), json.dumps(collection, default=vars))


def _hand_in(**fields: Any) -> HandIn:
    for name, kind in [("arrivals", Arrival), ("given", Given)]:
        fields[name] = {key: kind(**each) for key, each in fields.get(name, {}).items()}
    return HandIn(**fields)


def _kept_file(arrival: dict[str, Any] | None, **fields: Any) -> KeptFile:
    return KeptFile(arrival=Arrival(**arrival) if arrival else None, **fields)
