"""Whom a new mark or comment is for, when several students handed in the same work."""

from dataclasses import dataclass

from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Kind
from course_tools.gradebook.result import Result


@dataclass(frozen=True)
class Reach:
    students: list[str]
    group: list[str]  # see `Decision.group`


def reach(step: Step, seen: str, kind: Kind, cell: str, together: bool) -> Reach:
    """A change to the group's leaves a member's own alone, and the other way round.

    Where every member's is their own, as after marking in Formgrader, those that agree go together.
    """
    everyone = step.facts[seen].group
    members = [step.results[each] for each in everyone if each in step.results and together]
    members = [each for each in members if each.record] or [step.results[seen]]
    own = [each.student for each in members if (kind, cell) in each.own]
    if seen not in own:
        students = [each.student for each in members if each.student not in own]
        return Reach(students, everyone if together or students == everyone else [])
    if len(own) < len(members):
        return Reach([seen], [])
    shown = _value(step.results[seen], kind, cell)
    students = [each.student for each in members if _value(each, kind, cell) == shown]
    return Reach(students, everyone if students == everyone else [])


def _value(result: Result, kind: Kind, cell: str) -> object:
    if kind == Kind.COMMENT:
        return result.said[cell].decision.value if cell in result.said else None
    return result.cells[cell].points
