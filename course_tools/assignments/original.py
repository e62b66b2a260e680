"""The assignment that a student's notebook began as, worked out on the student's own machine."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from course_tools.assignments.assignment import Assignment, Cell, Versions
from course_tools.assignments.source import read_versions
from course_tools.sandbox.limits import Limits
from course_tools.workspace.following import released_notebooks

CHECK = re.compile(r"""(?m)^check((?:_program)?\(["'](\w+)["'],.*)""")
PROGRAM_IMPORT = "from course_lib.lessons.program import require_program\n"


def as_released(path: Path, cells: list[Cell], metadata: Any) -> tuple[Assignment, list[str]]:
    """Also returns the tests that were changed, where there is no original to restore them from."""
    original, changed = _original(path, cells), []
    if original:
        versions, metadata = Versions(path.stem, original, original, original), original.metadata
    else:
        notebook = _from_cells(cells)
        stubs = copy.deepcopy(notebook)
        for cell in stubs.cells:
            labels = cell.metadata.get("nbgrader", {})
            if labels and labels.get("checksum") != compute_checksum(cell):
                if labels.get("solution"):
                    cell.source = ""
                elif labels.get("grade") and "checksum" in labels:
                    changed.append(labels["grade_id"])
        versions = Versions(path.stem, notebook, stubs, stubs)
    try:
        limits = Limits(**metadata["course"]["limits"])
    except (KeyError, TypeError):
        limits = Limits()
    notebooks = [read_versions(versions)]
    return Assignment(path.stem, path.parent, notebooks, {}, {}, limits, ""), changed


def _original(path: Path, cells: list[Cell]) -> Any:
    """The released notebook, if the course that the student follows has it in this edition."""
    theirs = {(cell.name, cell.labels.get("checksum")) for cell in cells if cell.name}
    texts = {cell.source.strip() for cell in cells}
    for content in released_notebooks(path):
        notebook = nbformat.reads(content.decode(), as_version=4)
        labels = [cell.metadata.nbgrader for cell in notebook.cells if "nbgrader" in cell.metadata]
        ours = {(each.get("grade_id"), each.get("checksum")) for each in labels}
        shared = sum(cell.source.strip() in texts for cell in notebook.cells)
        if theirs <= ours if theirs else 2 * shared > len(notebook.cells):
            return notebook
    return None


def _from_cells(cells: list[Cell]) -> Any:
    """Each labelled cell once. A lesson has no labels, so there each `check` becomes a test."""
    nodes: list[Any] = []
    seen, is_lesson = set(), not any(cell.name for cell in cells)
    for cell in cells:
        if cell.name in seen or not (cell.name or is_lesson or cell.type != "code"):
            continue
        seen |= {cell.name} - {""}
        make = nbformat.v4.new_code_cell if cell.type == "code" else nbformat.v4.new_markdown_cell
        nodes.append(make(cell.source))
        nodes[-1].id = cell.id
        if cell.name:
            nodes[-1].metadata.nbgrader = {"grade": False, "solution": False, "locked": False}
            nodes[-1].metadata.nbgrader.update(cell.labels)
        elif cell.type == "code" and (check := CHECK.search(cell.source)) and check[2] not in seen:
            seen.add(check[2])
            _label_exercise(nodes, check[2], f"require{check[1]}")
    return nbformat.from_dict({"cells": nodes, "metadata": {}})


def _label_exercise(nodes: list[Any], name: str, test: str) -> None:
    labels = {"grade": False, "solution": False, "locked": False}
    nodes[-1].source = PROGRAM_IMPORT * test.startswith("require_program") + test
    nodes[-1].metadata.nbgrader = labels | {"grade_id": f"check_{name}", "grade": True, "points": 1}
    above = [node for node in nodes[:-1] if node.cell_type == "code" and not node.metadata]
    if answer := [node for node in above if f"def {name}" in node.source] or above:
        answer[-1].metadata.nbgrader = labels | {"grade_id": name, "solution": True}
