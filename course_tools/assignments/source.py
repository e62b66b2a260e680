"""Reads an assignment's folder into an `Assignment`."""

import ast
import builtins
import dataclasses
import json
import re
from collections.abc import Collection
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from course_tools.assignments.assignment import (
    Assignment,
    Cell,
    FileUse,
    Notebook,
    Versions,
    cell_key,
)
from course_tools.assignments.nbgrader_settings import REFUSED, changed
from course_tools.assignments.settings import configured_limits, editable_files, ignored_stderr
from course_tools.assignments.statements import bound_by, read_by, statements, statements_in
from course_tools.assignments.versions import files_beside, last_release, versions
from course_tools.assignments.withholding import KeptBack, Secrets
from course_tools.course import Course
from course_tools.files import digest

REQUIRE = re.compile(r"(?m)^[^#\n]*\b(?<!np\.)(?<!numpy\.)require\(")


def load_assignment(course: Course, name: str, given: Collection[str] | None = None) -> Assignment:
    """`given` are the files that students get, if those are not the ones in release/."""
    found, files = versions(course, name), files_beside(course, name)
    use = (
        last_release(course, name, files)
        if given is None
        else FileUse(frozenset(given), frozenset(files))
    )
    withheld = Secrets(found).withheld(files, use)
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
    editable, ignored = editable_files(course.config, name), ignored_stderr(course.config)
    text = json.dumps([vars(limits), editable, ignored, marked_on], sort_keys=True)
    fingerprint = digest(text, data | private)
    settings = editable, ignored, changed(course.config, REFUSED)
    return Assignment(
        name, course.source(name), notebooks, data, private, limits, fingerprint, *settings
    )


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
    used = read_by(statements_in(cell for cell in cells if cell.role != "answer"))

    def bound(cell: Cell, kind: str) -> frozenset[str]:
        model = statements(cell.model) if cell.type == "code" else ()
        return bound_by(each for each in model if each.kind == kind)

    named = [
        dataclasses.replace(
            cell,
            functions=bound(cell, "def") & (used | {cell.name}),
            variables=bound(cell, "other") & used,
        )
        for cell in cells
    ]
    return [_with_unbound_names(cell, named) if _lacks_model(cell) else cell for cell in named]


def _lacks_model(cell: Cell) -> bool:
    is_code_answer = cell.role == "answer" and cell.type == "code"
    return is_code_answer and all(isinstance(s.node, ast.Raise) for s in statements(cell.model))


def _with_unbound_names(answer: Cell, cells: list[Cell]) -> Cell:
    """With no model answer to go by, they are the names that its test reads and nothing defines."""
    test = next((cell for cell in cells[answer.slot :] if cell.role == "test"), answer)
    above = [c.model or c.source for c in cells[: test.slot + 1] if c.type == "code"]
    if any("import *" in code for code in above):
        return answer
    known = bound_by(each for code in above for each in statements(code)).union(vars(builtins))
    earlier = read_by(statements_in(c for c in cells[: answer.slot] if c.role == "test"))
    names = read_by(statements(test.source)) - known - earlier - {"display", "get_ipython", "In"}
    functions = frozenset(name for name in names if re.search(rf"\b{name}\(", test.source))
    return dataclasses.replace(answer, functions=functions, variables=names - functions)
