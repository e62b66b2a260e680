"""One question's answers across the class, for several markers at once."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from nbgrader import api
from nbgrader.api import BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from course_tools.assignments.questions import Question
from course_tools.errors import CourseError
from course_tools.gradebook.by_hand import Overtaken, check_mark, enter
from course_tools.gradebook.marking_tables import CLAIMS, SCHEMES, TICKS, put, transaction
from course_tools.gradebook.ticks import Criterion, add_up, adopt, from_entries, to_entries

CLAIM_SECONDS = 150  # an open page renews its claim well within this


@dataclass(frozen=True)
class Marking:
    """What a marker says about an answer."""

    met: Collection[str] | None = None  # the ticked items' ids; None if items were not used
    typed: float | None = None  # a mark in place of the items' sum
    comment: str = ""


@dataclass(frozen=True)
class Answer:
    id: str  # random, so it gives no name away
    student: str
    marking: Marking
    mark: float | None
    waiting: bool
    version: str  # changes when anyone marks it, or another answer takes its place
    open_elsewhere: bool


@dataclass(frozen=True)
class Progress:
    total: int
    waiting: int


class WrittenAnswers:
    """`work_of` fingerprints a student's graded work. `partners_of` lists who shares it."""

    def __init__(
        self,
        gradebook: Gradebook,
        assignment: str,
        question: Question,
        work_of: Callable[[str], str],
        partners_of: Callable[[str], list[str]],
    ) -> None:
        self.gradebook, self.work_of, self.partners_of = gradebook, work_of, partners_of
        self.out_of = next(part.points for part in question.parts if part.by_hand)
        with transaction(gradebook) as db:
            cells = db.query(BaseCell).join(api.Notebook).join(api.Assignment)
            cells = cells.filter(
                api.Assignment.name == assignment,
                api.Notebook.name == question.notebook,
                BaseCell.name == question.name.rpartition("/")[2],
            )
            ids = {cell.type: cell.id for cell in cells}
            if not ids.keys() & {"GradeCell", "TaskCell"}:
                raise CourseError(f"{question.name} is new. Run `course grade {assignment}` first.")
            self.cell = ids.get("TaskCell") or ids["GradeCell"]
            self.comment_cell = ids.get("TaskCell") or ids.get("SolutionCell")
            self.changed_by_source = self._use(db, adopt(self._criteria(db), question.scheme.items))

    def take(self, marker: str, after: str = "", marked_too: bool = False) -> Answer | None:
        """The next answer that nobody else has open. It is this marker's until they move on."""
        free = select(Grade.id).filter_by(cell_id=self.cell)
        free = free.where(Grade.id.not_in(select(CLAIMS.c.grade_id)))
        free = free.where(Grade.id > after if marked_too else Grade.needs_manual_grade)
        with transaction(self.gradebook) as db:
            _let_go(db, marker)
            answer = db.scalar(free.order_by(Grade.id <= after, Grade.id).limit(1))
            return self._claim(db, marker, answer) if answer else None

    def open(self, marker: str, answer: str) -> Answer:
        with transaction(self.gradebook) as db:
            _let_go(db, marker)
            return self._claim(db, marker, answer)

    def release(self, marker: str) -> None:
        with transaction(self.gradebook) as db:
            _let_go(db, marker)

    def save(self, answer: str, version: str, marking: Marking) -> Answer:
        """Refuses if the answer is no longer as the marker saw it."""
        check_mark(marking.typed, self.out_of)
        with transaction(self.gradebook) as db:
            now = self._read(db, answer)
            if now.version != version:
                if now.marking == marking and now.version[:16] == version[:16] and not now.waiting:
                    return now  # saved already, though the reply was lost
                raise Overtaken
            criteria = self._criteria(db)
            earned = add_up(criteria, marking.met or (), self.out_of)
            mark = marking.typed if marking.typed is not None or marking.met is None else earned
            for each in self._with_partners(db, answer, now.student):
                # What a person has given to one member alone stays theirs.
                theirs = (now if each == answer else self._read(db, each)).marking
                grade = db.get_one(Grade, each)
                if theirs.comment in ("", now.marking.comment):
                    comment = update(Comment).filter_by(
                        cell_id=self.comment_cell, notebook_id=grade.notebook_id
                    )
                    db.execute(comment.values(manual_comment=marking.comment or None))
                if replace(theirs, comment="") not in (replace(now.marking, comment=""), Marking()):
                    continue
                enter(grade, mark)
                db.execute(delete(TICKS).filter_by(grade_id=each))
                if criteria and marking.met is not None and mark is not None:
                    met = {item.id: item.id in marking.met for item in criteria}
                    extra = round(mark - earned, 9)
                    put(db, TICKS, grade_id=each, met=met, adjustment=extra, score=mark)
            db.flush()
            return self._read(db, answer)

    def late_among(self, students: list[str] | None) -> list[str]:
        """Of these, or of everyone, those who handed in after the due date."""
        late = self._grades(SubmittedAssignment.student_id).join(api.Assignment)
        late = late.where(SubmittedAssignment.timestamp > api.Assignment.duedate)
        if students is not None:
            late = late.where(SubmittedAssignment.student_id.in_(students))
        with transaction(self.gradebook) as db:
            return list(db.scalars(late))

    def set_points(self, item: str, points: float) -> int:
        """Returns how many marks changed."""
        if not abs(points) <= self.out_of:
            raise CourseError(
                f"An item is worth between -{self.out_of:g} and {self.out_of:g} points."
            )
        with transaction(self.gradebook) as db:
            old = self._criteria(db)
            return self._use(
                db, [Criterion(c.id, points, c.item) if c.id == item else c for c in old]
            )

    def criteria(self) -> list[Criterion]:
        with transaction(self.gradebook) as db:
            return self._criteria(db)

    def overview(self) -> tuple[Progress, list[Criterion], list[str]]:
        """Also the items, and the paragraphs of the comments so far, the most used first."""
        with transaction(self.gradebook) as db:
            waits = select(Grade.needs_manual_grade, func.count()).filter_by(cell_id=self.cell)
            counts = {
                row[0]: row[1] for row in db.execute(waits.group_by(Grade.needs_manual_grade))
            }
            said = select(Comment.manual_comment, func.count()).filter_by(cell_id=self.comment_cell)
            paragraphs: Counter[str] = Counter()
            for text, uses in db.execute(said.group_by(Comment.manual_comment)):
                paragraphs.update({each.strip(): uses for each in (text or "").split("\n\n")})
            comments = [text for text, _ in paragraphs.most_common(200) if text]
            return Progress(sum(counts.values()), counts.get(True, 0)), self._criteria(db), comments

    def _claim(self, db: Session, marker: str, answer: str) -> Answer:
        found = self._read(db, answer)
        for each in [] if found.open_elsewhere else self._with_partners(db, answer, found.student):
            put(db, CLAIMS, grade_id=each, marker=marker, until=time.time() + CLAIM_SECONDS)
        return found

    def _grades(self, *columns: Any) -> Any:
        rows = select(*columns).select_from(Grade).join(SubmittedNotebook).join(SubmittedAssignment)
        return rows.where(Grade.cell_id == self.cell)

    def _with_partners(self, db: Session, answer: str, student: str) -> set[str]:
        theirs = SubmittedAssignment.student_id.in_(partners := self.partners_of(student))
        return {answer, *(db.scalars(self._grades(Grade.id).where(theirs)) if partners else ())}

    def _read(self, db: Session, answer: str) -> Answer:
        columns = Grade.manual_score, Grade.auto_score, Grade.needs_manual_grade, Grade.notebook_id
        grade = db.execute(
            self._grades(SubmittedAssignment.student_id, *columns).where(Grade.id == answer)
        ).first()
        if grade is None:
            raise CourseError("That answer is no longer in the gradebook. Reload the page.")
        said = select(Comment.manual_comment).filter_by(
            cell_id=self.comment_cell, notebook_id=grade.notebook_id
        )
        comment = db.scalar(said) or ""
        ticks = db.execute(
            select(TICKS).filter_by(grade_id=answer, score=grade.manual_score)
        ).first()
        met = sorted(item for item in ticks.met if ticks.met[item]) if ticks else None
        typed = None if ticks and not ticks.adjustment else grade.manual_score
        # A change to an item's points moves the mark, but is no reason to refuse a save.
        state = met, ticks.adjustment if ticks else typed, comment, grade.needs_manual_grade
        return Answer(
            answer,
            grade.student_id,
            Marking(met, typed, comment),
            grade.auto_score if grade.manual_score is None else grade.manual_score,
            grade.needs_manual_grade,
            _short_hash(self.work_of(grade.student_id)) + _short_hash(repr(state)),
            db.execute(select(CLAIMS).filter_by(grade_id=answer)).first() is not None,
        )

    def _criteria(self, db: Session) -> list[Criterion]:
        return from_entries(db.scalar(select(SCHEMES.c.entries).filter_by(cell_id=self.cell)) or [])

    def _use(self, db: Session, criteria: list[Criterion]) -> int:
        """Store the items, and work out every ticked mark again. Returns how many changed."""
        old = self._criteria(db)
        if criteria == old:
            return 0
        put(db, SCHEMES, cell_id=self.cell, entries=to_entries(criteria))
        gone = [each for each in old if each.id not in {new.id for new in criteria}]
        ticked = select(TICKS).join(Grade, Grade.id == TICKS.c.grade_id)
        ticked = ticked.where(Grade.cell_id == self.cell, Grade.manual_score == TICKS.c.score)
        changed = 0
        for row in db.execute(ticked).all():
            met = {item for item in row.met if row.met[item]}
            mark = add_up(criteria + gone, met, self.out_of, row.adjustment)
            # What an item that has left the scheme gave is kept, as the marker's own adjustment.
            lost = add_up(criteria + gone, met, self.out_of) - add_up(criteria, met, self.out_of)
            if mark != row.score or gone:
                kept = {each.id: row.met[each.id] for each in criteria if each.id in row.met}
                values = {"met": kept, "score": mark, "adjustment": round(row.adjustment + lost, 9)}
                db.execute(update(TICKS).filter_by(grade_id=row.grade_id).values(values))
                db.execute(
                    update(Grade.__table__).filter_by(id=row.grade_id).values(manual_score=mark)
                )
                changed += mark != row.score
        return changed


def _let_go(db: Session, marker: str) -> None:
    """Of this marker's claims, and of all that have run out."""
    db.execute(delete(CLAIMS).where((CLAIMS.c.marker == marker) | (CLAIMS.c.until < time.time())))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
