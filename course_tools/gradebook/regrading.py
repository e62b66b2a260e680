"""What becomes of earlier marks, and of a person's decisions, when work is graded again."""

from dataclasses import replace
from typing import Any

from course_tools.gradebook.editions import SameTests
from course_tools.gradebook.record import Doubt, Graded, Record
from course_tools.gradebook.result import Why
from course_tools.submissions.folder import fingerprint_of_work


def keep_higher_marks(same_tests: SameTests, student: str, record: Record, old: Record) -> None:
    """Nothing lowers what version 1.0 gave for the same work on the same test."""
    earlier = {key: old.verdicts[key] for key in (old.verdicts if old.format == 1 else old.kept)}
    if not earlier:
        return
    # A person may since have chosen the very file that was graded.
    files = fingerprint_of_work(same_tests.course.submitted(student, same_tests.assignment.name))
    is_chosen = old.is_marked_on(files) and old.answers == record.answers
    for cell in same_tests.assignment.cells if old.is_marked_on(record.work) or is_chosen else ():
        then, now = earlier.get(cell.key) or earlier.get(cell.name), record.verdicts.get(cell.key)
        if (
            then
            and now
            and now.points < then.points
            and same_tests.by_any_rules(student, old, cell)
        ):
            record.verdicts[cell.key] = replace(then, exercise=now.exercise)
            record.doubts = [doubt for doubt in record.doubts if doubt.cell != cell.key]
            record.kept.append(cell.key)


def enter_mark(key: str, grade: Any, graded: Graded, old: Record) -> None:
    """Set a row's automatic mark, and whether it waits for a person."""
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
