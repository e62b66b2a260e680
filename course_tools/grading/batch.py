"""A whole class: find what changed, grade it on all cores, save each result as it arrives."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field

from nbgrader.api import Gradebook, SubmittedNotebook
from tqdm import tqdm

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.assignments.assignment import Assignment
from course_tools.sandbox.confine import readable_paths, why_not_confinable
from course_tools.gradebook.penalties import Penalties, read_timestamp
from course_tools.assignments.source import load_assignment
from course_tools.grading.pool import cores, judges
from course_tools.gradebook.record import read_record
from course_tools.gradebook.saving import Saver, copy_bookkeeping
from course_tools.gradebook.results import Standing, each_standing, marks_by_student, submission_rows
from course_tools.grading.submission import Graded, grade_submission, tests_failed_by_model
from course_tools.gradebook.cells import register

OPT_OUT = "COURSE_UNCONFINED"
IN_FLIGHT = 64  # submissions handed to the executor at once, so memory does not grow with the class


@dataclass
class Summary:
    graded: list[str] = field(default_factory=list)  # in this run
    standings: list[Standing] = field(default_factory=list)
    suspect_tests: list[str] = field(default_factory=list)  # the model answers fail these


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
            master = load_assignment(course, assignment)
            register(course, assignment)
            summary = _grade_changed(executor, course, master, chosen, force, confined)
        with course.gradebook() as gradebook:
            for student in chosen:
                copy_bookkeeping(course, student, assignment)
            _update_lateness(course, gradebook, assignment)
            for standing in each_standing(course, gradebook, master):
                if record := standing.record:
                    record.verdicts, record.answers = {}, {}  # large, and not for the summary
                if standing.student in chosen:
                    summary.standings.append(standing)
    return summary


def _grade_changed(
    executor: Executor,
    course: Course,
    master: Assignment,
    chosen: set[str],
    force: bool,
    confined: bool,
) -> Summary:
    with course.gradebook() as gradebook:
        before = each_standing(course, gradebook, master)
        students = [s.student for s in before if s.student in chosen and (force or s.stale)]
        if not students:
            return Summary()
        saver = Saver(course, gradebook, master)
        try:
            self_check = executor.submit(tests_failed_by_model, master, confined)
            for student, graded in _grade(executor, course, master, students, confined):
                saver.save(student, graded)
            return Summary(students, suspect_tests=self_check.result())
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
    executor: Executor, course: Course, master: Assignment, students: list[str], confined: bool
) -> Iterator[tuple[str, Graded]]:
    queue = iter(students)
    running: dict[Future[Graded], str] = {}
    with tqdm(total=len(students), desc="Grading", unit=" submissions", disable=None) as progress:
        while True:
            for student in itertools.islice(queue, IN_FLIGHT - len(running)):
                folder = course.submitted(student, master.name)
                running[executor.submit(grade_submission, master, folder, confined)] = student
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
                progress.update()


def _update_lateness(course: Course, gradebook: Gradebook, assignment: str) -> None:
    """For everyone, since a due date or a person's mark may have changed with no regrade."""
    rows, marks = submission_rows(gradebook, assignment), marks_by_student(gradebook, assignment)
    penalties, by_id = Penalties(course), {}
    for student, row in rows.items():
        record = read_record(course.autograded(student, assignment))
        if record and not record.unreadable:  # or the time is not that of the work that was marked
            with contextlib.suppress(ValueError):  # the submission's standing reports this
                row.timestamp = (
                    read_timestamp(course.submitted(student, assignment)) or row.timestamp
                )
        by_id[row.id] = penalties.of(row, sum(mark.score for mark in marks[student]))
    for notebook in gradebook.db.query(SubmittedNotebook):
        if notebook.assignment_id in by_id:
            notebook.late_submission_penalty = by_id[notebook.assignment_id]
    gradebook.db.commit()
