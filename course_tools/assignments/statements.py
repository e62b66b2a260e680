"""A code cell as top-level statements, with the names that each one binds and reads.

The code is parsed here, never run.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from course_tools.assignments.assignment import Cell

TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # these just run the cell's body
BLOCK_START = re.compile(r"(?m)^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")
MOST_BLOCKS = 200
UNSEEN_EFFECT = re.compile(r"import \*|sys\.path|\bseed\(")
AWAIT = re.compile(r"\b(await|async)\b[ \t]*")
ONLY_LOOKS = re.compile(
    r"print|display|len|type|(plt|np(?!\.(random|fill|put|copyto)))\..*|.*\.(head|tail|info|describe|plot)"
)
CHANGES_ITS_OBJECT = {"pop", "popleft", "popitem", "setdefault", "fit", "fit_transform"}

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Statement:
    """Its text and names are worked out when asked for, which for most answers is never."""

    cell: str  # the whole cell, as plain Python
    index: int
    node: ast.stmt = field(compare=False)

    @cached_property
    def text(self) -> str:
        """Without comments or particular spacing."""
        with suppress(RecursionError, ValueError):
            return ast.unparse(self.node)
        return ast.get_source_segment(self.cell, self.node) or ""

    @property
    def code(self) -> str:
        """As it was typed."""
        if isinstance(node := self.node, Definition):
            first = min(each.lineno for each in [node, *node.decorator_list])
            return "\n".join(self.cell.split("\n")[first - 1 : node.end_lineno])
        return self.text

    @property
    def kind(self) -> str:
        if isinstance(self.node, Definition):
            return "def"
        return "import" if isinstance(self.node, ast.Import | ast.ImportFrom) else "other"

    @cached_property
    def assigns(self) -> frozenset[str]:
        """The names that get a new value."""
        if isinstance(self.node, Definition):
            return frozenset([self.node.name])
        symbols = _names_in(self.text).get_symbols()
        return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())

    @cached_property
    def binds(self) -> frozenset[str]:
        """Those, and the names whose items or attributes do."""
        return self.assigns.union(() if self.kind == "def" else _changed_in_place(self.node))

    @cached_property
    def changes(self) -> frozenset[str]:
        """The names that it binds, and those whose values it may change in place."""
        if self.kind == "import":
            return self.binds
        nodes = [*ast.walk(self.node)]
        names = [name for each in nodes if isinstance(each, ast.Global) for name in each.names]
        if self.kind == "other":
            names += [name for each in nodes for name in _handed_over(each)]
        return self.binds.union(names)

    @cached_property
    def reads(self) -> frozenset[str]:
        table = _names_in(self.text)
        read = (s.get_name() for s in table.get_symbols() if s.is_referenced())
        return frozenset([*read, *_globals_used(table)])

    @property
    def only_defines(self) -> bool:
        """A definition, an import, or names given a value with no call."""
        return self.kind != "other" or (isinstance(self.node, ast.Assign) and _is_inert(self.node))


def statements_in(cells: Iterable[Cell]) -> list[Statement]:
    return [each for cell in cells if cell.type == "code" for each in statements(cell.source)]


def bound_by(found: Iterable[Statement]) -> frozenset[str]:
    return frozenset(name for each in found for name in each.binds)


def assigned_by(found: Iterable[Statement]) -> frozenset[str]:
    return frozenset(name for each in found for name in each.assigns)


def read_by(found: Iterable[Statement]) -> frozenset[str]:
    return frozenset(name for each in found for name in each.reads)


def defined_by(found: Iterable[Statement]) -> frozenset[str]:
    """The functions, classes and imports."""
    return bound_by(each for each in found if each.kind != "other")


def changed_by(found: Iterable[Statement]) -> frozenset[str]:
    return frozenset(name for each in found for name in each.changes)


def imports_in(code: Iterable[Statement]) -> Iterator[tuple[str, str]]:
    """Each imported module, with the name that the import gives."""
    for node in (node for each in code for node in ast.walk(each.node)):
        if isinstance(node, ast.Import):
            yield from ((n.name, n.asname or n.name.partition(".")[0]) for n in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (
                (node.module or "", n.asname or n.name) for n in node.names if n.name != "*"
            )


def needed(offered: list[Statement], wanted: Set[str], leave_alone: Set[str]) -> list[Statement]:
    """Those that bind a wanted name or might change a wanted variable, and so on down.

    This is a guess, so no mark rests on it unless the model answers have borne it out.
    """
    constant = defined_by(offered)
    constant |= {*leave_alone, *vars(builtins)}
    kept: set[Statement] = set()
    while more := [
        each
        for each in offered
        if each not in kept
        and (
            each.binds & wanted
            or (each.kind == "other" and (each.reads & wanted) - constant)
            or UNSEEN_EFFECT.search(each.text)
        )
    ]:
        kept.update(more)
        wanted = read_by(more) | wanted
    return [each for each in offered if each in kept]


@lru_cache(maxsize=256)
def parse(source: str) -> tuple[Statement, ...]:
    """The statements of a cell that may hold IPython's magics. Raises SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                return _parse_python(source)
            except SyntaxError:
                return _parse_python(_without_magics(source))
        except (ValueError, RuntimeError, MemoryError) as error:
            raise SyntaxError(f"Python cannot read the cell: {error}") from None


@lru_cache(maxsize=256)
def statements(source: str) -> tuple[Statement, ...]:
    """As `parse`, but of a cell that is not valid Python, the top-level blocks that are."""
    with suppress(SyntaxError):
        return parse(source)
    with suppress(SyntaxError, ValueError, RuntimeError, MemoryError):
        return parse(_without_broken_blocks(_without_magics(source)))
    return ()


def is_valid(source: str) -> bool:
    with suppress(SyntaxError):
        parse(source)
        return True
    return False


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    return TransformerManager().transform_cell(TRANSPARENT_MAGIC.sub("", source))


def _without_broken_blocks(source: str) -> str:
    """Blank lines take their place, so that line numbers hold."""
    blocks, kept = BLOCK_START.split(source)[:MOST_BLOCKS], ""
    while blocks:
        # A decorator, or a string of several lines, spans more than one block.
        size = next((n for n in range(1, 9) if _is_python("".join(blocks[:n]))), 0)
        kept += "".join(blocks[:size]) or "\n" * blocks[0].count("\n")
        del blocks[: size or 1]
    return kept


def _is_python(source: str) -> bool:
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        return bool(ast.parse(source))
    return False


def _parse_python(source: str) -> tuple[Statement, ...]:
    nodes = ast.parse(source).body
    _names_in(source)  # this finds further errors, such as a repeated parameter
    return tuple(Statement(source, *each) for each in enumerate(nodes))


def _names_in(code: str) -> symtable.SymbolTable:
    with warnings.catch_warnings(action="ignore"):
        return symtable.symtable(AWAIT.sub("", code), "cell", "exec")


def _is_inert(node: ast.Assign) -> bool:
    calls = any(isinstance(each, ast.Call | ast.Await) for each in ast.walk(node))
    return not any(_changed_in_place(node)) and (isinstance(node.value, ast.Lambda) or not calls)


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        # Python 3.11 takes a function called `top` for the module, and its names for global too.
        yield from (s.get_name() for s in inner.get_symbols() if s.is_global() and not s.is_local())
        yield from _globals_used(inner)


def _handed_over(node: ast.AST) -> list[str]:
    """The names in a call that is made for its effect, or that get a second name."""
    match node:
        case ast.Expr(ast.Call(function, arguments)):
            is_harmless = ONLY_LOOKS.fullmatch(".".join(_path(function)))
            found = [function] * isinstance(function, ast.Attribute) + arguments
            return [] if is_harmless else [name for each in found for name in _path(each)[:1]]
        case ast.Call(ast.Attribute(owner, method)) if method in CHANGES_ITS_OBJECT:
            return _path(owner)[:1]
        case ast.Assign(value=ast.Name(name)):
            return [name]
    return []


def _path(node: ast.expr) -> list[str]:
    """["a", "b"] for `a[0].b`."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Subscript(owner):
            return _path(owner)
        case ast.Attribute(owner, name) if start := _path(owner):
            return [*start, name]
    return []


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The `a` of `a.b = ...` and `a[i] = ...`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            root: ast.expr = node
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            if isinstance(root, ast.Name):
                yield root.id
