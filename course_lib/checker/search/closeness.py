"""Scores a wrong result, to tell which first edit has brought an answer nearer to right."""

import operator
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from course_lib.checker.case import Case
from course_lib.checker.compare import as_numbers
from course_lib.checker.exercise import Exercise
from course_lib.checker.trial import Trial


class Closeness:
    """For one case. A value is near if one common slip would turn the right value into it."""

    def __init__(self, exercise: Exercise, case: Case) -> None:
        self.case = case
        self.due = self.values_in(case.expected)
        self.right = [_outline(value) for value in self.due]
        sizes = {len(arg) for arg in case.args if isinstance(arg, np.ndarray) and arg.ndim}
        factors = [1, 2, 0.5, *sizes, *(1 / m for m in sizes), *(m * m for m in sizes)]
        near = []
        for numbers in map(as_numbers, self.due):
            if numbers is not None:
                near += [sign * factor * numbers for sign in (1, -1) for factor in factors]
                near += [numbers**2, np.sqrt(numbers), numbers.ravel(), numbers.T]
        for mistake in () if exercise.probe else exercise.mistakes:
            for form in [mistake.gives] if callable(mistake.gives) else mistake.gives[:4]:
                with suppress(Exception):
                    near += self.values_in(form(*deepcopy((case.expected, *case.args))))
        self.near = {*map(_outline, near)}

    def values_in(self, result: Any) -> list[Any]:
        if isinstance(self.case.expected, dict) and isinstance(result, dict):
            return [result.get(key) for key in self.case.expected]
        is_several = isinstance(self.case.expected, tuple | list)
        return list(result) if is_several and isinstance(result, tuple | list) else [result]

    def score(self, trial: Trial) -> tuple[float, Any]:
        """From 0 for a crash to 1 for the right values; and a key that equal results share."""
        if trial.error is not None:
            return 0.0, type(trial.error)
        outlines = tuple(map(_outline, self.values_in(trial.result)))
        total = 0.0
        for (shape, entries), (due_shape, due) in zip(outlines, self.right, strict=False):
            if (shape, entries) == (due_shape, due):
                total += 1
            elif (shape, entries) in self.near:
                total += 0.6
            elif shape == due_shape:
                total += 0.1 + 0.5 * sum(map(operator.eq, entries, due)) / max(len(due), 1)
        share = total / max(len(outlines), len(self.right), 1)
        return 0.05 + 0.95 * share - 0.04 * bool(trial.changed), (outlines, bool(trial.changed))


def _outline(value: Any) -> tuple[Any, tuple[Any, ...]]:
    """Shape and entries, in single precision so that rounding errors do not tell values apart."""
    if isinstance(value, float):
        return (), (np.float32(value).item(),)
    numbers = value if type(value) is np.ndarray and value.dtype.kind in "if" else as_numbers(value)
    if numbers is None:
        return None, (value if isinstance(value, str | bool | np.bool_) else type(value),)
    return numbers.shape, tuple(numbers.astype(np.float32).ravel().tolist())
