"""Every package that we import is declared, and not merely installed along with another."""

import ast
import json
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from IPython.core.inputtransformer2 import TransformerManager

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def plain_name(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_by(path):
    code = [path.read_text(encoding="utf-8")]
    if path.suffix == ".ipynb":
        cells = [cell for cell in json.loads(code[0])["cells"] if cell["cell_type"] == "code"]
        code = [TransformerManager().transform_cell("".join(cell["source"])) for cell in cells]
    for node in (node for text in code for node in ast.walk(ast.parse(text))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.split(".")[0]


@pytest.mark.parametrize(
    ("folders", "may_use_dev"),
    [
        (["course_lib", "course_tools", "notebooks", "source"], False),
        (["tests", "benchmarks"], True),
    ],
)
def test_imports_are_declared(folders, may_use_dev):
    extras = [
        needs
        for name, needs in PROJECT["optional-dependencies"].items()
        if may_use_dev or name != "dev"
    ]
    declared = {
        plain_name(need)
        for needs in [[PROJECT["name"]], PROJECT["dependencies"], *extras]
        for need in needs
    }
    installed = packages_distributions()
    files = [
        path
        for folder in folders
        for kind in ["py", "ipynb"]
        for path in ROOT.glob(f"{folder}/**/*.{kind}")
    ]
    undeclared = {
        installed[module][0]: str(path.relative_to(ROOT))
        for path in files
        for module in imported_by(path)
        if module in installed.keys() - sys.stdlib_module_names
        and not declared & set(map(plain_name, installed[module]))
    }
    assert files
    assert not undeclared, f"Declare these in pyproject.toml: {undeclared}"
