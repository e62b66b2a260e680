"""Which statements of a notebook its tests depend on.

Only those run for marking, so a scratch cell cannot cost a student anything.
"""

import builtins
import re
from dataclasses import dataclass, replace

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import Statement, is_valid, statements

PREDEFINED = frozenset(vars(builtins)) | {"get_ipython", "display", "exit", "quit"}
# Statements whose effect does not show in the names that they bind.
UNSEEN_EFFECT = re.compile(
    r"import \*|from __future__|sys\.path|\bseed\(|_magic\('(writefile|file|run|pylab)'"
)
UNSEEN_BINDING = re.compile(r"\b(exec|globals)\(|_magic\('time'")
ALIAS = re.compile(r"\w+ = (lambda.*|(np|numpy|math)\.\w+)")  # sum = np.sum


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
    wanted = frozenset().union(*(step.statement.reads for step in steps_of(master, ("test",))))
    theirs = frozenset().union(*(cell.functions | cell.variables for cell in master))
    return _closure({step: step.statement.binds for step in steps}, wanted, unchanging=theirs)


def for_worker(cells: list[Cell]) -> list[Step]:
    """The statements that the answers depend on, in the order to run them."""
    steps = steps_of(cells, ("given", "answer", "own"))
    answers = frozenset().union(*(cell.functions for cell in cells))
    imports = [s.statement for s in steps if s.cell.role != "own" and s.statement.kind == "import"]
    fixed = PREDEFINED.union(answers, *(statement.binds for statement in imports))

    def provides(step: Step) -> frozenset[str]:
        """`np.allclose = ...`, `sum = 0` or a spare copy of an answer provides nothing."""
        statement = step.statement
        if step.cell.role == "given" or statement.kind == "import":
            return statement.binds
        if statement.text.startswith("del "):
            return frozenset()
        is_function = statement.kind == "def" or ALIAS.fullmatch(statement.text)
        its_own = step.cell.functions | step.cell.variables
        return statement.binds - ((answers if is_function else fixed) - its_own)

    # Jupyter runs none of a cell with a syntax error, so such a cell only fills gaps.
    invalid = {
        i
        for i, c in enumerate(cells)
        if c.role == "own" and c.type == "code" and not is_valid(c.source)
    }
    broken = [step for step in steps if step.position in invalid]
    provided = {step: provides(step) for step in steps if step.position not in invalid}
    bound = PREDEFINED.union(*provided.values())
    # An answer may use a name, such as `math`, that only a visible test cell defines.
    visible = [replace(cell, source=cell.released) for cell in cells]
    spare = broken + steps_of(visible, ("test",))
    provided |= {step: names for step in spare if (names := step.statement.binds - bound)}
    provided = dict(sorted(provided.items(), key=lambda item: item[0].position))
    wanted = answers.union(*(cell.variables for cell in cells))
    return _helpers_first(_closure(provided, wanted, unchanging=answers), provided, cells)


def _closure(
    provided: dict[Step, frozenset[str]], wanted: frozenset[str], unchanging: frozenset[str]
) -> list[Step]:
    """The steps that bind a wanted name or could change a wanted variable, and so on down."""
    named = [(step.statement, names) for step, names in provided.items()]
    constant = PREDEFINED.union(unchanging, *(names for s, names in named if s.kind != "other"))
    bound = PREDEFINED.union(unchanging, *provided.values())
    helpers = {
        name: s.reads for s, names in named if s.kind == "def" for name in names - unchanging
    }

    def may_change(statement: Statement) -> bool:
        if statement.kind != "other" or statement.text.startswith(("print(", "display(")):
            return False
        touched = statement.reads.union(*(helpers.get(name, ()) for name in statement.reads))
        may_bind_it = wanted - bound and UNSEEN_BINDING.search(statement.text)
        return bool((touched & wanted) - constant or may_bind_it)

    needed: set[Step] = set()
    count = -1
    while count != len(needed):
        count = len(needed)
        for step, names in reversed(provided.items()):
            statement = step.statement
            if step in needed:
                continue
            if names & wanted or (
                step.cell.role != "test"
                and (may_change(statement) or UNSEEN_EFFECT.search(statement.text))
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
            if helper and helper not in seen and helper.cell.role in ("answer", "own"):
                late = helper.position > next_test or step.statement.kind != "def"
                if late or step.position != position:
                    place(helper, position)
        ordered.append(Step(position, step.cell, step.statement))

    for step in needed:
        if step not in seen:
            place(step, step.position)
    return ordered
