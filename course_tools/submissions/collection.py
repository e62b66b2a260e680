"""What has been collected for an assignment, kept in collected/<assignment>/."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.submissions.arrival import Arrival
from course_tools.submissions.folder import (
    TIMESTAMP_FILE,
    fingerprint_of_notebooks,
    fingerprint_of_work,
    read_timestamp,
)

FORMAT = 2
DELAYS = "delay", "given_delay"


@dataclass(frozen=True)
class Delay:
    """How many seconds late the LMS says that work is. It seldom says exactly."""

    least: float
    most: float | None  # None if there is no telling
    due: str = ""  # the course's due date when it said so


ON_TIME, LATE, PERHAPS_LATE = Delay(0, 0), Delay(1, None), Delay(0, None)


@dataclass
class HandIn:
    """The version of a student's work that was last put into submitted/."""

    digest: str = ""  # of its files as they came, so a repair by hand is not another version
    upload: int = 0
    saved: str = ""
    late: bool = False
    timestamp: str = ""  # what we wrote into timestamp.txt. Anything else there is a person's word
    delay: Delay | None = None  # None if the timestamp says it
    given_delay: Delay | None = None  # of a file that a person added, which may be the later
    given_after: str = ""  # the time in timestamp.txt when they added it
    zone_is_unknown: bool = False  # the timestamp is the time on the LMS's clock
    reply_as: str = ""  # the name under which the LMS takes feedback on it
    partners: list[str] = field(default_factory=list)  # who handed it in with them
    earlier: list[str] = field(default_factory=list)  # the digests of the versions it replaced
    format: int = FORMAT  # format 1 kept no subfolders
    timestamp_is_guess: bool = False  # in format 1: late, with no due date to count from


@dataclass
class KeptFile:
    """A file that could not be placed, and is kept in unplaced/<digest>/."""

    digest: str
    path: str  # the one that it would have in a student's folder
    candidates: list[str]
    delay: Delay | None
    given_to: list[str] = field(default_factory=list)


@dataclass
class Collection:
    names: dict[str, str] = field(default_factory=dict)  # of the whole roster, by student id
    participants: dict[str, str] = field(default_factory=dict)  # numbers for this assignment only
    individual: bool = False  # a Moodle worksheet has shown that the work is not done in groups
    hand_ins: dict[str, HandIn] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)  # why, by the file's name
    kept: dict[str, KeptFile] = field(default_factory=dict)  # those, and the ones dealt with
    chosen: dict[str, list[str]] = field(default_factory=dict)  # see `choice`
    comments_sent: list[str] = field(default_factory=list)  # fingerprints, of those exported
    unfinished: bool = False  # a download is being collected, or that was stopped
    format: int = FORMAT

    @property
    def late(self) -> list[str]:
        return [student for student, hand_in in self.hand_ins.items() if hand_in.late]

    def partners(self, student: str) -> list[str]:
        """Those who share the student's hand-in, and have not replaced it with their own."""
        theirs = self.hand_ins.get(student, HandIn()).partners
        return [each for each in theirs if student in self.hand_ins.get(each, HandIn()).partners]

    def arrivals(self, student: str, folder: Path) -> list[Arrival]:
        """All that is known of when the student's present work came."""
        hand_in, file = self.hand_ins.get(student, HandIn()), folder / TIMESTAMP_FILE
        given = [Arrival("given", **asdict(d)) for d in [hand_in.given_delay] if d]
        try:
            written = read_timestamp(file)
        except ValueError:
            return [Arrival(file.read_text(errors="replace"), is_unreadable=True)]
        ours = hand_in.timestamp.removesuffix(" UTC")
        if written and str(written) != ours:
            later = given if str(written) == hand_in.given_after else []
            return [Arrival(str(written), str(written)), *later]
        if delay := LATE if hand_in.timestamp_is_guess else hand_in.delay:
            return [Arrival(hand_in.digest, **asdict(delay)), *given]
        return [Arrival(hand_in.digest, ours, hand_in.zone_is_unknown), *given] if ours else given

    def choice(self, student: str, folder: Path) -> list[str]:
        """The files that a person picked to be graded, latest first. Any change to the student's
        notebooks ends that, since the new ones may be better."""
        if not any(key.startswith(f"{student}/") for key in self.chosen):
            return []  # without reading their files
        return self.chosen.get(_choice_key(student, folder), [])

    def fingerprint(self, student: str, folder: Path) -> str:
        """Of their work, as it would be graded now."""
        return fingerprint_of_work(folder, self.choice(student, folder))

    def choose(self, student: str, folder: Path, names: list[str]) -> None:
        self.chosen[_choice_key(student, folder)] = names

    def count_from(self, due: str) -> bool:
        """Give the delays that have no due date this one, so that moving it will be noticed.
        Returns whether there were any."""
        undated = [
            (hand_in, name, delay)
            for hand_in in self.hand_ins.values()
            for name in DELAYS
            if (delay := getattr(hand_in, name)) and not delay.due
        ]
        for hand_in, name, delay in undated:
            setattr(hand_in, name, replace(delay, due=due))
        return bool(undated)

    def label(self, student: str) -> str:
        return label(student, self.names.get(student, student))


def _choice_key(student: str, folder: Path) -> str:
    return f"{student}/{fingerprint_of_notebooks(folder)}"


def label(student: str, name: str) -> str:
    return student if name == student else f"{name} ({student})"


def collected_folder(course: Course, assignment: str) -> Path:
    return course.root / "collected" / assignment


def read_collection(course: Course, assignment: str) -> Collection:
    path = collected_folder(course, assignment) / "collection.json"
    try:
        fields = json.loads(path.read_bytes())
    except FileNotFoundError:
        return Collection()
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None
    if "format" not in fields:
        _upgrade_format_1(fields)
    elif fields["format"] > FORMAT:
        raise CourseError(f"{path} is from a newer version of the course. Upgrade the course.")
    for key, kind in [("hand_ins", HandIn), ("kept", KeptFile)]:
        fields[key] = {name: _with_delay(kind, each) for name, each in fields[key].items()}
    collection = Collection(**fields)
    present = set(course.students(assignment))  # work may have been put in by hand since
    collection.missing = [student for student in collection.missing if student not in present]
    return collection


def write_collection(course: Course, assignment: str, collection: Collection) -> None:
    path = collected_folder(course, assignment) / "collection.json"
    write_whole(path, json.dumps(asdict(collection), indent=1))


def _with_delay(kind: type, fields: dict[str, Any]) -> Any:
    delays = {key: Delay(**fields[key]) for key in DELAYS if fields.get(key)}
    return kind(**fields | delays)


def _upgrade_format_1(fields: dict[str, Any]) -> None:
    fields.update(participants={}, kept={})
    for student, hand_in in fields["hand_ins"].items():
        hand_in.update(format=1)
        if number := hand_in.pop("participant"):
            fields["participants"][student] = number
