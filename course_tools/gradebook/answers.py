"""One question's answers across the class: whose turn is next, and which are open to a marker."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, case, delete, func, select

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.rows import COMMENTS, GRADES, SUBMISSIONS, SUBMITTED, Layout
from course_tools.gradebook.tables import CLAIMS, reading

CLAIM_SECONDS = 150  # an open page renews its claim well within this
MOST_COMMENTS = 200
OWNED = select(GRADES.c.id, SUBMISSIONS.c.student_id).select_from(
    GRADES.join(SUBMITTED).join(SUBMISSIONS)
)


def student_of(course: Course, answer: str) -> str:
    with reading(course) as db:
        if row := db.execute(OWNED.where(GRADES.c.id == answer)).first():
            return row.student_id
    raise CourseError("That answer is no longer in the gradebook. Reload the page.")


@dataclass(frozen=True)
class Answers:
    """An answer goes by the id of its row, which is random and gives no name away."""

    db: Connection
    layout: Layout
    cell: str

    def __post_init__(self) -> None:
        if self.cell not in self.layout.marked:
            raise CourseError(f"{self.cell} is new. Grade the class first, under Needs a person.")

    def next_free(self, after: str, marked_too: bool, without: Collection[str]) -> str | None:
        """The next that nobody has open, but for those of the students in `without`."""
        first = self._of_all(without, func.min(GRADES.c.id))
        first = first.where(GRADES.c.id.not_in(select(CLAIMS.c.grade_id)))
        if marked_too:
            return self.db.scalar(first.where(GRADES.c.id > after))
        first = first.where(GRADES.c.needs_manual_grade)
        return self.db.scalar(first.where(GRADES.c.id > after)) or self.db.scalar(first)

    def claim(self, marker: str, students: Collection[str]) -> bool:
        """Their answers are this marker's until they move on. False if another has one open."""
        ids = list(self.db.scalars(self._of(students)))
        if self.db.execute(select(CLAIMS).where(CLAIMS.c.grade_id.in_(ids))).first():
            return False
        held = {"marker": marker, "until": time.time() + CLAIM_SECONDS}
        self.db.execute(CLAIMS.insert(), [held | {"grade_id": each} for each in ids])
        return True

    def let_go(self, marker: str) -> None:
        """Of this marker's claims, and of all that have run out."""
        mine, old = CLAIMS.c.marker == marker, CLAIMS.c.until < time.time()
        self.db.execute(delete(CLAIMS).where(mine | old))

    def progress(self, without: Collection[str]) -> dict[str, int]:
        waits = GRADES.c.needs_manual_grade
        query = self._of_all(without, func.count(), func.count(case((waits, 1))))
        return dict(zip(("total", "waiting"), self.db.execute(query).one(), strict=True))

    def comments(self) -> list[str]:
        """The paragraphs of the comments so far, the most used first."""
        text, paragraphs = COMMENTS.c.manual_comment, Counter[str]()
        if cell := self.layout.commented.get(self.cell):
            query = select(text, func.count()).where(COMMENTS.c.cell_id == cell.id).group_by(text)
            for comment, uses in self.db.execute(query):
                paragraphs.update({each.strip(): uses for each in (comment or "").split("\n\n")})
        return [each for each, _ in paragraphs.most_common(MOST_COMMENTS) if each]

    def _of(self, students: Collection[str]) -> Any:
        """Their answers' ids. Naming the assignment and notebook lets the indexes be used."""
        cell = self.layout.marked[self.cell]
        return OWNED.with_only_columns(GRADES.c.id).where(
            SUBMISSIONS.c.assignment_id == self.layout.row.id,
            SUBMISSIONS.c.student_id.in_(students),
            SUBMITTED.c.notebook_id == cell.notebook_id,
            GRADES.c.cell_id == cell.id,
        )

    def _of_all(self, without: Collection[str], *columns: Any) -> Any:
        left_out = self.db.scalars(self._of(without)).all() if without else []
        ours = GRADES.c.cell_id == self.layout.marked[self.cell].id
        return select(*columns).where(ours, GRADES.c.id.not_in(left_out))
