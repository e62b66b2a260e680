"""A whole class: find what changed, grade it on all cores, save each result as it arrives."""

import contextlib
from collections.abc import Collection
from concurrent.futures import Executor
from dataclasses import dataclass, field
from importlib.util import find_spec

from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.book import Book
from course_tools.gradebook.cells import register
from course_tools.gradebook.editions import refuse_other_edition
from course_tools.gradebook.people import due_date
from course_tools.gradebook.result import Result
from course_tools.gradebook.saving import Saver, this_grader
from course_tools.gradebook.upgrade import upgrade
from course_tools.grading.confinement import opted_out, require_confinement
from course_tools.grading.pool import in_turn, judges
from course_tools.grading.submission import grade_submission
from course_tools.submissions.collection import read_collection, write_collection
from course_tools.submissions.folder import copy_receipts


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
    if confined := not opted_out(unconfined):
        require_confinement(course.root)
    chosen = set(course.students(assignment) if students is None else students)
    if not chosen:
        raise CourseError(
            f"Nothing has been handed in for {assignment}. "
            "Collect it first, with `course collect` or `nbgrader collect`."
        )
    with course.lock():
        upgrade(course, assignment)
        collection, due = read_collection(course, assignment), due_date(course, assignment)
        if collection.unfinished:
            raise CourseError(f"`course collect {assignment}` was stopped part-way. Run it again.")
        if due and collection.count_from(str(due)):
            write_collection(course, assignment, collection)
        pool = judges(len(chosen), unconfined)
        with contextlib.nullcontext(executor) if executor else pool as executor:
            source = load_assignment(course, assignment)
            refuse_other_edition(course, source)
            register(course, source)
            book = Book(course, source)
            results = book.results(sorted(chosen))
            to_grade = [each for each, result in results.items() if force or _is_due(book, result)]
            saver, tasks = Saver(book), tasks_for(book, to_grade, confined)
            for student, graded in in_turn(executor, grade_submission, tasks, "Grading"):
                saver.save(student, graded)
        for student in chosen:
            folders = course.submitted(student, assignment), course.autograded(student, assignment)
            copy_receipts(*folders)
        results |= book.results(to_grade)
    return Summary(to_grade, list(results.values()))


def _is_due(book: Book, result: Result) -> bool:
    if result.stale or result.record is None or result.record.grader != this_grader():
        return True
    folder = book.course.autograded(result.student, book.name)
    copies = [folder / f"{notebook.name}.ipynb" for notebook in book.assignment.notebooks]
    if result.record.was_read and not all(path.is_file() for path in copies):
        return True
    return any(doubt.package and find_spec(doubt.package) for doubt in result.record.doubts)


def tasks_for(book: Book, students: Collection[str], confined: bool) -> dict[str, tuple]:
    """By student, the arguments of `grade_submission`."""
    chosen = book.choices(students)
    folders = {student: book.course.submitted(student, book.name) for student in students}
    return {s: (book.assignment, at, confined, chosen.get(s, [])) for s, at in folders.items()}
