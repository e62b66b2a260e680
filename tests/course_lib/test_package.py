import doctest
import importlib
import subprocess
import sys
from pathlib import Path

import course_lib

PACKAGE = Path(course_lib.__file__).parent


def test_importing_the_library_loads_only_numpy():
    script = (
        "import sys, numpy; before = set(sys.modules); import course_lib;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) - sys.stdlib_module_names - {"numpy"} == {"course_lib"}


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
