"""The ways in which a repaired notebook is run. The best result for each exercise counts."""

import builtins
import json
import re
from dataclasses import replace

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import Statement, is_valid, statements

Reading = list[list[Cell]]  # the cells to run, for each notebook of the assignment

WRITES_A_FILE = re.compile(r"\s*%%(writefile|file)\b")


def as_written(cells: list[Cell]) -> list[Cell]:
    """Top to bottom, as in a kernel."""
    return [replace(cell, source=cell.edited) if cell.edited else cell for cell in cells]


def without_scratch_work(cells: list[Cell]) -> list[Cell]:
    """The student's imports and definitions, then the given cells and the answers.

    An answer runs a statement at a time, so a line that fails does not stop those below it.
    """
    code = [cell for cell in cells if cell.type == "code"]
    given = [each for cell in code if cell.role == "given" for each in statements(cell.source)]
    imported = [each.binds for each in given if each.kind == "import"]
    answers = frozenset().union(*(cell.functions for cell in code))
    taken = answers.union(vars(builtins), *imported)

    def spoils(statement: Statement, cell: Cell) -> bool:
        """Such as `sum = 0`, `np.allclose = ...` or `del compute_cost`."""
        others = (statement.binds & taken) - cell.functions - cell.variables
        return statement.text.startswith("del ") or bool(others and statement.kind == "other")

    own = [replace(cell, role="own", source=cell.edited) for cell in code if cell.edited]
    own += [cell for cell in code if cell.role == "own"]
    definitions = [cell for cell in own if WRITES_A_FILE.match(cell.source)] + [
        Cell("own", "code", statement.code)
        for cell in sorted(own, key=lambda cell: is_valid(cell.source))
        for statement in statements(cell.source)
        if statement.only_defines and not spoils(statement, Cell("own", "code", ""))
    ]
    imports = [Cell("given", "code", each.code) for each in given if each.kind == "import"]
    reading = imports + definitions if definitions else []
    for cell in code:
        parts = statements(cell.source) if cell.role == "answer" and cell.filled else ()
        if len(parts) > 1 or (parts and not is_valid(cell.source)):
            kept = [each.code for each in parts if not spoils(each, cell)] or [""]
            reading += [replace(cell, source=part, part_of=cell.source) for part in kept]
        elif cell.role != "own":
            reading.append(cell)
    return reading


def with_later_copies(cells: list[Cell]) -> list[Cell]:
    """With the copies of answer cells that stand below their tests, where a kernel is too late."""
    return [replace(cell, source=cell.later_copy) if cell.later_copy else cell for cell in cells]


def second_chances(notebooks: Reading, an_answer_failed: bool) -> list[Reading]:
    """The other readings that could give another result than the notebook as written."""
    cells = [cell for notebook in notebooks for cell in notebook if cell.type == "code"]
    has_scratch = any(
        cell.role == "own" or cell.edited or (cell.filled and _does_more_than_define(cell))
        for cell in cells
    )
    readings = []
    if has_scratch or an_answer_failed:
        readings.append([without_scratch_work(notebook) for notebook in notebooks])
    if any(cell.later_copy for cell in cells):
        readings.append([as_written(with_later_copies(notebook)) for notebook in notebooks])
    return readings


def notebooks_beside(assignment: Assignment, notebooks: Reading) -> dict[str, str]:
    """One notebook of several may `%run` another. These copies hold no hidden test."""
    files = {}
    for source, cells in zip(assignment.notebooks, notebooks, strict=True):
        code = [
            c.released if c.role == "test" else c.edited or c.source
            for c in cells
            if c.type == "code"
        ]
        plain: dict = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        nodes = [plain | {"source": text} for text in code]
        content = {"cells": nodes, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        files[f"{source.name}.ipynb"] = content
    return {name: json.dumps(content) for name, content in files.items() if len(files) > 1}


def _does_more_than_define(cell: Cell) -> bool:
    return any(each.kind == "other" for each in statements(cell.source))
