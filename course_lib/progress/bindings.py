"""Which code a name stands for, after some cells have run. A verdict is tied to that code.

The same reading is made of a kernel's history and of a saved notebook, so the two can be compared.
Comments and spacing do not count.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

MAGIC = re.compile(r"^[ \t]*(?:[%!](?!=)|get_ipython\(\)\.).*", re.M)  # as typed, or as rewritten
DEFINED = re.compile(r"^def (\w+)", re.M)

Code = dict[str, str]  # for each name, a digest of what gave it its value, or "" if nothing did


class Binding(NamedTuple):
    digest: str
    reads: frozenset[str] = frozenset()


Bindings = dict[str, Binding]


def bindings_in(source: str) -> Bindings:
    """A definition or an import stands alone. A variable stands for the rest of its cell."""
    try:
        body = ast.parse(MAGIC.sub("", source)).body
        return dict(_bound_by(body))
    except (SyntaxError, ValueError, RecursionError):
        return {}


def binding_of(definition: ast.AST) -> Binding:
    own = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    own |= names_in(definition, ast.Store)
    return Binding(digest(ast.unparse(definition)), frozenset(names_in(definition, ast.Load) - own))


def code_behind(names: Iterable[str], bindings: Mapping[str, Binding]) -> Code:
    """Those names, and all that they read, however indirectly."""
    found: Code = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], reads = bindings.get(name, Binding(""))
            waiting += reads
    return found


def is_same(code: Code, bindings: Mapping[str, Binding]) -> bool:
    return all(bindings.get(name, Binding("")).digest == was for name, was in code.items())


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _bound_by(body: list[ast.stmt]) -> Iterator[tuple[str, Binding]]:
    alone = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    rest = ast.Module([node for node in body if not isinstance(node, alone)], [])
    variable = Binding(digest(ast.unparse(rest)), frozenset(names_in(rest, ast.Load)))
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, binding_of(node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                top = each.name.partition(".")[0]
                origin = f"{getattr(node, 'module', '')} {each.name if each.asname else top}"
                yield each.asname or top, Binding(digest(origin))
        else:
            yield from ((name, variable) for name in names_in(node, ast.Store))


def names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in nodes if isinstance(node.ctx, context)}
