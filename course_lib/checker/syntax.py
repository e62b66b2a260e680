"""Finds the syntax tree of a student's function, and the notebook's names that it uses."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, TypeGuard

from course_lib.checker.tracing import StudentLine, is_students

Definition = ast.FunctionDef | ast.Lambda


def is_students_function(value: Any) -> TypeGuard[FunctionType]:
    return type(value) is FunctionType and is_students(value.__code__, value.__globals__)


def definition_of(code: CodeType) -> Definition | None:
    """None if the text is not at hand, as for code made by `exec`, or is ambiguous."""
    tree = _parsed("".join(linecache.getlines(code.co_filename)))
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, Definition)
        and (node.lineno, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name)
    ]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def line_in(code: CodeType, number: int) -> StudentLine:
    """Line `number` of the file or cell that holds `code`."""
    text = linecache.getline(code.co_filename, number).strip()
    return StudentLine(code.co_name, number - code.co_firstlineno + 1, text)


def codes_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


def outside_names(function: FunctionType) -> dict[str, Any]:
    """The values of the notebook's variables, and of a closure's, that a function reads."""
    found = {}
    for code in codes_within(function.__code__):
        if any(name in function.__globals__ for name in code.co_names):
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and step.argval in function.__globals__:
                    found[step.argval] = function.__globals__[step.argval]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            found[name] = cell.cell_contents
        except ValueError:  # not yet given a value
            continue
    return found


def with_helpers(function: FunctionType) -> list[FunctionType]:
    """A function, and then the student's other functions that it names, however indirectly."""
    found = [function]
    for each in found:
        named = [each.__globals__.get(n) for c in codes_within(each.__code__) for n in c.co_names]
        for value in [*named, *(outside_names(each).values() if each.__closure__ else ())]:
            if is_students_function(value) and value not in found:
                found.append(value)
    return found


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.Load) -> list[str]:
    """The variables that are read in a piece of code or, with ast.Store, given a value."""
    nodes = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(each.id for each in nodes if isinstance(each.ctx, context)))
