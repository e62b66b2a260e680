"""One submission, from its folder to all that is saved. This is the task given to an executor."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import needed, read_by, statements_in
from course_tools.errors import CourseError
from course_tools.gradebook.record import Doubt, Graded, Record
from course_tools.grading.markers_copy import markers_copy
from course_tools.grading.plan import Plan, plan_for
from course_tools.grading.rule import Ruling
from course_tools.submissions.choose import Work, read_work
from course_tools.submissions.folder import fingerprint_of_work
from course_tools.submissions.read import Unreadable

# The judge changes its process's folder, streams and random numbers, so two must not overlap.
ONE_AT_A_TIME = threading.Lock()
TRIES = 4


def grade_submission(
    assignment: Assignment, folder: Path, confined: bool, chosen: Sequence[str] = ()
) -> Graded:
    """`chosen` are files that a person picked, where several could be the student's notebook."""
    with ONE_AT_A_TIME, marking(explain=False):
        if not folder.is_dir():
            raise CourseError(
                f"A grading process cannot see {folder}. On a cluster, every worker needs the "
                "course's folder at that same path. Finished work is kept."
            )
        plan = plan_for(assignment, confined)
        work = fingerprint_of_work(folder, chosen)
        record = Record(assignment.fingerprint, work, assignment.edition, confined=confined)
        try:
            return _grade(plan, read_work(assignment, folder, chosen), record)
        except Unreadable as error:
            return Graded(replace(record, unreadable=str(error)))
        except CourseError:
            raise
        except Exception as error:
            return Graded(replace(record, failure=f"{error!r:.200}"))


def mark(plan: Plan, work: Work, whole: bool = False) -> Ruling:
    """A worker can be killed from outside, so a crash counts only if it comes again."""
    earlier = None
    for _ in range(TRIES):
        result = Ruling(plan, work, whole)
        if not any(result.crashes) or result.crashes == earlier:
            return result
        earlier = result.crashes
    raise RuntimeError("its worker kept dying, in a different place each time")


def _grade(plan: Plan, work: Work, record: Record) -> Graded:
    result = mark(plan, work, whole=True)
    cells = [cell for notebook in work.notebooks for cell in notebook]
    record.verdicts = {key: outcome.verdict for key, outcome in result.outcomes.items()}
    record.answers = {cell.key: cell.source.strip() for cell in cells if cell.role == "answer"}
    for outcome in result.outcomes.values():  # the copy that was marked
        if answer := outcome.tested.answer:
            record.answers[answer.key] = answer.whole.strip()
    record.doubts = [doubt for outcome in result.outcomes.values() for doubt in outcome.doubts]
    record.doubts += _doubts_about_files(work, record)
    record.repairs, record.remarks, record.other_files = work.notes, work.remarks, work.other_files
    record.enclosed = work.enclosed
    record.other_code = "\n\n".join(filter(None, map(_other_code, work.notebooks)))
    return Graded(record, markers_copy(plan.assignment, work.notebooks, result), work.blank)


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
    own = [each for each in statements_in(c for c in cells if c.role == "own") if each.binds]
    theirs = frozenset().union(*(cell.functions for cell in cells))
    wanted = read_by(statements_in(cell for cell in cells if own and cell.filled)) - theirs
    return "\n\n".join(each.text for each in needed(own, wanted, leave_alone=theirs))
