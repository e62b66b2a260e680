"""Which statements of a notebook its tests depend on.

Only those run for marking, so a scratch cell cannot cost a student anything.
"""

import builtins
import re
from dataclasses import dataclass

from course_tools.grading.assignment import Cell
from course_tools.grading.statements import Statement, statements

PREDEFINED = frozenset(vars(builtins)) | {"get_ipython", "display", "exit", "quit"}
# Statements whose effect does not show in the names that they bind.
UNSEEN_EFFECT = re.compile(
    r"import \*|from __future__|sys\.path|\bseed\(|_magic\('(writefile|file|run|pylab)'"
)


@dataclass(frozen=True, eq=False)
class Step:
    position: int  # of its cell in the notebook
    cell: Cell
    statement: Statement


def steps_of(cells: list[Cell], roles: tuple[str, ...]) -> list[Step]:
    return [
        Step(position, cell, statement)
        for position, cell in enumerate(cells)
        if cell.type == "code" and cell.role in roles
        for statement in statements(cell.source)
    ]


def for_judge(master: list[Cell]) -> list[Step]:
    """The given statements, and the model answers' imports, that the tests need."""
    models = [Cell("given", "code", c.model) if c.role == "answer" else c for c in master]
    steps = [
        step
        for step in steps_of(models, ("given",))
        if master[step.position].type == "code"
        and (master[step.position].role == "given" or step.statement.kind == "import")
    ]
    wanted = {name for step in steps_of(master, ("test",)) for name in step.statement.reads}
    theirs = frozenset().union(*(cell.functions | cell.variables for cell in master))
    return _closure({step: step.statement.binds for step in steps}, wanted, unchanging=theirs)


def for_worker(cells: list[Cell], wanted: set[str]) -> list[Step]:
    """The statements that the `wanted` names depend on, in the order to run them."""
    steps = steps_of(cells, ("given", "answer", "own"))
    answers = frozenset().union(*(cell.functions for cell in cells))
    imports = [s.statement for s in steps if s.cell.role != "own" and s.statement.kind == "import"]
    fixed = PREDEFINED.union(answers, *(statement.binds for statement in imports))

    def provides(step: Step) -> frozenset[str]:
        """`np.allclose = ...`, `sum = 0` or a spare copy of an answer provides nothing."""
        statement = step.statement
        if step.cell.role != "own" or statement.kind == "import":
            return statement.binds
        if statement.text.startswith("del "):
            return frozenset()
        return statement.binds - (answers if statement.kind == "def" else fixed)

    provided = {step: provides(step) for step in steps}
    needed = _closure(provided, wanted)
    known = PREDEFINED.union(*provided.values())
    if any(step.statement.reads - known for step in needed):
        # A name comes from somewhere that parsing does not show, such as `exec`.
        needed = [s for s in steps if s in needed or provided[s] == s.statement.binds]
    return _helpers_first(needed, provided, cells)


def _closure(
    provided: dict[Step, frozenset[str]], wanted: set[str], unchanging: frozenset[str] = frozenset()
) -> list[Step]:
    """The steps that bind a wanted name or could change a wanted variable, and so on down."""
    plain = [names for step, names in provided.items() if step.statement.kind == "other"]
    variables = frozenset().union(*plain) - unchanging
    needed: set[Step] = set()
    wanted, count = set(wanted), -1
    while count != len(needed):
        count = len(needed)
        for step, names in reversed(provided.items()):
            statement = step.statement
            may_change = (
                statement.kind == "other"
                and statement.reads & variables & wanted
                and not statement.text.startswith(("print(", "display("))
            )
            if step not in needed and (
                names & wanted or may_change or UNSEEN_EFFECT.search(statement.text)
            ):
                needed.add(step)
                wanted |= statement.reads
    return [step for step in provided if step in needed]


def _helpers_first(
    needed: list[Step], provided: dict[Step, frozenset[str]], cells: list[Cell]
) -> list[Step]:
    """Move a helper up if it stands below the tests that need it: cells can be run by hand."""
    tests = [position for position, cell in enumerate(cells) if cell.role == "test"]
    first = {name: step for step in reversed(needed) for name in provided[step]}
    ordered: list[Step] = []
    seen: set[Step] = set()

    def place(step: Step, position: int) -> None:
        seen.add(step)
        next_test = next((test for test in tests if test > position), len(cells))
        for name in sorted(step.statement.reads - PREDEFINED):
            helper = first.get(name)
            if helper and helper not in seen and helper.cell.role != "given":
                late = helper.position > next_test or step.statement.kind != "def"
                if late or step.position != position:
                    place(helper, position)
        ordered.append(Step(position, step.cell, step.statement))

    for step in needed:
        if step not in seen:
            place(step, step.position)
    return ordered
