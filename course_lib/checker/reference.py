"""Notices an answer that hands its work to the library's version, or to an exercises file.

Such a function's code is swapped for a tripwire. That catches it under any alias and, unlike a
profiling hook, does not slow the student's code. A tripwire fires only while `call_without` is on
the stack, and otherwise runs the real code, so one that an interruption leaves behind is harmless.
"""

import inspect
import pkgutil
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import course_lib
from course_lib.checker.case import Function

FILE_ENDING = "_exercises.py"
LESSONS_PACKAGE = "course_lib.exercises"


class UsedReference(Exception):
    """The answer ran the library's own version of the exercise, or code of an exercises file."""


@dataclass
class _Call:
    """One call of an answer."""

    tripwires: list["_Tripwire"]  # on the library functions that are off limits
    arguments: Sequence[Any]
    every_thread: bool
    used: str = ""

    @cached_property
    def handed(self) -> set[int]:
        """The ids of the code of the functions among the arguments."""
        return set(map(id, _codes_in(self.arguments)))


_calls: dict[FrameType, _Call] = {}
_in_library: dict[FunctionType, "_Tripwire"] = {}
_modules_seen = 0
_swapping = threading.RLock()


class _Tripwire:
    def __init__(self, function: FunctionType, label: str, in_library: bool) -> None:
        self.function, self.label, self.in_library = function, label, in_library
        self.real = FunctionType(
            function.__code__,
            function.__globals__,
            None,
            function.__defaults__,
            function.__closure__,
        )
        self.real.__kwdefaults__ = function.__kwdefaults__
        code = _forwarding_code(len(function.__code__.co_freevars))
        self.code = code.replace(co_consts=tuple(self if c is ... else c for c in code.co_consts))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for start, call in _calls.copy().items():
            if (not self.in_library or self in call.tripwires) and self._is_misused(start, call):
                call.used = self.label
                raise UsedReference("This function is off limits in this exercise.")
        return self.real(*args, **kwargs)

    def _is_misused(self, start: FrameType, call: _Call) -> bool:
        """A function that the answer was handed may be called, and may itself call anything."""
        if id(self.real.__code__) in call.handed:
            return False
        for frame in _stack(sys._getframe()):
            if id(frame.f_code) in call.handed:
                return False
            if frame is start:
                return True
        return call.every_thread and any(
            start in _stack(top) for top in sys._current_frames().values()
        )


def call_without(
    paths: Iterable[str],
    function: Function,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    every_thread: bool = False,
) -> Any:
    """Call an answer. Raise UsedReference if it calls into an exercises file, or one of `paths`.

    The paths are names in course_lib, such as "Scaler.fit", or start with "numpy.". Other threads
    may go on using those functions meanwhile, unless `every_thread` says that they all belong to
    the answer.
    """
    _guard_imported_files()
    kwargs = kwargs or {}
    call = _Call([*map(_library_tripwire, paths)], [*args, *kwargs.values()], every_thread)
    try:
        with _swapping:
            _calls[sys._getframe()] = call
            for tripwire in call.tripwires:
                tripwire.function.__code__ = tripwire.code
        return function(*args, **kwargs)
    finally:
        with _swapping:
            _calls.pop(sys._getframe(), None)
            for tripwire in call.tripwires:
                if not any(tripwire in other.tripwires for other in _calls.values()):
                    tripwire.function.__code__ = tripwire.real.__code__
        if call.used:  # even if the answer caught the error
            raise UsedReference(
                f"Your answer uses {call.used}, which does the work that this exercise asks you "
                "to do, so it earns no points. Write it yourself. If you did, check that no later "
                "import has replaced your function."
            ) from None


def is_checking() -> bool:
    """Whether the checker is calling an answer just now."""
    return bool(_calls)


def library_function(name: str) -> bool:
    return inspect.isfunction(getattr(course_lib, name, None))


def guard_exercises_file(module: ModuleType | None) -> None:
    """Put tripwires, for good, on a module's functions if it holds exercises."""
    names = vars(module) if module else {}
    if "__guarded__" in names or not isinstance(names.get("EXERCISES"), list | tuple):
        return
    mistakes = [
        each for exercise in names["EXERCISES"] for each in getattr(exercise, "mistakes", ())
    ]
    if not any(hasattr(exercise, "cases") for exercise in names["EXERCISES"]):
        return
    with _swapping:
        for function in set(_functions_in([*names.values(), *(each.gives for each in mistakes)])):
            if function.__globals__ is names and not _tripwire_on(function):
                label = f"code from {names['__name__'].rpartition('.')[2]}.py"
                function.__code__ = _Tripwire(function, label, in_library=False).code
        names["__guarded__"] = True


def _guard_imported_files() -> None:
    """An answer may import an exercises file that nothing else in this process has loaded."""
    global _modules_seen
    if _modules_seen != len(sys.modules):
        _modules_seen = len(sys.modules)
        for name, module in sys.modules.copy().items():
            if "exercises" in name:
                guard_exercises_file(module)


@cache
def _library_tripwire(path: str) -> _Tripwire:
    is_ours = not path.startswith("numpy.")
    target = pkgutil.resolve_name(f"course_lib.{path}" if is_ours else path)
    label = f"course_lib's own {path}" if is_ours else path
    function = inspect.unwrap(getattr(target, "__func__", target))  # a class method has one
    with _swapping:
        new = _tripwire_on(function) or _Tripwire(function, label, True)
        return _in_library.setdefault(function, new)


@cache
def _forwarding_code(free_variables: int) -> CodeType:
    """Code that hands its arguments to its constant `...`. A closure's must keep its variables."""
    names = "".join(f"v{i}, " for i in range(free_variables))
    source = f"""
def outer({names}):
    def forward(*args, **kwargs):
        ({names})
        tripwire = ...
        return tripwire(*args, **kwargs)
    return forward
"""
    namespace: dict[str, Any] = {}
    exec(compile(source, "<tripwire>", "exec"), namespace)
    return namespace["outer"](*range(free_variables)).__code__.replace(co_name="<tripwire>")


def _tripwire_on(function: FunctionType) -> _Tripwire | None:
    return next((c for c in function.__code__.co_consts if isinstance(c, _Tripwire)), None)


def _functions_in(values: Iterable[Any], depth: int = 3) -> Iterator[FunctionType]:
    for value in values:
        if isinstance(value, FunctionType):
            yield value
        elif isinstance(value, partial):
            yield from _functions_in([value.func, *value.args, *value.keywords.values()], depth)
        elif inspect.ismethod(value):
            yield from _functions_in([value.__func__])
        elif depth and type(value) in (list, tuple, dict):
            yield from _functions_in(value.values() if type(value) is dict else value, depth - 1)
        elif callable(value):
            yield from (f for f in [type(value).__call__] if isinstance(f, FunctionType))


def _codes_in(values: Iterable[Any]) -> Iterator[CodeType]:
    for function in _functions_in(values):
        tripwire = _tripwire_on(function)
        yield (tripwire.real if tripwire else function).__code__


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
