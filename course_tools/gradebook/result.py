"""A student's mark, whether it is final, and why not. Every table, page and sheet reads this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from course_tools.gradebook.decisions import Absent, Basis, Decision, Given, Kind
from course_tools.gradebook.record import Record, Verdict
from course_tools.gradebook.ticks import Breakdown
from course_tools.submissions.collection import label


class Why(StrEnum):
    """What a mark can wait for."""

    NOT_GRADED = "not graded"
    CHANGED = "changed"
    COLLECTING = "collecting"
    GRADER_FAILED = "grader failed"
    UNREADABLE = "unreadable"
    UNREADABLE_AGAIN = "unreadable again"
    DOUBT = "doubt"
    UNSOUND = "unsound"
    LOWER = "lower"
    RESUBMITTED = "resubmitted"
    CODE_CHANGED = "code changed"
    FILES_CHANGED = "files changed"
    NO_BASIS = "no basis"
    POINTS_CHANGED = "points changed"
    TEST_CHANGED = "test changed"
    OLD_COMMENT = "old comment"
    OLD_EXTRA = "old extra"
    UNMARKED = "unmarked"
    MOVED = "moved"
    ABSENT = "absent"
    TO_COME = "to come"
    TIME_UNREADABLE = "time unreadable"
    HOW_LATE = "how late"
    WHETHER_LATE = "whether late"
    DUE_DATE_MOVED = "due date moved"
    ZONE_UNKNOWN = "zone unknown"


# What a person settles by saying how late the work was.
LATENESS = (
    Why.TIME_UNREADABLE,
    Why.HOW_LATE,
    Why.WHETHER_LATE,
    Why.DUE_DATE_MOVED,
    Why.ZONE_UNKNOWN,
)


SENTENCES = {
    Why.NOT_GRADED: "not graded yet",
    Why.CHANGED: "changed since it was graded",
    Why.COLLECTING: "`course collect` has not finished. If it was stopped, run it again",
    Why.GRADER_FAILED: "not graded, because the grader failed on it: {detail}",
    Why.UNREADABLE: "unreadable: {detail}",
    Why.UNREADABLE_AGAIN: "unreadable: {detail} (the earlier marks are kept)",
    Why.DOUBT: "confirm the mark for {cell}: {detail}",
    Why.UNSOUND: "decide for the class whether to count {cell}: {detail}",
    Why.LOWER: "confirm the mark for {cell}: it had {detail} points, and now comes out lower",
    Why.CODE_CHANGED: "review the mark of {detail} for {cell}: code that it uses has changed since",
    Why.FILES_CHANGED: "review the mark of {detail} for {cell}: other files have changed since",
    Why.NO_BASIS: "review the mark of {detail} for {cell}: it may have been for other work",
    Why.RESUBMITTED: "review the mark of {detail} for {cell}: the answer was resubmitted since",
    Why.POINTS_CHANGED: "review the mark of {detail} for {cell}: its points changed after marking",
    Why.TEST_CHANGED: "review the mark of {detail} for {cell}: the test now gives another result",
    Why.OLD_COMMENT: "keep or delete the comment on {cell}: it may have been for other work",
    Why.OLD_EXTRA: "review the extra credit of {detail} for {cell}: it was for an earlier hand-in",
    Why.UNMARKED: "written answer not marked yet",
    Why.MOVED: "confirm their group: the last download moved them {detail}",
    Why.ABSENT: "nothing was handed in",
    Why.TO_COME: "the work is still to come",
    Why.TIME_UNREADABLE: "timestamp.txt does not hold a time, so lateness is unknown",
    Why.HOW_LATE: "say how late it is: the penalty depends on that, and the download does not say",
    Why.WHETHER_LATE: "say whether it is late: the download does not say",
    Why.DUE_DATE_MOVED: "say how late it is, or collect again: the due date has moved since",
    Why.ZONE_UNKNOWN: "say how late it is, or collect again with --timezone: its time has no zone",
}


@dataclass(frozen=True)
class Wait:
    """One reason why a mark is not final. For staff: the detail may quote a hidden test."""

    why: Why
    cell: str = ""  # its key
    detail: str = ""

    def __str__(self) -> str:
        return SENTENCES[self.why].format(cell=self.cell, detail=self.detail)


def rounded(points: float) -> float:
    """As pages and sheets show a mark. A half goes up, as it would by hand."""
    return round(points + 1e-9, 2)


def in_words(waiting: Iterable[Wait]) -> list[str]:
    """A sentence for each cause, however many cells it holds back."""
    cells: dict[tuple[Why, str], list[str]] = {}
    for wait in waiting:
        cells.setdefault((wait.why, wait.detail), []).append(wait.cell)
    return [str(Wait(why, ", ".join(keys), detail)) for (why, detail), keys in cells.items()]


@dataclass
class Mark:
    """One cell's mark. While it waits, `points` are a suggestion."""

    basis: Basis  # what a decision about it would be made on now
    automatic: float | None = None
    points: float | None = None
    extra: float | None = None  # extra credit, which only Formgrader gives
    extra_is_old: bool = False  # it was given for another answer
    wait: Wait | None = None
    decision: Decision | None = None  # the one that counts, or that waits to be reviewed
    given: Given | None = None  # its value
    breakdown: Breakdown | None = None

    @property
    def by_hand(self) -> bool:
        return bool(self.given and not self.given.accepted)


@dataclass(frozen=True)
class Said:
    """A marker's comment."""

    decision: Decision
    is_on_old_answer: bool


@dataclass
class Result:
    student: str
    name: str
    max_score: float
    record: Record | None = None
    cells: dict[str, Mark] = field(default_factory=dict)
    said: dict[str, Said] = field(default_factory=dict)  # by answer cell
    left_out: set[str] = field(default_factory=set)  # tests that count for nobody
    absent: Absent | None = None  # None if they handed something in
    decisions: list[Decision] = field(default_factory=list)  # all about them, oldest first
    own: set[tuple[Kind, str]] = field(default_factory=set)  # what is not their group's, by cell
    handed_in_at: datetime | None = None
    late: bool = False
    extension: timedelta = timedelta(0)
    penalty: float = 0.0
    waiting: list[Wait] = field(default_factory=list)

    @cached_property
    def marks(self) -> dict[str, float]:
        """The points by cell, for those that have any so far."""
        cells = self.cells.items()
        return {key: m.points + (m.extra or 0) for key, m in cells if m.points is not None}

    @property
    def by_hand(self) -> set[str]:
        return {key for key, mark in self.cells.items() if mark.by_hand}

    @property
    def breakdowns(self) -> dict[str, Breakdown]:
        return {key: mark.breakdown for key, mark in self.cells.items() if mark.breakdown}

    @property
    def comments(self) -> dict[str, str]:
        """Those that may go to the student."""
        return {
            k: each.decision.value for k, each in self.said.items() if not each.is_on_old_answer
        }

    @property
    def final(self) -> bool:
        return not self.waiting

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return round(sum(self.marks.values(), 0.0), 9)

    @property
    def score(self) -> float | None:
        """The mark. None until it is final, and for a student who is excused."""
        has_one = self.final and self.absent != Absent.EXCUSED
        return round(self.total - self.penalty, 9) if has_one else None

    @property
    def why_not_final(self) -> list[str]:
        return in_words(self.waiting)

    def waits_for(self, *reasons: Why) -> bool:
        return any(wait.why in reasons for wait in self.waiting)

    @property
    def stale(self) -> bool:
        """Whether grading it (again) is the next step."""
        return self.waits_for(Why.NOT_GRADED, Why.CHANGED, Why.COLLECTING, Why.GRADER_FAILED)

    @property
    def label(self) -> str:
        """The name with the id, which tells namesakes apart."""
        return label(self.student, self.name)

    @property
    def unreadable(self) -> str:
        """Why the latest hand-in has no automatic marks, in words for the student."""
        record = self.record or Record()
        return "the grader failed on it" if record.failure else record.unreadable

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return self.record.verdicts if self.record else {}

    def is_overruled(self, test: str) -> bool:
        """Whether a person has given a test's cell other points than the test did."""
        verdict, mark = self.verdicts.get(test), self.cells.get(test)
        return bool(mark and (mark.points != verdict.points if verdict else mark.decision))

    @property
    def answers(self) -> dict[str, str]:
        return self.record.answers if self.record else {}
