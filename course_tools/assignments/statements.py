"""A code cell as top-level statements, with the names that each one binds and reads.

The code is parsed here, never run.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # these just run the cell's body
BLOCK_START = re.compile(r"(?m)^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")
MOST_BLOCKS = 200


@dataclass(frozen=True)
class Statement:
    cell: str  # the whole cell, as plain Python
    index: int
    text: str  # without comments or particular spacing
    kind: str  # "def", "import" or "other"
    binds: frozenset[str]
    reads: frozenset[str]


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
    return tuple(_describe(source, *each) for each in enumerate(ast.parse(source).body))


def _describe(source: str, index: int, node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    table = symtable.symtable(text, "cell", "exec")
    symbols = table.get_symbols()
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in symbols if s.is_referenced()} | set(_globals_used(table))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        kind = "def"
    elif isinstance(node, ast.Import | ast.ImportFrom):
        kind = "import"
    else:
        kind = "other"
        binds |= set(_changed_in_place(node))
    return Statement(source, index, text, kind, frozenset(binds), frozenset(reads))


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_used(inner)


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The `a` of `a.b = ...` and `a[i] = ...`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            root: ast.expr = node
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            if isinstance(root, ast.Name):
                yield root.id
