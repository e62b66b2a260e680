"""Runs an assignment's model answers and its untouched notebook, before it is released."""

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment
from course_tools.grading.attempt import Attempt
from course_tools.grading.plan import model_reading, plan_for
from course_tools.grading.rule import SHELL_COMMAND
from course_tools.grading.submission import ONE_AT_A_TIME, mark
from course_tools.grading.visible import visible_verdicts
from course_tools.submissions.choose import Work


def try_out(assignment: Assignment, confined: bool) -> list[str]:
    """Raises ModelFails, or returns remarks on the tests."""
    untouched = Work([notebook.cells for notebook in assignment.notebooks])
    with ONE_AT_A_TIME, marking(explain=False):
        plan = plan_for(assignment, confined)
        outcomes = mark(plan, untouched).outcomes
        outside = Attempt(assignment, plan.files, confined, (), plan.outside)
        strict = [
            key for key, t in outside.run(untouched.notebooks).tested.items() if t.ending.failed
        ]
    visible = visible_verdicts(assignment, Work(model_reading(assignment)), confined)
    tests = [cell for cell in assignment.cells if cell.role == "test"]
    lists = {
        "Without the hidden tests and their files, even the model answers fail": [
            key for key, verdict in visible.items() if verdict.outcome != "right"
        ],
        "An untouched notebook earns points in": [
            key for key, outcome in outcomes.items() if outcome.verdict.points
        ],
        "Shell commands are skipped during grading, in": [
            cell.key for cell in tests if SHELL_COMMAND.search(cell.source)
        ],
        "These cannot be judged outside the student's kernel, which could so cheat them": [
            cell.key for cell in tests if cell.key in plan.ordinary and cell.key not in strict
        ],
    }
    return [f"{heading}: {', '.join(keys)}." for heading, keys in lists.items() if keys]
