"""A digest of what an exercise's check demands. A verdict counts only while that stays the same.

It is read from the source that defines the exercise, and nothing is run. So it is the same on
every computer, although the cases' last digits are not.
"""

import ast
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from course_lib.progress.bindings import digest, names_in

EDITION = 1  # Raise it when the checker itself begins to refuse answers that it used to accept.
EXERCISES, PROGRAMS = "course_lib.exercises", "course_lib.lessons.programs"
# Arguments that cannot change a verdict, by name and by position.
WORDING: dict[str, set[str | int]] = {
    "Exercise": {"section", "hints", "mistakes", "library_version", 1, 4, 5},
    "replace": {"section", "hints", "mistakes", "library_version"},
    "Case": {"about", 2},
}

Sources = Mapping[str, bytes]  # by module


def check_of(folder: Path, name: str) -> str:
    """For a notebook in `folder`. As in the checker, its own exercises come before the lessons'."""
    files = sorted(path for path in folder.glob("[!.]*_exercises.py") if path.is_file())
    beside = {path.stem: path.read_bytes() for path in files}
    sources = _lessons() | beside
    code = [*_definitions(name, beside, sources)]
    if not code:
        code = [*_definitions(name, _lessons(), sources)]
        code += _code_behind([], {"STEPS"}, f"{PROGRAMS}.{name}", sources)
        # A file may make the exercise in a way that only running it would show.
        for text in beside.values():
            code += map(ast.unparse, _statements(text) if name.encode() in text else [])
    return digest(repr([EDITION, code]).replace("\\", "").replace('"', "'"))  # Pythons' quotes vary


@cache
def _lessons() -> dict[str, bytes]:
    """Read once, since a kernel goes on using the exercises that it first imported."""
    top = Path(__file__).parents[2]
    return {
        f"{package}.{path.stem}": path.read_bytes()
        for package in (EXERCISES, PROGRAMS)
        for path in sorted(top.joinpath(*package.split(".")).glob("*.py"))
    }


def _definitions(name: str, modules: Sources, sources: Sources) -> Iterator[str]:
    """The call that makes the exercise, and the code behind it."""
    for module in (module for module, text in modules.items() if name.encode() in text):
        for statement in _statements(sources[module]):
            for call in (node for node in ast.walk(statement) if _makes(node, name)):
                is_named = isinstance(statement, ast.Assign) and statement.value is call
                names = names_in(statement if is_named else call, ast.expr_context)
                yield from _code_behind([call], names, module, sources)


def _makes(node: ast.AST, name: str) -> bool:
    if not (isinstance(node, ast.Call) and _called(node) in ("Exercise", "replace")):
        return False
    given = [*node.args[:1], *(each.value for each in node.keywords if each.arg == "name")]
    return any(isinstance(each, ast.Constant) and each.value == name for each in given)


def _code_behind(start: list[ast.AST], names: set[str], module: str, sources: Sources) -> list[str]:
    """`start`, and the module's statements that give those names a value, however indirectly."""
    statements = _statements(sources.get(module, b""))
    imported = {name for each in statements if _is_import(each) for name in _set_by(each)}
    sets = {each: _set_by(each) - (set() if _is_import(each) else imported) for each in statements}
    needed: set[ast.stmt] = set()
    while more := {each for each in statements if sets[each] & names} - needed:
        needed |= more
        names = names.union(*(names_in(each, ast.Load) for each in more))
    code = [*map(ast.unparse, start)]
    others = {key: text for key, text in sources.items() if key != module}
    for each in (each for each in statements if each in needed):
        code.append(ast.unparse(each))
        if isinstance(each, ast.ImportFrom) and each.module in others:
            code += _code_behind([], {each.names[0].name}, each.module, others)
    return code


def _set_by(statement: ast.stmt) -> set[str]:
    """A statement such as `CASES.append(case)`, or a loop, may change any name that is in it."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {each.asname or each.name.partition(".")[0] for each in names}
        case ast.Assign(targets):
            return set().union(*(names_in(each, ast.expr_context) for each in targets))
        case ast.AnnAssign(target) | ast.AugAssign(target):
            return names_in(target, ast.expr_context)
    return names_in(statement, ast.expr_context)


@lru_cache(maxsize=64)
def _statements(text: bytes) -> list[ast.stmt]:
    """A module without its wording, and with one name to each `from` import."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (wording := WORDING.get(_called(node))):
            node.args = [each for place, each in enumerate(node.args) if place not in wording]
            node.keywords = [each for each in node.keywords if each.arg not in wording]
        elif isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    statements: list[ast.stmt] = []
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            statements += [ast.ImportFrom(node.module, [each], node.level) for each in node.names]
        else:
            statements.append(node)
    return statements


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", "")


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)
