"""What has been collected for an assignment, kept in collected/<assignment>/."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_tools.course import Course
from course_tools.files import write_whole


@dataclass
class HandIn:
    """The version of a student's work that was last put into submitted/."""

    digest: str  # of its files as they came, so a repair by hand is not taken for another version
    upload: int
    saved: str
    late: bool
    timestamp: str
    timestamp_is_guess: bool  # late, when there was no due date to count from
    participant: str  # Moodle's number for the student in this assignment
    earlier: list[str] = field(default_factory=list)  # the digests of the versions it replaced


@dataclass
class Collection:
    names: dict[str, str] = field(default_factory=dict)  # of the whole roster, by student id
    hand_ins: dict[str, HandIn] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)  # why, by the file's name
    chosen: dict[str, str] = field(default_factory=dict)  # the file a person picked, by student id

    @property
    def late(self) -> list[str]:
        return [student for student, hand_in in self.hand_ins.items() if hand_in.late]

    def label(self, student: str) -> str:
        return label(student, self.names.get(student, student))


def label(student: str, name: str) -> str:
    return student if name == student else f"{name} ({student})"


def collected_folder(course: Course, assignment: str) -> Path:
    return course.root / "collected" / assignment


def read_collection(course: Course, assignment: str) -> Collection:
    try:
        fields = json.loads((collected_folder(course, assignment) / "collection.json").read_bytes())
    except FileNotFoundError:
        return Collection()
    fields["hand_ins"] = {student: HandIn(**each) for student, each in fields["hand_ins"].items()}
    collection = Collection(**fields)
    present = set(course.students(assignment))  # work may have been put in by hand since
    collection.missing = [student for student in collection.missing if student not in present]
    return collection


def write_collection(course: Course, assignment: str, collection: Collection) -> None:
    path = collected_folder(course, assignment) / "collection.json"
    write_whole(path, json.dumps(asdict(collection), indent=1))
