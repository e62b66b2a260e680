"""Which version of an assignment a class's marks are for.

An upgrade of the course can put a new edition of an assignment into source/. A class that was
graded on the earlier one keeps it: autograded/ holds a copy.
"""

from pathlib import Path

import nbformat
from nbgrader.utils import is_solution

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.source import assemble, load_assignment
from course_tools.assignments.statements import bound_by, read_by, statements_in
from course_tools.assignments.versions import from_markers_copy
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import digest, files_in
from course_tools.gradebook.record import RECORD_FILE, Record, read_record
from course_tools.submissions.folder import RECEIPTS


def assignment_of_class(course: Course, name: str) -> Assignment:
    """The one in source/, unless the class was graded on another edition."""
    source = load_assignment(course, name)
    folder = _graded_on_other_edition(course, source)
    return _as_graded(course, name, folder) if folder else source


def refuse_other_edition(course: Course, source: Assignment) -> None:
    if _graded_on_other_edition(course, source):
        raise CourseError(
            f"This class was graded on another edition of {source.name} than the one in source/. "
            "Its marks stand, and can be exported. To grade more of its work, put the edition that "
            'it was given back into source/: see "Upgrade steps" in CHANGELOG.md.'
        )


def _graded_on_other_edition(course: Course, source: Assignment) -> Path | None:
    for student in course.students(source.name):
        folder = course.autograded(student, source.name)
        if (record := read_record(folder)) and any(folder.glob("*.ipynb")):
            return folder if record.edition != source.edition else None
    return None


def _as_graded(course: Course, name: str, folder: Path) -> Assignment:
    """The assignment, without its model answers, from a student's autograded/ folder."""
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells = [c for c in notebook.cells if c.metadata or "position-" not in c.id]
        for cell in filter(is_solution, notebook.cells):
            cell.source = ""
        found.append(from_markers_copy(course, path.stem, notebook))
    ours = (RECORD_FILE, *RECEIPTS)
    data = {k: p for k, p in files_in(folder).items() if p.suffix != ".ipynb" and k not in ours}
    return assemble(course, name, found, data, {})


class SameTests:
    """Says whether a record was made with an assignment's tests as they are now."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        self.known: dict[str, list[Cell] | None] = {}

    def __call__(self, student: str, record: Record) -> bool:
        if record.tests == self.assignment.fingerprint:
            return True
        # Format 1's fingerprint covered the course's own code too, so the tests are compared.
        comparable = record.format == 1 or not any(c.model for c in self.assignment.cells)
        return comparable and (bool(record.unreadable) or self.by_any_rules(student, record))

    def by_any_rules(self, student: str, record: Record, test: Cell | None = None) -> bool:
        """Whatever has become of the limits and the rules of marking. With `test`, the
        answers' points and the tests that it does not build on may have changed too."""
        folder = self.course.autograded(student, self.assignment.name)
        if record.tests not in self.known and any(folder.glob("*.ipynb")):
            self.known[record.tests] = self._changed_cells(folder)
        if (changed := self.known.get(record.tests)) is None:
            return False
        if test is None:
            return not changed
        tests = [cell for cell in changed if cell.role == "test"]
        shares_names = bound_by(statements_in(tests)) & read_by(statements_in([test]))
        return not (shares_names or any(c.role == "given" or c.name == test.name for c in changed))

    def _changed_cells(self, folder: Path) -> list[Cell] | None:
        """None if the data has changed."""
        now, then = self.assignment, _as_graded(self.course, self.assignment.name, folder)
        for name, path in (now.data | now.private).items():
            if name in then.data and path.read_bytes() != then.data[name].read_bytes():
                return None
        ours, theirs = _marked_on(now), _marked_on(then)
        return [(ours | theirs)[each] for each in ours.keys() ^ theirs.keys()]


def fingerprint_of_questions(assignment: Assignment) -> str:
    """Of its tests, given code and points alone, so a class's own copy of it has the same."""
    return digest(ascii(sorted(_marked_on(assignment))), {})


def _marked_on(assignment: Assignment) -> dict[tuple[str, str, str, float], Cell]:
    return {
        (notebook.name, cell.name, cell.source if cell.role != "answer" else "", cell.points): cell
        for notebook in assignment.notebooks
        for cell in notebook.cells
        if cell.carries_points or (cell.name and cell.type == "code")
    }
