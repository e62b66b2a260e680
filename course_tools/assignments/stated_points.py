"""Keeps the "(3 points)" in a notebook's headings and comments true to its cells' labels."""

import re

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_task

STATED = re.compile(r"\((\d+(?:\.\d+)?) points?\)")
HEADING = re.compile(r"(?m)^(#{1,6}) .*")
FENCED = re.compile(r"(?ms)^ *(```|~~~).*?^ *\1")


def correct_points(notebook: NotebookNode) -> list[str]:
    """A heading states the points of its section, and a comment that opens a test those of the
    test. Returns the lines that were corrected, as they are now."""
    cells = notebook.cells
    points = [float(c.metadata.nbgrader.points) if is_grade(c) or is_task(c) else 0 for c in cells]
    headings = [
        (at, found)
        for at, cell in enumerate(cells)
        if cell.cell_type == "markdown"
        for found in HEADING.finditer(FENCED.sub("", cell.source))
    ]
    stated = []
    for number, (at, found) in enumerate(headings):
        is_below = STATED.search(found[0]) and headings[number + 1 :]
        ends = (end for end, other in is_below or () if len(other[1]) <= len(found[1]))
        stated.append((at, found[0], sum(points[at : next(ends, len(cells))])))
    stated = [each for each in stated if STATED.search(each[1])]
    if not all(total for *_, total in stated):  # then the headings do not follow the cells
        stated = []
    for at, cell in enumerate(cells):
        if cell.cell_type == "code" and points[at] and cell.source.startswith("# Hidden tests ("):
            stated.append((at, cell.source.partition("\n")[0], points[at]))
    corrected = []
    for at, line, total in stated:
        if len(said := STATED.findall(line)) == 1 and float(said[0]) != round(total, 9):
            corrected.append(STATED.sub(f"({total:g} point{'s' * (total != 1)})", line))
            cells[at].source = cells[at].source.replace(line, corrected[-1], 1)
    return corrected
