"""Reads an assignment's folder into an `Assignment`."""

import dataclasses
import json
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from course_tools.assignments.assignment import Assignment, Cell, Notebook, cell_key
from course_tools.assignments.statements import parse, statements
from course_tools.assignments.versions import Versions, versions
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import digest, files_in

RULES = 1  # Raise this when a change to the grader or the checker could change a mark.


def load_assignment(course: Course, name: str) -> Assignment:
    files = files_in(course.source(name), links=True)
    data = {key: path for key, path in files.items() if path.suffix != ".ipynb"}
    return assemble(name, course.source(name), versions(course, name), data)


def assemble(name: str, folder: Path, found: list[Versions], data: dict[str, Path]) -> Assignment:
    notebooks = [_notebook(each, several=len(found) > 1) for each in found]
    marked_on = [
        (notebook.name, cell.role, cell.source, cell.model, cell.labels)
        for notebook in notebooks
        for cell in notebook.cells
    ]
    fingerprint = digest(json.dumps([RULES, marked_on], sort_keys=True), data)
    return Assignment(name, folder, notebooks, data, fingerprint)


def _notebook(version: Versions, several: bool) -> Notebook:
    models = {_grade_id(c): c.source for c in version.source.cells if utils.is_solution(c)}
    cells = [
        Cell(
            role=_role(cell),
            type=cell.cell_type,
            source=cell.source,
            name=_grade_id(cell),
            key=cell_key(version.name, _grade_id(cell), several),
            id=cell.get("id", ""),
            metadata=_plain(cell.metadata),
            attachments=_plain(cell.get("attachments")),
            released=released.source,
            model=models.get(_grade_id(cell), ""),
        )
        for cell, released in zip(version.marker.cells, version.student.cells, strict=True)
    ]
    return Notebook(version.name, _with_answer_names(cells), _plain(version.marker.metadata))


def _plain(node: object) -> dict:
    """Without nbformat's classes, which the judge would have to import."""
    return json.loads(json.dumps(node))


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _role(cell: NotebookNode) -> str:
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
