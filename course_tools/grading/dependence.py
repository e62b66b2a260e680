"""Which of a student's code an answer rests on, judged by the names that it reads and changes."""

import ast
import builtins
import re
from collections.abc import Iterable, Set

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import (
    Statement,
    changed_by,
    defined_by,
    read_by,
    statements,
)

BUILT_IN = frozenset(vars(builtins))
# The built-in names that `import *` takes from NumPy, pandas, math, os or re.
UNDER_A_STAR = {"abs", "all", "any", "bool", "divmod", "max", "min", "open", "pow", "round", "sum"}
UNDER_A_STAR |= {"bytes", "compile", "eval"}
SHOWING = {"print", "display", "len", "type", "round", "head", "tail", "info", "describe"}
# What a cell can do for another without giving it a name.
UNSEEN_EFFECT = re.compile(
    r"^\s*(!(?!pip|conda|ls)|%%(writefile|file|bash|sh)\b|%(run|mkdir|env|load_ext)\b)"
    r"|\b(exec|open|seed|save\w*|to_csv|write_\w+|mkdir|makedirs)\(|sys\.path",
    re.MULTILINE,
)


def code_of(cells: Iterable[Cell]) -> list[Statement]:
    """Their statements, as the student left them."""
    code = (cell.edited or cell.source for cell in cells if cell.type == "code")
    return [each for source in code for each in statements(source)]


def is_theirs(cell: Cell) -> bool:
    return cell.type == "code" and (cell.role == "own" or cell.filled or bool(cell.edited))


def only_looks(cell: Cell) -> bool:
    """Whether it does no more than show values, so that leaving it out could change nothing."""
    code = code_of([cell])
    calls = (node for each in code for node in ast.walk(each.node) if isinstance(node, ast.Call))
    return all(isinstance(each.node, ast.Expr) and not each.binds for each in code) and all(
        ast.unparse(call.func).rpartition(".")[2] in SHOWING for call in calls
    )


def asked_for(cells: Iterable[Cell]) -> frozenset[str]:
    """The names that are the student's to define."""
    return frozenset().union(*(cell.functions | cell.variables for cell in cells))


def functions_in(code: list[Statement]) -> list[Statement]:
    return [each for each in code if each.kind == "def"]


def answer_above(test: Cell, cells: list[Cell]) -> Cell | None:
    answers = [c for c in cells if c.role == "answer" and c.type == "code" and c.slot < test.slot]
    return max(reversed(answers), key=lambda cell: cell.slot, default=None)


def answers_for(test: Cell, cells: list[Cell]) -> list[Cell]:
    """The answer above a test, with any before it that have no tests of their own."""
    last = answer_above(test, cells)
    end = last.slot if last else -1
    start = max((c.slot for c in cells if c.role == "test" and c.slot < end), default=-1)
    return [c for c in cells if c.role == "answer" and c.type == "code" and start < c.slot <= end]


def rests_on(test: Cell, cells: list[Cell]) -> frozenset[str]:
    """The names that the test takes from the answers, and all that those are worked out from."""
    answers = [c for c in cells if c.role == "answer" and c.slot < test.slot]
    asked = changed_by(code_of(answers)).union(*(c.functions | c.variables for c in answers))
    answer = answer_above(test, cells)
    start = answer.slot if answer else test.slot
    between = [c for c in cells if c.role == "given" and start < c.slot < test.slot]
    wanted = asked & with_sources(read_by(statements(test.source)), code_of(between))
    if not answer:  # students work in cells that have no label
        wanted = read_by(statements(test.source))
    elif not wanted & (answer.functions | answer.variables):  # it draws, or writes a file
        wanted |= read_by(code_of([answer]))
    above = [c for c in cells if c.role != "test" and c.slot < test.slot]
    return with_sources(wanted, code_of(above))


def with_sources(names: Set[str], code: list[Statement]) -> frozenset[str]:
    """The names, with those read by the statements that change them, and so on down."""
    found, fixed = frozenset(names), defined_by(code)  # a call does not change these
    while more := read_by(s for s in code if (s.binds | (s.changes - fixed)) & found) - found:
        found |= more
    return found
