"""What grading found out about a submission, beyond its marks (those are in the gradebook)."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_tools.errors import CourseError

RECORD_FILE = "grading.json"
FORMAT = 2


@dataclass
class Verdict:
    """How one test cell ended. All of it is fit to show to the student."""

    exercise: str  # the grade_id of the answer cell above the test
    outcome: str  # "right", "wrong" or "not started"
    message: str = ""
    mistake: str = ""  # a short name, the same for everyone who made it; empty when not certain
    section: str = ""  # the lesson section that teaches the point
    points: float = 0.0


@dataclass
class Record:
    """Kept as grading.json in the submission's autograded/ folder."""

    tests: str = ""  # a fingerprint of the assignment and of the rules of marking
    work: str = ""  # a fingerprint of the files that were handed in
    unreadable: str = ""  # why the latest hand-in could not be graded; earlier marks stay
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # what a person should look at
    held: str = ""  # because of the flags, the failed test cell whose mark a person must confirm
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by the test cell's grade_id
    answers: dict[str, str] = field(default_factory=dict)  # by the answer cell's grade_id
    other_code: str = ""  # the student's own statements that the answers depend on
    remarks: dict[str, str] = field(default_factory=dict)  # their other text near a written answer
    superseded: list[dict[str, Any]] = field(default_factory=list)  # marks for earlier answers
    format: int = FORMAT

    def to_json(self) -> str:
        return json.dumps(self, default=vars)


def read_record(autograded: Path) -> Record | None:
    """The record in an autograded/ folder, or None when the submission has not been graded."""
    try:
        fields = json.loads((autograded / RECORD_FILE).read_bytes())
    except FileNotFoundError:
        return None
    if fields["format"] > FORMAT:
        raise CourseError(f"{autograded} was graded by a newer version of the course. Upgrade.")
    fields["verdicts"] = {name: Verdict(**each) for name, each in fields["verdicts"].items()}
    return Record(**fields)
