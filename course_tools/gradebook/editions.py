"""Which version of an assignment a class's marks are for.

An upgrade of the course can put a new edition of an assignment into source/. A class that was
graded on the earlier one keeps it: autograded/ holds a copy.
"""

from dataclasses import replace
from pathlib import Path

import nbformat
from nbgrader.utils import is_solution

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.source import assemble, load_assignment
from course_tools.assignments.versions import from_markers_copy
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.gradebook.record import RECORD_FILE, read_fields
from course_tools.submissions.folder import RECEIPTS


def assignment_of_class(course: Course, name: str) -> Assignment:
    """The one in source/, unless the class was graded on another edition."""
    source = load_assignment(course, name)
    if not (found := _graded_on_other_edition(course, source)):
        return source
    folder, fingerprint = found
    return replace(as_graded(course, name, folder), fingerprint=fingerprint)


def refuse_other_edition(course: Course, source: Assignment) -> None:
    if _graded_on_other_edition(course, source):
        raise CourseError(
            f"This class was graded on another edition of {source.name} than the one in source/. "
            "Its marks stand, and can be exported. To grade more of its work, put the edition that "
            'it was given back into source/: see "Upgrade steps" in CHANGELOG.md.'
        )


def _graded_on_other_edition(course: Course, source: Assignment) -> tuple[Path, str] | None:
    """A folder that holds a copy of it, and its fingerprint."""
    for student in course.students(source.name):
        folder = course.autograded(student, source.name)
        if (run := read_fields(folder)) and any(folder.glob("*.ipynb")):
            return (folder, run["tests"]) if run.get("edition", 1) != source.edition else None
    return None


def as_graded(course: Course, name: str, folder: Path) -> Assignment:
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
