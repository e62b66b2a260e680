"""One question's answers across the class: whose turn is next, and which are open to a marker."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, select

from course_tools.errors import CourseError
from course_tools.gradebook.rows import COMMENTS, GRADES, SUBMISSIONS, SUBMITTED, Layout
from course_tools.gradebook.tables import CLAIMS

CLAIM_SECONDS = 150  # an open page renews its claim well within this
MOST_COMMENTS = 200


@dataclass(frozen=True)
class Answers:
    """An answer goes by the id of its row, which is random and gives no name away."""

    db: Connection
    layout: Layout
    cell: str

    def __post_init__(self) -> None:
        if self.cell not in self.layout.marked:
            raise CourseError(f"{self.cell} is new. Grade the class first, under Needs a person.")

    def student_of(self, answer: str) -> str:
        if row := self.db.execute(self._owned().where(GRADES.c.id == answer)).first():
            return row.student_id
        raise CourseError("That answer is no longer in the gradebook. Reload the page.")

    def next_free(self, after: str, marked_too: bool, without: Collection[str]) -> str | None:
        """The next that nobody has open, but for those of the students in `without`."""
        free = self._owned().where(GRADES.c.id.not_in(select(CLAIMS.c.grade_id)))
        free = free.where(SUBMISSIONS.c.student_id.not_in(without))
        free = free.where(GRADES.c.id > after if marked_too else GRADES.c.needs_manual_grade)
        return self.db.scalar(free.order_by(GRADES.c.id <= after, GRADES.c.id).limit(1))

    def claim(self, marker: str, students: Collection[str]) -> bool:
        """Their answers are this marker's until they move on. False if another has one open."""
        ids = list(self.db.scalars(self._owned().where(SUBMISSIONS.c.student_id.in_(students))))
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
        query = self._owned().with_only_columns(waits, func.count()).group_by(waits)
        counts = dict(self.db.execute(query.where(SUBMISSIONS.c.student_id.not_in(without))).all())
        return {"total": sum(counts.values()), "waiting": counts.get(True, 0)}

    def comments(self) -> list[str]:
        """The paragraphs of the comments so far, the most used first."""
        text, paragraphs = COMMENTS.c.manual_comment, Counter[str]()
        if cell := self.layout.commented.get(self.cell):
            query = select(text, func.count()).where(COMMENTS.c.cell_id == cell.id).group_by(text)
            for comment, uses in self.db.execute(query):
                paragraphs.update({each.strip(): uses for each in (comment or "").split("\n\n")})
        return [each for each, _ in paragraphs.most_common(MOST_COMMENTS) if each]

    def _owned(self) -> Any:
        rows = GRADES.join(SUBMITTED).join(SUBMISSIONS)
        query = select(GRADES.c.id, SUBMISSIONS.c.student_id).select_from(rows)
        return query.where(GRADES.c.cell_id == self.layout.marked[self.cell].id)
