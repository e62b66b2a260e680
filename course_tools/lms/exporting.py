"""Marks into the LMS's own sheet. A mark that is not final is never written."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.data.numerals import read_number
from course_lib.data.tables import fold
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.reading import class_results
from course_tools.gradebook.result import Result
from course_tools.lms.formulas import escape_formula
from course_tools.lms.mark_column import MarkColumn, find_mark_column
from course_tools.lms.roster import Roster, Student
from course_tools.lms.systems import lms_of, read_roster
from course_tools.submissions.collection import Collection, read_collection


@dataclass
class Exported:
    column: MarkColumn
    course_maximum: float
    marks: dict[str, str] = field(default_factory=dict)  # as written, by student id
    # The rest are remarks, by the student's name and id.
    blank: dict[str, str] = field(default_factory=dict)
    not_in_sheet: dict[str, str] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)


def export_marks(
    course: Course, assignment: str, sheet: Path, output: Path, column: str | None = None
) -> Exported:
    if output.exists() and output.samefile(sheet):
        raise CourseError("--output would overwrite the LMS's own sheet. Give it another name.")
    if output.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise CourseError(f"The marks are a CSV file, which {output} is not. End --output in .csv.")
    roster = read_roster(sheet)
    with course.lock():
        collection = read_collection(course, assignment)
        found = class_results(course, assignment)
    if not found:
        raise CourseError(f"Nobody has handed in {assignment}. Run `course collect` first.")
    try:
        target = find_mark_column(roster, assignment, column)
    except ValueError as error:
        raise CourseError(str(error)) from error
    result = Exported(target, max(marked.max_score for marked in found.values()))
    ids = _match_rows(roster, list(found), collection, assignment)

    changes: dict[int, dict[int, str]] = defaultdict(dict)
    if target.index == len(roster.table.header.cells):
        for row in roster.table.rows:
            changes[row.number][target.index] = ""
        if maxima := lms_of(roster.table).row_of_maxima(roster.table):
            changes[maxima.number][target.index] = _as_written(result.course_maximum, 0, target)
        changes[roster.table.header.number][target.index] = target.title

    for student in roster.students:
        label = f"{student.name} ({student.id})"
        marked, before = found.get(ids.get(student.id, "")), student.row[target.index]
        if why := _why_no_mark(marked, before):
            kept = f"; the sheet's {before} is left as it was" if before else ""
            result.blank[label] = why + kept
        elif marked and marked.score is not None:
            mark = _as_written(marked.score, marked.max_score, target)
            changes[student.row.number][target.index] = result.marks[marked.student] = mark
            if before and read_number(before, target.decimal) != read_number(mark, target.decimal):
                result.notes.append((label, f"{mark} replaces the sheet's {before}"))
            if marked.late:
                result.notes.append((label, _late_remark(marked)))
        for index in _formula_cells(roster, student, target):
            changes[student.row.number][index] = escape_formula(student.row[index])
            title = roster.table.header[index]
            result.notes.append((label, f"{title!r} starts like a formula, so ' now precedes it"))

    for student_id in sorted(found.keys() - ids.values()):
        score = found[student_id].score
        remark = "no final mark yet" if score is None else f"{score:g} of {result.course_maximum:g}"
        result.not_in_sheet[collection.label(student_id)] = remark
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(roster.table.to_bytes(changes))
    return result


def _match_rows(
    roster: Roster, folders: list[str], collection: Collection, assignment: str
) -> dict[str, str]:
    """The folder in submitted/ for each student in the sheet who has one."""
    ids = {student.id: student.id for student in roster.students if student.id in folders}
    # Work from nbgrader's exchange, or from plain folders, is under a login or a name instead.
    claims = defaultdict(list)
    for folder in set(folders) - ids.keys() - collection.names.keys():
        if len(students := roster.called(folder)) == 1 and students[0].id not in ids:
            claims[students[0].id].append(folder)
    ids |= {student: found[0] for student, found in claims.items() if len(found) == 1}

    numbers = {
        each.participant: id_ for id_, each in collection.hand_ins.items() if each.participant
    }
    if numbers and lms_of(roster.table).participant(roster.students[0]):
        for student in roster.students:
            hand_in = collection.hand_ins.get(student.id)
            if hand_in and hand_in.participant not in ("", student.number):
                raise CourseError(
                    f"{roster.table.name} is another assignment's worksheet: its participant "
                    f"numbers are not those collected. Download the one for {assignment}."
                )
            if numbers.get(student.number) in folders and student.id not in ids:
                ids[student.id] = numbers[student.number]  # their address has changed
    if not ids:
        raise CourseError(
            f"Nobody in {roster.table.name} has handed in {assignment}. "
            "Give --into the sheet of the class that you collected."
        )
    return ids


def _late_remark(result: Result) -> str:
    if result.penalty:
        return f"late, which cost {result.penalty:g} of the course's points"
    return "late, with no penalty"


def _why_no_mark(marked: Result | None, before: str) -> str:
    if before.upper() == "EX":
        return "excused"
    return "; ".join(marked.why_not_final) if marked else "nothing handed in"


def _as_written(score: float, out_of: float, column: MarkColumn) -> str:
    scaled = score * column.maximum / out_of if column.maximum and out_of else score
    mark = round(scaled + 1e-9, 2)  # a half goes up, as it would by hand
    if column.maximum and score <= out_of:
        mark = min(mark, column.maximum)  # Moodle skips a mark that rounding took over the top
    return f"{mark:.10g}".replace(".", column.decimal)


def _formula_cells(roster: Roster, student: Student, target: MarkColumn) -> list[int]:
    return [
        index
        for index, cell in enumerate(student.row.cells)
        if index != target.index
        and escape_formula(cell) != cell
        and fold(roster.table.header[index]) != "feedbackcomments"  # the marker's own, and uploaded
    ]
