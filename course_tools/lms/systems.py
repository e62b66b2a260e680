"""Which LMS a sheet or a file comes from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from course_lib.data.tables import Table, read_table, require_aligned
from course_tools.errors import CourseError
from course_tools.lms.blackboard import Blackboard
from course_tools.lms.brightspace import Brightspace
from course_tools.lms.canvas import Canvas
from course_tools.lms.interface import Download, Lms, Parts, Placing, Unplaced
from course_tools.lms.moodle import Moodle
from course_tools.lms.plain import Plain
from course_tools.lms.roster import WHO_COLUMNS, Roster, Student, is_summary, safe_id
from course_tools.submissions.collection import Collection

SYSTEMS = [Brightspace(), Blackboard(), Moodle(), Canvas(), Plain()]  # the last takes anything


def lms_of(table: Table) -> Lms:
    return next(lms for lms in SYSTEMS if lms.wrote(table))


def read_sheet_of_class(path: Path) -> Table:
    titles = [*WHO_COLUMNS, *(title for lms in SYSTEMS for title in lms.titles)]
    try:
        table = read_table(path, expected=titles)
        table = replace(table, rows=[row for row in table.rows if not is_summary(row)])
        require_aligned(table, columns=[])
    except ValueError as error:
        raise CourseError(str(error)) from error
    return table


def roster_in(table: Table, labels: Sequence[str], collection: Collection) -> Roster:
    """`labels` are the names of the students' files and folders."""
    try:
        lms = lms_of(table)
        roster = Roster(table, list(lms.students(table, labels)))
    except ValueError as error:
        raise CourseError(str(error)) from error
    if not roster.students:
        raise CourseError(f"{table.name} lists no students. Export it from the LMS again.")
    _refuse_repeats(roster)
    return _with_earlier_ids(roster, lms, collection)


def place_files(download: Download) -> dict[Parts, tuple[Lms, Placing]]:
    """The roster's own LMS has the first say, as a student may give a file any name."""
    own = lms_of(download.roster.table) if download.roster else None
    placings: dict[Parts, tuple[Lms, Placing]] = {}
    for lms in sorted(SYSTEMS, key=lambda lms: not (lms.gives_times and lms is own)):
        if left := [path for path in download.paths if path not in placings]:
            for path, placing in lms.place(replace(download, paths=left)):
                if download.roster and lms is not own and lms.gives_times:
                    placing = _unless_in_anothers_folder(path, placing, download.roster)
                placings.setdefault(path, (lms, placing))
    return placings


def _unless_in_anothers_folder(path: Parts, placing: Placing, roster: Roster) -> Placing:
    if isinstance(placing, list) and placing:
        named = [student for folder in path[:-1] for student in roster.mentioned(folder)]
        if {student.id for student in named} - {owner.student for owner in placing}:
            return Unplaced("it is in another student's folder", placing[0].path, named)
    return placing


def _with_earlier_ids(roster: Roster, lms: Lms, collection: Collection) -> Roster:
    """A student keeps the id under which their work was collected, though their address changes."""
    gone = collection.hand_ins.keys() - {student.id for student in roster.students}
    by_number = {number: each for each, number in collection.participants.items() if each in gone}
    numbers = lms.participants(roster)

    def earlier_id(student: Student) -> str:
        if student.id in collection.hand_ins:
            return student.id
        same_name = (
            each
            for each in map(safe_id, student.logins)
            if each in gone
            and collection.names.get(each) in (student.name, *student.name_both_ways)
        )
        return by_number.get(numbers.get(student.id, "")) or next(same_name, student.id)

    return Roster(roster.table, [replace(each, id=earlier_id(each)) for each in roster.students])


def _refuse_repeats(roster: Roster) -> None:
    seen: dict[str, Student] = {}
    for student in roster.students:
        first = seen.setdefault(student.number or student.id.casefold(), student)
        if first is not student:
            raise CourseError(
                f"{roster.table.name}: rows {first.row.number} and {student.row.number} have the "
                f"same id, {student.number or student.id}. Delete or correct one of them."
            )
