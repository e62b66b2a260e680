"""Puts a failed trial into words."""

import textwrap
from typing import Any

import numpy as np

from course_lib.checker.compare import as_items, as_numbers, is_shallow
from course_lib.checker.exercise import Exercise
from course_lib.checker.tracing import student_line
from course_lib.checker.trial import Trial

MOST_ITEMS = 12
MOST_CHARACTERS = 400


def show(value: Any, depth: int = 0) -> str:
    """A value as a student would type it, cut short if it is long."""
    items = as_items(value)
    if depth > 3 or (depth > 0 and not is_shallow(value)):
        text = "..."
    elif items is not None:
        shown = [show(item, depth + 1) for item in items[:MOST_ITEMS]]
        text = ", ".join(shown + ["..."] * (len(items) > MOST_ITEMS))
        text = f"({text})" if isinstance(value, tuple) else f"[{text}]"
    elif isinstance(value, dict):
        text = "; ".join(f"{key}: {show(item, depth + 1)}" for key, item in value.items())
    elif isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "iufbU":
        text = show(value.item())
    elif isinstance(value, float):
        text = repr(float(f"{value:.11g}"))
    elif value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) < 1e99):
        text = repr(value)
    elif hasattr(type(value), "__get__") and callable(value):
        text = f"the function {getattr(value, '__name__', '')}"
    else:
        text = f"an object of type {type(value).__name__}"
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "..."


def _shape_note(result: Any, expected: Any) -> str:
    numbers = as_numbers(result)
    if isinstance(expected, np.ndarray | float) and numbers is not None:
        wanted = np.shape(expected)
        if numbers.shape != wanted and (wanted or numbers.size != 1):
            found = f"has shape {numbers.shape}" if numbers.ndim else "is a single number"
            due = f"have shape {wanted}" if wanted else "be a single number"
            return f"Your result {found}; it should {due}."
    return ""


def public_example(exercise: Exercise, trial: Trial) -> str:
    case = trial.case
    if exercise.probe and case.about:
        lines = [f"With {case.about}:"]
    else:
        given = zip(exercise.parameters, case.args, strict=True)
        lines = ["With", *(f"    {name} = {show(value)}" for name, value in given)]
    expected = trial.judged(case.expected)
    if trial.error is not None:
        message = textwrap.shorten(str(trial.error)[: 2 * MOST_CHARACTERS], MOST_CHARACTERS)
        lines += [f"expected: {show(expected)}"]
        lines += [f"but your code stopped with {type(trial.error).__name__}: {message}"]
        lines += [_place(trial.error)]
    elif trial.right:
        lines += [f"the result is right, but `{exercise.parameters[trial.changed[0]]}` is changed."]
    else:
        result = trial.judged(trial.result)
        lines += [f"expected: {show(expected)}", f"you gave: {show(result)}"]
        lines += [_shape_note(result, expected)]
    if trial.printed.strip():
        lines += ["Your function printed:", textwrap.indent(trial.printed.rstrip(), "    ")]
    return "\n".join(filter(None, lines))


def hidden_example(trial: Trial) -> str:
    """Only the kind of input is told: even an error's message could quote the numbers."""
    text = "It passes the visible examples, but not a hidden test"
    text += f" with {trial.case.about}." if trial.case.about else "."
    if trial.error is not None:
        text += f"\nYour code stopped with {type(trial.error).__name__}\n{_place(trial.error)}"
    return text.rstrip()


def _place(error: BaseException) -> str:
    line = student_line(error)
    return f"    at {str(line)[:MOST_CHARACTERS]}" if line else ""
