"""Runs an answer through its test cells from source/, with no search for a faulty line."""

import io
import linecache
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType

import matplotlib
import nbformat

from course_lib.checker import CheckFailed, marking
from course_lib.checker.catalogue import exercises_in

SOURCE = Path(__file__).parents[2] / "source"
NOTEBOOKS = sorted(SOURCE.glob("*/*.ipynb"))

matplotlib.use("Agg")


@dataclass
class Task:
    """An answer cell, and the cells that it is run with."""

    assignment: str
    setup: CodeType
    model_answer: str
    tests: dict[str, tuple[float, CodeType]] = field(default_factory=dict)  # points and code

    @property
    def folder(self):
        return SOURCE / self.assignment

    @property
    def hidden_tests(self):
        return [name for name in self.tests if name.endswith("_hidden")]

    @property
    def points(self):
        return sum(points for points, _ in self.tests.values())


@cache
def tasks():
    """Every answer cell of every assignment, by the name of its function."""
    found = {}
    for path in NOTEBOOKS:
        for cell in nbformat.read(path, as_version=4).cells:
            about = cell.metadata.nbgrader
            if cell.cell_type != "code" or (about.solution and about.grade):  # marked by hand
                continue
            code = compile(cell.source, about.grade_id, "exec")
            if about.grade_id == "setup":
                setup = code
            elif about.solution:
                task = found[about.grade_id] = Task(path.stem, setup, cell.source)
            elif about.grade:
                task.tests[about.grade_id] = about.points, code
    return found


def namespace_with(name, answer, **extra_names):
    """The notebook's variables once its set-up cell and this answer have run."""
    namespace = dict(extra_names)
    linecache.cache["answer"] = len(answer), None, answer.splitlines(keepends=True), "answer"
    with redirect_stdout(io.StringIO()):
        exec(tasks()[name].setup, namespace)
        exec(compile(answer, "answer", "exec"), namespace)
    return namespace


def failures(name, namespace, tests=None):
    """Yields (grade_id, CheckFailed) for each test cell that fails, running them as needed."""
    task = tasks()[name]
    for test in tests or task.tests:
        try:
            with chdir(task.folder), redirect_stdout(io.StringIO()), marking():
                exercises_in(".")  # so that a cell can import from the file, as in a kernel
                exec(task.tests[test][1], namespace)
        except CheckFailed as failure:
            yield test, failure


def mark(name, answer):
    """The failed test cells of an answer, by grade_id."""
    return dict(failures(name, namespace_with(name, answer)))
