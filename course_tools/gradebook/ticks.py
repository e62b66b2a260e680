"""A mark scheme's items as the class is marked on them, and the mark that ticks add up to."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from course_tools.assignments.mark_scheme import Item
from course_tools.gradebook.decisions import Decision, Kind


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


@dataclass(frozen=True)
class Criteria:
    """One question's items."""

    now: list[Criterion]
    worth: dict[str, float]  # by id. An item that has left the scheme keeps what it gave
    unrecorded: list[dict[str, Any]] | None  # the value of a SCHEME decision, if one is due

    def add_up(self, met: Collection[str], out_of: float, adjustment: float = 0) -> float:
        def within(points: float) -> float:
            return round(min(max(points, 0.0), out_of), 9)

        return within(within(sum(self.worth.get(item, 0) for item in met)) + adjustment)

    def breakdown(self, ticks: Mapping[str, bool], points: float) -> Breakdown:
        seen = [(each, ticks[each.id]) for each in self.now if each.id in ticks]
        return Breakdown(seen, round(points - sum(each.points for each, met in seen if met), 9))


def criteria_of(items: list[Item], decisions: list[Decision]) -> Criteria:
    """From today's items and the decisions about their cell, latest first."""
    editions = [each.value for each in decisions if each.kind == Kind.SCHEME]
    latest = editions[0] if editions else []
    ids = _follow({each["id"]: Item(**each["item"]) for each in latest}, items)
    today: list[dict[str, Any]] = [
        {"id": ids[place] or f"{len(editions)}.{place}", "item": asdict(item)}
        for place, item in enumerate(items)
    ]
    written = {e["id"]: e["item"]["points"] for each in [*editions[::-1], today] for e in each}
    worth = dict(written)
    for change in reversed([each for each in decisions if each.kind == Kind.ITEM]):
        if written.get(change.basis["item"]) == change.basis["points"]:
            worth[change.basis["item"]] = change.value
    now = [Criterion(each["id"], worth[each["id"]], Item(**each["item"])) for each in today]
    return Criteria(now, worth, None if today == latest else today)


def _follow(stored: dict[str, Item], items: list[Item]) -> list[str]:
    """For each of today's items, the id of the stored one that it continues, if any.

    That is the one with the same words for students, or the same note. An item whose words all
    changed is a new one: a tick must never pass to something that the marker did not judge.
    """
    left, found = dict(stored), [""] * len(items)
    for fields in (("shown", "note"), ("shown",), ("note",)):
        for place, item in enumerate(items):
            words = [getattr(item, name) for name in fields]
            same = [id for id, old in left.items() if [getattr(old, n) for n in fields] == words]
            if same and not found[place] and (any(words) or len(fields) > 1):
                found[place] = same[0]
                del left[same[0]]
    return found
