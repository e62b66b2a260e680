"""Chooses between the learner's function and the library's, so that a lesson always runs."""

from functools import wraps
from typing import Any

from course_lib.checker.catalogue import all_exercises
from course_lib.checker.compare import as_items, as_numbers
from course_lib.checker.exercise import Function
from course_lib.checker.reference import UsedReference
from course_lib.checker.running import no_warnings, run


def mine_or_library(function: Function) -> Function:
    """Your answer to an exercise, or the library's version while yours cannot be used.

    It says which one it chose. A function that gives wrong numbers is used all the same, so that
    you can see what they do.
    """
    name = getattr(function, "__name__", "")
    exercise = all_exercises().get(name)
    if exercise is None or exercise.library_version is None:
        raise ValueError(
            "Give the function of an exercise, without brackets or quotes, "
            "as in mine_or_library(my_cost)."
        )
    try:
        with no_warnings():
            trials = [run(exercise, function, case) for case in exercise.cases]
    except UsedReference:
        print(f"Using the library's version, because {name} only hands its work to the library.")
        return exercise.library_version

    if all(trial.passed for trial in trials):
        print(f"Using your {name}.")
        return function
    if all(isinstance(trial.error, NotImplementedError) for trial in trials):
        print(f"Using the library's version, because {name} is not started.")
    elif any(trial.changed for trial in trials):
        print(f"Using the library's version, because {name} changes the data that it is given.")
    elif any(trial.error or not same_form(trial.result, trial.case.expected) for trial in trials):
        print(f"Using the library's version, because {name} gives no usable result yet.")
    else:
        print(
            f"Using your {name}, which does not pass its check yet, so the results may differ "
            "from the text.\nIf you are stuck, copy the solution into its cell and run that."
        )
        return backed_by(exercise.library_version, function)
    return exercise.library_version


def backed_by(library_version: Function, function: Function) -> Function:
    """A wrong answer can still fail on a lesson's data, say by overflow. The lesson goes on."""
    failed_before = False

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal failed_before
        try:
            with no_warnings():
                result = function(*args, **kwargs)
            if exploded(result):
                raise OverflowError("its numbers became enormous, or nan")
            return result
        except Exception as error:
            if not failed_before:
                print(
                    f"Using the library's version after all, because {function.__name__} "
                    f"stopped with this {type(error).__name__}: {error}"
                )
            failed_before = True
        return library_version(*args, **kwargs)

    return call


def exploded(result: Any) -> bool:
    """Whether a result holds numbers that later cells could not square or draw."""
    numbers = as_numbers(result)
    if numbers is None:
        return any(map(exploded, as_items(result) or ()))
    return not (abs(numbers) < 1e50).all()


def same_form(result: Any, expected: Any) -> bool:
    """Whether code that was written for `expected` can take `result`, whatever its numbers are."""
    if expected is ...:
        return True
    if isinstance(expected, tuple):
        items = as_items(result)
        if items is None or len(items) != len(expected):
            return False
        return all(map(same_form, items, expected))
    wanted, given = as_numbers(expected), as_numbers(result)
    if wanted is None or wanted.size == 0:
        return isinstance(result, type(expected))
    if given is None:
        return False
    # A list, such as a history, may be of any length. An array has to fit other arrays.
    return given.ndim == wanted.ndim if isinstance(expected, list) else given.shape == wanted.shape
