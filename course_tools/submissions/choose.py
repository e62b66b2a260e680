"""Which of the files that a student handed in is their notebook."""

import re
from pathlib import Path

from course_tools.assignments.assignment import Assignment
from course_tools.submissions.read import Unreadable, read_cells
from course_tools.submissions.repair import Repaired, repair

MOST_NOTEBOOKS = 50


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def choose_notebook(
    assignment: Assignment, files: dict[str, Path]
) -> tuple[str, Repaired, list[str]]:
    """The name of the notebook with the most work, its repair, and doubts about the choice."""
    names = [name for name in files if is_notebook(name)]
    names = names or [name for name in files if name.endswith((".json", ".txt"))]
    if not names:
        others = ", ".join(list(files)[:5]) or "nothing"
        raise Unreadable(f"no notebook was handed in, only: {others}")
    if len(names) > MOST_NOTEBOOKS:
        raise Unreadable(f"over the limit of {MOST_NOTEBOOKS} notebooks in one submission")
    readable, damaged, foreign = {}, [], []
    for name in names:
        try:
            repaired = repair(assignment.cells, read_cells(files[name]))
        except Unreadable as error:
            damaged.append(f"{name} {error}")
            continue
        if repaired.genuine or repaired.filled:
            readable[name] = repaired
        else:
            foreign.append(f"{name} holds none of this assignment's answers")

    def rank(name: str) -> tuple[object, ...]:
        # A browser saves a second download as "x (1).ipynb". Any other name may be a backup.
        expected = re.escape(assignment.notebooks[0].name)
        download = re.fullmatch(rf"{expected}(?: ?\((\d+)\))?\.ipynb", name)
        number = int(download[1] or 0) if download else -1
        filled, genuine = readable[name].filled, readable[name].genuine
        return genuine and filled > 0, filled, genuine, number, name

    name = max(readable, key=rank, default="")
    if not name or (damaged and not readable[name].filled):
        raise Unreadable("; ".join(damaged + foreign))
    chosen = readable[name]
    rivals = [n for n, other in readable.items() if other.filled and other.cells != chosen.cells]
    if name != f"{assignment.notebooks[0].name}.ipynb" or rivals or damaged:
        beside = f", not {', '.join(other for other in names if other != name)}" * (len(names) > 1)
        chosen.notes.insert(0, f"graded {name}{beside}")

    doubts = [f"{other} has answers too; {name} was graded" for other in rivals]
    doubts += [f"{problem}; {name} was graded" for problem in damaged]
    if not chosen.genuine and any(cell.functions and not cell.filled for cell in chosen.cells):
        doubts.append(f"{name} may be another notebook than this assignment's")
    beside_it = [n for n in files if n not in readable and n not in assignment.data]
    if beside_it and not chosen.filled:
        doubts.append(f"{name} is untouched, but {beside_it[0]} was handed in too")
    return name, chosen, doubts
