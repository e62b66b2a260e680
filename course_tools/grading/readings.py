"""The ways in which a repaired notebook is run. The best result for each exercise counts."""

import builtins
import re
from dataclasses import replace

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import (
    Statement,
    bound_by,
    is_valid,
    needed,
    read_by,
    statements,
    statements_in,
)

Reading = list[list[Cell]]  # the cells to run, for each notebook of the assignment

FORGETS = re.compile(r"del [\w, ]+")
WRITES_A_FILE = re.compile(r"\s*%%(writefile|file)\b")


def as_written(cells: list[Cell]) -> list[Cell]:
    """Top to bottom, as in a kernel."""
    return [replace(cell, source=cell.edited) if cell.edited else cell for cell in cells]


def without_scratch_work(cells: list[Cell], an_answer_failed: bool) -> list[Cell]:
    """The student's imports and definitions, then the given cells and the answers.

    Of the rest of their own cells, only what sets a name that the answers lack is kept. If an
    answer failed, they run a statement at a time, so that one line does not stop those below it.
    """
    code = [cell for cell in cells if cell.type == "code"]
    given = statements_in(cell for cell in code if cell.role == "given")
    answers = statements_in(cell for cell in code if cell.filled)
    imports = [each for each in given if each.kind == "import"]
    functions = frozenset().union(*(cell.functions for cell in code))
    variables = frozenset().union(*(cell.variables for cell in code))
    defined = bound_by(each for each in statements_in(code) if each.kind != "other")
    taken = functions.union(vars(builtins), bound_by(imports))
    protected = taken | (defined - variables)

    def harmless(cell: Cell) -> list[Statement]:
        """Without the likes of `sum = 0`, `np.allclose = ...` and `del compute_cost`."""
        others = protected - cell.functions - cell.variables
        found = [each for each in statements(cell.source) if not FORGETS.fullmatch(each.text)]
        return [each for each in found if each.kind != "other" or not each.binds & others]

    own = [Cell("own", "code", _added(cell)) for cell in code if cell.edited]
    own += [cell for cell in code if cell.role == "own"]
    theirs = [each for c in sorted(own, key=lambda c: is_valid(c.source)) for each in harmless(c)]
    provided = taken | bound_by(given + answers)
    lacking = read_by(answers if theirs else ()) - provided
    helpers = set(needed([each for each in theirs if not each.binds & provided], lacking, provided))

    reading = [Cell("given", "code", each.code) for each in imports if own]
    reading += [cell for cell in own if WRITES_A_FILE.match(cell.source)]
    reading += [Cell("own", "code", each.code) for each in theirs if each.only_defines]
    for cell in code:
        if cell.role == "own":
            # A value given to an answer's own variable is a change of mind, not scratch work.
            kept = [
                each
                for each in harmless(cell)
                if (each.binds & variables if each.only_defines else each in helpers)
            ]
            reading += [replace(cell, source=each.code) for each in kept]
        elif cell.filled and (
            an_answer_failed or len(harmless(cell)) < len(statements(cell.source))
        ):
            reading += _in_parts(cell, harmless(cell))
        else:
            reading.append(cell)
    return reading


def _in_parts(answer: Cell, harmless: list[Statement]) -> list[Cell]:
    """A statement at a time. None that works out a tested variable is left out, and one of those
    that fails stops the rest, or a starting value could pass for the result of a loop."""
    found = statements(answer.source)
    assigned = bound_by(each for each in found if each.kind == "other")
    wanted, working = answer.variables, set[Statement]()
    for each in reversed(found):
        if each.kind == "other" and (each.binds | _changed_by(each.text) & assigned) & wanted:
            wanted, working = wanted | each.reads | each.binds, working | {each}
    parts = [(each.code, each in working) for each in found if each in working or each in harmless]
    if working and not is_valid(answer.source):
        broken = set(answer.source.splitlines()) - set(found[0].cell.splitlines())
        if _changed_by("\n".join(broken)) & wanted:
            parts.insert(0, (answer.source, True))
    # After `sum = 0`, the next answer may need the built-in function again.
    hidden = sorted(bound_by(working) & vars(builtins).keys() - answer.variables)
    parts += [(f"globals().pop({name!r}, None);", False) for name in hidden]
    return [
        replace(answer, source=code, part_of=answer.source, is_working=is_working)
        for code, is_working in parts or [("", False)]
    ]


def _changed_by(code: str) -> set[str]:
    """The names that seem to be assigned to, or to have a method called. It need not parse."""
    return set(re.findall(r"(\w+)(?=\.\w+\(|(?:\[.*\])? *[-+*/]?=(?!=))", code))


def _added(cell: Cell) -> str:
    """What the student typed into one of the notebook's cells."""
    given = {each.text for each in statements(cell.source)}
    return "\n".join(each.code for each in statements(cell.edited) if each.text not in given)


def in_their_order(cells: list[Cell]) -> list[Cell]:
    """With the cells where the student dragged them, and no unlocked cell that they deleted."""
    placed, order = [], -1
    for cell in cells:
        order = order if cell.order is None else cell.order
        if cell.pieces:
            placed += [(at, replace(cell, source=s, part_of=cell.source)) for at, s in cell.pieces]
        elif cell.order is not None or cell.name:
            placed.append((order, cell))
    return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]


def with_later_copies(cells: list[Cell]) -> list[Cell]:
    """With the copies of answer cells that stand below their tests, where a kernel is too late."""
    return [replace(cell, source=cell.later_copy) if cell.later_copy else cell for cell in cells]


def second_chances(notebooks: Reading, an_answer_failed: bool) -> list[Reading]:
    """The other readings, as far as they differ from the notebooks as written."""
    readings = [
        [as_written(in_their_order(cells)) for cells in notebooks],
        [without_scratch_work(cells, an_answer_failed) for cells in notebooks],
        [as_written(with_later_copies(cells)) for cells in notebooks],
    ]
    written = _code([as_written(cells) for cells in notebooks])
    return [reading for reading in readings if _code(reading) != written]


def _code(reading: Reading) -> list[str]:
    return [cell.source for cells in reading for cell in cells if cell.type == "code"]


def notebooks_beside(assignment: Assignment, notebooks: Reading) -> dict[str, str]:
    """For code that runs or reads one of the notebooks. These copies hold no hidden test."""
    if not any("ipynb" in code for code in _code(notebooks)):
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
    texts = [cell.whole for cell in cells if cell.role in ("own", "answer")]
    return "\n".join(dict.fromkeys(texts + [cell.edited or cell.later_copy for cell in cells]))
