"""A mark scheme's items as the class is marked on them, and the mark that ticks add up to."""

import uuid
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from nbgrader.api import Gradebook

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.mark_scheme import Item
from course_tools.assignments.questions import questions_of
from course_tools.gradebook.marking_tables import SCHEMES, TICKS, rows_of
from course_tools.gradebook.queries import grade_rows


@dataclass(frozen=True)
class Criterion:
    """An item of the scheme in source/, with an id that outlasts edits to it."""

    id: str
    points: float  # in force: they may have been changed on the page
    item: Item


@dataclass(frozen=True)
class Breakdown:
    """How one mark came about."""

    ticks: list[tuple[Criterion, bool]]
    adjustment: float


def to_entries(criteria: list[Criterion]) -> list[dict[str, Any]]:
    return [asdict(each) for each in criteria]


def from_entries(entries: list[dict[str, Any]]) -> list[Criterion]:
    return [Criterion(each["id"], each["points"], Item(**each["item"])) for each in entries]


def follow(stored: list[Criterion], items: list[Item]) -> list[Criterion | None]:
    """For each of today's items, the stored one that it continues.

    That is the one with the same words for students, or the same note. An item whose words all
    changed is a new one: a tick must never pass to something that the marker did not judge.
    """
    left = list(stored)
    found: list[Criterion | None] = [None] * len(items)
    for fields in (("shown", "note"), ("shown",), ("note",)):
        for place, item in enumerate(items):
            words = [getattr(item, name) for name in fields]
            same = [old for old in left if [getattr(old.item, name) for name in fields] == words]
            if same and not found[place] and (any(words) or len(fields) > 1):
                found[place] = same[0]
                left.remove(same[0])
    return found


def adopt(stored: list[Criterion], items: list[Item]) -> list[Criterion]:
    """Points changed on the page hold until the item's points in source/ change."""
    return [
        Criterion(
            old.id if old else uuid.uuid4().hex[:8],
            old.points if old and old.item.points == item.points else item.points,
            item,
        )
        for item, old in zip(items, follow(stored, items), strict=True)
    ]


def add_up(
    criteria: list[Criterion], met: Collection[str], out_of: float, adjustment: float = 0
) -> float:
    def within(points: float) -> float:
        return round(min(max(points, 0.0), out_of), 9)

    return within(within(sum(each.points for each in criteria if each.id in met)) + adjustment)


def breakdowns(gradebook: Gradebook, assignment: Assignment) -> dict[tuple[str, str], Breakdown]:
    """By student and cell, in today's words. A mark changed elsewhere since has none."""
    schemes = {row.cell_id: from_entries(row.entries) for row in rows_of(gradebook, SCHEMES)}
    ticks = {row.grade_id: row for row in rows_of(gradebook, TICKS)}
    items = {each.name: each.scheme.items for each in questions_of(assignment)}
    criteria: dict[str, list[Criterion]] = {}
    found = {}
    for student, grades in grade_rows(gradebook, assignment).items() if ticks else ():
        for key, grade in grades.items():
            row = ticks.get(grade.id)
            if row and row.score == grade.manual_score and key in items:
                if key not in criteria:
                    pairs = zip(items[key], follow(schemes[grade.cell_id], items[key]), strict=True)
                    criteria[key] = [
                        Criterion(old.id, old.points, new) for new, old in pairs if old
                    ]
                seen = [(each, row.met[each.id]) for each in criteria[key] if each.id in row.met]
                earned = sum(each.points for each, met in seen if met)
                found[student, key] = Breakdown(seen, round(row.score - earned, 9))
    return found
