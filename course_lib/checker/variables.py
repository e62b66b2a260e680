"""Symptoms that can be read off a function's code: what it reads, and what it leaves unused."""

import ast
from typing import Any

import numpy as np

from course_lib.checker.exercise import Mistake
from course_lib.checker.syntax import (
    definition_of,
    is_students_function,
    names_in,
    outside_names,
    with_helpers,
)


def notebook_variable(function: Any) -> Mistake | None:
    """A name in capitals, such as FEET_PER_METRE, is taken for a constant that is meant."""
    for each in with_helpers(function) if is_students_function(function) else ():
        for name, value in outside_names(each).items():
            is_constant = len(name) > 1 and name.isupper()
            is_data = isinstance(value, int | float | list | np.ndarray | np.number)
            if is_data and not is_constant and name not in each.__code__.co_freevars:
                return Mistake(
                    "notebook variable",
                    f"`{each.__name__}` reads `{name}`, which is a variable of the notebook and "
                    "not one of its parameters. It does not follow the numbers that the function "
                    "is given.",
                )
    return None


def unused_variable(function: Any) -> Mistake | None:
    """A parameter that is never read; or else a value that is worked out and never read."""
    tree = definition_of(function.__code__) if is_students_function(function) else None
    if tree is None:
        return None
    read = {*names_in(tree), "_"}
    for parameter in tree.args.args:
        if parameter.arg not in read:
            return Mistake(
                "unused parameter", f"Your function never uses its parameter `{parameter.arg}`."
            )
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if name not in read:
                return Mistake("unused variable", f"You work out `{name}`, and then never use it.")
    return None
