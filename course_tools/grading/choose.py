"""Which of the files that a student handed in is their notebook."""

from pathlib import Path

from course_tools.grading.assignment import Assignment
from course_tools.grading.read import Unreadable, read_cells
from course_tools.grading.repair import Repaired, repair

MOST_NOTEBOOKS = 50


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def choose_notebook(assignment: Assignment, files: dict[str, Path]) -> tuple[Repaired, list[str]]:
    """The repaired notebook with the most work in it, and any doubts about that choice."""
    expected = f"{assignment.notebook}.ipynb"
    names = [n for n in files if is_notebook(n)] or [
        n for n in files if n.endswith((".json", ".txt"))
    ]
    if not names:
        raise Unreadable(
            f"no notebook was handed in, only: {', '.join(list(files)[:5]) or 'nothing'}"
        )
    if len(names) > MOST_NOTEBOOKS:
        raise Unreadable(f"over the limit of {MOST_NOTEBOOKS} notebooks in one submission")
    readable, damaged, foreign = {}, [], []
    for name in names:
        try:
            repaired = repair(assignment.cells, read_cells(files[name]))
        except Unreadable as error:
            damaged.append(f"{name} {error}")
            continue
        if repaired.found:
            readable[name] = repaired
        else:
            foreign.append(f"{name} holds none of this assignment's answers")

    # A browser saves a second download as "x (1).ipynb", so of equals the longer name is newer.
    ranked = sorted(readable, key=lambda name: (len(readable[name].filled), len(name), name))
    if not ranked or (damaged and not readable[ranked[-1]].filled):
        raise Unreadable("; ".join(damaged + foreign))
    *others, name = ranked
    chosen = readable[name]
    rivals = [n for n in others if readable[n].filled and readable[n].cells != chosen.cells]
    if others and not rivals and expected in others and readable[expected].cells == chosen.cells:
        name = expected
    if name != expected or rivals or damaged:
        beside = f", not {', '.join(other for other in names if other != name)}" * (len(names) > 1)
        chosen.notes.insert(0, f"graded {name}{beside}")
    doubts = [f"{other} has answers too; {name} was graded" for other in rivals]
    return chosen, doubts + [f"{problem}; {name} was graded" for problem in damaged]
