"""Checks a whole program by the numbers that it leaves in the notebook's variables."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from course_lib.checker.compare import as_numbers
from course_lib.checker.running import no_warnings
from course_lib.checker.verdict import CheckFailed
from course_lib.progress.live import remember

KINDS = ("one number", "a list or flat array of numbers", "a table of numbers")


@dataclass(frozen=True)
class Step:
    """One stage of a program.

    `leaves` gives each variable's number of dimensions: 0 for a number, 1 for a list, 2 for a
    table. `fault(found)` says what is wrong, or returns "". `found` has the variables of this step
    and the earlier ones as attributes: finite floats, and arrays of them that are not empty.
    """

    title: str  # "read the file"
    leaves: Mapping[str, int]
    fault: Callable[[SimpleNamespace], str]
    if_not_finite: str = ""  # the likely cause of an inf or a nan


def check_program(name: str, variables: Mapping[str, Any]) -> None:
    """Say how far a program is right, and what is wrong next. Pass `globals()` as `variables`."""
    try:
        require_program(name, variables)
    except CheckFailed as failure:
        print(failure)


def require_program(name: str, variables: Mapping[str, Any]) -> None:
    """As `check_program`, for Validate: raises CheckFailed unless the program is right."""
    steps = importlib.import_module(f"course_lib.lessons.programs.{name}").STEPS
    outcome, lines = judge(steps, variables)
    remember(name, [""], outcome, [left for step in steps for left in step.leaves], variables)
    text = "\n".join([f"{outcome.capitalize()}: {name}.", *lines])
    if outcome != "right":
        raise CheckFailed(text, outcome)
    print(text)


def judge(steps: Sequence[Step], variables: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The outcome, and a line for each step up to the first that is not right."""
    if not any(name in variables for step in steps for name in step.leaves):
        names = " and ".join(f"`{name}`" for name in steps[0].leaves)
        return "not started", [f"Write your program in the cell above. Step 1 should make {names}."]
    found, lines = SimpleNamespace(), []
    for number, step in enumerate(steps, 1):
        with no_warnings():
            fault = _read(step, variables, found) or step.fault(found)
        lines.append(f"Step {number}, {step.title}: {'not yet' if fault else 'right'}.")
        if fault:
            return "wrong", [*lines, fault, f"For more help, open the hint for step {number}."]

    return "right", lines


def _read(step: Step, variables: Mapping[str, Any], found: SimpleNamespace) -> str:
    """Put the step's variables into `found`, or say why one of them cannot be used."""
    for name, dimensions in step.leaves.items():
        wanted = f"`{name}` should be {KINDS[dimensions]}"
        if name not in variables:
            return (
                f"There is no variable called `{name}` yet. If you have written this step, check "
                "the spelling, make the variable outside any function, and run your cell again. "
                "If your cell stopped with an error, mend that first."
            )
        value = as_numbers(variables[name])
        if isinstance(variables[name], np.ndarray) and variables[name].dtype.kind == "U":
            return f"{wanted}, but yours holds text. `.astype(float)` turns text into numbers."
        if value is None:
            return f"{wanted}. Print it: yours holds something else."
        if value.size == 0:
            return f"{wanted}, but yours is empty."
        if value.ndim != dimensions:
            has = f"has the shape {value.shape}" if value.ndim else "is one number"
            return f"{wanted}, but yours {has}."
        if not np.isfinite(value).all():
            return f"`{name}` holds inf or nan. {step.if_not_finite}".rstrip()
        setattr(found, name, value if dimensions else value[()])
    return ""
