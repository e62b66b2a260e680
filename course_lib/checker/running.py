"""Calls the student's function on one case, and records what happened."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

from course_lib.checker.catalogue import off_limits
from course_lib.checker.compare import unchanged
from course_lib.checker.exercise import Case, Exercise, Function
from course_lib.checker.reference import UsedReference, call_without
from course_lib.checker.trial import Trial

KEPT_OUTPUT = 300  # characters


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
    trial = Trial(case, part)

    def call(*args: Any) -> Any:
        copies = [deepcopy(arg) for arg in args]
        result = call_without(off_limits(exercise.name, exercise), function, copies)
        trial.changed += [i for i, arg in enumerate(args) if not unchanged(copies[i], arg)]
        # A list that the function keeps and reuses is judged as it stands now.
        return result.copy() if type(result) in (list, np.ndarray) else result

    output = _Start()
    with redirect_stdout(output), redirect_stderr(_Start()):
        try:
            trial.result = exercise.probe(call, *case.args) if exercise.probe else call(*case.args)
        except UsedReference:
            raise
        except (Exception, SystemExit) as error:
            trial.error = error
    trial.printed = output.getvalue()
    return trial
