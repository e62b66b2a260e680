import ast
import doctest
import importlib
import subprocess
import sys
from pathlib import Path

import course_lib

PACKAGE = Path(course_lib.__file__).parent
# The parts of the project that each part may import, besides itself and the maths.
MAY_IMPORT = {
    "maths": set(),
    "plots": set(),
    "explorers": {"plots"},
    "checker": set(),
    "exercises": {"checker"},
}


def test_importing_the_library_loads_only_numpy():
    script = (
        "import sys, numpy; before = set(sys.modules); import course_lib;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) - sys.stdlib_module_names - {"numpy"} == {"course_lib"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_go_one_way():
    for path in PACKAGE.rglob("*.py"):
        part = "maths" if path.parent == PACKAGE else path.relative_to(PACKAGE).parts[0]
        for name in imported_by(path):
            top, second, *_ = [*name.split("."), ""]
            assert top not in ("course_tools", "nbgrader", "sklearn"), (path, name)
            if top == "course_lib" and second in MAY_IMPORT:
                assert second in {part, *MAY_IMPORT[part]}, (path, name)


def test_the_examples_in_docstrings_and_in_the_reference():
    modules = [importlib.import_module(f"course_lib.{p.stem}") for p in PACKAGE.glob("[a-z]*.py")]
    reference = Path(__file__).parents[2] / "docs" / "library.md"
    results = [
        *map(doctest.testmod, modules),
        doctest.testfile(str(reference), False, encoding="utf-8"),
    ]
    assert sum(result.failed for result in results) == 0 < results[-1].attempted
    text = reference.read_text(encoding="utf-8")
    assert [name for name in course_lib.__all__ if f"`{name}" not in text] == []
