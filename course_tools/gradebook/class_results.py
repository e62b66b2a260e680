"""Works out each student's `Result` from the gradebook, the records and submitted/."""

from collections.abc import Collection, Iterator
from typing import Any

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.editions import SameTests, assignment_of_class, fingerprint_of_questions
from course_tools.gradebook.faults import failed_by_model
from course_tools.gradebook.marking_tables import decisions, settled_by_hand
from course_tools.gradebook.penalties import Lateness
from course_tools.gradebook.people import enrolled
from course_tools.gradebook.queries import comment_rows, grade_rows, submission_rows
from course_tools.gradebook.record import Record, read_record
from course_tools.gradebook.result import Result, Wait, Why
from course_tools.submissions.collection import label, read_collection


def class_results(
    course: Course, assignment: Assignment | str, students: Collection[str] | None = None
) -> dict[str, Result]:
    """By id, for `students` or else for everyone who has a folder in submitted/."""
    if isinstance(assignment, str):
        assignment = assignment_of_class(course, assignment)
    name, people = assignment.name, enrolled(course)
    tests = fingerprint_of_questions(assignment)
    collection, same_tests = read_collection(course, name), SameTests(course, assignment)
    lateness, results = Lateness(course, name, collection), {}
    faults = failed_by_model(course, assignment)
    with course.gradebook() as gradebook:
        grades, comments = grade_rows(gradebook, assignment), comment_rows(gradebook, assignment)
        rows, settled = submission_rows(gradebook, name), decisions(gradebook, name)
        for student in course.students(name) if students is None else students:
            record = read_record(course.autograded(student, name))
            called = people[student].name if student in people else student
            result = results[student] = Result(student, called, assignment.points, record)
            _add_marks(result, grades[student], comments[student])
            result.handed_in_at = rows[student].timestamp if student in rows else None
            work = collection.fingerprint(student, course.submitted(student, name))
            is_settled = student in rows and settled_by_hand(student, work, tests) in settled
            is_current = record and record.work == work and same_tests(student, record)
            if faults and (not is_current or _was_misled(result, faults)):
                result.waiting = [Wait(Why.MODEL_FAILS, detail=", ".join(faults))]
            elif record is None:
                result.waiting = [Wait(Why.NOT_GRADED)]
            elif result.unreadable and is_settled:
                result.waiting = [*_waits_for_a_person(assignment, record, grades[student])]
                lateness.apply(result, rows[student])
            elif record.failure:
                result.waiting = [Wait(Why.GRADER_FAILED, detail=record.failure)]
            elif is_current and record.unreadable:
                why = Why.UNREADABLE_AGAIN if result.marks else Why.UNREADABLE
                result.waiting = [Wait(why, detail=record.unreadable)]
            elif is_current and _is_whole(course, assignment, student, record, grades[student]):
                result.waiting = [*_waits_for_a_person(assignment, record, grades[student])]
                lateness.apply(result, rows[student])
            else:
                result.waiting = [Wait(Why.CHANGED)]
    return results


def graded_results(course: Course, assignment: Assignment) -> dict[str, Result]:
    """As `class_results`, for a page that makes no sense before grading."""
    results = class_results(course, assignment)
    if not any(result.marks or result.unreadable for result in results.values()):
        step = f"course grade {assignment.name}"
        if faults := ", ".join(failed_by_model(course, assignment)):
            raise CourseError(f"The model answers fail {faults}. Mend them, then run `{step}`.")
        raise CourseError(f"Nothing has been graded yet. Run `{step}` first.")
    return results


def absent_students(course: Course, assignment: str) -> list[str]:
    """The labels of those who handed nothing in."""
    people, collection = enrolled(course), read_collection(course, assignment)
    # The gradebook also keeps those who have left, so this assignment's roster comes first.
    absent = collection.missing if collection.names else people.keys() - course.students(assignment)
    return sorted(label(each, people[each].name if each in people else each) for each in absent)


def _was_misled(result: Result, faults: list[str]) -> bool:
    """Version 1.0 gave marks from a test that the model answers fail."""
    failed = {key for key, verdict in result.verdicts.items() if verdict.outcome != "right"}
    return bool(result.record and result.record.format == 1 and failed.intersection(faults))


def _add_marks(result: Result, grades: dict[str, Any], comments: dict[str, Any]) -> None:
    result.by_hand = {key for key, row in grades.items() if row.manual_score is not None}
    given = [
        key for key, row in grades.items() if row.auto_score is not None or key in result.by_hand
    ]
    result.marks = {key: grades[key].score for key in given}
    result.comments = {k: row.manual_comment for k, row in comments.items() if row.manual_comment}


def _is_whole(
    course: Course, assignment: Assignment, student: str, record: Record, grades: dict[str, Any]
) -> bool:
    """Whether the gradebook and autograded/ still hold what the record says."""
    folder = course.autograded(student, assignment.name)
    return (
        grades.keys() == {cell.key for cell in assignment.cells if cell.carries_points}
        and all(
            k in grades and grades[k].auto_score == v.points for k, v in record.verdicts.items()
        )
        and all((folder / f"{each.name}.ipynb").is_file() for each in assignment.notebooks)
    )


def _waits_for_a_person(
    assignment: Assignment, record: Record, grades: dict[str, Any]
) -> Iterator[Wait]:
    latest = {entry["cell"]: entry for entry in record.superseded}
    for cell in (cell for cell in assignment.cells if cell.carries_points):
        key, row = cell.key, grades[cell.key]
        if row.manual_score is not None:
            if row.needs_manual_grade:
                entry = latest.get(key)
                is_cause = entry and entry.get("out_of", cell.points) == cell.points
                why = latest[key].get("cause", Why.RESUBMITTED) if is_cause else Why.POINTS_CHANGED
                yield Wait(Why(why), key, f"{row.manual_score:g}")
        elif row.auto_score is None:
            yield Wait(Why.UNMARKED, key)
        elif row.needs_manual_grade and (doubts := record.doubts_about(key)):
            yield Wait(Why.DOUBT, key, "; ".join(doubt.text for doubt in doubts))
