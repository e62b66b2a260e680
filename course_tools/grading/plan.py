"""Runs the model answers, to see that the tests are sound and which can be judged outside."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.mentions import mention
from course_tools.errors import CourseError, ModelFails
from course_tools.grading.attempt import Attempt, Tested
from course_tools.grading.judge import Judge
from course_tools.grading.judges_folder import JudgesFolder
from course_tools.grading.readings import Reading, notebooks_beside
from course_tools.grading.verdicts import is_no_credit, points_for
from course_tools.sandbox import launch


@dataclass
class Plan:
    """How each test of an assignment is marked."""

    assignment: Assignment
    confined: bool
    files: dict[str, Path | str]  # what a worker's folder starts with
    ordinary: set[str]  # run inside the worker
    checked: Judge | None = None  # for the `require` cells, which never enter it
    outside: Judge | None = None  # for the ordinary tests that the model answers pass outside too
    not_credit: set[str] | None = None  # the number on their last line is no mark, if that is known


_plans: dict[tuple[object, ...], Plan] = {}


def plan_for(assignment: Assignment, confined: bool) -> Plan:
    """Each process works this out for itself, which also shows that it has all that it needs."""
    key = assignment.fingerprint, assignment.folder, confined
    if key not in _plans:
        if not assignment.folder.is_dir():
            raise CourseError(f"A grading process cannot see {assignment.folder}.")
        _plans.clear()
        _plans[key] = _work_out(assignment, confined)
    return dataclasses.replace(_plans[key], assignment=assignment)


def model_reading(assignment: Assignment) -> Reading:
    return [
        [dataclasses.replace(c, source=c.model, filled=True) if c.model else c for c in each.cells]
        for each in assignment.notebooks
    ]


def _work_out(assignment: Assignment, confined: bool) -> Plan:
    tests = {cell.key: cell for cell in assignment.cells if cell.role == "test"}
    ordinary = {key for key, cell in tests.items() if not cell.is_checked}
    home = launch.warm_parent(confined).home if launch.CAN_FORK else None
    folder = JudgesFolder(assignment.name, assignment.data | assignment.private, home)

    def judge(keys: set[str]) -> Judge | None:
        return Judge(assignment, keys, folder) if keys else None

    checked = judge(tests.keys() - ordinary)
    given: dict[str, Path | str] = dict(assignment.data)
    if any(mention(name, tests[key].source) for name in assignment.private for key in ordinary):
        given |= assignment.private
    reading = model_reading(assignment)
    files = given | notebooks_beside(assignment, reading)

    for _ in range(3):  # a worker may be killed from outside
        first = Attempt(assignment, files, confined, ordinary, checked, list_modules=True)
        if not first.run(reading).session.crashes:
            break
    if launch.CAN_FORK:
        launch.warm_parent(confined).preload(first.modules)
    not_credit = {key for key, each in first.tested.items() if is_no_credit(each)}

    def passes(tested: Tested) -> bool:
        counts = tested.cell.key not in not_credit
        return points_for(tested.cell, tested.ending, counts) == tested.cell.points

    if failed := [each for each in first.tested.values() if not passes(each)]:
        raise _model_fails(assignment, failed)

    def judged_outside(keys: set[str]) -> set[str]:
        """A test that makes very many calls is too slow across the pipe."""
        run = Attempt(assignment, files, confined, (), judge(keys)).run(reading)
        quick = {key for key in keys if run.tested[key].seconds < 2 + 3 * first.tested[key].seconds}
        return {key for key in quick if passes(run.tested[key])}

    outside = ordinary
    while outside and (passed := judged_outside(outside)) != outside:
        outside = passed  # leaving one test out can take from the next a name that it needs
    return Plan(assignment, confined, given, ordinary, checked, judge(outside), not_credit)


def _model_fails(assignment: Assignment, failed: list[Tested]) -> ModelFails:
    lines = [f"The model answers of {assignment.name} fail these tests:"]
    for tested in failed:
        why = tested.ending.summary(assignment.limits)
        if not tested.ending.failed:
            why += f", which counts as that many of its {tested.cell.points:g} points"
        lines.append(f"  {tested.cell.key}: {why}")
    if failed[0].earlier:
        lines.append(f"An earlier cell failed: {failed[0].earlier[0].summary(assignment.limits)}")
    lines.append("Mend the notebook in source/ and run the command again.")
    error = ModelFails("\n".join(lines))
    error.tests = tuple(tested.cell.key for tested in failed)
    return error
