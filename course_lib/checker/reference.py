"""Notices an answer that hands its work to the library function that it was meant to rewrite."""

import inspect
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType

import course_lib
from course_lib.checker.catalogue import all_exercises

_tripped: list[bool] = []


class UsedReference(Exception):
    """The answer ran the library's own version of the exercise."""


@cache
def _off_limits(name: str) -> dict[str, FunctionType]:
    exercise = all_exercises().get(name)
    paths = [name] if inspect.isfunction(getattr(course_lib, name, None)) else []
    found = {}
    for path in [*paths, *(exercise.off_limits if exercise else ())]:
        target = pkgutil.resolve_name(f"course_lib.{path}")
        found[path] = inspect.unwrap(getattr(target, "__func__", target))  # a class method has one
    return found


def _tripwire(*args: object, **kwargs: object) -> None:
    # This body runs with the globals of the function that it stands in for.
    from course_lib.checker.reference import UsedReference, _tripped

    _tripped.append(True)
    raise UsedReference("This library function is off limits in this exercise.")


@contextmanager
def forbidden(name: str) -> Iterator[None]:
    """Raise UsedReference if the library's version of exercise `name` is called in the block.

    The function's code is swapped for a tripwire meanwhile. That catches it under any alias and,
    unlike a profiling hook, does not slow the student's code.
    """
    functions = _off_limits(name)
    originals = {function: function.__code__ for function in functions.values()}
    earlier = len(_tripped)
    for function, code in originals.items():
        function.__code__ = _tripwire.__code__.replace(co_freevars=code.co_freevars)
    try:
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code
        if len(_tripped) > earlier:
            del _tripped[earlier:]
            raise UsedReference(
                f"Your answer uses course_lib's own {' or '.join(functions)}, which is the work "
                "that this exercise asks you to do, so it earns no points. Write it yourself. If "
                "you did, check that no later import has replaced your function."
            ) from None
