"""The gradebook's list of students, and its due dates."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from nbgrader.api import Student

from course_tools.course import Course


@dataclass(frozen=True)
class Person:
    id: str
    last_name: str = ""
    first_name: str = ""
    email: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip() or self.id


def enrolled(course: Course) -> dict[str, Person]:
    with course.gradebook() as gradebook:
        return {
            row.id: Person(row.id, row.last_name or "", row.first_name or "", row.email or "")
            for row in gradebook.students
        }


def enrol(course: Course, people: Iterable[Person]) -> None:
    with course.gradebook() as gradebook:
        known = {row.id: row for row in gradebook.students}
        for person in people:
            row = known.get(person.id) or Student(id=person.id)
            row.last_name, row.first_name = person.last_name, person.first_name
            row.email = person.email or row.email
            gradebook.db.add(row)
        gradebook.db.commit()


def name_the_nameless(course: Course, students: Iterable[str]) -> None:
    """By their ids. Formgrader calls a student without a name "None, None"."""
    known = enrolled(course)
    people = (known.get(student, Person(student)) for student in students)
    enrol(course, [Person(each.id, each.id) for each in people if each.name == each.id])


def due_date(course: Course, assignment: str) -> datetime | None:
    with course.gradebook() as gradebook:
        return gradebook.update_or_create_assignment(assignment).duedate


def set_due_date(course: Course, assignment: str, due: str) -> None:
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment, duedate=due)
