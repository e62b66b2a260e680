"""A small course folder of an instructor's own, and the `course` command run in this process."""

import contextlib
import re
from unittest import mock
from urllib.parse import unquote

import nbformat
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.cli import main


def course(where, *arguments):
    """What the command printed. `course lab` stops before it would start JupyterLab."""
    with contextlib.chdir(where), mock.patch("course_tools.commands.lab.run_jupyterlab"):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.output


def write(path, *cells, **about):
    path.parent.mkdir(parents=True, exist_ok=True)
    nodes = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=nodes, metadata={"course": about} if about else {}), path)


def small_course(root):
    """Lessons 1 to 3, and the released assignments a (after lesson 1) and b (after 3)."""
    contents = new_markdown_cell("out of date", id="contents")
    write(root / "notebooks/00_welcome.ipynb", "# Ours\n\nA small course.", contents)
    for number, name in enumerate(["one", "two", "three"], 1):
        opening = f"# Lesson {number}: {name}\n\n*Why {name}?*\n\nSee [lesson 2](02_two.ipynb)."
        onward = new_markdown_cell("[stale](09_gone.ipynb)", id="onward")
        write(root / f"notebooks/0{number}_{name}.ipynb", opening, new_code_cell("x = ..."), onward)
    for name, after in {"a": 1, "b": 3}.items():
        write(root / f"release/{name}/{name}.ipynb", f"# Set {name}", after_lesson=after)
        (root / f"release/{name}/data.csv").write_text("1,2\n")
    (root / "nbgrader_config.py").touch()
    return root


def text_of(path):
    return "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)


def type_in(path, text="my own words"):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(1, new_code_cell(f"# {text}"))
    nbformat.write(notebook, path)


def dead_links(workspace):
    return [
        (path.name, link)
        for path in workspace.glob("lessons/*.ipynb")
        for link in re.findall(r"\]\(([^)#:\s]+\.(?:ipynb|md))[)#]", text_of(path))
        if not (path.parent / unquote(link)).is_file()
    ]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
