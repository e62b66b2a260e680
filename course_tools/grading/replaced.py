"""The names by which a test and a student mean two things, since they share one kernel.

After `list = sorted(laps)`, a hidden test that calls `list` fails whatever the answer is. So does
a function that reads the student's own `p`, once a hidden test has set `p = "poem.txt"`.
"""

import re
from dataclasses import replace

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import (
    Statement,
    assigned_by,
    bound_by,
    changed_by,
    defined_by,
    imports_in,
    read_by,
    statements,
    statements_in,
)
from course_tools.grading.attempt import Tested
from course_tools.grading.dependence import (
    BUILT_IN,
    UNDER_A_STAR,
    asked_for,
    code_of,
    functions_in,
    is_theirs,
    rests_on,
    with_sources,
)

LOADS_AGAIN = re.compile(r"[\w, ]+ = [\w.]*\b(read_\w+|load\w*|genfromtxt)\([^()]*\)$")


def behind_a_pass(test: Cell, cells: list[Cell]) -> frozenset[str]:
    """The given names that a test relies on, and that the student has given another meaning."""
    given, theirs = _given_and_theirs(test, cells)
    relied_on = with_sources(read_by(statements(test.source)), functions_in(given))
    assigned = assigned_by(each for each in theirs if each.kind != "import")
    return relied_on & bound_by(given) & assigned - asked_for(cells)


def behind_a_failure(tested: Tested, cells: list[Cell], perhaps: bool) -> frozenset[str]:
    """Those of the line that failed. If it reads no answer, it is there to guard the given data.
    `perhaps` adds the data that may have been changed in place."""
    test, ending = tested.cell, tested.ending
    code = [each for each in statements(test.source) if each.node.lineno <= ending.at]
    failing, code = (code[-1:], code) if code else ([*statements(test.source)],) * 2
    given, theirs = _given_and_theirs(test, cells)
    used = with_sources(read_by(failing), [*code, *functions_in(given)]) - assigned_by(code)
    given = given if tested.answer else []  # with no answer cells, they are the student's to change
    has_star = any("import *" in each.text for each in theirs)
    rebound = assigned_by(each for each in theirs if each.kind != "import")
    rebound |= {name for _, _, name in _imports(theirs) - _imports(given)}
    names = (BUILT_IN | defined_by(given)) & rebound.union(UNDER_A_STAR if has_star else ())
    if used & asked_for(cells):
        names |= bound_by(given) - defined_by(given) & (changed_by(theirs) if perhaps else rebound)
        models = statements_in(replace(c, source=c.model) for c in cells if c.slot < test.slot)
        if not ending.line or ending.line.text in test.source:  # an import that they did not need
            names |= {name for _, name in imports_in(models) if name == ending.undefined}
    return used & names - asked_for(cells)


def overwritten(test: Cell, cells: list[Cell], perhaps: bool) -> frozenset[str]:
    """The student's own names that the answer rests on, and that a test takes for itself.
    `perhaps` adds those that no function of theirs reads, and those that the model answers use."""
    given, theirs = _given_and_theirs(test, cells)
    tests = [c for c in cells[: cells.index(test) + 1] if c.role == "test"]
    taken = assigned_by(each for each in statements_in(tests) if each.kind != "import")
    if not (names := taken and taken & assigned_by(theirs) - bound_by(given)):
        return names
    names &= rests_on(test, cells)
    return names if perhaps else names & read_by(functions_in(theirs)) - asked_for(cells)


def _given_and_theirs(test: Cell, cells: list[Cell]) -> tuple[list[Statement], list[Statement]]:
    """The code above a test. To run a given line again, or to load the data, replaces nothing."""
    above = cells[: cells.index(test)]
    given = statements_in(replace(c, source=c.released) for c in above if c.role == "given")
    given += [s for s in statements_in(c for c in above if c.role == "test") if s.kind != "other"]
    known = {each.text for each in given}
    theirs = [each for each in code_of(filter(is_theirs, above)) if each.text not in known]
    return given, [each for each in theirs if not LOADS_AGAIN.match(each.text)]


def _imports(code: list[Statement]) -> set[tuple[type, str, str]]:
    """With the kind of statement, which tells `import time` from `from time import time`."""
    return {(type(each.node), *pair) for each in code for pair in imports_in([each])}
