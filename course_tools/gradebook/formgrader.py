"""Keeps nbgrader's tables in step with the decisions, in both directions.

We write each result into those tables for Formgrader to show, and remember what we wrote and for
which work. Whatever differs later was entered there by a person, for that work, and is adopted.
"""

import json
import uuid
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from course_tools.gradebook.decisions import BY_FORMGRADER, BY_GRADER, Basis, Decision, Given, Kind
from course_tools.gradebook.facts import Asked, StudentFacts
from course_tools.gradebook.final import basis_of_answer, basis_of_time
from course_tools.gradebook.record import Record
from course_tools.gradebook.result import Result, Why
from course_tools.gradebook.rows import (
    COMMENTS,
    GRADES,
    SUBMISSIONS,
    SUBMITTED,
    Layout,
    Rows,
    Writes,
)
from course_tools.gradebook.tables import SHOWN

FLAGGED = Why.UNREADABLE_AGAIN, Why.RESUBMITTED, Why.CODE_CHANGED, Why.FILES_CHANGED

# By the id of a row: its values as we wrote them, and the "basis" of what Formgrader showed.
# A test also has "gave": its automatic points, and what they were given for.
Shown = dict[str, dict[str, Any]]


def adopted(asked: Asked, facts: StudentFacts, rows: Rows) -> Iterator[Decision]:
    """The decisions that nbgrader's rows hold and our record lacks."""
    shown, run, confirmed = rows.shown, facts.run, set()

    def decision(kind: Kind, cell: str, value: Any, basis: Basis, step: str = "") -> Decision:
        question = asked.question_of.get(cell, cell)
        is_same = run and basis.get("answer") == basis_of_answer(run, question)["answer"]
        answer = run.answers.get(question, "") if run and is_same else ""
        step = step or uuid.uuid4().hex
        made = Decision(kind, facts.student, cell, value, basis, answer, BY_FORMGRADER, step=step)
        return replace(made, group=[] if facts.partners else facts.group)  # it marks one at a time

    for cell, row in rows.grades.items():
        then, points = shown.get(row["id"], {}), row["manual_score"]
        was_waiting = then.get("waits") and not row["needs_manual_grade"]
        if points != then.get("points") or was_waiting:
            accepts = points is None and not row["needs_manual_grade"] and bool(was_waiting)
            given = Given(row["auto_score"], accepted=True) if accepts else Given(points)
            confirmed.add(asked.question_of.get(cell))
            yield decision(Kind.MARK, cell, vars(given), then.get("basis", {}))
        if (extra := row["extra_credit"]) != then.get("extra") or (extra and was_waiting):
            yield decision(Kind.EXTRA, cell, extra, then.get("basis", {}))
        if "gave" in then and run and (verdict := run.verdicts.get(cell)):
            gave, basis = then["gave"]
            is_lower = verdict.points < gave and basis["work"] == run.work[:16]
            if is_lower and run.tests == asked.fingerprint:
                yield replace(decision(Kind.EARLIER, cell, gave, basis), by=BY_GRADER)
    for cell, row in rows.comments.items():
        then, text = shown.get(row["id"], {}), row["manual_comment"] or ""
        if text != then.get("text", "") or (then.get("is_old") and cell in confirmed):
            yield decision(Kind.COMMENT, cell, text, then.get("basis", {}))
    then, time = shown.get(rows.submission["id"], {}), rows.submission["timestamp"]
    if (seconds := _extension(rows)) != then.get("extension", 0):
        yield decision(Kind.EXTENSION, "", seconds, {})
    if time and str(time) != then.get("time") and not facts.arrivals:
        yield decision(Kind.TIME, "", str(time), basis_of_time(facts))


def show(writes: Writes, layout: Layout, asked: Asked, result: Result, rows: Rows) -> None:
    """Write a result into a student's rows."""
    before, run = rows.shown, result.record
    run = run if run and run.was_read else None  # or the notebook that is shown is an earlier one
    bases = {cell: mark.basis for cell, mark in result.cells.items()}
    shown = for_run(layout, asked, run, bases, rows) if run else {}
    old_comments = {cell for cell, said in result.said.items() if said.is_on_old_answer}

    def remember(row: dict[str, Any], **values: Any) -> None:
        shown[row["id"]] = before.get(row["id"], {}) | shown.get(row["id"], {}) | values

    for cell, row in rows.grades.items():
        if result.record and (mark := result.cells.get(cell)):
            writes.change(
                GRADES,
                row,
                auto_score=mark.automatic,
                manual_score=mark.points if mark.by_hand else None,
                extra_credit=mark.extra,
                needs_manual_grade=bool(mark.wait) or asked.question_of[cell] in old_comments,
            )
        elif row["needs_manual_grade"] is None:
            row["needs_manual_grade"] = True
        values = row["manual_score"], row["extra_credit"], row["needs_manual_grade"]
        remember(row, **dict(zip(("points", "extra", "waits"), values, strict=True)))
    for cell, row in rows.comments.items():
        if result.record and cell in asked.questions:
            text = result.said[cell].decision.value if cell in result.said else None
            note = "No response." if run and cell in run.blank else None
            writes.change(COMMENTS, row, manual_comment=text, auto_comment=note)
        remember(row, text=row["manual_comment"] or "", is_old=cell in old_comments)

    flagged = result.waits_for(*FLAGGED)
    writes.change(SUBMISSIONS, rows.submission, extension=result.extension or None)
    for place, row in enumerate(rows.notebooks if result.record else ()):
        writes.change(SUBMISSIONS, rows.submission, timestamp=result.handed_in_at)
        # Formgrader adds up the notebooks' penalties, so the first carries it all.
        writes.change(SUBMITTED, row, late_submission_penalty=(not place) * result.penalty or None)
        if flagged != before.get(rows.submission["id"], {}).get("flagged", False):
            writes.change(SUBMITTED, row, flagged=flagged)
    time = rows.submission["timestamp"]
    remember(rows.submission, extension=_extension(rows), time=str(time), flagged=flagged)
    store(writes, rows, shown)


def store(writes: Writes, rows: Rows, shown: Shown) -> None:
    if not rows.is_remembered:
        writes.add(SHOWN, submission=rows.submission["id"], shown=shown)
    elif shown != rows.shown:
        writes.changed[SHOWN].append({"submission": rows.submission["id"], "shown": shown})


def for_run(
    layout: Layout, asked: Asked, run: Record, bases: dict[str, Basis], rows: Rows
) -> Shown:
    """The bases on which a person marks, while Formgrader shows this run."""
    shown: Shown = {}
    for cell in rows.grades.keys() & asked.points.keys():
        basis = bases[cell] | {"points": layout.marked[cell].points}
        entry = shown[rows.grades[cell]["id"]] = dict[str, Any](basis=basis)
        if run.tests == asked.fingerprint and cell in run.verdicts and cell in asked.tests:
            entry["gave"] = [run.verdicts[cell].points, asked.tests[cell] | {"work": basis["work"]}]
    for cell, row in rows.comments.items():
        shown[row["id"]] = {"basis": basis_of_answer(run, cell)}
    return shown


def for_stock(layout: Layout, asked: Asked, work: str, rows: Rows) -> Shown:
    """The same for marks that nbgrader itself gave. `work` is empty if it has changed since."""
    shown: Shown = {row["id"]: {"basis": {"work": work}} for row in rows.comments.values()}
    for cell, row in rows.grades.items():
        is_test, automatic = cell in asked.tests, row["auto_score"]
        # nbgrader asks for a review of every mark by hand when it grades again.
        is_sure = row["manual_score"] is None or not row["needs_manual_grade"]
        basis = {"work": work * is_sure, "points": layout.marked[cell].points}
        shown[row["id"]] = {"basis": basis | {"result": automatic if is_test else None}}
        if is_test and automatic and work:
            shown[row["id"]]["gave"] = [automatic, asked.tests[cell] | {"work": work}]
    return shown


def is_what_was_graded(submitted: Path, autograded: Path) -> bool:
    """Whether the answers in the notebooks that nbgrader graded are still those handed in."""

    def answers(path: Path) -> list[str]:
        cells = json.loads(path.read_bytes())["cells"]
        theirs = [c for c in cells if c["metadata"].get("nbgrader", {}).get("solution")]
        return ["".join(cell["source"]) for cell in theirs]

    try:
        same = [answers(p) == answers(submitted / p.name) for p in autograded.glob("*.ipynb")]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False
    return bool(same) and all(same)


def _extension(rows: Rows) -> float:
    return extension.total_seconds() if (extension := rows.submission["extension"]) else 0
