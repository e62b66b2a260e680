"""One submission, from its folder to all that is saved. This is the task given to an executor."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import needed, statements
from course_tools.errors import CourseError
from course_tools.gradebook.record import Doubt, Graded, Record
from course_tools.grading.autograded import autograded_notebooks
from course_tools.grading.plan import Plan, plan_for
from course_tools.grading.readings import notebooks_beside
from course_tools.grading.rule import Runs
from course_tools.submissions.choose import Work, read_work
from course_tools.submissions.folder import fingerprint_of_work
from course_tools.submissions.read import Unreadable

# The judge changes its process's folder, streams and random numbers, so two must not overlap.
ONE_AT_A_TIME = threading.Lock()
TRIES = 4


def grade_submission(
    assignment: Assignment, folder: Path, confined: bool, chosen: str = ""
) -> Graded:
    """`chosen` is the file that a person picked, where several could be the student's notebook."""
    with ONE_AT_A_TIME, marking(explain=False):
        if not folder.is_dir():
            raise CourseError(
                f"A grading process cannot see {folder}. On a cluster, every worker needs the "
                "course's folder at that same path. Finished work is kept."
            )
        plan = plan_for(assignment, confined)
        record = Record(
            assignment.fingerprint, fingerprint_of_work(folder, chosen), assignment.edition
        )
        record.confined = confined
        try:
            return _grade(assignment, plan, read_work(assignment, folder, chosen), record)
        except Unreadable as error:
            return Graded(replace(record, unreadable=str(error)))
        except CourseError:
            raise
        except Exception as error:  # with no fingerprint of the work, the next run tries again
            return Graded(
                replace(record, work="", unreadable=f"the grader failed ({error!r:.200})")
            )


def mark(assignment: Assignment, plan: Plan, work: Work, confined: bool, whole: bool) -> Runs:
    """A worker can be killed from outside, so a crash counts only if it comes again."""
    files = {**work.files, **notebooks_beside(assignment, work.notebooks), **plan.files}
    earlier = None
    for _ in range(TRIES):
        result = Runs(assignment, plan, work.notebooks, files, confined, whole)
        if not any(result.crashes) or result.crashes == earlier:
            return result
        earlier = result.crashes
    raise RuntimeError("its worker kept dying, in a different place each time")


def _grade(assignment: Assignment, plan: Plan, work: Work, record: Record) -> Graded:
    result = mark(assignment, plan, work, record.confined, whole=True)
    cells = [cell for notebook in work.notebooks for cell in notebook]
    record.verdicts = {key: outcome.verdict for key, outcome in result.outcomes.items()}
    record.answers = {cell.key: cell.source.strip() for cell in cells if cell.role == "answer"}
    for outcome in result.outcomes.values():  # the copy that was marked
        if answer := outcome.tested.answer:
            record.answers[answer.key] = answer.whole.strip()
    record.doubts = [doubt for outcome in result.outcomes.values() for doubt in outcome.doubts]
    record.doubts += _doubts_about_files(work, record)
    record.repairs, record.remarks, record.other_files = work.notes, work.remarks, work.other_files
    record.other_code = "\n\n".join(filter(None, map(_other_code, work.notebooks)))
    return Graded(record, autograded_notebooks(assignment, work.notebooks, result), work.blank)


def _doubts_about_files(work: Work, record: Record) -> Iterator[Doubt]:
    """They hold the notebook's first cell that lacks its points, if there is one."""
    for cells, doubts in zip(work.notebooks, work.doubts, strict=True):
        failed = [
            c.key for c in cells if c.role == "test" and record.verdicts[c.key].outcome != "right"
        ]
        failed += [c.key for c in cells if c.carries_points and c.key in work.blank]
        yield from (Doubt("files", failed[0], text, files) for text, files in doubts if failed)


def _other_code(cells: list[Cell]) -> str:
    """The statements in the student's own cells that their answers use."""
    code = [cell for cell in cells if cell.type == "code"]
    own = [each for cell in code if cell.role == "own" for each in statements(cell.source)]
    answers = (
        [each for cell in code if cell.filled for each in statements(cell.source)] if own else []
    )
    theirs = frozenset().union(*(cell.functions for cell in code))
    wanted = frozenset().union(*(each.reads for each in answers)) - theirs
    kept = needed([each for each in own if each.binds], wanted, leave_alone=theirs)
    return "\n\n".join(each.text for each in own if each in kept)
