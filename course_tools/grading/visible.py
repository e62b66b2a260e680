"""Runs only the tests that a student was given, in a worker that never sees a hidden one."""

from collections.abc import Set
from dataclasses import replace
from pathlib import Path

from course_tools.assignments.assignment import Assignment
from course_tools.gradebook.record import Record, Verdict
from course_tools.grading.plan import Plan
from course_tools.grading.submission import ONE_AT_A_TIME, mark
from course_tools.grading.warming import warm_up
from course_tools.submissions.choose import Work, read_work


def visible_verdicts(
    assignment: Assignment, work: Work, confined: bool, skip: Set[str] = frozenset()
) -> dict[str, Verdict]:
    """What the tests that the student was given say. They all run inside the worker."""
    notebooks = [
        [replace(c, source=c.released) if c.role in ("test", "given") else c for c in cells]
        for cells in work.notebooks
    ]
    tests = {cell.key for cell in assignment.cells if cell.role == "test"}
    plan = Plan(assignment, confined, dict(assignment.data), tests - skip)
    with ONE_AT_A_TIME:
        result = mark(plan, replace(work, notebooks=notebooks))
    return {key: outcome.for_validate for key, outcome in result.outcomes.items()}


def explain_submission(
    assignment: Assignment, folder: Path, confined: bool, chosen: list[str], record: Record
) -> dict[str, Verdict]:
    warm_up(assignment, confined)
    stopped = {key for key, verdict in record.verdicts.items() if verdict.limit}
    wrong = {each.exercise for each in record.verdicts.values() if each.outcome == "wrong"}
    settled = {key for key, each in record.verdicts.items() if each.exercise not in wrong}
    stopped |= settled & {cell.key for cell in assignment.cells if cell.is_checked}
    try:
        return visible_verdicts(
            assignment, read_work(assignment, folder, chosen), confined, stopped
        )
    except RuntimeError:  # it crashes at random, and the short messages will do
        return {}
