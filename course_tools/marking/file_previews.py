"""Enough of a handed-in file for a person to tell what it is, and whose."""

from dataclasses import dataclass, field
from pathlib import Path

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.submissions.read import Unreadable, read_notebook

MOST_FILES, MOST_CELLS, FIRST_BYTES = 12, 30, 600


@dataclass
class Preview:
    name: str
    size: int
    cells: list[Cell] = field(default_factory=list)  # those that the student wrote or changed
    is_notebook: bool = False
    start: str = ""  # of another file that is text


def previews(assignment: Assignment, files: dict[str, Path]) -> list[Preview]:
    """Of several notebooks, only the cells in which they differ."""
    given = {text.strip() for cell in assignment.cells for text in (cell.released, "")}
    names = sorted(files, key=lambda name: ".ipynb" not in name)[:MOST_FILES]
    found = [_preview(name, files[name]) for name in names]
    sources = [{cell.source.strip() for cell in each.cells} for each in found if each.is_notebook]
    if len(sources) > 1:
        given |= set.intersection(*sources)
    for each in found:
        each.cells = [cell for cell in each.cells if cell.source.strip() not in given][:MOST_CELLS]
    return found


def _preview(name: str, path: Path) -> Preview:
    try:
        return Preview(name, path.stat().st_size, read_notebook(path)[0], is_notebook=True)
    except Unreadable:
        with path.open("rb") as file:
            start = file.read(FIRST_BYTES)
        is_text = b"\0" not in start and not start.startswith(b"%PDF")
        return Preview(name, path.stat().st_size, start=start.decode(errors="replace") * is_text)
