"""The record of decisions as steps, each of which can be undone."""

from dataclasses import dataclass, field

from course_tools.gradebook.decisions import Decision, Kind, not_undone
from course_tools.marking.desk import Desk, Reply

SHOWN = 300  # decisions, in the class's history
THE_GRADERS = Kind.SCHEME, Kind.UNSOUND, Kind.EARLIER


@dataclass
class Entry:
    """The decisions that were made together."""

    decisions: list[Decision] = field(default_factory=list)
    undone_by: Decision | None = None

    @property
    def can_be_undone(self) -> bool:
        return self.decisions[0].kind not in THE_GRADERS


def steps_of(decisions: list[Decision]) -> list[Entry]:
    """Latest first. An undoing is shown on the step that it undid."""
    steps: dict[str, Entry] = {}
    for each in decisions:
        if each.kind != Kind.UNDO:
            steps.setdefault(each.step, Entry()).decisions.append(each)
    counts = {each.step for each in not_undone(decisions)}
    for each in decisions:
        if each.kind == Kind.UNDO and each.value in steps.keys() - counts:
            steps[each.value].undone_by = each
    return [*reversed(steps.values())]


def history_list(desk: Desk) -> Reply:
    return {"html": desk.html("history_list.html.j2")}


def show_history(desk: Desk, part: str) -> Reply:
    """`part` is "class" for the decisions about everyone, or else "latest"."""
    decisions = desk.book.decisions(student=[""]) if part == "class" else desk.book.decisions(SHOWN)
    labels = {student: each.label for student, each in desk.results().items()}
    steps = [each for each in steps_of(decisions) if each.decisions[0].kind != Kind.SCHEME]
    return {"html": desk.html("history.html.j2", steps=steps, labels=labels, part=part)}
