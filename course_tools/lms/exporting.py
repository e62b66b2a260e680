"""Marks into the LMS's own sheet. A mark that is not final is never written."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.data.numerals import read_number
from course_lib.data.tables import Row, Table, csv_line
from course_tools.assignments.questions import Question, questions_of
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import digest, write_whole
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.decisions import Absent
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.result import Result, rounded
from course_tools.lms.formulas import escape_formula
from course_tools.lms.mark_column import MarkColumn, find_mark_column
from course_tools.lms.regrouping import changes_of_group
from course_tools.lms.roster import Roster, Student
from course_tools.lms.systems import lms_of, read_sheet_of_class, roster_in
from course_tools.submissions.collection import Collection, read_collection, write_collection

TAKES_NO_MARK = {"EX": "excused", "N/A": "the assignment is not set for them"}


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
    table = read_sheet_of_class(sheet)
    with course.lock():
        marked_on = assignment_of_class(course, assignment)
        everyone = class_results(course, marked_on, absent_too=True)
        collection = read_collection(course, assignment)
    results = {student: each for student, each in everyone.items() if not each.absent}
    if not results:
        raise CourseError(f"Nobody has handed in {assignment}. Run `course collect` first.")
    maximum = next(iter(results.values())).max_score
    roster = roster_in(table, list(results), collection)
    try:
        target = find_mark_column(table, assignment, column)
        report, sent = Exported(target, maximum), set(collection.comments_sent)
        filled = FilledSheet(table, report, questions_of(marked_on), sent)
    except ValueError as error:
        raise CourseError(str(error)) from error
    if len(roster.students) > 1 and {s.row[target.index] for s in roster.students} == {"N/A"}:
        raise CourseError(
            f"{target.title!r} is N/A for everyone in {table.name}. Canvas hides an anonymous "
            "assignment's grades until they are posted. Post them or turn anonymous grading off, "
            "check that the assignment is published and assigned, and export the gradebook again."
        )
    folders = _match_rows(roster, set(results), collection, assignment)
    whose = _by_id_or_login(roster, everyone.keys() - results.keys(), collection) | folders
    moved = changes_of_group(collection, lms_of(table).group_names(roster))
    for student in roster.students:
        filled.enter(student, everyone.get(whose.get(student.id, "")), moved.get(student.id, ""))
    for student_id in sorted(results.keys() - folders.values()):
        score = results[student_id].score
        remark = "no final mark yet" if score is None else f"{score:g} of {maximum:g}"
        filled.report.not_in_sheet[collection.label(student_id)] = remark
    # An older collection did not note whether Moodle's numbers are students' or groups'.
    has_groups = any(each.partners for each in collection.hand_ins.values())
    individual = not has_groups and lms_of(table).rules_out_groups(table)
    if (new := sent.difference(collection.comments_sent)) or individual > collection.individual:
        with course.lock():
            collection = read_collection(course, assignment)
            collection.comments_sent += sorted(new)
            collection.individual |= individual
            write_collection(course, assignment, collection)
    write_whole(output, filled.to_bytes())
    return filled.report


class FilledSheet:
    def __init__(
        self, table: Table, report: Exported, questions: list[Question], sent: set[str]
    ) -> None:
        """`sent` are fingerprints of the comments that were exported. No others are replaced."""
        self.table, self.report, self.questions, self.sent = table, report, questions, sent
        self.lms, self.target = lms_of(table), report.column
        self.comments = self.lms.comment_column(table)
        self.to_skip = self.lms.to_skip_row(table)
        self.columns = sorted({*self.lms.columns_to_upload(table), self.target.index})
        self.changes: dict[int, dict[int, str]] = defaultdict(dict)  # by row's number and column

        index, maxima = self.target.index, self.lms.row_of_maxima(table)
        if index == len(table.header.cells):
            for row in table.rows:
                self.changes[row.number][index] = ""
            self.changes[table.header.number][index] = self.target.title
            if maxima:
                self.changes[maxima.number][index] = self._as_written(report.course_maximum)
        elif maxima and maxima[index] != (plain := self.lms.maximum(table, index)):
            self.changes[maxima.number][index] = plain  # Canvas too would read 1,000 as 1

    def enter(self, student: Student, result: Result | None, why_not: str) -> None:
        """`why_not` is any reason, beyond the result's own, to give the student no mark."""
        label, row = f"{student.name} ({student.id})", student.row
        before, notes = row[self.target.index], []
        why = TAKES_NO_MARK.get(before.upper(), why_not)
        is_excused = result and result.absent == Absent.EXCUSED
        if is_excused and not why and self.lms.excused:
            self.changes[row.number][self.target.index] = self.lms.excused
            notes.append(f"excused, so {self.lms.excused} replaces {before or 'the blank'}")
        elif why or not result or result.score is None:
            why = why or _why_blank(result)
            kept = f"; the sheet's {before} is left as it was" if before else ""
            self.report.blank[label] = why + kept
        else:
            notes += self._enter_mark(row, result, result.score)
        if self.comments is not None and row[self.comments]:
            notes += self._keep_comment(row, self.comments)
        for index in self.columns:
            cell = row[index]  # the comments are the marker's own, and are uploaded
            if index not in (self.target.index, self.comments) and escape_formula(cell) != cell:
                self.changes[row.number][index] = escape_formula(cell)
                notes.append(
                    f"{self.table.header[index]!r} starts like a formula, so ' precedes it"
                )
        self.report.notes += [(label, note) for note in notes]

    def _enter_mark(self, row: Row, result: Result, score: float) -> list[str]:
        notes, top, decimal = [], self.target.maximum, self.target.decimal
        scaled = score * top / result.max_score if top and result.max_score else score
        mark = rounded(scaled)
        if top and mark > top and (score <= result.max_score or self.lms.caps_marks):
            if score > result.max_score:
                notes.append(f"{mark:g} is capped at {top:g}, as {self.lms.name} takes no more")
            mark = top
        before, written = row[self.target.index], self._as_written(mark)
        self.changes[row.number][self.target.index] = self.report.marks[result.student] = written
        if before and read_number(before, decimal) != read_number(written, decimal):
            notes.append(f"{written} replaces the sheet's {before}")
        if result.late:
            cost = f"which cost {result.penalty:g} of the course's points"
            notes.append(f"late, {cost if result.penalty else 'with no penalty'}")
        if self.comments is not None:
            theirs = row[self.comments]
            if not theirs or self.sent & {_fingerprint(theirs), _fingerprint(_as_text(theirs))}:
                self.changes[row.number][self.comments] = comment = self._comment(result)
                self.sent.add(_fingerprint(_as_text(comment)))
        return notes

    def _keep_comment(self, row: Row, column: int) -> list[str]:
        """Moodle writes a comment into the sheet as plain text, and reads it back as HTML."""
        changes, index, decimal = self.changes[row.number], self.target.index, self.target.decimal
        if column in changes:
            return []
        changes[column] = re.sub(" {3,}", "<br>", html.escape(row[column], quote=False))
        if read_number(changes.get(index, row[index]), decimal) == read_number(row[index], decimal):
            changes |= self.to_skip
            return []
        return ["the sheet's comment is not the export's own, so its words stay, as plain text"]

    def _as_written(self, number: float) -> str:
        return f"{number:.10g}".replace(".", self.target.decimal)

    def _comment(self, result: Result) -> str:
        """In HTML, with the marker's words as text."""
        if result.absent:
            return "Nothing was handed in."
        less = f", less a late penalty of {result.penalty:g}" if result.penalty else ""
        lines = [f"Your answers earned {result.total:g} of {result.max_score:g} points{less}."]
        for each in filter(lambda question: question.parts, self.questions):
            keys = dict.fromkeys([each.name, *(part.name for part in each.parts)])
            said = " ".join(result.comments[key] for key in keys if key in result.comments)
            parts = [part for part in each.parts if part.name not in result.left_out]
            earned = sum(result.marks.get(part.name, 0) for part in parts)
            lines.append(f"{each.title}: {earned:g} of {sum(x.points for x in parts):g}. {said}")
        text = "<br>".join(html.escape(" ".join(line.split()), quote=False) for line in lines)
        return text.encode("ascii", "xmlcharrefreplace").decode()  # so it suits any encoding

    def to_bytes(self) -> bytes:
        if len(self.columns) >= len(self.table.header.cells):
            return self.table.to_bytes(self.changes)
        lines = []
        for row in self.table.all_rows:
            cells = (self.changes[row.number].get(c, _with_indent(row, c)) for c in self.columns)
            line_ending = row.text[len(row.text.rstrip("\r\n")) :]
            lines.append(csv_line(cells, self.table.separator).removesuffix("\r\n") + line_ending)
        return (self.table.byte_order_mark + "".join(lines)).encode(self.table.encoding)


def _why_blank(result: Result | None) -> str:
    if not result:
        return "nothing handed in"
    if result.absent == Absent.UNSETTLED:
        return "nothing handed in; say in `course mark` whether that is 0, excused or still to come"
    if result.absent == Absent.EXCUSED:
        return "excused, which this sheet has no way to say"
    return "; ".join(result.why_not_final)


def _as_text(comment: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", comment))


def _fingerprint(text: str) -> str:
    """Of its words, since an LMS may change the spacing."""
    return digest("".join(text.split()), {})[:16]


def _with_indent(row: Row, column: int) -> str:
    """Canvas indents the first cell of its row of maxima."""
    start = row.text.removeprefix('"') if column == 0 and row[0] else ""
    return start[: len(start) - len(start.lstrip(" "))] + row[column]


def _by_id_or_login(roster: Roster, known: set[str], collection: Collection) -> dict[str, str]:
    """Which of the `known` ids is each student's in the sheet."""
    ids = {student.id: student.id for student in roster.students if student.id in known}
    # Work from nbgrader's exchange, or from plain folders, is under a login or a name instead.
    claims = defaultdict(list)
    for other in known - ids.keys() - collection.names.keys():
        if len(students := roster.called(other)) == 1 and students[0].id not in ids:
            claims[students[0].id].append(other)
    return ids | {student: found[0] for student, found in claims.items() if len(found) == 1}


def _match_rows(
    roster: Roster, folders: set[str], collection: Collection, assignment: str
) -> dict[str, str]:
    """The folder in submitted/ for each student in the sheet who has one."""
    ids = _by_id_or_login(roster, folders, collection)
    for student, number in lms_of(roster.table).participants(roster).items():
        if student in folders and collection.participants.get(student, number) != number:
            raise CourseError(
                f"{roster.table.name} is another assignment's worksheet: its participant "
                f"numbers are not those collected. Download the one for {assignment}."
            )
    if not ids:
        raise CourseError(
            f"Nobody in {roster.table.name} has handed in {assignment}. "
            "Give --into the sheet of the class that you collected."
        )
    return ids
