"""A source notebook as the marker sees it and as students see it."""

import contextlib
import copy
import logging
import urllib.parse
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.preprocessors import CheckCellMetadata, SaveCells
from nbgrader.utils import find_all_files, is_grade, is_solution
from traitlets.utils.importstring import import_item

from course_tools.assignments.assignment import FileUse, Versions
from course_tools.assignments.settings import add_note, configured_limits
from course_tools.assignments.stated_points import correct_points
from course_tools.assignments.withholding import Secrets
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import is_junk

# nbgrader logs a traceback before it raises. The exception alone makes a better message.
SILENT = logging.Logger("silent", level=logging.CRITICAL)


def versions(course: Course, assignment: str) -> list[Versions]:
    """Both versions of each notebook of the assignment. Writes nothing."""
    found = []
    for path in sorted(course.source(assignment).glob("[!.]*.ipynb")):
        try:
            with contextlib.chdir(course.root):  # a configured header's path is relative to it
                found.append(_run_nbgraders_steps(course, path))
        except FileNotFoundError as error:  # a header, or the templates for AUTOTEST
            needs = f"{path.relative_to(course.root)} needs {error.filename}"
            raise CourseError(f"{needs}, which is missing from the course's folder.") from error
        except (ValueError, RuntimeError, nbformat.ValidationError, SchemaMismatchError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            if "attachment in a marking scheme" in cause:
                cause = "a picture is pasted into a mark scheme, and would go out to students"
            raise CourseError(
                f"{path.relative_to(course.root)}: {cause}. "
                "Mend the notebook and run the command again."
            ) from error
    # A copy of an assignment's notebook that has lost its labels would go out with its answers.
    secrets = Secrets([each for each in found if _is_labelled(each.source)])
    return [
        each
        for each in found
        if _is_labelled(each.source)
        or not secrets.are_in(
            nbformat.writes(each.source).encode(), f"{each.name}.ipynb" in secrets.public
        )
    ]


def files_beside(course: Course, assignment: str) -> dict[str, Path]:
    """The assignment's other files, but for those that nbgrader is set to ignore."""
    folder = course.source(assignment)
    paths = map(Path, find_all_files(str(folder), [*course.coursedir.ignore, "*.ipynb"]))
    files = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: files[name] for name in sorted(files) if not any(map(is_junk, name.split("/")))}


def last_release(course: Course, assignment: str, files: Collection[str]) -> FileUse:
    """What was kept out of release/ is for the hidden tests, since students do not have it."""
    folder = course.release(assignment)
    if not any(folder.glob("*.ipynb")):
        return FileUse()
    return FileUse(frozenset(n for n in files if (folder / n).is_file()), frozenset(files))


def _is_labelled(notebook: NotebookNode) -> bool:
    return any(is_grade(cell) or is_solution(cell) for cell in notebook.cells)


def from_markers_copy(course: Course, name: str, marker: NotebookNode) -> Versions:
    return Versions(name, marker, marker, _run(course, _steps(course)[1], marker, course.root))


def _run_nbgraders_steps(course: Course, path: Path) -> Versions:
    """Do what `nbgrader generate_assignment` does, but for saving to the gradebook."""
    source = nbformat.read(path, as_version=4)
    language = source.metadata.get("kernelspec", {}).get("language")
    language = language or source.metadata.get("language_info", {}).get("name", "python")
    if not language.lower().startswith("python"):
        raise ValueError(f"it is written in {language}, and only Python notebooks can be graded")
    validator = MetadataValidator()
    validator.log = SILENT
    validator.validate_nb(validator.upgrade_notebook_metadata(source))
    noted = copy.deepcopy(source)
    correct_points(noted)
    if any(is_grade(cell) and cell.cell_type == "code" for cell in source.cells):
        add_note(noted, configured_limits(course.config))
    before, after = _steps(course)
    marker = _run(course, before, noted, path.parent)
    marker.metadata.pop("widgets", None)  # their saved state can hold the model's outputs
    student = _run(course, after, marker, path.parent)
    for cell in [*filter(is_solution, marker.cells), *student.cells]:
        for name in list(cell.get("attachments", {})):
            if name not in urllib.parse.unquote(cell.source):
                del cell.attachments[name]  # a picture in the model answer or the mark scheme
    return Versions(path.stem, source, marker, student)


def _steps(course: Course) -> tuple[list[type], list[type]]:
    """nbgrader's steps before it saves the marker's copy, and those after.

    Checking the labels is slow, so it is done once, beforehand.
    """
    named = GenerateAssignment(course.coursedir, config=course.config).preprocessors
    steps = [import_item(step) if isinstance(step, str) else step for step in named]
    steps = [step for step in steps if step is not CheckCellMetadata]
    if SaveCells not in steps:
        raise CourseError("c.GenerateAssignment.preprocessors must include nbgrader's SaveCells.")
    saving = steps.index(SaveCells)
    return steps[:saving], steps[saving + 1 :]


def _run(course: Course, steps: list[type], notebook: NotebookNode, folder: Path) -> NotebookNode:
    notebook, resources = copy.deepcopy(notebook), {"metadata": {"path": str(folder)}}
    for step in steps:
        notebook, resources = step(config=course.config, log=SILENT)(notebook, resources)
    return notebook
