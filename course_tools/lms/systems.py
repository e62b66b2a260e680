"""Which LMS a sheet or a file comes from."""

from pathlib import Path

from course_lib.data.tables import Table, read_table, require_aligned
from course_tools.errors import CourseError
from course_tools.lms.canvas import Canvas
from course_tools.lms.interface import Lms, Owner, Unplaced
from course_tools.lms.moodle import Moodle
from course_tools.lms.plain import Plain
from course_tools.lms.roster import WHO_COLUMNS, Roster, refuse_repeats

CANVAS, MOODLE, PLAIN = Canvas(), Moodle(), Plain()


def lms_of(table: Table) -> Lms:
    return next(lms for lms in (CANVAS, MOODLE, PLAIN) if lms.wrote(table))


def read_roster(path: Path) -> Roster:
    try:
        table = read_table(path, expected=[*WHO_COLUMNS, "Grade"])
        require_aligned(table, columns=[])
        roster = Roster(table, list(lms_of(table).students(table)))
    except ValueError as error:
        raise CourseError(str(error)) from error
    if not roster.students:
        raise CourseError(f"{table.name} lists no students. Export it from the LMS again.")
    refuse_repeats(roster)
    return roster


def find_owner(parts: tuple[str, ...], roster: Roster | None) -> Owner:
    """The owner of the file at this path. Any folder that wraps the whole download is ignored."""
    for lms in (MOODLE, PLAIN, CANVAS):
        if owner := lms.owner(parts, roster):
            return owner
    if len(parts) > 1:
        raise Unplaced("its folder is not named after anyone on the roster")
    raise Unplaced("it is not in a student's folder, and not named as Canvas or Moodle name files")
