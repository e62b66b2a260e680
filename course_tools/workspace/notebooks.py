"""The notebooks that a workspace is given: what counts as their text, and what is filled in."""

import json
from pathlib import Path
from typing import Any

from course_lib.progress.page import as_output, progress_page
from course_lib.progress.places import WELCOME, copies_of, copy_number
from course_lib.progress.states import progress_in
from course_tools.files import write_whole
from course_tools.workspace.links import retarget

Notebook = dict[str, Any]
Cell = dict[str, Any]

PAGES = (".ipynb", ".md")  # links to these come and go with the syllabus
PROGRESS_CELL = "progress"
# The ids of the cells that syllabus.py fills in. Each then keeps that text in its metadata too.
ONWARD, CONTENTS, FILLED_IN = "onward", "contents", "filled_in"
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)


def as_text(notebook: Notebook) -> str:
    """As Jupyter writes it."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def without_outputs(content: bytes) -> Notebook:
    notebook: Notebook = json.loads(content)
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def is_filled_in(cell: Cell) -> bool:
    """Whether the syllabus may write the cell. It may not once a student has typed in it."""
    if FILLED_IN in cell["metadata"]:
        return cell["metadata"][FILLED_IN] == source_of(cell)
    return cell["cell_type"] == "markdown" and cell.get("id") in (ONWARD, CONTENTS)


def unlinked(cell: Cell) -> str:
    if cell["cell_type"] != "markdown":
        return source_of(cell)
    return retarget(source_of(cell), "", lambda name: None if name.endswith(PAGES) else "")


def typed_in(notebook: Notebook) -> str:
    """All that a person wrote. Running or saving it, or a new syllabus, changes none of it."""
    cells = [
        [
            cell["cell_type"],
            unlinked(cell),
            cell.get("attachments") or {},
            cell["metadata"].get("nbgrader"),
        ]
        for cell in notebook["cells"]
        if not is_filled_in(cell) and source_of(cell).strip()
    ]
    return json.dumps([cells, notebook["metadata"].get("course")], sort_keys=True)


def is_copy_of(notebook: Notebook, path: Path) -> bool:
    """Whether the file still has every cell of the notebook that a student has no call to edit."""
    try:
        return _given_text(notebook) <= _given_text(json.loads(path.read_bytes()))
    except UNREADABLE:
        return False


def newest_copy(first: Path) -> Path:
    return [first, *copies_of(first)][-1]


def refresh_welcome(workspace: Path) -> None:
    """Bring the newest welcome page's progress table up to date."""
    path = newest_copy(workspace / WELCOME)
    try:
        notebook = json.loads(path.read_bytes())
        before = as_text(notebook)
        cells = [c for c in notebook["cells"] if c.get("id") == PROGRESS_CELL and "outputs" in c]
    except UNREADABLE:
        return
    rows = progress_in(workspace)
    has_news = any(each.begun or copy_number(each.notebook.path) > 1 for each in rows)
    for cell in cells:
        if has_news or cell["outputs"]:
            data = as_output(progress_page(workspace, path.parent))
            cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    if as_text(notebook) != before:
        write_whole(path, as_text(notebook))


def _given_text(notebook: Notebook) -> set[str]:
    return {
        unlinked(cell)
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("locked", cell["cell_type"] == "markdown")
        and not is_filled_in(cell)
    }
