"""The one further way in which a notebook is run, if a test has failed. It is made of whole cells.

The cells stand in the assignment's order. Of the student's own, only those that an answer needs are
kept, and another copy of a failed answer follows that answer. Each such departure is noted with the
names that it affects, so that the rule can tell whether it had a part in a pass.
"""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib.util import find_spec

from course_tools.assignments.assignment import Cell, Saved
from course_tools.assignments.statements import (
    Statement,
    bound_by,
    changed_by,
    defined_by,
    imports_in,
    is_valid,
    read_by,
    statements,
)
from course_tools.grading.dependence import (
    BUILT_IN,
    UNDER_A_STAR,
    UNSEEN_EFFECT,
    answers_for,
    asked_for,
    code_of,
    is_theirs,
    only_looks,
    rests_on,
)
from course_tools.submissions.answers import is_filled

STAND_IN = (
    "__import__('sys').modules.update("
    "dict.fromkeys({}, __import__('unittest.mock').mock.MagicMock(__path__=[])));"
)


@dataclass(frozen=True)
class Departure:
    kind: str  # "left out", "edit", "given", "other copy", "moved", "built-in" or "package"
    names: frozenset[str]
    what: str  # the cell's text, or the name of the function or package
    after: int = -1  # it cannot affect the tests up to this position in the source
    saved: Saved | None = None  # of a cell that was left out


@dataclass
class SecondReading:
    cells: list[Cell]
    departures: list[Departure] = field(default_factory=list)

    def guesses(self, test: Cell) -> list[Departure]:
        """The departures that may have had a part in the answer which this test judges."""
        names = rests_on(test, self.cells)
        with_given = names | read_by(statements(test.source))  # an unlocked cell may be an answer
        return [
            each
            for each in self.departures
            if each.names & (with_given if each.kind in ("edit", "given") else names)
            and each.after < test.slot
        ]


def second_reading(cells: list[Cell], failed: Collection[str], missing: set[str]) -> SecondReading:
    """`failed` are keys of tests, and `missing` the modules that could not be imported."""
    cells = [cell for cell in cells if cell.type == "code"]
    departures: list[Departure] = []
    cells = _with_other_copies(cells, failed, departures)
    cells = _without_scratch_work(cells, departures)
    for test in [cell for cell in cells if cell.key in failed]:
        cells = _with_given_names_restored(test, cells, departures)
    cells = _with_built_ins_restored(cells, departures)
    cells = [replace(cell, source=cell.edited) if cell.edited else cell for cell in cells]
    return SecondReading(_stand_ins(cells, missing, departures) + cells, departures)


def other_copies(answer: Cell, cells: list[Cell]) -> list[Cell]:
    """The other cells in which the student answers the same exercise, the likeliest last."""
    cells = [cell for cell in cells if cell.type == "code"]
    at = next(at for at, cell in enumerate(cells) if cell.slot == answer.slot)
    tests = next((n for n, cell in enumerate(cells) if n > at and cell.role == "test"), at)
    names, kind = (answer.functions, "def") if answer.functions else (answer.variables, "other")
    is_failure_known = bool((saved := cells[tests].saved) and saved.error)
    found = []
    for cell in cells[0 if answer.functions and not is_failure_known else tests :]:
        if cell.slot > answer.slot and names & bound_by(statements(cell.model or cell.released)):
            if cell.role == "test":
                continue
            break  # from here on, the name is another exercise's
        is_candidate = cell.role == "own" or (cell.filled and cell.slot > answer.slot)
        if is_candidate and not cell.is_stub and is_valid(cell.source):
            code = [each for each in statements(cell.source) if each.kind == kind]
            if bound_by(code) & names and is_filled(cell, replace(answer, source=answer.released)):
                found.append(cell)
    return [cell for cell in found if cell.source.strip() != answer.source.strip()]


def _with_other_copies(
    cells: list[Cell], failed: Collection[str], departures: list[Departure]
) -> list[Cell]:
    """A copy that stands between an answer and its first failed test has had its turn."""
    tests = [cell for cell in reversed(cells) if cell.key in failed]
    first_failed = {a.slot: (a, test) for test in tests for a in answers_for(test, cells)}
    for _, (answer, test) in sorted(first_failed.items()):
        tried = cells[cells.index(answer) : cells.index(test)]
        for copy in [each for each in other_copies(answer, cells) if each not in tried][-1:]:
            names = bound_by(statements(copy.source))
            departures.append(Departure("other copy", names, copy.source, answer.slot))
            cells = [cell for cell in cells if cell is not copy or cell.filled]
            again = replace(answer, source=copy.source, edited="", filled=True, saved=copy.saved)
            cells.insert(cells.index(answer) + 1, again)
    return cells


def _without_scratch_work(cells: list[Cell], departures: list[Departure]) -> list[Cell]:
    """A needed cell goes above the first answer that needs it."""
    kept: dict[int, int] = {}  # by position, that of the cell which it is to stand before
    for at in [at for at, cell in enumerate(cells) if cell.filled]:
        tests = next((n for n in range(at, len(cells)) if cells[n].role == "test"), len(cells))
        run_first = _run_just_before(cells, at, tests)
        for helper in _helpers(cells, at, tests) + run_first:
            code = code_of([cells[helper]])
            uses = read_by(each for each in code if each.kind == "other")
            stays = helper < at or (helper < tests and uses & bound_by(code_of([cells[at]])))
            kept[helper] = min(kept.get(helper, helper), helper if stays else at)
            if helper > tests:
                computed = changed_by(each for each in code if each.kind == "other")
                computed |= asked_for([cells[at]] if helper in run_first else [])
                departures.append(Departure("moved", computed, cells[helper].source))
    placed, after = [], -1
    for at, cell in enumerate(cells):
        after = max(after, cell.slot)
        if at not in kept and _is_scratch(cell, cells):
            kind, text = ("edit", cell.edited) if cell.edited else ("left out", cell.source)
            departures.append(Departure(kind, _part_of(cell, cells, at), text, after, cell.saved))
            placed += [((at, 1), replace(cell, edited=""))] * (cell.role == "given")
        else:
            placed.append(((kept.get(at, at), kept.get(at, at) == at), cell))
    return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]


def _is_scratch(cell: Cell, cells: list[Cell]) -> bool:
    """Whether a cell, or an edit, that gives the answers no name is worth leaving out."""
    if cell.role == "given" and cell.edited:  # with no answer cells, the edits are the answers
        is_optional = any(each.role == "answer" for each in cells)
    else:
        is_optional = cell.role == "own" and not only_looks(cell)
    return is_optional and not UNSEEN_EFFECT.search(cell.edited or cell.source)


def _helpers(cells: list[Cell], answer: int, tests: int) -> list[int]:
    """The positions of the student's other cells that give an answer a name which it lacks."""
    theirs = {at: code_of([c]) for at, c in enumerate(cells) if is_theirs(c) and not c.filled}
    if not theirs:
        return []
    given = [
        cell.released if cell.role == "test" else cell.source
        for cell in cells[:answer]
        if cell.role != "own"
    ]
    code = code_of([cells[answer]])
    provided = BUILT_IN | bound_by(each for source in given for each in statements(source))
    provided |= {name for each in code for name in each.binds - each.reads} - _read_first(code)
    asked = cells[answer].functions | cells[answer].variables
    found, lacking, seen = [], {*read_by(code), *asked} - provided, set[str]()
    while lacking:
        seen.add(name := lacking.pop())
        offers = [at for at in theirs if name in changed_by(theirs[at])]
        defining = [at for at in offers if name in defined_by(theirs[at])]
        offers = defining or offers  # `mean = mean(v)` does not help to define `mean`
        is_above = any(name in bound_by(theirs[at]) for at in offers if at < tests)
        if is_above or name in asked:
            offers = [at for at in offers if at < tests]
        stars = [at for at in theirs if any("import *" in each.text for each in theirs[at])]
        found += offers or stars
        lacking |= read_by(each for at in offers for each in theirs[at]) - provided - seen
    return sorted(set(found))


def _run_just_before(cells: list[Cell], answer: int, tests: int) -> list[int]:
    """The positions of own cells below the tests that, by their counts, led up to the answer."""
    by_count = {cell.saved.count: at for at, cell in enumerate(cells) if cell.saved}
    count, found = saved.count if (saved := cells[answer].saved) else 0, []
    while (at := by_count.get(count := count - 1, -1)) > tests and cells[at].role == "own":
        changes = changed_by(code_of([cells[at]])) - asked_for(cells)
        if changes & read_by(code_of([cells[answer]])) or UNSEEN_EFFECT.search(cells[at].source):
            found.append(at)
    return found


def _read_first(code: list[Statement]) -> set[str]:
    """The names that are read before the cell gives them a value."""
    computing = [(at, each) for at, each in enumerate(code) if each.kind == "other"]
    return {n for at, each in computing for n in each.reads - bound_by(code[: at + 1])}


def _part_of(cell: Cell, cells: list[Cell], at: int) -> frozenset[str]:
    """The names through which a cell that is left out could have been part of an answer. To hide a
    function or a module, as `sum = 0` does, is no part. To define it afresh is."""
    if cell.is_stub:
        return frozenset()
    rest = code_of(c for c in cells if c.role != "own" and c is not cell)
    fixed = BUILT_IN | defined_by(rest)
    tested = frozenset().union(*(each.variables for each in cells))
    fixed -= tested
    replaced = bound_by(s for s in code_of(c for c in cells[at:] if c.filled) if s.kind == "def")
    given, theirs = statements(cell.released), code_of([cell])
    same = {each.text for each in given} & {each.text for each in theirs}
    names: set[str] = set()
    for each in (each for each in [*given, *theirs] if each.text not in same):
        is_alias = isinstance(getattr(each.node, "value", None), ast.Lambda | ast.Name)
        names |= (each.changes - fixed) | (each.binds if each.kind == "def" or is_alias else set())
        if each.kind == "other" and not isinstance(each.node, ast.Expr):
            names |= each.reads & tested  # as in `for row in table: row.clear()`
    return frozenset(names - replaced)


def _with_given_names_restored(
    test: Cell, cells: list[Cell], departures: list[Departure]
) -> list[Cell]:
    """Runs a given cell again, if a cell that has to stay has changed what the test needs of it.
    An answer that is a value gets no such help with its own changes, which the test may forbid."""
    end, answers = cells.index(test), answers_for(test, cells)
    start = cells.index(answers[0]) if answers else end
    at = end if any(each.functions for each in answers) else start
    given = [c for c in cells[:at] if c.role == "given" and not (c.edited or c.is_skipped)]
    theirs = code_of(filter(is_theirs, cells[:at]))
    rebound = bound_by(each for each in theirs if each.kind == "other")
    changed = rebound | (
        changed_by(s for s in theirs if s.kind != "import") - defined_by(code_of(given))
    )
    if not (changed := changed & bound_by(code_of(given))):
        return cells
    changed &= rests_on(test, cells) | read_by(statements(test.source))
    changed -= changed_by(s for c in cells[:end] if c.type == "code" for s in statements(c.model))
    again = {cell.slot: cell for cell in given if changed_by(code_of([cell])) & changed}
    if again:
        departures.append(
            Departure("given", changed, ", ".join(sorted(changed)), cells[start].slot - 1)
        )
    return [*cells[:at], *again.values(), *cells[at:]]


def _with_built_ins_restored(cells: list[Cell], departures: list[Departure]) -> list[Cell]:
    """After `sum = 0` in a cell that has to stay, a later cell may need Python's `sum` again."""
    restored, hidden = [], set[str]()
    asked = asked_for(cells)
    for cell in cells:
        code = code_of([cell])
        calls = (n.func for s in code for n in ast.walk(s.node) if isinstance(n, ast.Call))
        called = (each.id for each in calls if isinstance(each, ast.Name))
        is_needed = hidden and (cell.filled or cell.role == "given")
        for name in sorted(hidden.intersection(called) - bound_by(code)) if is_needed else ():
            restored.append(Cell("given", "code", f"globals().pop({name!r}, None);"))
            departures.append(Departure("built-in", frozenset([name]), name, cell.slot))
        restored.append(cell)
        if is_theirs(cell):
            values = bound_by(each for each in code if each.kind == "other")
            is_star = any("import *" in each.text for each in code)
            hidden |= (values & BUILT_IN).union(UNDER_A_STAR if is_star else ()) - asked
    return restored


def not_installed(cells: list[Cell], files: Collection[str]) -> set[str]:
    """The packages that the student imports in vain. A run shows only the first in each cell."""
    imports = [each for each in code_of(filter(is_theirs, cells)) if each.kind == "import"]
    packages = {module.partition(".")[0] for module, _ in imports_in(imports)} - {"", "__main__"}
    nearby = " ".join([*files, *(cell.source for cell in cells)])
    modules = re.findall(r"\b(\w+)(?:\.py\b|/)", nearby)  # handed in, or written by a cell
    return {each for each in packages.difference(modules) if not find_spec(each)}


def _stand_ins(cells: list[Cell], missing: set[str], departures: list[Departure]) -> list[Cell]:
    """With a dummy for a package that is not installed, the rest of its cell can be judged."""
    code, modules = code_of(filter(is_theirs, cells)) if missing else [], set[str]()
    for module, alias in imports_in(code):
        parts = module.split(".")
        packages = [".".join(parts[: n + 1]) for n in range(len(parts))]
        for package in [each for each in packages if each in missing][:1]:
            modules.update(packages[packages.index(package) :])
            users = [each for each in code if alias in _names_in(each)]
            departures.append(Departure("package", changed_by(users) | {alias}, package))
    return [Cell("given", "code", STAND_IN.format(sorted(modules)))] if modules else []


def _names_in(statement: Statement) -> set[str]:
    return {node.id for node in ast.walk(statement.node) if isinstance(node, ast.Name)}
