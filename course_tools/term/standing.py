"""Where each student stands in each assignment, and who is falling behind."""

import math
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.questions import Question, title_of
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import counted
from course_tools.gradebook.decisions import Absent
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.people import due_date, enrolled
from course_tools.gradebook.result import Result
from course_tools.pages.report import standing
from course_tools.submissions.rosters import on_roster
from course_tools.workspace.material import notebooks_in, students_files
from course_tools.workspace.syllabus import Syllabus

WEAK = 0.5  # of the points
IN_LESSON = re.compile(r"Lesson (\d+)")
COUNTED = MARKED, WAITS, MISSING = "marked", "waits", "missing"
NOT_DUE, NOT_ENROLLED = "not due", "not enrolled"


@dataclass
class Column:
    """An assignment for which something has been handed in."""

    name: str
    title: str
    lessons: list[int]  # those since the assignment before it
    is_due: bool
    unplaced: int
    questions: list[Question]
    results: dict[str, Result]  # of those who were in the class at the time

    @property
    def max_score(self) -> float:
        return round(sum(each.points for each in self.questions), 9)

    @property
    def unexplained(self) -> int:
        """How many hand-ins have a wrong answer whose mistake may yet get a name."""
        records = [r.record for r in self.results.values() if r.record and not r.stale]
        fresh = [record.verdicts.values() for record in records if not record.explained]
        return sum(any(v.terse and v.section and not v.limit for v in each) for each in fresh)

    def state(self, student: str) -> str:
        if (result := self.results.get(student)) is None:
            return NOT_ENROLLED
        if result.absent in (Absent.EXCUSED, Absent.TO_COME):
            return result.absent.value
        if result.absent:
            return MISSING if self.is_due or result.absent == Absent.ZERO else NOT_DUE
        return MARKED if result.final else WAITS

    def settled(self, result: Result) -> list[tuple[Question, float]]:
        """The questions whose marks wait for nothing, each with its points."""
        if result.absent or result.stale or result.unreadable:
            return []
        marks = {key: each for key, each in result.marks.items() if not result.cells[key].wait}
        earned = [(question, question.earned(marks)) for question in self.questions]
        return [(each, points) for each, points in earned if points is not None and each.points]

    def share(self, student: str) -> float | None:
        """Of the points settled so far, before any late penalty. None while too few are."""
        if self.state(student) == MISSING:
            return 0.0
        settled = self.settled(self.results[student])
        out_of = sum(question.points for question, _ in settled)
        is_enough = out_of and out_of >= WEAK * self.max_score
        return sum(points for _, points in settled) / out_of if is_enough else None

    def lessons_to_reread(self, student: str) -> set[int]:
        """Those that the lost points name. Where any names none, all that lead up to this."""
        result = self.results[student]
        verdicts, found = standing(result), set[int]()
        for question, points in self.settled(result):
            if points < question.points:
                theirs = [verdicts[part.name] for part in question.parts if part.name in verdicts]
                named = IN_LESSON.findall(" ".join(each.section for each in theirs))
                found |= set(map(int, named) if named else self.lessons if theirs else ())
        return found or set(self.lessons)


@dataclass
class Row:
    student: str
    name: str
    shares: dict[str, float | None]  # by assignment that counts for them. None while it waits
    lessons: list[int] = field(default_factory=list)  # to reread, for one who is behind

    @property
    def weak(self) -> list[str]:
        return [name for name, share in self.shares.items() if share is not None and share < WEAK]

    @property
    def is_behind(self) -> bool:
        recent = [name in self.weak for name in self.shares][-3:]
        return bool(recent) and (recent[-1] or sum(recent) >= 2)


@dataclass
class Term:
    columns: list[Column]
    rows: list[Row]  # by name
    lessons: dict[int, str]  # their titles
    left: list[str]  # the ids of those who have left the roster
    not_collected: list[str]

    @property
    def behind(self) -> list[Row]:
        """Those who are furthest behind come first."""
        rows = [row for row in self.rows if row.is_behind]
        return sorted(
            rows, key=lambda row: (-len(row.weak), sum(filter(None, row.shares.values())))
        )


def read_term(course: Course) -> Term:
    syllabus = Syllabus.of(notebooks_in(students_files(course.root)))
    titles = {int(each.number): each.title for each in reversed(syllabus.lessons)}
    handed_in = {name: ids for name in course.assignments() if (ids := course.students(name))}
    if not handed_in:
        raise CourseError("Nothing has been handed in yet. Run `course collect` first.")
    books = {name: Book(course, assignment_of_class(course, name)) for name in handed_in}
    collections = {name: book.collection for name, book in books.items()}
    listed, now = set().union(*(each.names for each in collections.values())), on_roster(course)
    left = listed - now if now else set()
    people = enrolled(course)
    students = set(people).union(listed, *handed_in.values()) - left

    assignments = [book.assignment for book in books.values()]
    dates = {name: due_date(course, name) for name in handed_in}
    places = {each.number for each in syllabus.assignments} | set(map(_place, assignments))
    columns = []
    for each in sorted(assignments, key=lambda each: _order(each, dates)):
        collection, due, place = collections[each.name], dates[each.name], _place(each)
        theirs = students & {*(collection.names or students), *handed_in[each.name]}
        results = books[each.name].results(sorted(theirs))
        start = max((other for other in places if other < place), default=0)
        lessons = sorted(number for number in titles if start < number <= place < math.inf)
        is_due = due is None or due <= datetime.now(UTC).replace(tzinfo=None)
        about = (each.name, title_of(each), lessons, is_due, len(collection.unplaced))
        columns.append(Column(*about, counted(each, results), results))

    rows = [_row(student, columns, titles) for student in students]
    rows = [row for row in rows if any(row.student in each.results for each in columns)]
    rows.sort(key=lambda row: (row.name.casefold(), row.student))
    not_collected = [name for name in course.assignments() if name not in handed_in]
    return Term(columns, rows, titles, sorted(left), not_collected)


def _row(student: str, columns: list[Column], titles: dict[int, str]) -> Row:
    names = [each.results[student].name for each in columns if student in each.results]
    shares = {c.name: c.share(student) for c in columns if c.state(student) in COUNTED}
    row = Row(student, next(filter(None, reversed(names)), student), shares)
    if row.is_behind:
        weak = [each.lessons_to_reread(student) for each in columns if each.name in row.weak]
        row.lessons = sorted(set().union(*weak) & titles.keys())
    return row


def _place(assignment: Assignment) -> float:
    after = assignment.notebooks[0].metadata.get("course", {}).get("after_lesson")
    return after if type(after) is int else math.inf


def _order(assignment: Assignment, dates: dict[str, datetime | None]) -> tuple[object, ...]:
    """By due date if all have one. Otherwise by the syllabus, with hw2 before hw10."""
    due = dates[assignment.name] if all(dates.values()) else None
    return due, _place(assignment), re.sub(r"\d+", lambda n: n[0].zfill(9), assignment.name)
