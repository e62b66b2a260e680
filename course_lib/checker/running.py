"""Calls the student's function on cases, and records what happened."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from copy import deepcopy
from typing import Any

import numpy as np

from course_lib.checker.case import Case, Function
from course_lib.checker.catalogue import off_limits
from course_lib.checker.compare import unchanged
from course_lib.checker.endless import EndlessLoop, loops_watched
from course_lib.checker.exercise import Exercise
from course_lib.checker.reference import UsedReference, call_without
from course_lib.checker.trial import Trial

KEPT_OUTPUT = 300  # characters

is_marking = ContextVar("is_marking", default=False)
is_explaining = ContextVar("is_explaining", default=True)


@contextmanager
def marking(explain: bool = True) -> Iterator[None]:
    """For a grader, which has its own time limit: no loop is watched, and no line looked for.

    Without `explain`, a public case that fails ends the check, and no mistake is named for it.
    """
    marks, explains = is_marking.set(True), is_explaining.set(explain and is_explaining.get())
    try:
        yield
    finally:
        is_marking.reset(marks)
        is_explaining.reset(explains)


class _Start(io.StringIO):
    """Keeps the start of what is printed, however much follows."""

    def write(self, text: str) -> int:
        super().write(text[: KEPT_OUTPUT - self.tell()])
        return len(text)


@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def run(exercise: Exercise, function: Function, case: Case, part: slice | None = None) -> Trial:
    (trial,) = run_all(exercise, function, [case])
    trial.part = part
    return trial


def run_all(exercise: Exercise, function: Function, cases: Iterable[Case]) -> list[Trial]:
    """A trial for each case, or up to the first in which a loop had to be stopped."""
    paths = off_limits(exercise.name, exercise)
    watching = nullcontext if is_marking.get() else loops_watched(function)

    def guarded(*args: Any) -> Any:
        with watching():
            return call_without(paths, function, args)

    trials, output = [], _Start()
    with redirect_stdout(output), redirect_stderr(_Start()):
        for case in cases:
            trials.append(trial := attempt(exercise, guarded, case))
            trial.printed = output.getvalue()
            output.truncate(output.seek(0))
            if isinstance(trial.error, EndlessLoop):
                break
    return trials


def attempt(exercise: Exercise, function: Function, case: Case) -> Trial:
    """Call a function on copies of a case's arguments, with no other precaution."""
    trial = Trial(case)

    def call(*args: Any) -> Any:
        copies = [*map(_copy, args)]
        result = function(*copies)
        trial.changed += [i for i, arg in enumerate(args) if not unchanged(copies[i], arg)]
        # A list that the function keeps and reuses is judged as it stands now.
        return tuple(map(_as_now, result)) if type(result) is tuple else _as_now(result)

    try:
        trial.result = exercise.probe(call, *case.args) if exercise.probe else call(*case.args)
    except UsedReference:
        raise
    except (Exception, SystemExit, EndlessLoop) as error:
        trial.error = error
    return trial


def _as_now(value: Any) -> Any:
    return value.copy() if type(value) in (list, np.ndarray) else value


def _copy(value: Any) -> Any:
    if type(value) is np.ndarray and value.dtype.kind != "O":
        return value.copy("K")
    if type(value) is list:
        is_flat = set(map(type, value)) <= {float, int, str}
        return value.copy() if is_flat else [*map(_copy, value)]
    return value if type(value) in (float, int) else deepcopy(value)
