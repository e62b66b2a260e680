"""What can be read off a function's names: its parameters, what it reads and what it never uses."""

import ast
import inspect
from collections.abc import Sequence
from types import FunctionType

import numpy as np

from course_lib.checker.exercise import Exercise, Mistake
from course_lib.checker.syntax import definition_of, names_in, outside_names, with_helpers
from course_lib.checker.trial import Trial


def wrong_signature(exercise: Exercise, function: FunctionType, trial: Trial) -> Mistake | None:
    """Other names are fine. Too few or too many are not, nor is a given name in another's place."""
    signature, given = inspect.signature(function, follow_wrapped=False), exercise.parameters
    theirs = list(signature.parameters)
    message = (
        f"Your `def` line has the parameters ({', '.join(theirs)}), but the function is called "
        f"with ({', '.join(given)})."
    )
    try:
        signature.bind(*given)
    except TypeError:
        if isinstance(trial.error, TypeError):
            return Mistake("wrong parameters", f"{message} Keep the line that you were given.")
    for name, value in zip(theirs, given, strict=False):
        if name != value and name in given:
            return Mistake(
                "parameters in another order",
                f"{message} Values are handed over by position, so your `{name}` gets `{value}`. "
                "Keep the line that you were given.",
            )
    return None


def notebook_variables(function: FunctionType) -> list[str]:
    """A name in capitals, such as FEET_PER_METRE, is taken for a constant that is meant."""
    found = (
        name
        for each in with_helpers(function)
        for name, value in outside_names(each).items()
        if isinstance(value, int | float | list | np.ndarray | np.number)
        if not (len(name) > 1 and name.isupper()) and name not in each.__code__.co_freevars
    )
    return list(dict.fromkeys(found))


def reads_from_notebook(names: Sequence[str]) -> Mistake:
    return Mistake(
        "notebook variable",
        f"Your code reads {_listed(names)} from the notebook, and not from what the function is "
        "given. Work only from the parameters.",
    )


def unused_parameters(function: FunctionType) -> list[str]:
    tree = definition_of(function.__code__)
    return [arg.arg for arg in tree.args.args if arg.arg not in names_in(tree)] if tree else []


def ignores(names: Sequence[str]) -> Mistake:
    return Mistake(
        "ignores an input", f"You ignore {_listed(names)}, which your function is given."
    )


def _listed(names: Sequence[str]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last


def unused_variable(function: FunctionType) -> Mistake | None:
    if tree := definition_of(function.__code__):
        read = {*names_in(tree), "_"}
        for node in ast.walk(tree):
            match node:
                case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
                    if name not in read:
                        message = f"You work out `{name}`, and then never use it."
                        return Mistake("unused variable", message)
    return None
