"""One submission through repair, run and judge. This is the unit of work given to an executor."""

import contextlib
import gc
import sys
from dataclasses import replace
from pathlib import Path

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import parse
from course_tools.errors import CourseError
from course_tools.gradebook.record import Doubt, Graded, Record
from course_tools.grading import needs
from course_tools.grading.display import autograded_notebook, run_for_outputs
from course_tools.grading.judge import judge
from course_tools.sandbox import limits
from course_tools.sandbox.session import Run
from course_tools.submissions.choose import choose_notebook, is_notebook
from course_tools.submissions.folder import fingerprint_of_work, handed_in
from course_tools.submissions.read import Unreadable


def grade_submission(
    assignment: Assignment, folder: Path, confined: bool, chosen: str = ""
) -> Graded:
    files = handed_in(folder)
    record = Record(assignment.fingerprint, fingerprint_of_work(folder, chosen), assignment.edition)
    if chosen in files:
        files = {name: files[name] for name in files if name == chosen or not is_notebook(name)}
    try:
        return _grade(assignment, files, confined, record)
    except Unreadable as error:
        return Graded(replace(record, unreadable=str(error)))
    except CourseError:
        raise
    except Exception as error:  # no fingerprints, so the next run tries again
        return Graded(Record(unreadable=f"the grader failed on it ({error!r:.200})"))
    finally:
        gc.collect(1)  # judges seldom collect (pool.py), so leftovers would pile up


def _grade(
    assignment: Assignment, files: dict[str, Path], confined: bool, record: Record
) -> Graded:
    name, repaired, doubts = choose_notebook(assignment, files)
    cells, steps = repaired.cells, needs.for_worker(repaired.cells)
    beside = _own_files(files, name, assignment) | assignment.data
    with contextlib.closing(Run(beside, confined, _code(cells))) as run:
        verdicts = judge(assignment, cells, run, steps)
    notebooks = [name for name in files if is_notebook(name)]
    failed = [test for test, verdict in verdicts.items() if verdict.outcome != "right"]
    if failed:
        doubts += _not_their_fault(cells, run)

    slow = any(limits.WORDING["time"] in verdict.message for verdict in verdicts.values())
    with contextlib.closing(Run(beside, confined, _code(cells))) as run:
        outputs = run_for_outputs(cells, run, limits.SECONDS_AGAIN if slow else limits.SECONDS)

    record = replace(
        record,
        repairs=repaired.notes,
        doubts=[Doubt("files", failed[0], text, notebooks) for text in doubts if failed],
        verdicts=verdicts,
        answers={cell.name: cell.source.strip() for cell in cells if cell.role == "answer"},
        other_code="\n\n".join(step.statement.text for step in steps if step.cell.role == "own"),
        remarks=repaired.remarks,
    )
    written = autograded_notebook(assignment, cells, verdicts, outputs)
    return Graded(record, {assignment.notebooks[0].name: written}, repaired.blank)


def _not_their_fault(cells: list[Cell], run: Run) -> list[str]:
    """Reasons why code that works on the student's computer may have failed here."""
    modules = sorted(run.missing_modules)[:3]
    reasons = [f"the answers import {module}, which is not installed here" for module in modules]
    for cell in cells:
        if "\n<<<<<<< " in f"\n{cell.source}":
            reasons.append("a cell holds an unresolved merge conflict")
        try:
            parse(cell.source if cell.filled and cell.type == "code" else "")
        except SyntaxError as error:
            if error.msg.startswith("f-string") and sys.version_info < (3, 12):
                reasons.append(f"{cell.name} has an f-string that may need Python 3.12")
    return reasons


def tests_failed_by_model(assignment: Assignment, confined: bool) -> list[str]:
    """A test that the model answer fails is probably at fault itself."""
    cells = [replace(c, source=c.model, filled=True) if c.model else c for c in assignment.cells]
    with contextlib.closing(Run(assignment.data, confined, _code(cells))) as run:
        verdicts = judge(assignment, cells, run, needs.for_worker(cells))
    return [name for name, verdict in verdicts.items() if verdict.outcome != "right"]


def _code(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.role in ("answer", "own"))


def _own_files(files: dict[str, Path], notebook: str, assignment: Assignment) -> dict[str, Path]:
    """The student's modules and data, smallest first, as far as the disk limit goes."""
    folder = "".join(notebook.rpartition("/")[:2])
    files = {name.removeprefix(folder): files[name] for name in files if name.startswith(folder)}
    taken = {name.partition("/")[0] for name in assignment.data}
    sizes = {
        name: path.stat().st_size
        for name, path in files.items()
        if not is_notebook(name) and name.partition("/")[0] not in taken
    }
    kept, room = {}, limits.DISK
    for name in sorted(sizes, key=sizes.__getitem__)[: limits.FILES // 10]:
        room -= sizes[name]
        if room >= 0:
            kept[name] = files[name]
    return kept
