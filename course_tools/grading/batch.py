"""A whole class: find what changed, grade it on all cores, save each result as it arrives."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field

from tqdm import tqdm

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.cells import register
from course_tools.gradebook.editions import refuse_other_edition
from course_tools.gradebook.penalties import store_penalties, store_times
from course_tools.gradebook.reading import class_results
from course_tools.gradebook.record import FORMAT, Graded
from course_tools.gradebook.result import Result
from course_tools.gradebook.saving import Saver
from course_tools.grading.pool import cores, judges
from course_tools.grading.submission import grade_submission, tests_failed_by_model
from course_tools.sandbox.confine import readable_paths, why_not_confinable
from course_tools.submissions.collection import read_collection
from course_tools.submissions.folder import copy_receipts

OPT_OUT = "COURSE_UNCONFINED"
IN_FLIGHT = 64  # submissions handed to the executor at once, so memory does not grow with the class


@dataclass
class Summary:
    graded: list[str] = field(default_factory=list)  # in this run
    results: list[Result] = field(default_factory=list)


def grade_class(
    course: Course,
    assignment: str,
    unconfined: bool = False,
    *,
    students: list[str] | None = None,
    force: bool = False,
    executor: Executor | None = None,
) -> Summary:
    """Grade the submissions that changed. `executor` must run its tasks in separate processes."""
    confined = not (unconfined or os.environ.get(OPT_OUT) == "1")
    if confined:
        _require_confinement(course)
    chosen = set(course.students(assignment) if students is None else students)
    if not chosen:
        raise CourseError(
            f"Nothing has been handed in for {assignment}. "
            "Collect it first, with `course collect` or `nbgrader collect`."
        )
    with course.lock():
        pool = judges(min(cores(), len(chosen)), confined)
        with contextlib.nullcontext(executor) if executor else pool as executor:
            source = load_assignment(course, assignment)
            refuse_other_edition(course, source)
            before = class_results(course, source, sorted(chosen))
            to_grade = [each for each, result in before.items() if force or _is_due(result)]
            if to_grade:
                _grade_and_save(executor, course, source, to_grade, confined)
        for student in chosen:
            folders = course.submitted(student, assignment), course.autograded(student, assignment)
            copy_receipts(*folders)
        store_times(course, assignment)
        results = class_results(course, source, sorted(chosen))
        store_penalties(course, assignment, results)
    return Summary(to_grade, list(results.values()))


def _is_due(result: Result) -> bool:
    return result.stale or (result.record is not None and result.record.format < FORMAT)


def _grade_and_save(
    executor: Executor, course: Course, source: Assignment, students: list[str], confined: bool
) -> None:
    try:
        if failed := executor.submit(tests_failed_by_model, source, confined).result():
            raise CourseError(
                f"The model answers fail {', '.join(failed)}, so nothing was graded. Mend the "
                'source notebook. After an upgrade, see "Upgrade steps" in CHANGELOG.md.'
            )
        register(course, source.name)
        with course.gradebook() as gradebook:
            saver = Saver(course, gradebook, source)
            for student, graded in _grade(executor, course, source, students, confined):
                saver.save(student, graded)
    except BrokenExecutor as error:
        raise CourseError(
            "A grading process was killed. Run the command again; finished work is kept."
        ) from error


def _require_confinement(course: Course) -> None:
    reason = why_not_confinable()
    if not reason:
        folder = course.root.resolve()
        around = [path for path in readable_paths() if folder.is_relative_to(path)]
        reason = f"the course lies inside {around[0]}, which Python must read" if around else ""
    if reason:
        raise CourseError(
            f"Students' code cannot be confined: {reason}. Grade on a current Linux, such as "
            "a virtual machine, or, only if you trust every submission with "
            f"your files, opt out with `course grade --unconfined` ({OPT_OUT}=1 for nbgrader)."
        )


def _grade(
    executor: Executor, course: Course, source: Assignment, students: list[str], confined: bool
) -> Iterator[tuple[str, Graded]]:
    queue, chosen = iter(students), read_collection(course, source.name).chosen
    running: dict[Future[Graded], str] = {}
    with tqdm(total=len(students), desc="Grading", unit=" submissions", disable=None) as progress:
        while True:
            for student in itertools.islice(queue, IN_FLIGHT - len(running)):
                folder = course.submitted(student, source.name)
                task = source, folder, confined, chosen.get(student, "")
                running[executor.submit(grade_submission, *task)] = student
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
                progress.update()
