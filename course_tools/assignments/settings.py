"""The limits that nbgrader_config.py sets, and the note that tells students of them."""

import dataclasses
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_solution, is_task
from traitlets.config import Config

from course_tools.errors import CourseError
from course_tools.sandbox.limits import Limits

NO_TIME_LIMIT = 24 * 60 * 60
NOTE = """\
**Limits during grading.** Each cell may run for {0.seconds:g} s, and the cells that you add for \
{0.seconds_of_own_cells:g} s together. Your code may use {0.memory_mb:,} MB of memory, and write \
{0.disk_mb:,} MB in its own folder. It cannot use the network, start other programs or read files \
that were not handed out or handed in. **Validate** applies the same limits."""


def configured_limits(config: Config) -> Limits:
    settings: dict[str, Any] = dict(config.get("Limits", {}))
    known = [field.name for field in dataclasses.fields(Limits) if field.name != "seconds"]
    for name, value in settings.items():
        if name not in known or type(value) is not int or value <= 0:
            raise CourseError(
                f"nbgrader_config.py sets c.Limits.{name} = {value!r}. Give a whole number above 0 "
                f"to one of: {', '.join(known)}. The time limit is c.ExecutePreprocessor.timeout."
            )
    timeout = Execute(config=config).timeout
    return Limits(seconds=timeout if timeout and timeout > 0 else NO_TIME_LIMIT, **settings)


def add_note(notebook: NotebookNode, limits: Limits) -> None:
    """Under the notebook's opening words, and in its metadata for Validate."""
    texts = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    opening = next((cell for cell in texts if not (is_solution(cell) or is_task(cell))), None)
    if opening is None:
        notebook.cells.append(opening := new_markdown_cell(id="limits-during-grading"))
        if notebook.nbformat_minor < 5:
            del opening["id"]
    opening.source = f"{opening.source}\n\n{NOTE.format(limits)}".strip()
    notebook.metadata.setdefault("course", {})["limits"] = dataclasses.asdict(limits)
