"""Calls the student's function on one case, and records what happened."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.checker.compare import agrees, as_items, unchanged
from course_lib.checker.exercise import Case, Exercise, Function
from course_lib.checker.reference import UsedReference, forbidden

KEPT_OUTPUT = 300  # characters


@dataclass
class Trial:
    case: Case
    part: slice | None = None  # the part of the result that is being judged
    result: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: list[int] = field(default_factory=list)  # positions of the arguments it altered

    @property
    def args(self) -> tuple[Any, ...]:
        return self.case.args

    @property
    def right(self) -> bool:
        return self.gave(self.case.expected)

    @property
    def passed(self) -> bool:
        return self.right and not self.changed

    def judged(self, value: Any) -> Any:
        items = as_items(value) if self.part else None
        return value if items is None or self.part is None else tuple(items[self.part])

    def gave(self, value: Any) -> bool:
        return self.error is None and agrees(
            self.judged(self.result), self.judged(value), self.case.tolerance, self.case.scale
        )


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
        with forbidden(exercise.name):
            result = function(*copies)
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
