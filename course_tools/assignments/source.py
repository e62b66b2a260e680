"""Reads an assignment's source notebook into the form that grading uses."""

import dataclasses
import json

import nbformat
from nbgrader import utils

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.assignments.assignment import Assignment, Cell
from course_tools.files import digest, files_in
from course_tools.assignments.statements import parse, statements
from course_tools.assignments.versions import versions

RULES = 1  # Raise this when a change to the grader or the checker could change a mark.


def load_assignment(course: Course, name: str) -> Assignment:
    found, folder = versions(course, name), course.source(name)
    if len(found) != 1:
        raise CourseError(
            f"{folder} holds {len(found)} notebooks, and an assignment is one notebook. "
            "Move each other one into a folder of its own."
        )
    [version] = found
    source = nbformat.read(folder / f"{version.name}.ipynb", as_version=4)
    models = {_grade_id(cell): cell.source for cell in source.cells if utils.is_solution(cell)}
    cells = [
        Cell(
            role=_role(cell),
            type=cell.cell_type,
            source=cell.source,
            name=_grade_id(cell),
            id=cell.get("id", ""),
            metadata=_plain(cell.metadata),
            attachments=_plain(cell.get("attachments")),
            released=released.source,
            model=models.get(_grade_id(cell), ""),
        )
        for cell, released in zip(version.marker.cells, version.student.cells, strict=True)
    ]
    cells = _with_answer_names(cells)
    data = {
        key: path for key, path in files_in(folder, links=True).items() if path.suffix != ".ipynb"
    }
    graded_on = [(c.role, c.name, c.source, c.metadata, sorted(c.functions)) for c in cells]
    fingerprint = digest(json.dumps([RULES, graded_on], sort_keys=True), data)
    metadata = _plain(version.marker.metadata)
    return Assignment(name, version.name, folder, cells, metadata, data, fingerprint)


def _plain(node: object) -> dict:
    """Without nbformat's classes, which the judge would have to import."""
    return json.loads(json.dumps(node))


def _grade_id(cell: nbformat.NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _role(cell: nbformat.NotebookNode) -> str:
    if utils.is_solution(cell):
        return "answer"
    return "test" if utils.is_grade(cell) and cell.cell_type == "code" else "given"


def _with_answer_names(cells: list[Cell]) -> list[Cell]:
    """The model answers show which names are the student's to define."""
    used: set[str] = set()
    for cell in cells:
        if cell.type == "code" and cell.role != "answer":
            try:
                used = used.union(*(statement.reads for statement in parse(cell.source)))
            except SyntaxError as error:
                if cell.role == "test":
                    raise CourseError(
                        f"The test cell {cell.name!r} is not valid Python: {error}. "
                        "Mend it in source/ and run the command again."
                    ) from error

    def bound(cell: Cell, kind: str) -> frozenset[str]:
        model = statements(cell.model) if cell.type == "code" else ()
        return frozenset(name for each in model if each.kind == kind for name in each.binds)

    return [
        dataclasses.replace(
            cell,
            functions=bound(cell, "def") & (used | {cell.name}),
            variables=bound(cell, "other") & used,
        )
        for cell in cells
    ]
