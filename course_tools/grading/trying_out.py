"""Runs an assignment's model answers and its untouched notebook, before it is released."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment, FileUse
from course_tools.grading.attempt import Attempt
from course_tools.grading.plan import model_reading, plan_for
from course_tools.grading.readings import Reading, notebooks_beside
from course_tools.grading.scoring import points_for
from course_tools.grading.submission import ONE_AT_A_TIME, mark
from course_tools.grading.visible import visible_verdicts
from course_tools.submissions.choose import Work


def watch_files(assignment: Assignment, confined: bool) -> FileUse:
    """Runs the model answers with and without the hidden tests, to see which files each opens."""
    files = assignment.data | assignment.private
    tests = {cell.key for cell in assignment.cells if cell.role == "test"}

    def opened(reading: Reading) -> frozenset[str]:
        beside: dict[str, Path | str] = {**files, **notebooks_beside(assignment, reading)}
        attempt = Attempt(assignment, beside, confined, tests, whole=True, watched=True)
        return frozenset(attempt.run(reading).opened)

    if not files:
        return FileUse()
    whole = model_reading(assignment)
    shown = [[c if c.filled else replace(c, source=c.released) for c in cells] for cells in whole]
    with ONE_AT_A_TIME:
        return FileUse(opened(shown), opened(whole))


def try_out(assignment: Assignment, confined: bool) -> list[str]:
    """Remarks on the tests."""
    theirs = {name: path for name, path in assignment.data.items() if name in assignment.editable}
    untouched = Work([notebook.cells for notebook in assignment.notebooks], files=theirs)
    with ONE_AT_A_TIME, marking(explain=False):
        plan = plan_for(assignment, confined)
        outcomes = mark(plan, untouched).outcomes
        outside = Attempt(assignment, plan.files, confined, (), plan.outside())
        strict = [
            key for key, t in outside.run(untouched.notebooks).tested.items() if t.ending.failed
        ]
    visible = visible_verdicts(assignment, Work(model_reading(assignment), files=theirs), confined)
    sound = [c.key for c in assignment.cells if c.role == "test" and c.key not in plan.unsound]
    lists = {
        "Without the hidden tests and their files, even the model answers fail": [
            key for key in sound if visible[key].outcome != "right"
        ],
        "An untouched notebook earns points in": [
            key
            for key, each in outcomes.items()
            if points_for(each.tested.cell, each.tested.ending, plan.model[key])
        ],
        "These cannot be judged outside the student's kernel, which could so cheat them": [
            key for key in sound if key in plan.ordinary and key not in strict
        ],
    }
    remarks = [f"{heading}: {', '.join(keys)}." for heading, keys in lists.items() if keys]
    return _unsound(plan.unsound) + remarks


def _unsound(tests: dict[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for key, why in tests.items():
        by_reason[why].append(key)
    lines = [f"Unsound: {', '.join(keys)}. {why}" for why, keys in by_reason.items()]
    advice = "Mend these in source/, or settle them once for the class in `course mark`."
    return lines and [*lines, advice]
