"""Runs test cells in this trusted process, on stand-ins for the names that the student defines."""

import ast
import contextlib
import io
import os
import random
import sys
import traceback
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any
from unittest.mock import patch

import numpy as np

from course_lib.checker import CheckFailed
from course_lib.checker.catalogue import UnknownExercise, exercise_called, off_limits
from course_tools.assignments.assignment import Assignment, Cell, Notebook
from course_tools.assignments.statements import needed, parse, read_by, statements, statements_in
from course_tools.errors import CourseError
from course_tools.grading.judges_folder import JudgesFolder
from course_tools.grading.text_guard import no_text_as_code
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.limits import SEED, LimitReached
from course_tools.sandbox.session import Session
from course_tools.sandbox.standins import StandIn

TEST_FILE = "<test cell>"


class Namespace(dict[str, Any]):
    """A test's global names. Only those that the model answers define come from the student."""

    def __init__(self, session: Session, borrowed: frozenset[str] = frozenset()) -> None:
        super().__init__(__name__="__main__", display=print)
        self.session = session
        self.borrowed, self.theirs = borrowed, set(borrowed)
        self.functions: set[str] = set()  # of those, the ones that the model answers define so
        self.caught_up = 0  # with the cells above this position
        self.fetched: dict[str, Any] = {}

    def __missing__(self, name: str) -> Any:
        if name not in self.theirs:
            raise KeyError(name)  # which sends Python on to the built-in names
        if name not in self.fetched:
            self.fetched[name] = value = self.session.ask("get", name)
            if isinstance(value, StandIn):
                value.__name__ = name
                value._off_limits = off_limits(name, exercise_called(name))
                self.session.is_opaque |= name not in self.functions
        return self.fetched[name]


class Judge:
    """Judges the test cells with the given keys."""

    def __init__(self, assignment: Assignment, keys: set[str], folder: JudgesFolder) -> None:
        self.keys, self.folder = keys, folder
        self.set_up = {each.name: _set_up(each, keys) for each in assignment.notebooks}

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        """Beside the assignment's data, quiet, and with the same random numbers for everyone."""
        random.seed(SEED)
        np.random.seed(SEED)  # noqa: NPY002
        with (
            patch.dict(os.environ, NBGRADER_EXECUTION="autograde", MPLBACKEND="Agg"),
            self.folder.entered(),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def catch_up(self, notebook: Notebook, test: Cell, names: Namespace, seconds: float) -> float:
        """Do this process's share of the cells above a test. Returns the seconds that it took."""
        spent = 0.0
        for cell in notebook.cells[names.caught_up : test.slot]:
            for code in self.set_up[notebook.name].get(cell.slot, []):
                _execute(code, names, seconds)
                spent += names.session.spent
            names.functions |= cell.functions
            names.theirs |= cell.functions | cell.variables
            borrowed = () if cell.role == "test" else names.borrowed
            for name in (*cell.functions, *cell.variables, *borrowed):
                names.pop(name, None)
        names.caught_up = max(names.caught_up, test.slot)
        return spent

    def test(self, cell: Cell, names: Namespace, seconds: float) -> tuple[Ending, bool]:
        """How the cell ended, and whether the text of that can hold anything from the worker."""
        ending, error = _execute(cell.source, names, seconds)
        if isinstance(error, UnknownExercise):
            raise CourseError(
                f"The test {cell.key} cannot run, so nothing was graded. {error} An assignment's "
                'exercises file belongs beside its notebook in source/: see "Upgrade steps" in '
                "CHANGELOG.md."
            )
        return ending, not isinstance(error, CheckFailed) or error.quotes_answer


def _set_up(notebook: Notebook, keys: set[str]) -> dict[int, list[str]]:
    """By position, the instructor's statements that the judged tests depend on."""
    judged = [cell for cell in notebook.cells if cell.key in keys]
    offered = [
        (cell.slot, statement)
        for cell in notebook.cells
        if cell.type == "code" and cell.key not in keys
        for statement in statements(cell.model or cell.source)
        if cell.role != "answer" or statement.kind == "import"
    ]
    wanted = read_by(statements_in(judged))
    theirs = frozenset().union(*(cell.functions | cell.variables for cell in notebook.cells))
    tests = {cell.slot for cell in notebook.cells if cell.role == "test"}
    offered = [(slot, each) for slot, each in offered if slot not in tests or each.binds]
    kept = needed([statement for _, statement in offered], wanted, leave_alone=theirs)
    found: dict[int, list[str]] = {}
    for slot, statement in offered:
        if judged and statement in kept:
            found.setdefault(slot, []).append(statement.text)
    return found


def _execute(source: str, names: Namespace, seconds: float) -> tuple[Ending, BaseException | None]:
    names.session.start()  # outside the `try`: the grader's own trouble must never become a mark
    names.fetched.clear()
    try:
        body, last = _compile(source)
        with names.session.step(seconds), no_text_as_code():
            exec(body, names)
            return Ending.of_value(eval(last, names)), None
    except KeyboardInterrupt:
        raise
    except LimitReached as stopped:
        return Ending(limit=stopped.args[0]), stopped
    except BaseException as error:
        ending, frames = Ending.of_error(error), traceback.walk_tb(error.__traceback__)
        ending.at = next((at for frame, at in frames if frame.f_code.co_filename == TEST_FILE), 0)
        return ending, error


@lru_cache(maxsize=1024)
def _compile(source: str) -> tuple[CodeType, CodeType]:
    """A cell's statements, and its last expression, which nbgrader reads as partial credit."""
    body = [each.node for each in parse(source)]
    is_shown = body and isinstance(body[-1], ast.Expr) and not source.rstrip().endswith(";")
    last = body.pop() if is_shown else None
    value = last.value if isinstance(last, ast.Expr) else ast.parse("None", mode="eval").body
    # optimize=0 keeps the asserts even under `python -O`.
    return (
        compile(ast.Module(body, type_ignores=[]), TEST_FILE, "exec", optimize=0),
        compile(ast.Expression(value), TEST_FILE, "eval", optimize=0),
    )
