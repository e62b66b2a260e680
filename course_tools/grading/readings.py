"""A repaired notebook as the student left it, which is how it is run first."""

from dataclasses import replace

from course_tools.assignments.assignment import Assignment, Cell

Reading = list[list[Cell]]  # the cells to run, for each notebook of the assignment


def as_written(cells: list[Cell]) -> list[Cell]:
    """In the student's order, with their edits, and without an unlocked cell that they deleted."""
    placed, order = [], -1
    for cell in cells:
        order = order if cell.order is None else cell.order
        if cell.pieces:
            placed += [replace(cell, source=source, order=at) for at, source in cell.pieces]
        elif cell.order is not None and not cell.edited:
            placed.append(cell)
        elif cell.order is not None or cell.name:
            placed.append(replace(cell, source=cell.edited or cell.source, order=order))
    placed.sort(key=lambda cell: cell.order or 0)
    # A cell that answers two exercises runs once.
    answers = [(cell.order, cell.source) if cell.filled else None for cell in placed]
    return [
        replace(cell, source="") if cell.filled and answers[at] in answers[:at] else cell
        for at, cell in enumerate(placed)
    ]


def place_of(cell: Cell) -> tuple[int, int | None]:
    """What tells a cell from the others of its notebook, in any reading."""
    return cell.slot, cell.order if cell.role == "own" else None


def notebooks_beside(assignment: Assignment, notebooks: Reading) -> dict[str, str]:
    """For code that runs or reads one of the notebooks. These copies hold no hidden test."""
    if not any("ipynb" in c.source for cells in notebooks for c in cells if c.type == "code"):
        return {}
    return {
        f"{source.name}.ipynb": source.as_json(
            cell.as_node(
                cell.source if cell.filled else cell.edited or cell.released or cell.source
            )
            for cell in cells
            if cell.released or cell.role in ("own", "answer")
        )
        for source, cells in zip(assignment.notebooks, notebooks, strict=True)
    }


def students_code(notebooks: Reading) -> str:
    """All the code that the student wrote."""
    cells = [cell for cells in notebooks for cell in cells if cell.type == "code"]
    texts = [cell.source for cell in cells if cell.role in ("own", "answer")]
    return "\n".join(dict.fromkeys(texts + [cell.edited for cell in cells]))
