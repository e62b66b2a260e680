"""Whom a new mark or comment is for, when several students handed in the same work."""

from dataclasses import dataclass

from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Kind
from course_tools.gradebook.result import Result


@dataclass(frozen=True)
class Reach:
    students: list[str]
    shared: bool  # it is the group's, and so it is also for anyone who joins them


def reach(step: Step, seen: str, kind: Kind, cell: str, together: bool) -> Reach:
    """A change never replaces what the marker did not see, or what is one member's own.

    Where every member's is their own, as after marking in Formgrader, those that agree go together.
    """
    partners = step.facts[seen].partners
    group = [step.results[each] for each in [seen, *partners] if each in step.results]
    group = [each for each in group if each.record and (together or each.student == seen)]
    own = [each for each in group if (kind, cell) in each.own]
    is_own = (kind, cell) in step.results[seen].own
    if len(own) < len(group):
        group = group[:1] if is_own else [each for each in group if (kind, cell) not in each.own]
    shown = _value(step.results[seen], kind, cell)
    students = [
        each.student
        for each in group
        if _value(each, kind, cell) in ([shown] if is_own else [shown, None])
    ]
    return Reach(students, set(partners) <= set(students) or (together and not is_own))


def _value(result: Result, kind: Kind, cell: str) -> object:
    """None unless a person has given one."""
    if kind == Kind.COMMENT:
        return result.said[cell].decision.value if cell in result.said else None
    return result.cells[cell].points if result.cells[cell].decision else None
