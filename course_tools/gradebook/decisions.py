"""What has been decided about a class's marks. Decisions are only ever added."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

Basis = dict[str, Any]  # what a decision was made on, in named parts
BY_GRADER, BY_SOURCE = "the grader", "the source notebook"
BY_FORMGRADER = "someone in Formgrader or nbgrader"


class Kind(StrEnum):
    """Each with what its `value` holds."""

    # About one student:
    MARK = "mark"  # the fields of `Given`
    EXTRA = "extra"  # points of extra credit, or None
    COMMENT = "comment"  # its text
    EARLIER = "earlier"  # the higher points that an earlier grading gave the same work
    TIME = "time"  # when the work came, in UTC
    EXTENSION = "extension"  # seconds
    ABSENT = "absent"  # an `Absent`
    MOVE = "move"  # the group that the student has moved to
    CHOICE = "choice"  # {"files": those to grade, "added": the one that a person brought}
    # About the class:
    SCHEME = "scheme"  # a mark scheme's items, with their ids
    ITEM = "item"  # the points of the item that the basis names
    UNSOUND = "unsound"  # why the model answers do not pass this test
    SETTLEMENT = "settlement"  # a `Settlement` on such a test
    FILE = "file"  # {"name": of a file that had no owner, "students": who were given it}
    LOOKED = "looked"  # the id of a finding of copied work
    # About either:
    UNDO = "undo"  # the step that is taken back


class Absent(StrEnum):
    UNSETTLED = "unsettled"
    ZERO = "zero"
    EXCUSED = "excused"
    TO_COME = "to come"


class Settlement(StrEnum):
    COUNT = "count"
    GIVE = "give"
    LEAVE_OUT = "leave out"


@dataclass(frozen=True)
class Given:
    """A person's mark. With neither points nor ticks, it takes the mark away."""

    points: float | None = None
    accepted: bool = False  # they agreed with the grader's suggestion
    ticks: dict[str, bool] | None = None  # by the id of each item that they saw
    adjustment: float = 0  # what they added to the ticked items' sum


@dataclass(frozen=True)
class Decision:
    kind: Kind
    student: str = ""  # empty for the class
    cell: str = ""  # its key
    value: Any = None
    basis: Basis = field(default_factory=dict)
    answer: str = ""  # the text that they saw, to show beside a later one
    by: str = ""
    at: datetime | None = None  # in UTC
    step: str = ""  # the same for decisions that were made together, and are undone together
    # All who had handed the work in, if it is for them all. Empty if it is one member's own.
    group: list[str] = field(default_factory=list)


def not_undone(decisions: Iterable[Decision]) -> list[Decision]:
    """Latest first, from oldest first. To undo an undoing brings the decision back."""
    undone, left = set(), []
    for each in reversed(list(decisions)):
        if each.step in undone:
            continue
        if each.kind == Kind.UNDO:
            undone.add(each.value)
        else:
            left.append(each)
    return left


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
