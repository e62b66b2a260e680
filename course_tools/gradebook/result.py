"""A student's mark, whether it is final, and why not. Every table, page and sheet reads this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from course_tools.gradebook.record import Record, Verdict
from course_tools.submissions.collection import label


class Why(StrEnum):
    """What a mark can wait for."""

    NOT_GRADED = "not graded"
    CHANGED = "changed"
    MODEL_FAILS = "model fails"
    GRADER_FAILED = "grader failed"
    UNREADABLE = "unreadable"
    UNREADABLE_AGAIN = "unreadable again"
    DOUBT = "doubt"
    RESUBMITTED = "resubmitted"
    POINTS_CHANGED = "points changed"
    TEST_CHANGED = "test changed"
    UNMARKED = "unmarked"
    TIME_UNREADABLE = "time unreadable"
    TIME_CHANGED = "time changed"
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
    Why.MODEL_FAILS: "not graded, because the model answers fail {detail}",
    Why.GRADER_FAILED: "not graded, because the grader failed on it: {detail}",
    Why.UNREADABLE: "unreadable: {detail}",
    Why.UNREADABLE_AGAIN: "unreadable: {detail} (the earlier marks are kept)",
    Why.DOUBT: "confirm the mark for {cell}: {detail}",
    Why.RESUBMITTED: "review the mark of {detail} for {cell}: the answer was resubmitted since",
    Why.POINTS_CHANGED: "review the mark of {detail} for {cell}: its points changed after marking",
    Why.TEST_CHANGED: "review the mark of {detail} for {cell}: the test now gives another result",
    Why.UNMARKED: "written answer not marked yet",
    Why.TIME_UNREADABLE: "timestamp.txt does not hold a time, so lateness is unknown",
    Why.TIME_CHANGED: "its time of submission changed since it was graded",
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
class Result:
    student: str
    name: str
    max_score: float
    record: Record | None = None
    marks: dict[str, float] = field(default_factory=dict)  # by cell; only those given so far
    by_hand: set[str] = field(default_factory=set)  # the cells whose mark a person entered
    comments: dict[str, str] = field(default_factory=dict)
    handed_in_at: datetime | None = None
    late: bool = False
    extension: timedelta = timedelta(0)
    penalty: float = 0.0
    waiting: list[Wait] = field(default_factory=list)

    @property
    def final(self) -> bool:
        return not self.waiting

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return round(sum(self.marks.values(), 0.0), 9)

    @property
    def score(self) -> float | None:
        """The mark, or None until it is final."""
        return round(self.total - self.penalty, 9) if self.final else None

    @property
    def why_not_final(self) -> list[str]:
        return in_words(self.waiting)

    def waits_for(self, *reasons: Why) -> bool:
        return any(wait.why in reasons for wait in self.waiting)

    @property
    def stale(self) -> bool:
        """Whether grading it (again) is the next step."""
        return self.waits_for(Why.NOT_GRADED, Why.CHANGED, Why.MODEL_FAILS, Why.GRADER_FAILED)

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
        verdict = self.verdicts.get(test)
        return test in self.by_hand and (not verdict or self.marks[test] != verdict.points)

    @property
    def answers(self) -> dict[str, str]:
        return self.record.answers if self.record else {}
