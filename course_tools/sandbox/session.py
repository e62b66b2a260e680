"""Run: the judge's end of the conversation with one submission's worker."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from course_lib.checker.catalogue import all_exercises, off_limits
from course_tools.sandbox import limits
from course_tools.sandbox.launch import WorkerProcess, cannot_start, launch
from course_tools.sandbox.limits import LimitReached
from course_tools.sandbox.standins import StandIn, copy_back, rebuild_error
from course_tools.sandbox.watchdog import Watchdog
from course_tools.sandbox.wire import Wire

MISSING_MODULE = re.compile(r"No module named '([\w.]{1,40})'")
STUDENT_LINE = re.compile(r"line \d{1,4} of (?:the cell|(\w+)): (.+)")


class Run:
    """A worker with some of a student's code loaded. When it dies or is stopped, the next step
    gets a fresh one, with the same code loaded again."""

    def __init__(self, files: dict[str, Path], confined: bool, code: str) -> None:
        self.files, self.confined = files, confined
        self.code = code  # all that the student wrote
        self.worker: WorkerProcess | None = None
        self.loaded: list[tuple[Any, ...]] = []
        self.loading_time = 0.0
        self.callbacks: list[Callable[..., Any]] = []
        self.callback_error: Exception | None = None
        self.outputs: list[tuple[str, Any]] = []  # of the latest request
        self.missing_modules: set[str] = set()
        self.line = ""  # the student's line at which the latest error arose

    def close(self) -> None:
        if self.worker:
            self.watchdog.closed.set()
            self.worker.close()
            self.worker = None

    def load(self, request: tuple[Any, ...], seconds: float) -> None:
        """Have the worker run some top-level code. Raises what that code raises."""
        self.start()
        try:
            with self.step(seconds):
                self.ask(*request)
        finally:
            self.loading_time += self.watchdog.spent
            if self.worker:
                self.loaded.append(request)
            else:
                self.loading_time += limits.SECONDS_AGAIN  # so that crashes use the time up too

    @contextmanager
    def step(self, seconds: float) -> Iterator[None]:
        """Raises LimitReached if the code was stopped during the block, whatever the block did."""
        self.start()
        self.callbacks, self.callback_error, self.line = [], None, ""
        try:
            with self.watchdog.allow(seconds):
                yield
        finally:
            self.watchdog.check_disk()
            if limit := self.watchdog.limit:
                self.close()
                raise LimitReached(limit, self.line) from None

    def start(self) -> None:
        while self.worker is None:
            self.worker = worker = launch(self.files, self.confined)
            self.watchdog = Watchdog(worker)
            self.standins: list[StandIn] = []  # for this worker's objects
            self.wire = Wire(worker.reader, worker.writer, self._export, self._resolve)
            try:
                self.wire.receive()
            except EOFError:
                raise cannot_start() from None
            again, self.loaded = self.loaded, []
            for request in again:
                if self.worker and self.loading_time < 2 * limits.SECONDS_OUTSIDE_TESTS:
                    with suppress(Exception, LimitReached):
                        self.load(request, limits.SECONDS)

    def call(self, function: StandIn, args: tuple, kwargs: dict[str, Any]) -> Any:
        paths = off_limits(function.__name__, all_exercises().get(function.__name__))
        try:
            reply = self.ask("call", function, paths, args, kwargs)
        finally:
            sys.stdout.write("".join(text for kind, text in self.outputs if kind == "stdout"))
        with self._distrusting():
            result, changed, handed_back = reply
            given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
            for key, value in changed.items():
                copy_back(given[key], value)
            return result if handed_back is None else given[handed_back]

    def ask(self, *request: Any) -> Any:
        """Send a request and return its result, running any callbacks on the way."""
        self.outputs = []
        while True:
            message = self.wire.pack(request)
            with self._distrusting():
                self.watchdog.waiting_since = time.monotonic()
                self.wire.write(message)
                kind, *parts = self.wire.receive()
                self.watchdog.waiting_since = None
                if kind != "callback":
                    value, self.outputs = parts[0], _checked(parts[1])
                    if kind == "result":
                        return value
                    name, text, line = (storable(part)[:500] for part in value)
                    break
                function, args, kwargs = self._resolve(parts[0]), *parts[1:]
            request = self._call_back(function, args, kwargs)
        self.line = line if self._is_own(line) else ""
        if missing := MISSING_MODULE.fullmatch(text):
            self.missing_modules.add(missing[1])
        if name == "limit":
            self.watchdog.stop(text if text in limits.WORDING else "crash")
            raise LimitReached
        if (ours := self.callback_error) and str(ours)[:500] == text:
            raise ours  # a test's own exception, which passed through the student's code
        raise rebuild_error(name, text, self.line)

    def _is_own(self, line: str) -> bool:
        """Feedback quotes this line, so it must not be a way to carry a hidden input out."""
        match = STUDENT_LINE.fullmatch(line)
        return match is not None and all(part in self.code for part in match.groups(""))

    def _call_back(self, function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, ...]:
        try:
            return "result", function(*args, **kwargs)
        except Exception as error:
            self.callback_error = error
            return "raise", type(error).__name__, str(error)

    @contextmanager
    def _distrusting(self) -> Iterator[None]:
        """A worker that is gone, or sends nonsense, is a crash of the student's code."""
        try:
            yield
        except Exception:
            self.watchdog.stop("crash")
            raise LimitReached from None

    def _export(self, value: Any) -> int | str:
        if isinstance(value, StandIn):
            if not any(value is each for each in self.standins):
                raise RuntimeError("this value was lost when your code was stopped earlier")
            return value._number
        if not callable(value):
            raise TypeError(f"a test cannot pass a {type(value).__name__} to the student's code")
        module, name = str(getattr(value, "__module__", "")), getattr(value, "__qualname__", "")
        is_released = module.startswith("course_lib.") or module.endswith("_exercises")
        if is_released and vars(sys.modules[module]).get(name) is value:
            return f"{module}:{name}"  # public, so the worker can call its own copy, with no pipe
        if value not in self.callbacks:
            self.callbacks.append(value)
        return -1 - self.callbacks.index(value)

    def _resolve(self, number: int) -> Any:
        if type(number) is not int:
            raise TypeError("not an object's number")
        if number <= 0:
            return self.callbacks[-1 - number]
        self.standins.append(StandIn(self.call, self.ask, number))
        return self.standins[-1]


def storable(value: Any) -> str:
    """Text from the worker, made safe to store."""
    return str.encode(value, errors="replace").decode()


def _checked(outputs: Any) -> list[tuple[str, Any]]:
    """(kind, content) pairs within the limits, whatever the worker sent."""
    room, kept = limits.OUTPUT + 100, []
    for kind, content in outputs[:200]:
        if kind == "png":
            content = bytes(memoryview(content))
        else:
            content = storable(content)[:room]
            room -= len(content)
        kept.append((storable(kind), content))
    return kept
