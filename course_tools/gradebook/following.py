"""Keeps a class's results up to date in memory, by reading again only what has changed."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from sqlalchemy import String, cast, func, select

from course_tools.files import stamp_of
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import absent_ids
from course_tools.gradebook.record import RECORD_FILE
from course_tools.gradebook.result import Result
from course_tools.gradebook.rows import (
    COMMENTS,
    GRADES,
    SUBMISSIONS,
    SUBMITTED,
    Layout,
    read_layout,
)
from course_tools.gradebook.tables import DECISIONS, reading

LOOKED_AT_ONCE, READ_AT_ONCE = 100, 8  # students, so that each takes a few milliseconds


class Results:
    """Other markers, Formgrader and any command may change the class at any time."""

    def __init__(self, book: Book, give_way: Callable[[], object]) -> None:
        """`give_way` returns when nothing more urgent is being done."""
        self.book, self.give_way = book, give_way
        self.known: dict[str, Result] = {}
        self.stamps: dict[str, int] = {}
        self.for_all: object = None

    def read(self) -> dict[str, Result]:
        """For everyone, those who handed nothing in too."""
        book, collection = self.book, self.book.collection
        present = book.course.students(book.name)
        students = [*present, *absent_ids(book.course, collection, present)]
        with reading(book.course) as db:
            layout = read_layout(db, book.assignment)
        stored: dict[str, int] = {}
        for some in self._in_turns(["", *students], LOOKED_AT_ONCE):
            stored |= self._in_gradebook(layout, some)
        stamps = {}
        for student in students:
            self.give_way()
            group = map(stored.get, ["", student, *collection.past_and_present(student)])
            stamps[student] = hash((*group, *self._on_disk(student)))
        before = self.stamps if (layout, collection) == self.for_all else {}
        changed = [each for each in students if stamps[each] != before.get(each)]
        found = dict(self.known)
        for some in self._in_turns(changed, READ_AT_ONCE):
            found |= book.results(some)
        self.known = {each: found[each] for each in students}
        self.stamps, self.for_all = stamps, (layout, collection)
        return self.known

    def _in_turns(self, students: list[str], size: int) -> Iterator[list[str]]:
        """The gradebook is locked for each turn, so a marker's save goes first."""
        for start in range(0, len(students), size):
            self.give_way()
            yield students[start : start + size]

    def _on_disk(self, student: str) -> list[Any]:
        course, name = self.book.course, self.book.name
        walked = os.walk(course.submitted(student, name))
        files = [os.path.join(at, each) for at, _, names in walked for each in [".", *names]]
        return [stamp_of(course.autograded(student, name) / RECORD_FILE), *map(stamp_of, files)]

    def _in_gradebook(self, layout: Layout, students: list[str]) -> dict[str, int]:
        def joined(*columns: Any) -> list[Any]:
            texts = (func.coalesce(cast(column, String), "") for column in columns)
            return [func.aggregate_strings(text, "|") for text in texts]

        who = SUBMISSIONS.c.student_id
        theirs = SUBMISSIONS.c.assignment_id == (layout.row and layout.row.id), who.in_(students)
        marks = GRADES.c.manual_score, GRADES.c.extra_credit, GRADES.c.needs_manual_grade
        queries = [
            select(who, *joined(*columns))
            .select_from(table.join(SUBMITTED).join(SUBMISSIONS))
            .where(*theirs, SUBMITTED.c.notebook_id.in_(layout.notebooks))
            .where(table.c.cell_id.in_([cell.id for cell in cells.values()]))
            .group_by(who)
            for table, columns, cells in [
                (GRADES, marks, layout.marked),
                (COMMENTS, [COMMENTS.c.manual_comment], layout.commented),
            ]
        ]
        queries += [
            select(who, SUBMISSIONS.c.timestamp, SUBMISSIONS.c.extension).where(*theirs),
            select(DECISIONS.c.student, func.count(), func.max(DECISIONS.c.at))
            .where(DECISIONS.c.assignment == self.book.name, DECISIONS.c.student.in_(students))
            .group_by(DECISIONS.c.student),
        ]
        stamps = dict.fromkeys(students, 0)
        with reading(self.book.course) as db:
            for query in queries:
                for student, *stamp in db.execute(query).all():
                    stamps[student] = hash((stamps[student], *stamp))
        return stamps
