"""Judge: run the test cells in this trusted process, on stand-ins for the student's names."""

import ast
import contextlib
import io
import os
import random
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from numbers import Real
from types import CodeType
from typing import Any

import numpy as np

from course_lib.checker import CheckFailed
from course_lib.checker.reference import UsedReference
from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import parse
from course_tools.gradebook.record import Verdict
from course_tools.grading import needs
from course_tools.grading.namespace import Names
from course_tools.sandbox import limits
from course_tools.sandbox.limits import LimitReached
from course_tools.sandbox.session import Run

TEST_FILE = "<test cell>"


def judge(
    assignment: Assignment, cells: list[Cell], run: Run, steps: list[needs.Step]
) -> dict[str, Verdict]:
    """Go down the repaired notebook: the student's `steps` run in the worker, the tests here."""
    names, verdicts = Names(run), {}
    given = needs.for_judge(assignment.cells)
    tests = [position for position, cell in enumerate(cells) if cell.role == "test"]
    exercise, seconds, slot = "", limits.SECONDS, -1
    with _as_in_a_kernel(assignment):
        for position, cell in enumerate(cells[: tests[-1] + 1] if tests else []):
            slot += cell.role != "own"
            names.fetched = {}
            for step in steps:
                if step.position == position:
                    _load(run, step)
            for step in given:
                if step.position == slot and cell.role != "own":
                    with _attempt(run, seconds):
                        _execute(step.statement.text, names)
            if cell.role == "answer":
                names.hand_over(cell)
                if cell.type == "code":
                    exercise, seconds = cell.name, limits.SECONDS
            elif cell.role == "test":
                value = None
                with _attempt(run, seconds) as errors:
                    value = _execute(cell.source, names)
                verdicts[cell.name] = _verdict(exercise, cell, value, *errors)
                if errors and getattr(errors[0], "limit", "") == "time":
                    seconds = limits.SECONDS_AGAIN
    return verdicts


@contextlib.contextmanager
def _as_in_a_kernel(assignment: Assignment) -> Iterator[None]:
    """Beside the assignment's data, quiet, and with the same random numbers for every student."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    os.environ.update(NBGRADER_EXECUTION="autograde", MPLBACKEND="Agg")
    if str(assignment.folder) not in sys.path:
        sys.path.append(str(assignment.folder))
        sys.dont_write_bytecode = True
    with (
        contextlib.chdir(assignment.folder),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def _load(run: Run, step: needs.Step) -> None:
    """One failing statement does not stop the next: it may only lack a file or a package here."""
    statement = step.statement
    patience = limits.SECONDS_OUTSIDE_TESTS * (1 if statement.kind == "other" else 2)
    if run.loading_time < patience:
        answers = sorted(statement.binds & step.cell.functions)
        run.start()
        with contextlib.suppress(Exception, LimitReached):
            run.load(("run", statement.cell, statement.index, answers), limits.SECONDS)


@contextlib.contextmanager
def _attempt(run: Run, seconds: float) -> Iterator[list[BaseException]]:
    """Yields a list that gets the error, if the block does not finish."""
    run.start()  # outside the `try`: the grader's own trouble must never become a mark
    errors: list[BaseException] = []
    try:
        with run.step(seconds):
            yield errors
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        errors.append(error)


@lru_cache(maxsize=256)
def _compile(source: str) -> tuple[CodeType, CodeType]:
    """A cell's statements, and its last expression, which nbgrader reads as partial credit."""
    body = [node for each in parse(source) for node in ast.parse(each.text).body]
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    value = last.value if isinstance(last, ast.Expr) else ast.parse("None", mode="eval").body
    # optimize=0 keeps the asserts even under `python -O`.
    return (
        compile(ast.Module(body, type_ignores=[]), TEST_FILE, "exec", optimize=0),
        compile(ast.Expression(value), TEST_FILE, "eval", optimize=0),
    )


def _execute(source: str, names: Names) -> Any:
    body, last = _compile(source)
    exec(body, names)
    return eval(last, names)


def _verdict(exercise: str, test: Cell, value: Any, error: BaseException | None = None) -> Verdict:
    if isinstance(error, CheckFailed):
        return Verdict(exercise, error.outcome, str(error), error.mistake, error.section)
    if isinstance(error, NotImplementedError):
        return Verdict(exercise, "not started", "Not started.")
    if error is not None:
        return Verdict(exercise, "wrong", _explain(error, hidden=test.source != test.released))
    if isinstance(value, Real) and not isinstance(value, bool) and not float(value) >= test.points:
        points = float(value) if float(value) > 0 else 0.0
        return Verdict(exercise, "wrong", "Partly right." if points else "Wrong.", points=points)
    return Verdict(exercise, "right", points=test.points)


def _explain(error: BaseException, hidden: bool) -> str:
    """Without frames, and for a hidden test without any text that could quote its values."""
    name = type(error).__name__
    if isinstance(error, LimitReached):
        return str(error)
    if isinstance(error, UsedReference):
        return "Your answer calls the course_lib function that it was meant to replace."
    if hasattr(error, "student_line"):
        detail = "" if hidden else f": {error}"
        return f"Your code raised {name}{detail}\n{error.student_line}".strip()
    if isinstance(error, SyntaxError):
        return f"Your answer is not valid Python: {error.msg}\n{error.text or ''}".strip()
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    own_words = name == "AssertionError" and last and last.tb_frame.f_code.co_filename == TEST_FILE
    if str(error) and (own_words or not hidden):
        return str(error).strip()[: limits.OUTPUT]
    return f"Your answer fails {'a hidden test' if hidden else 'this test'} ({name})."
