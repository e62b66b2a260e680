"""One submission through repair, run and judge. This is the unit of work given to an executor."""

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.grading import limits, needs
from course_tools.grading.assignment import Assignment, Cell
from course_tools.grading.choose import choose_notebook, is_notebook
from course_tools.grading.display import autograded_notebook, run_for_outputs
from course_tools.grading.files import digest, handed_in
from course_tools.grading.judge import judge
from course_tools.grading.read import Unreadable
from course_tools.grading.record import Record, Verdict
from course_tools.grading.run import Run


@dataclass
class Graded:
    record: Record
    notebook: str = ""  # the autograded notebook, as JSON
    blank: set[str] = field(default_factory=set)  # the answers that were not started


def grade_submission(assignment: Assignment, folder: Path, confined: bool) -> Graded:
    files = handed_in(folder)
    fingerprint = digest(assignment.fingerprint, files)
    try:
        return _grade(assignment, files, confined, fingerprint)
    except Unreadable as error:
        return Graded(Record(fingerprint, unreadable=str(error)))
    except CourseError:
        raise
    except Exception as error:  # no fingerprint, so the next run tries again
        return Graded(Record(unreadable=f"the grader failed on it ({error!r:.200})"))


def _grade(
    assignment: Assignment, files: dict[str, Path], confined: bool, fingerprint: str
) -> Graded:
    repaired, doubts = choose_notebook(assignment, files)
    cells = repaired.cells
    beside = _own_files(files, assignment) | assignment.data
    verdicts, steps = mark(assignment, cells, beside, confined)

    slow = any(limits.WORDING["time"] in verdict.message for verdict in verdicts.values())
    with contextlib.closing(Run(beside, confined, _code(cells))) as run:
        outputs = run_for_outputs(cells, run, limits.SECONDS_AGAIN if slow else limits.SECONDS)

    record = Record(
        fingerprint,
        repairs=repaired.notes,
        flags=doubts,
        verdicts=verdicts,
        answers={cell.name: cell.source.strip() for cell in cells if cell.role == "answer"},
        other_code="\n\n".join(step.statement.text for step in steps if step.cell.role == "own"),
    )
    return Graded(record, autograded_notebook(assignment, cells, verdicts, outputs), repaired.blank)


def mark(
    assignment: Assignment, cells: list[Cell], files: dict[str, Path], confined: bool
) -> tuple[dict[str, Verdict], list[needs.Step]]:
    wanted = {name for cell in cells for name in cell.functions | cell.variables}
    steps = needs.for_worker(cells, wanted)
    with contextlib.closing(Run(files, confined, _code(cells))) as run:
        return judge(assignment, cells, run, steps), steps


def tests_failed_by_model(assignment: Assignment, confined: bool) -> list[str]:
    """A test that the model answer fails is probably at fault itself."""
    cells = [replace(c, source=c.model) if c.role == "answer" else c for c in assignment.cells]
    verdicts, _ = mark(assignment, cells, assignment.data, confined)
    return [name for name, verdict in verdicts.items() if verdict.outcome != "right"]


def _code(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.role in ("answer", "own"))


def _own_files(files: dict[str, Path], assignment: Assignment) -> dict[str, Path]:
    """The student's modules and data, smallest first, as far as the disk limit goes."""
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
