"""The notebooks that a workspace is given: without outputs, and linked to the newest copies."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from course_lib.progress.page import as_output, progress_page
from course_lib.progress.places import WELCOME, copies_of, copy_number, first_copy
from course_lib.progress.states import progress_in
from course_tools.files import write_whole

Notebook = dict[str, Any]

LINK = re.compile(r"(?<=\]\()[\w./-]+\.ipynb(?=[)#])")
PROGRESS_CELL = "progress"
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)


def as_text(notebook: Notebook) -> str:
    """As Jupyter writes it."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def without_outputs(original: Path) -> Notebook:
    notebook: Notebook = json.loads(original.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def is_copy_of(notebook: Notebook, path: Path) -> bool:
    """Whether the file still has every cell of the notebook that a student has no call to edit."""
    try:
        return _given_text(notebook) <= _given_text(json.loads(path.read_bytes()))
    except UNREADABLE:
        return False


def link_to_newest(notebook: Notebook, folder: Path, newest: Callable[[Path], Path]) -> None:
    """nbgrader's cells are left alone, because it keeps a checksum of each."""

    def retarget(link: re.Match[str]) -> str:
        copy = newest(first_copy((folder / link[0]).resolve()))
        return Path(link[0]).with_name(copy.name).as_posix()

    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and "nbgrader" not in cell["metadata"]:
            text = "".join(cell["source"])
            if (linked := LINK.sub(retarget, text)) != text:
                cell["source"] = linked.splitlines(keepends=True)


def newest_copy(first: Path) -> Path:
    return [first, *copies_of(first)][-1]


def refresh_welcome(workspace: Path) -> None:
    """Bring the newest welcome page's links and its progress cell's output up to date."""
    path = newest_copy(workspace / WELCOME)
    try:
        notebook = json.loads(path.read_bytes())
        before = as_text(notebook)
        cells = [c for c in notebook["cells"] if c.get("id") == PROGRESS_CELL and "outputs" in c]
        link_to_newest(notebook, path.parent, newest_copy)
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
        LINK.sub("", "".join(cell["source"]))
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("locked", cell["cell_type"] == "markdown")
    }
