"""All that a mark is worked out from, as plain data. final.py does the working."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.mark_scheme import Item
from course_tools.assignments.questions import questions_of
from course_tools.files import digest
from course_tools.gradebook.decisions import Basis, Decision, Kind, short_digest
from course_tools.gradebook.record import Record
from course_tools.submissions.arrival import Arrival


@dataclass(frozen=True)
class Asked:
    """What an assignment asks today. Cells go by their keys."""

    fingerprint: str
    points: dict[str, float]
    question_of: dict[str, str]  # for each of those cells, the cell of the answer that it is for
    questions: frozenset[str] = frozenset()  # all the answers, each of which can take a comment
    in_words: frozenset[str] = frozenset()  # the answers that are not code
    tests: dict[str, Basis] = field(default_factory=dict)  # what each test's result depends on
    models: Basis = field(default_factory=dict)  # the same for whether it is sound
    items: dict[str, list[Item]] = field(default_factory=dict)  # by cell that is marked by hand


@dataclass(frozen=True)
class ClassFacts:
    asked: Asked
    decisions: list[Decision] = field(default_factory=list)  # about the class, oldest first
    due: datetime | None = None
    penalty: Callable[[str, float, float], float] = lambda student, points, seconds_late: 0
    collecting: bool = False  # a download is being collected, or that was stopped


@dataclass(frozen=True)
class StudentFacts:
    student: str
    name: str = ""
    work: str | None = None  # a fingerprint of what would be graded now. None if there is nothing
    run: Record | None = None
    arrivals: list[Arrival] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)  # oldest first
    last_points: dict[str, float] = field(default_factory=dict)  # of the last work that was read
    partners: list[str] = field(default_factory=list)  # who handed it in with them
    moves: list[str] = field(default_factory=list)  # their groups, by rosters that may be old
    group_id: str = ""  # the LMS's number for the group whose work it is, if it gives one
    # About those, and about former members until they left. Oldest first.
    of_partners: list[Decision] = field(default_factory=list)

    @property
    def group(self) -> list[str]:
        return [self.student, *self.partners]

    def with_group(self, decision: Decision) -> Decision:
        """A new mark or comment on the present work, whose basis then says which group's it is."""
        is_on_it = self.work and decision.basis.get("work") == self.work[:16]
        if self.group_id and is_on_it and decision.kind in (Kind.MARK, Kind.EXTRA, Kind.COMMENT):
            return replace(decision, basis=decision.basis | {"group": self.group_id})
        return decision


def asked_by(assignment: Assignment) -> Asked:
    questions, cells = questions_of(assignment), assignment.cells
    given = [cell.source for cell in cells if cell.role == "given" and cell.type == "code"]
    models = [cell.model for cell in cells if cell.type == "code" and cell.model]
    # A class's own copy of an old edition has no model answers, and only some of the files.
    is_whole = any(cell.model for cell in cells)
    data = {"data": digest("", assignment.data | assignment.private)[:16]} if is_whole else {}
    return Asked(
        assignment.fingerprint,
        points={cell.key: cell.points for cell in cells if cell.carries_points},
        question_of={part.name: each.name for each in questions for part in each.parts},
        questions=frozenset(each.name for each in questions),
        in_words=frozenset(each.name for each in questions if not each.is_code),
        tests={
            cell.key: {"test": short_digest(cell.source, cell.points, given), **data}
            for cell in cells
            if cell.role == "test" and cell.carries_points
        },
        models={"models": short_digest(models)} if is_whole else {},
        items={each.name: each.scheme.items for each in questions if each.by_hand},
    )
