"""A second opinion on ordinary tests, from outside the kernel that the student's code controls.

Once a notebook has run, the judge repeats its quick tests on copies of the values that they met, so
nothing is computed again. Only a disagreement, or code with the means to rig a test, gets a kernel
of its own that has never seen the tests.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import (
    bound_by,
    changed_by,
    defined_by,
    read_by,
    statements,
    statements_in,
)
from course_tools.grading.attempt import Attempt, Tested, run_inside
from course_tools.grading.dependence import (
    BUILT_IN,
    asked_for,
    code_of,
    functions_in,
    is_theirs,
    with_sources,
)
from course_tools.grading.judge import Judge, Namespace
from course_tools.grading.readings import Reading

REACHES_BEHIND = re.compile(
    r"\.\s*_|\b__(?!(init|name|main|str|repr|doc|len|iter|next)__)\w+__|%run"
    r"|\b(setattr|getattr|delattr|exec|eval|globals|locals|vars|get_ipython)\b"
    r"|\b(builtins|mock|pytest|sys|inspect|gc|ctypes|importlib|IPython|pickle|course_lib)\b"
)
LAYOUT = ("columns", "index", "name", "shape")  # attributes of tables and arrays
SETS_CHANCE = re.compile(r"seed\(|set_state\(")


def repeated_outside(
    attempt: Attempt, number: int, judge: Judge, borrowed: frozenset[str]
) -> dict[str, Tested]:
    """The judge's tests of a notebook that has just run, with the names as each one found them."""
    session, seconds = attempt.session, attempt.limits.seconds
    notebook, names, found = attempt.assignment.notebooks[number], Namespace(session, borrowed), {}
    with judge.at_work():
        for cell in [cell for cell in notebook.cells if cell.key in judge.keys]:
            inside = attempt.tested[cell.key]
            if not inside.ending.limit and attempt.tell("recall", cell.key):
                spent = judge.catch_up(notebook, cell, names, seconds)
                ending, _ = judge.test(cell, names, seconds)
                found[cell.key] = replace(
                    inside,
                    ending=ending,
                    seconds=spent + session.spent,
                    is_opaque=session.is_opaque,
                )
    return found


def passed_inside(attempt: Attempt, number: int) -> Iterator[str]:
    """The `require` cells that failed on a value which could not be copied out of the kernel, and
    whose visible part passes in it."""
    for cell in attempt.assignment.notebooks[number].cells:
        tested = attempt.tested.get(cell.key)
        if tested and cell.is_checked and cell.key not in attempt.inside:
            is_unclear = tested.ending.failed and tested.is_opaque and statements(cell.released)
            seconds = attempt.limits.seconds_again
            if (
                is_unclear
                and not run_inside(attempt.session, cell, cell.released, seconds, False).failed
            ):
                yield cell.key


def could_rig(reading: Reading, files: Mapping[str, object], borrowed: frozenset[str]) -> bool:
    """Whether the student's code has any means of changing how a test compares. Most has none."""
    cells = [cell for notebook in reading for cell in notebook if cell.type == "code"]
    given = statements_in(replace(c, source=c.released) for c in cells if c.role != "own")
    known = {each.text for each in given}
    theirs = [each for each in code_of(filter(is_theirs, cells)) if each.text not in known]
    tests = statements_in(cell for cell in cells if cell.role == "test")
    asked = asked_for(cells)
    read = with_sources(read_by(tests), functions_in(given))
    relied_on = (read & (BUILT_IN | bound_by(given))) - asked - borrowed
    nodes = [node for each in theirs for node in ast.walk(each.node)]
    stores = [n for n in nodes if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)]
    return (
        any(name.endswith((".py", ".pyc", ".so")) for name in files)
        or any(REACHES_BEHIND.search(each.text) or "import *" in each.text for each in theirs)
        or any(ast.unparse(node.value) != "self" and node.attr not in LAYOUT for node in stores)
        or bool(
            relied_on & {n for each in theirs for n in each.binds | _declared_global(each.node)}
        )
    )


def shares_state(test: Cell, cells: list[Cell]) -> bool:
    """Whether the student's code can use what the test sets up, which outside it cannot see."""
    theirs = code_of(filter(is_theirs, cells))
    draws = SETS_CHANCE.search(test.source) and any("random" in each.text for each in theirs)
    return bool(draws or changed_by(statements(test.source)) & read_by(theirs))


def data_changed(reading: Reading) -> frozenset[str]:
    """The variables of the given cells that the answers change, and work with."""
    cells = [cell for notebook in reading for cell in notebook]
    given = [
        each
        for c in cells
        if c.role == "given" and c.type == "code"
        for each in statements(c.released)
    ]
    data = bound_by(given) - defined_by(given)
    changed = data & changed_by(code_of(filter(is_theirs, cells)))
    return changed and changed & read_by(code_of(cell for cell in cells if cell.filled))


def _declared_global(node: ast.AST) -> set[str]:
    return {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
