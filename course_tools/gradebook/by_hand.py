"""Turns what a person says into decisions, each on the basis of what they were shown."""

from collections.abc import Collection
from datetime import timedelta

from course_tools.errors import CourseError
from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Absent, Decision, Given, Kind, Settlement, short_digest
from course_tools.gradebook.final import (
    VERY_LATE,
    basis_of_answer,
    basis_of_move,
    basis_of_settlement,
    basis_of_time,
)
from course_tools.gradebook.groups import reach
from course_tools.gradebook.result import Result


class Overtaken(CourseError):
    def __init__(self) -> None:
        super().__init__("This changed after you opened it, so nothing was saved.")


def version_of(result: Result) -> str:
    """It differs if anything that a person decides on has changed since they were shown it."""
    cells = [
        (key, mark.basis, mark.points, mark.extra, mark.wait) for key, mark in result.cells.items()
    ]
    said = [(key, each.decision.value) for key, each in sorted(result.said.items())]
    return short_digest(cells, said, result.waiting, result.handed_in_at, result.extension)


def give_mark(step: Step, student: str, cell: str, given: Given, together: bool = False) -> None:
    """`together` gives it to their partners in the step too."""
    asked = step.terms.facts.asked
    if cell not in _graded(step, student).cells:
        raise CourseError(f"The assignment no longer has the cell {cell}. Reload the page.")
    if given.points is not None and not 0 <= given.points <= asked.points[cell]:
        raise CourseError(
            f"{given.points:g} is not a mark between 0 and {asked.points[cell]:g}, for {cell}."
        )
    to = reach(step, student, Kind.MARK, cell, together)
    for each in to.students:
        result = step.results[each]
        seen = result.cells[cell].basis, result.answers.get(asked.question_of[cell], "")
        step.new.append(Decision(Kind.MARK, each, cell, vars(given), *seen, group=to.group))


def give_points(
    step: Step, student: str, cell: str, points: float | None, together: bool = False
) -> None:
    """The same points again confirm a mark as it was given, ticks and all."""
    result = _graded(step, student)
    mark, given = result.cells.get(cell), Given(points)
    if mark and mark.given and mark.by_hand and points == mark.points:
        if ticks := mark.given.ticks:
            given = ticked(step, cell, [item for item in ticks if ticks[item]], points)
    elif mark and points == mark.automatic and result.record and result.record.was_read:
        given = Given(points, accepted=True)
    give_mark(step, student, cell, given, together)


def ticked(step: Step, cell: str, items: Collection[str] | None, typed: float | None) -> Given:
    """`items` are those that were met, if any were used. `typed` takes the place of their sum."""
    criteria = step.terms.criteria[cell]
    if items is None or not criteria.now:
        return Given(typed)
    ticks = {each.id: each.id in items for each in criteria.now}
    earned = criteria.add_up(sorted(ticks.keys() & items), step.terms.facts.asked.points[cell])
    points = earned if typed is None else typed
    return Given(points, ticks=ticks, adjustment=round(points - earned, 9))


def give_extra(step: Step, student: str, cell: str, points: float | None) -> None:
    basis = _graded(step, student).cells[cell].basis
    step.new.append(Decision(Kind.EXTRA, student, cell, points or None, basis))


def give_comment(
    step: Step, student: str, question: str, text: str, together: bool = False
) -> None:
    _graded(step, student)
    to = reach(step, student, Kind.COMMENT, question, together)
    for each in to.students:
        basis = basis_of_answer(step.results[each].record, question)
        step.new.append(Decision(Kind.COMMENT, each, question, text.strip(), basis, group=to.group))


def say_how_late(step: Step, student: str, late_by: timedelta, together: bool = False) -> None:
    """`late_by` counts from the class's due date. It holds until the student hands in again."""
    if (due := step.terms.facts.due) is None:
        raise CourseError("The assignment has no due date to count from. Set one first.")
    time, basis = due + _checked(late_by), basis_of_time(step.facts[student])
    group = step.facts[student].group if together else []
    step.new.append(Decision(Kind.TIME, student, "", str(time), basis, group=group))


def grant_extension(step: Step, student: str, extra: timedelta) -> None:
    """It replaces any earlier extension, so a length of 0 takes one away."""
    step.new.append(Decision(Kind.EXTENSION, student, "", _checked(extra).total_seconds()))


def confirm_move(step: Step, student: str) -> None:
    facts = step.facts[student]
    step.new.append(Decision(Kind.MOVE, student, "", facts.moves[-1], basis_of_move(facts)))


def settle_absence(step: Step, student: str, how: Absent) -> None:
    if not step.results[student].absent:
        raise CourseError(f"{step.results[student].label} has handed in since. Nothing was saved.")
    step.new.append(Decision(Kind.ABSENT, student, "", how))


def settle_test(step: Step, test: str, settlement: Settlement) -> None:
    basis = basis_of_settlement(step.terms.facts.asked, test)
    step.new.append(Decision(Kind.SETTLEMENT, "", test, settlement, basis))


def set_item_points(step: Step, cell: str, item: str, points: float) -> None:
    """They hold until the item's points change in source/."""
    out_of = step.terms.facts.asked.points[cell]
    if not abs(points) <= out_of:
        raise CourseError(f"An item is worth between -{out_of:g} and {out_of:g} points.")
    for each in step.terms.criteria[cell].now:
        if each.id == item and each.points != points:
            basis = {"item": item, "points": each.item.points}
            step.new.append(Decision(Kind.ITEM, "", cell, points, basis))


def _graded(step: Step, student: str) -> Result:
    if (result := step.results[student]).record is None:
        raise CourseError(f"The work of {result.label} has not been graded. Grade it first.")
    return result


def _checked(length: timedelta) -> timedelta:
    if not 0 <= length.total_seconds() <= VERY_LATE:
        raise CourseError("Give a length of time between 0 and ten years.")
    return length
