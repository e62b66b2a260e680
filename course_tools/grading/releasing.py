"""Releases an assignment, once the model answers and the untouched notebook have been run."""

import re
from concurrent.futures import Executor

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment
from course_tools.assignments.handout import student_files, write_handout, write_release
from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.gradebook.cells import register
from course_tools.gradebook.editions import refuse_other_edition
from course_tools.gradebook.faults import noting_faults
from course_tools.grading.attempt import Attempt
from course_tools.grading.plan import plan_for
from course_tools.grading.pool import confined_if_possible
from course_tools.grading.submission import ONE_AT_A_TIME, mark
from course_tools.submissions.choose import Work

SHELL_COMMAND = re.compile(r"(?m)^\s*!(?!=)")


def release_assignment(
    course: Course, name: str, executor: Executor, drop_marks: bool = False, database: bool = True
) -> list[str]:
    """Returns what the instructor should be told. On an error, release/ stays as it was."""
    with course.lock():
        assignment = load_assignment(course, name)
        refuse_other_edition(course, assignment)
        files, withheld = student_files(course, name)
        with noting_faults(course, assignment):
            remarks = executor.submit(try_out, assignment, confined_if_possible()).result()
        if database:
            register(course, name, drop_marks)
        written = [write_release(course, name, files), write_handout(course, name, files)]
    folder, handout = (path.relative_to(course.root) for path in written)
    kept_back = [f"Kept back {file}: {why}." for file, why in withheld.items()]
    return [f"Wrote {folder} and {handout}", *(f"  {line}" for line in kept_back + remarks)]


def try_out(assignment: Assignment, confined: bool) -> list[str]:
    """Raises ModelFails, or returns remarks on the tests."""
    untouched = Work([notebook.cells for notebook in assignment.notebooks])
    with ONE_AT_A_TIME, marking(explain=False):
        plan = plan_for(assignment, confined)
        outcomes = mark(assignment, plan, untouched, confined, whole=False).outcomes
        outside = Attempt(assignment, plan.files, confined, (), plan.outside)
        strict = [
            key for key, t in outside.run(untouched.notebooks).tested.items() if t.ending.failed
        ]
    tests = [cell for cell in assignment.cells if cell.role == "test"]
    lists = {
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
