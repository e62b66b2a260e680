"""What a test sees in place of the student's functions, objects and exceptions."""

import builtins
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from course_lib.checker.reference import UsedReference


class StandIn:
    """An object that lives in the worker. It has no `==` or `<`, so it cannot vouch for itself."""

    def __init__(self, call: Callable[..., Any], ask: Callable[..., Any], number: int) -> None:
        self._call, self._ask, self._number = call, ask, number
        self.__name__ = ""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._apply("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("_call", "_ask", "_number", "__name__"):
            super().__setattr__(name, value)
        else:
            self._apply("setattr", name, value)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._apply("getattr", "__doc__")

    def __str__(self) -> str:
        return self._apply("str")

    def __len__(self) -> int:
        return self._apply("len")

    def __getitem__(self, key: Any) -> Any:
        return self._apply("getitem", key)

    def __iter__(self) -> Iterator[Any]:
        return self._apply("iter")

    def __next__(self) -> Any:
        return self._apply("next")

    def __float__(self) -> float:
        return self._apply("float")

    def __bool__(self) -> bool:
        return self._apply("bool")

    def __repr__(self) -> str:
        return self._apply("repr")[:200]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._apply("array")
        if not isinstance(array, np.ndarray):
            raise TypeError("not an array")
        return array if dtype is None else array.astype(dtype)

    def _apply(self, operation: str, *arguments: Any) -> Any:
        return self._ask("apply", operation, self, *arguments)


def rebuild_error(name: str, message: str, line: str) -> Exception:
    """The student's exception, as one of the same built-in type."""
    kind = UsedReference if name == "UsedReference" else vars(builtins).get(name)
    error: Exception = RuntimeError(f"{name}: {message}")
    if isinstance(kind, type) and issubclass(kind, Exception):
        with suppress(TypeError):  # a few types take more than a message
            error = kind(message)
    error.student_line = line  # type: ignore[attr-defined]
    return error


def copy_back(original: Any, changed: Any) -> None:
    """Make the test's own argument show what the student's function did to its copy."""
    if isinstance(original, np.ndarray):
        if changed.shape != original.shape:
            original.shape = changed.shape
        original[...] = changed
    elif isinstance(original, list):
        original[:] = changed
    elif isinstance(original, dict):
        original.clear()
        original.update(changed)
