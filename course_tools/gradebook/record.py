"""What one run of the grader found. It is a cache: the next run replaces it whole."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_tools.errors import CourseError
from course_tools.files import write_whole

RECORD_FILE = "grading.json"
FORMAT = 3


@dataclass
class Verdict:
    """How one test cell ended. All of it is fit to show to the student."""

    exercise: str  # the key of the answer cell above the test
    outcome: str  # "right", "wrong" or "not started"
    message: str = ""
    mistake: str = ""  # a short name, the same for everyone who made it; empty when not certain
    section: str = ""  # the lesson section that teaches the point
    points: float = 0.0
    mistake_id: str = ""  # what to count the mistake under
    limit: str = ""  # the limit that stopped it
    terse: bool = False  # the worker had seen a hidden test, so the message quotes nothing of it


@dataclass
class Doubt:
    """Why a test's points are only a suggestion, which waits until a person accepts it."""

    kind: str  # a short code: "files" if it may be the wrong file, "package", and so on
    cell: str
    text: str  # for the instructor: it may quote a hidden test
    files: list[str] = field(default_factory=list)  # those to choose between, or to look at
    package: str = ""  # the one that is missing
    cause: str = ""  # a headline, the same for all hand-ins that can be settled together


@dataclass
class Record:
    """Kept as grading.json in the submission's autograded/ folder. Cells go by their keys."""

    tests: str = ""  # a fingerprint of the assignment
    work: str = ""  # a fingerprint of the files that were handed in
    edition: int = 1  # of the assignment
    unreadable: str = ""  # why the latest hand-in could not be graded
    failure: str = ""  # for staff: how the grader itself failed on the latest try
    repairs: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by test cell
    answers: dict[str, str] = field(default_factory=dict)  # by answer cell
    other_code: str = ""  # the student's own statements that the answers use
    uses: dict[str, str] = field(default_factory=dict)  # by answer: a fingerprint of all such code
    unsound: dict[str, str] = field(default_factory=dict)  # by test: why the model does not pass it
    remarks: dict[str, str] = field(default_factory=dict)  # their other text near a written answer
    enclosed: str = ""  # a fingerprint of their other files and pasted pictures, if any
    blank: list[str] = field(default_factory=list)  # the answers that certainly were not started
    other_files: list[str] = field(default_factory=list)  # which may hold a written answer
    confined: bool = True
    explained: bool = False  # the messages are the full ones
    grader: str = ""  # a fingerprint of the code that made this run
    format: int = FORMAT

    @property
    def was_read(self) -> bool:
        return not (self.unreadable or self.failure)

    def doubts_about(self, cell: str) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.cell == cell]


@dataclass
class Graded:
    """All that grading one submission gives."""

    record: Record
    notebooks: dict[str, str] = field(default_factory=dict)  # autograded, as JSON, by name
    blank: set[str] = field(default_factory=set)  # the answers that certainly were not started


def write_record(autograded: Path, record: Record) -> None:
    write_whole(autograded / RECORD_FILE, json.dumps(record, default=vars))


def read_record(autograded: Path) -> Record | None:
    """The record in an autograded/ folder, or None when the submission has to be graded."""
    fields = read_fields(autograded)
    return record_of(fields) if fields and fields["format"] == FORMAT else None


def read_fields(autograded: Path) -> dict[str, Any] | None:
    path = autograded / RECORD_FILE
    try:
        fields = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Delete it and grade again.") from None
    if fields["format"] > FORMAT:
        raise CourseError(
            f"{path} is in format {fields['format']}, from a newer version of the course; this one "
            f"reads up to format {FORMAT}. Nothing was changed. Upgrade the course."
        )
    return fields


def record_of(fields: dict[str, Any]) -> Record:
    record = Record(**fields)
    record.doubts = [Doubt(**each) for each in fields.get("doubts", [])]
    record.verdicts = {name: Verdict(**each) for name, each in fields["verdicts"].items()}
    return record
