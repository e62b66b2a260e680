"""Keeps a class's results up to date in memory, by reading again only what has changed."""

import os
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from sqlalchemy import String, cast, func, select

from course_tools.files import stamp_of
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import absent_ids
from course_tools.gradebook.record import RECORD_FILE
from course_tools.gradebook.result import Result
from course_tools.gradebook.rows import COMMENTS, GRADES, SUBMISSIONS, SUBMITTED, read_layout
from course_tools.gradebook.tables import DECISIONS, reading


class Results:
    """Other markers, Formgrader and any command may change the class at any time."""

    def __init__(self, book: Book, give_way: Callable[[], object]) -> None:
        """`give_way` returns when nothing more urgent is being done."""
        self.book, self.give_way = book, give_way
        self.known: dict[str, Result] = {}
        self.stamps: dict[str, list[Any]] = {}

    def read(self) -> dict[str, Result]:
        """For everyone, those who handed nothing in too."""
        course, name = self.book.course, self.book.name
        students, stamps = [*course.students(name), *absent_ids(course, name)], self._in_gradebook()
        collection, own = self.book.collection, {each: [*stamps[each]] for each in stamps}
        for_all = stamps[""], collection
        for student in students:
            self.give_way()
            partners = [own.get(each) for each in collection.partners(student)]
            stamps[student] += [for_all, partners, *self._on_disk(student)]
        changed = [each for each in students if stamps[each] != self.stamps.get(each)]
        found = self.known | self.book.results(changed)
        self.known, self.stamps = {each: found[each] for each in students}, stamps
        return self.known

    def _on_disk(self, student: str) -> list[Any]:
        course, name = self.book.course, self.book.name
        walked = os.walk(course.submitted(student, name))
        files = [os.path.join(at, each) for at, _, names in walked for each in [".", *names]]
        return [stamp_of(course.autograded(student, name) / RECORD_FILE), *map(stamp_of, files)]

    def _in_gradebook(self) -> dict[str, list[Any]]:
        """By student, with the class's under ""."""

        def joined(*columns: Any) -> list[Any]:
            texts = (func.coalesce(cast(column, String), "") for column in columns)
            return [func.aggregate_strings(text, "|") for text in texts]

        stamps, who = defaultdict[str, list[Any]](list), SUBMISSIONS.c.student_id
        with reading(self.book.course) as db:
            layout = read_layout(db, self.book.assignment)
            stamps[""] += [layout.row, layout.marked]
            ours = SUBMISSIONS.c.assignment_id == (layout.row and layout.row.id)
            marks = GRADES.c.manual_score, GRADES.c.extra_credit, GRADES.c.needs_manual_grade
            queries = [
                select(who, *joined(*columns))
                .select_from(table.join(SUBMITTED).join(SUBMISSIONS))
                .where(table.c.cell_id.in_([cell.id for cell in cells.values()]))
                .group_by(who)
                for table, columns, cells in [
                    (GRADES, marks, layout.marked),
                    (COMMENTS, [COMMENTS.c.manual_comment], layout.commented),
                ]
            ]
            decided = select(DECISIONS.c.student, func.count(), func.max(DECISIONS.c.at))
            queries += [
                select(who, SUBMISSIONS.c.timestamp, SUBMISSIONS.c.extension).where(ours),
                decided.filter_by(assignment=self.book.name).group_by(DECISIONS.c.student),
            ]
            for query in queries:
                self.give_way()
                for student, *stamp in db.execute(query).all():
                    stamps[student].append(stamp)
        return stamps
