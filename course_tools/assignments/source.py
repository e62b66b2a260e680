"""Reads an assignment's folder into an `Assignment`."""

import dataclasses
import json
import re
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from course_tools.assignments.assignment import Assignment, Cell, Notebook, Versions, cell_key
from course_tools.assignments.settings import configured_limits
from course_tools.assignments.statements import bound_by, parse, read_by, statements
from course_tools.assignments.versions import files_beside, versions
from course_tools.assignments.withholding import KeptBack, Secrets
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import digest

RULES = 3  # Raise this when a change to the grader or the checker could change a mark.
REQUIRE = re.compile(r"(?m)^[^#\n]*\b(?<!np\.)(?<!numpy\.)require\(")


def load_assignment(course: Course, name: str) -> Assignment:
    found, files = versions(course, name), files_beside(course, name)
    withheld = Secrets(found).withheld(files)
    data = {key: path for key, path in files.items() if key not in withheld}
    private = {key: files[key] for key, why in withheld.items() if why is KeptBack.FOR_HIDDEN_TESTS}
    return assemble(course, name, found, data, private)


def assemble(
    course: Course,
    name: str,
    found: list[Versions],
    data: dict[str, Path],
    private: dict[str, Path],
) -> Assignment:
    notebooks = [read_versions(each, several=len(found) > 1) for each in found]
    limits = configured_limits(course.config)
    marked_on = [
        (notebook.name, cell.role, cell.source, cell.model, cell.labels, cell.is_skipped)
        for notebook in notebooks
        for cell in notebook.cells
    ]
    text = json.dumps([RULES, vars(limits), marked_on], sort_keys=True)
    fingerprint = digest(text, data | private)
    return Assignment(name, course.source(name), notebooks, data, private, limits, fingerprint)


def read_versions(version: Versions, several: bool = False) -> Notebook:
    has_checker = any("course_lib" in cell.source for cell in version.marker.cells)
    pairs = zip(version.marker.cells, version.student.cells, strict=True)
    models = {_grade_id(c): c.source for c in version.source.cells if utils.is_solution(c)}
    cells = [
        Cell(
            role=_role(cell),
            type=cell.cell_type,
            source=cell.source,
            name=_grade_id(cell),
            key=cell_key(version.name, _grade_id(cell), several),
            slot=slot,
            is_checked=has_checker and bool(REQUIRE.search(cell.source)),
            id=cell.get("id", ""),
            metadata=_plain(cell.metadata),
            attachments=_plain(cell.get("attachments")),
            released=released.source,
            model=models.get(_grade_id(cell), ""),
        )
        for slot, (cell, released) in enumerate(pairs)
    ]
    return Notebook(version.name, with_answer_names(cells), _plain(version.marker.metadata))


def _plain(node: object) -> dict:
    """Without nbformat's classes, which the judge would have to import."""
    return json.loads(json.dumps(node))


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _role(cell: NotebookNode) -> str:
    if utils.is_solution(cell):
        return "answer"
    return "test" if utils.is_grade(cell) and cell.cell_type == "code" else "given"


def with_answer_names(cells: list[Cell]) -> list[Cell]:
    """The model answers show which names are the student's to define."""
    used: set[str] = set()
    for cell in cells:
        if cell.type == "code" and cell.role != "answer":
            try:
                used |= read_by(parse(cell.source))
            except SyntaxError as error:
                if cell.role == "test":
                    raise CourseError(
                        f"The test cell {cell.name!r} is not valid Python: {error}. "
                        "Mend it in source/ and run the command again."
                    ) from error

    def bound(cell: Cell, kind: str) -> frozenset[str]:
        model = statements(cell.model) if cell.type == "code" else ()
        return bound_by(each for each in model if each.kind == kind)

    return [
        dataclasses.replace(
            cell,
            functions=bound(cell, "def") & (used | {cell.name}),
            variables=bound(cell, "other") & used,
        )
        for cell in cells
    ]
