"""Full explanations for feedback, from a worker that never sees a hidden test or input.

This is left until the pages are made, so the search for a faulty line costs grading no time.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice

import click

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.record import Record, Verdict, write_record
from course_tools.gradebook.result import Result
from course_tools.grading.batch import tasks_for
from course_tools.grading.confinement import confined_if_possible, opted_out
from course_tools.grading.pool import in_turn, judges
from course_tools.grading.visible import explain_submission

CANNOT_RUN = (
    "Students' code cannot be confined here, so their mistakes get only short messages. For full "
    "explanations, run this command where you graded."
)


def explain_class(course: Course, name: str) -> None:
    with course.lock():
        assignment = load_assignment(course, name)
        list(as_explained(course, assignment, class_results(course, assignment)))


def as_explained(
    course: Course,
    assignment: Assignment,
    results: dict[str, Result],
    executor: Executor | None = None,
) -> Iterator[str]:
    """Each student, as soon as their result holds its explanations. Call it under the course's
    lock. Where students' code cannot be run, they keep the short messages from grading."""
    confined = confined_if_possible()
    records = {
        student: result.record
        for student, result in results.items()
        if result.record and not (result.stale or result.unreadable)
        if _lacks_explanation(result.record)
    }
    if not (confined or opted_out()) and any(record.confined for record in records.values()):
        click.echo(CANNOT_RUN, err=True)
        records = {student: each for student, each in records.items() if not each.confined}
    others = (student for student in results if student not in records)
    if records:
        tasks = tasks_for(Book(course, assignment), records, confined)
        tasks = {student: (*task, records[student]) for student, task in tasks.items()}
        with nullcontext(executor) if executor else judges(len(tasks)) as executor:
            for student, visible in in_turn(executor, explain_submission, tasks, "Explaining"):
                add_explanations(records[student], visible)
                write_record(course.autograded(student, assignment.name), records[student])
                yield from [student, *islice(others, 2)]  # while the judges are busy
    yield from others


def _lacks_explanation(record: Record) -> bool:
    wrong = [v for v in record.verdicts.values() if v.outcome == "wrong" and not v.limit]
    return not record.explained and any(verdict.terse or verdict.section for verdict in wrong)


def add_explanations(record: Record, visible: dict[str, Verdict]) -> None:
    """Points never change here. A checked test that has only the terse message borrows the
    explanation of a visible test of its exercise."""
    wrong = {key: each for key, each in visible.items() if each.outcome == "wrong"}
    by_exercise = {each.exercise: each for each in reversed(wrong.values())}
    for key, verdict in record.verdicts.items():
        borrows = verdict.terse and verdict.section
        better = wrong.get(key) or (by_exercise.get(verdict.exercise) if borrows else None)
        if better and verdict.outcome == "wrong" and not verdict.limit:
            record.verdicts[key] = replace(better, points=verdict.points)
    record.explained = True
