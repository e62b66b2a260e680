"""One submission, from its folder to all that is saved. This is the task given to an executor."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from course_lib.checker import marking
from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import changed_by, needed, read_by, statements_in
from course_tools.errors import CourseError
from course_tools.files import digest
from course_tools.gradebook.record import Doubt, Graded, Record
from course_tools.grading.dependence import UNSEEN_EFFECT, code_of, is_theirs, with_sources
from course_tools.grading.markers_copy import markers_copy
from course_tools.grading.plan import Plan, plan_for
from course_tools.grading.rule import Ruling, rule_on
from course_tools.submissions.choose import Work, read_work
from course_tools.submissions.folder import fingerprint_of_work
from course_tools.submissions.read import Unreadable

# The judge changes its process's folder, streams and random numbers, so two must not overlap.
ONE_AT_A_TIME = threading.Lock()
TRIES = 4
WRONG_FILE = "The notebook that was graded may not be the right one"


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
        result = rule_on(plan, work, whole)
        if not any(result.crashes) or result.crashes == earlier:
            return result
        earlier = result.crashes
    raise RuntimeError("its worker kept dying, in a different place each time")


def _grade(plan: Plan, work: Work, record: Record) -> Graded:
    result = mark(plan, work, whole=True)
    cells = [cell for notebook in work.notebooks for cell in notebook]
    record.verdicts = {key: outcome.verdict for key, outcome in result.outcomes.items()}
    record.answers = {cell.key: cell.source.strip() for cell in cells if cell.role == "answer"}
    record.unsound = plan.unsound
    record.doubts = [doubt for outcome in result.outcomes.values() for doubt in outcome.doubts]
    record.doubts += _doubts_about_files(work, record)
    record.repairs, record.remarks, record.other_files = work.notes, work.remarks, work.other_files
    record.enclosed = work.enclosed
    record.uses = {key: used for each in work.notebooks for key, used in _uses(each)}
    record.other_code = "\n\n".join(filter(None, map(_other_code, work.notebooks)))
    return Graded(record, markers_copy(plan.assignment, work.notebooks, result), work.blank)


def _doubts_about_files(work: Work, record: Record) -> Iterator[Doubt]:
    """If it may be the wrong file, every cell waits that lacks its points or could have others.
    A test waits with those that a person marks, so that marking them does not settle the file."""
    for cells, doubts in zip(work.notebooks, work.doubts, strict=True):
        tests = [c.key for c in cells if c.role == "test" and c.points]
        failed = [key for key in tests if record.verdicts[key].outcome != "right"]
        unsure = [c for c in cells if c.key in work.contested or (c.points and c.key in work.blank)]
        failed = failed or tests[: bool(unsure)]
        failed += [c.key for c in unsure if c.points]
        for text, files in doubts:
            yield from (Doubt("files", key, text, files, cause=WRONG_FILE) for key in failed)


def _uses(cells: list[Cell]) -> Iterator[tuple[str, str]]:
    """For each code answer, a fingerprint of the student's other cells that it may depend on."""
    theirs = [(cell, code_of([cell])) for cell in cells if is_theirs(cell)]
    for answer in (cell for cell in cells if cell.role == "answer" and cell.type == "code"):
        others = [(c, code) for c, code in theirs if c.slot < answer.slot]  # own cells have -1
        asked = {*re.findall(r"\w+", answer.source), *answer.functions, *answer.variables}
        names = with_sources(asked, [each for _, code in others for each in code])
        used = [
            cell.edited or cell.source
            for cell, code in others
            if changed_by(code) & names or UNSEEN_EFFECT.search(cell.edited or cell.source)
        ]
        yield answer.key, digest(ascii(used), {}) if used else ""


def _other_code(cells: list[Cell]) -> str:
    """The statements in the student's own cells that their answers use."""
    own = [
        each
        for each in statements_in(c for c in cells if c.role == "own" and not c.is_stub)
        if each.binds
    ]
    theirs = frozenset().union(*(cell.functions for cell in cells))
    wanted = read_by(statements_in(cell for cell in cells if own and cell.filled)) - theirs
    return "\n\n".join(each.text for each in needed(own, wanted, leave_alone=theirs))
