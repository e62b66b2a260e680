"""A source notebook as the marker sees it and as students see it."""

import contextlib
import copy
import logging
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.preprocessors import SaveCells
from traitlets.utils.importstring import import_item

from course_tools.course import Course
from course_tools.errors import CourseError

# nbgrader logs a traceback before it raises. The exception alone makes a better message.
SILENT = logging.Logger("silent", level=logging.CRITICAL)


@dataclass
class Versions:
    name: str  # the file's name without .ipynb
    source: NotebookNode
    marker: NotebookNode  # without solutions, with hidden tests and marking notes
    student: NotebookNode  # with none of the three


def versions(course: Course, assignment: str) -> list[Versions]:
    """Both versions of each notebook of the assignment. Writes nothing."""
    found = []
    for path in sorted(course.source(assignment).glob("[!.]*.ipynb")):
        try:
            with contextlib.chdir(course.root):  # a configured header's path is relative to it
                found.append(_run_nbgraders_steps(course, path))
        except (ValueError, RuntimeError, nbformat.ValidationError, SchemaMismatchError) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise CourseError(
                f"{path.relative_to(course.root)}: {cause}. "
                "Mend the notebook and run the command again."
            ) from error
    return found


def from_markers_copy(course: Course, name: str, marker: NotebookNode) -> Versions:
    return Versions(name, marker, marker, _run(course, _steps(course)[1], marker, course.root))


def _run_nbgraders_steps(course: Course, path: Path) -> Versions:
    """Do what `nbgrader generate_assignment` does, but for saving to the gradebook."""
    source = nbformat.read(path, as_version=4)
    MetadataValidator().validate_nb(source)
    before, after = _steps(course)
    marker = _run(course, before, source, path.parent)
    return Versions(path.stem, source, marker, _run(course, after, marker, path.parent))


def _steps(course: Course) -> tuple[list[type], list[type]]:
    """nbgrader's steps before it saves the marker's copy, and those after."""
    named = GenerateAssignment(course.coursedir, config=course.config).preprocessors
    steps = [import_item(step) if isinstance(step, str) else step for step in named]
    saving = steps.index(SaveCells)
    return steps[:saving], steps[saving + 1 :]


def _run(course: Course, steps: list[type], notebook: NotebookNode, folder: Path) -> NotebookNode:
    notebook, resources = copy.deepcopy(notebook), {"metadata": {"path": str(folder)}}
    for step in steps:
        notebook, resources = step(config=course.config, log=SILENT)(notebook, resources)
    return notebook
