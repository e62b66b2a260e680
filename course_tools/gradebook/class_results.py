"""Each student's `Result`, for a command that reads a whole class."""

from collections.abc import Collection as Several
from dataclasses import replace

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.questions import Question, questions_of
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.book import Book
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.people import enrolled
from course_tools.gradebook.result import Result
from course_tools.submissions.collection import Collection, label, read_collection


def class_results(
    course: Course,
    assignment: Assignment | str,
    students: Several[str] | None = None,
    absent_too: bool = False,
) -> dict[str, Result]:
    """By id, for `students` or else for everyone who has a folder in submitted/."""
    if isinstance(assignment, str):
        assignment = assignment_of_class(course, assignment)
    book = Book(course, assignment)
    students = course.students(assignment.name) if students is None else students
    absent = absent_ids(course, book.collection, course.students(book.name)) if absent_too else []
    return book.results([*students, *absent])


def graded_results(course: Course, assignment: Assignment) -> dict[str, Result]:
    """As `class_results`, for a page that makes no sense before grading."""
    results = class_results(course, assignment)
    if not any(result.record for result in results.values()):
        raise CourseError(
            f"Nothing has been graded yet. Run `course grade {assignment.name}` first."
        )
    return results


def counted(assignment: Assignment, results: dict[str, Result]) -> list[Question]:
    """Its questions, without the tests that were left out for the class."""
    left_out = {test for result in results.values() for test in result.left_out}
    return [
        replace(each, parts=[part for part in each.parts if part.name not in left_out])
        for each in questions_of(assignment)
    ]


def absent_ids(course: Course, collection: Collection, present: Several[str]) -> list[str]:
    """Those who handed nothing in."""
    # The gradebook also keeps those who have left, so this assignment's roster comes first.
    return (
        collection.missing(present)
        if collection.names
        else sorted({*enrolled(course)} - {*present})
    )


def absent_students(course: Course, assignment: str) -> list[str]:
    """Their labels."""
    people = enrolled(course)
    absent = absent_ids(course, read_collection(course, assignment), course.students(assignment))
    return sorted(label(each, people[each].name if each in people else each) for each in absent)
