"""The one writer of automatic marks and of autograded/, a whole submission at a time.

The marks go in as one transaction and the record is written last, so after a kill the submission
counts as not graded and is done again.
"""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.files import fill_folder, write_whole
from course_tools.gradebook.editions import SameTests
from course_tools.gradebook.entries import Entries
from course_tools.gradebook.record import Doubt, Graded, Record, read_record, write_record
from course_tools.gradebook.result import Why


class Saver:
    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        self.entries, self.same_tests = (
            Entries(gradebook, assignment),
            SameTests(course, assignment),
        )

    def save(self, student: str, graded: Graded) -> None:
        folder = self.course.autograded(student, self.assignment.name)
        record, old = graded.record, read_record(folder) or Record()
        if record.failure:
            return write_record(folder, replace(old, failure=record.failure))
        notebooks = self.entries.notebooks(student)
        if record.unreadable or old.unreadable:
            for notebook in notebooks:
                notebook.flagged = bool(record.unreadable)
        if record.unreadable:
            self.entries.db.commit()
            new = "tests", "work", "edition", "unreadable", "failure", "format"
            return write_record(folder, replace(old, **{n: getattr(record, n) for n in new}))
        record.superseded = old.superseded
        if old.is_marked_on(record.work) or [*old.answers.values()] == [*record.answers.values()]:
            self._keep_higher_marks(student, record, old)
        for key, comment in self.entries.rows(Comment, notebooks).items():
            comment.auto_comment = _note(key, graded)
        for key, grade in self.entries.rows(Grade, notebooks).items():
            _enter_mark(key, grade, graded, old)
        if not notebooks:
            self.entries.add(student, partial(_first_values, graded))
        self.entries.db.commit()
        for path in folder.glob("*.ipynb"):
            if path.stem not in graded.notebooks:  # renamed in source/
                path.unlink()
        for name, text in graded.notebooks.items():
            write_whole(folder / f"{name}.ipynb", text)
        fill_folder(folder, self.assignment.data)
        write_record(folder, record)

    def _keep_higher_marks(self, student: str, record: Record, old: Record) -> None:
        """Nothing lowers what version 1.0 gave for the same answers on the same test."""
        earlier = {
            key: old.verdicts[key] for key in (old.verdicts if old.format == 1 else old.kept)
        }
        for cell in self.assignment.cells if earlier else ():
            key, then = cell.key, earlier.get(cell.key) or earlier.get(cell.name)
            is_lower = then and key in record.verdicts and record.verdicts[key].points < then.points
            if then and is_lower and self.same_tests.by_any_rules(student, old, cell):
                then = replace(then, exercise=record.verdicts[key].exercise)
                record.verdicts[key] = then
                record.doubts = [doubt for doubt in record.doubts if doubt.cell != key]
                record.kept.append(key)


def _first_values(graded: Graded, table: Any, key: str) -> dict[str, Any]:
    if table is Comment:
        return {"auto_comment": _note(key, graded)}
    grade = SimpleNamespace(auto_score=None, manual_score=None, needs_manual_grade=True)
    _enter_mark(key, grade, graded, Record())
    return vars(grade)


def _note(key: str, graded: Graded) -> str | None:
    return "No response." if key in graded.blank else None


def _enter_mark(key: str, grade: Any, graded: Graded, old: Record) -> None:
    record, before = graded.record, grade.auto_score
    verdict = record.verdicts.get(key)
    grade.auto_score = verdict.points if verdict else 0.0 if key in graded.blank else None
    if verdict and not old.tests and (before or 0) > verdict.points:
        text = f"it had {before:g} points, from a grading of which there is no record"
        record.doubts.append(Doubt("other", key, text))
    same_work = old.is_marked_on(record.work)
    doubts, known = record.doubts_about(key), old.doubts_about(key)
    # Format 1 put the same doubts in other words.
    is_other_doubt = doubts and known and doubts != known and old.format != 1
    if grade.manual_score is None:
        unchanged = same_work and before == grade.auto_score and not is_other_doubt
        is_confirmed = unchanged and known and not grade.needs_manual_grade
        grade.needs_manual_grade = grade.auto_score is None or (bool(doubts) and not is_confirmed)
        return
    if not same_work and (
        old.unreadable or old.failure or _marked(old, key) != _marked(record, key)
    ):
        cause = Why.RESUBMITTED
    elif verdict and (verdict.points not in (before, grade.manual_score) or is_other_doubt):
        cause = Why.TEST_CHANGED
    else:
        return
    grade.needs_manual_grade = grade.notebook.flagged = True
    answer = old.answers.get(verdict.exercise if verdict else key)
    entry = {"cell": key, "mark": grade.manual_score, "out_of": grade.max_score}
    record.superseded.append(entry | {"answer": answer, "cause": cause})


def _marked(record: Record, cell: str) -> tuple[object, ...]:
    """The work that a person's mark on a cell is given for."""
    if cell in record.remarks:  # an answer in words
        return record.answers[cell], record.remarks[cell], record.enclosed
    answer = record.verdicts[cell].exercise if cell in record.verdicts else cell
    # A task cell has no answer of its own, so its mark is for the notebook as a whole.
    marked = record.answers.get(answer, (record.answers, record.remarks))
    return marked, record.other_code, record.enclosed
