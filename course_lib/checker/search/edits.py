"""The small edits that are tried on a student's function, each with what it points at."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Edit:
    kind: str  # what the student is told to look at; a key of wording.LOOK_AT
    cost: float  # low for a common slip, high for an edit that could patch over a fault elsewhere
    place: ast.expr | ast.stmt
    replaced: dict[ast.AST, ast.AST]
    moved: list[ast.stmt] = field(default_factory=list)  # the lines that it moves, if any


@dataclass(frozen=True)
class Names:
    """What can be named at one place in a function."""

    parameters: list[str]
    known: list[str]  # the parameters, and the variables that have been given a value so far
    counters: list[str]  # the variables of the loops round this place
    notebook: list[str]  # the notebook's variables that the function reads
    arrays: list[str]  # the parameters that hold an array or a list
    functions: list[str]  # the parameters that hold a function
    assigned: list[str]  # every variable of the function's own
    unused: list[str]  # the parameters that are never read, and so likely belong somewhere


def changed(node: Any, **fields: Any) -> Any:
    """A node with other fields. It shares its children, so edits of those apply to it as well."""
    new = copy(node)
    vars(new).update(fields)
    return new


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def numpy_call(function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(name("__numpy__"), function, ast.Load()), list(args), [])


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    for j in range(len(items)):
        for i in range(j):
            yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]
