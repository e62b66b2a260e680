"""What nbgrader_config.py says of grading, and the note that tells students of its limits."""

import dataclasses
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, IgnorePattern
from nbgrader.utils import is_solution, is_task
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from course_tools.errors import CourseError
from course_tools.sandbox.limits import Limits

NO_TIME_LIMIT = 24 * 60 * 60
NOTE = """\
**Limits during grading.** Each cell may run for {0.seconds:g} s, and the cells that you add for \
{0.seconds_of_own_cells:g} s together. Your code may use {0.memory_mb:,} MB of memory, and write \
{0.disk_mb:,} MB in its own folder. It cannot use the network, or read files \
that were not handed out or handed in. **Validate** applies the same limits."""


def configured_limits(config: Config) -> Limits:
    settings: dict[str, Any] = dict(config.get("Limits", {}))
    shared = _shared_folders(settings.pop("shared_folders", []), config)
    known = [
        f.name for f in dataclasses.fields(Limits) if f.name not in ("seconds", "shared_folders")
    ]
    for name, value in settings.items():
        if name not in known or type(value) is not int or value <= 0:
            raise CourseError(
                f"nbgrader_config.py sets c.Limits.{name} = {value!r}. Give a whole number above 0 "
                f"to one of: {', '.join(known)}. The time limit is c.ExecutePreprocessor.timeout."
            )
    timeout = Execute(config=config).timeout
    seconds = timeout if timeout and timeout > 0 else NO_TIME_LIMIT
    return Limits(seconds=seconds, shared_folders=shared, **settings)


def _shared_folders(given: Any, config: Config) -> tuple[str, ...]:
    root = Path(CourseDirectory(config=config).root).resolve() if given else Path()
    folders = [str(each) for each in (given if isinstance(given, list | tuple) else [given])]
    for folder in map(Path, folders):
        if not folder.is_absolute():
            why = "is not a whole path"
        elif root.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(root):
            why = "overlaps the course's folder, with its solutions and hand-ins"
        else:
            continue
        raise CourseError(
            f"{folder}, in c.Limits.shared_folders, {why}. Give the data's own folder."
        )
    return tuple(folders)


def editable_files(config: Config, assignment: str) -> list[str]:
    by_assignment = config.get("Autograde", {}).get("exclude_overwriting", {})
    if isinstance(by_assignment, LazyConfigValue):  # set with .update()
        by_assignment = by_assignment.get_value({})
    return sorted(Path(name).as_posix() for name in by_assignment.get(assignment, []))


def ignored_stderr(config: Config) -> str:
    step = IgnorePattern(config=config)
    return step.pattern if step.enabled else ""


def add_note(notebook: NotebookNode, limits: Limits) -> None:
    """Under the notebook's opening words, and in its metadata for Validate."""
    texts = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    opening = next((cell for cell in texts if not (is_solution(cell) or is_task(cell))), None)
    if opening is None:
        notebook.cells.append(opening := new_markdown_cell(id="limits-during-grading"))
        if notebook.nbformat_minor < 5:
            del opening["id"]
    opening.source = f"{opening.source}\n\n{NOTE.format(limits)}".strip()
    changed = {
        name: value for name, value in vars(limits).items() if value != getattr(Limits, name)
    }
    notebook.metadata.setdefault("course", {})["limits"] = changed
