"""The trusted end of the conversation with a worker."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from course_lib.checker.reference import is_checking
from course_tools.sandbox.ending import Ending, checked_outputs
from course_tools.sandbox.launch import Scratch, WorkerProcess, cannot_start, launch
from course_tools.sandbox.limits import LimitReached, Limits
from course_tools.sandbox.standins import StandIn, copy_back
from course_tools.sandbox.watchdog import Watchdog
from course_tools.sandbox.watching import Watch
from course_tools.sandbox.wire import Wire


class Session:
    """A confined kernel in a scratch folder. When its worker dies or has to be killed, the next
    step gets a fresh one, in which the cells so far have been run again."""

    def __init__(
        self,
        files: dict[str, Path | str],
        limits: Limits,
        confined: bool,
        code: str,
        watched: bool = False,
    ) -> None:
        self.limits, self.confined = limits, confined
        self.watched, self._opened = watched, set[str]()
        self.watch: Watch | None = None
        self.code = code  # all that the student wrote
        self.steps = 0
        self.crashes: list[int] = []  # the steps in which a worker died
        self.scratch = Scratch(files, confined)
        self.worker: WorkerProcess | None = None
        self.history: list[tuple[Any, ...]] = []
        self.spent = 0.0  # seconds, by the latest step
        self.raised: list[Ending] = []  # by the calls of the latest step
        self.is_opaque = False  # in that step, a value had to stay in the worker
        self.callbacks: list[Callable[..., Any]] = []
        self.callback_error: Exception | None = None

    def close(self) -> None:
        self.restart()
        self.scratch.remove()

    def restart(self) -> None:
        """A new kernel, in the same folder."""
        self._end_worker()
        self.history = []

    def opened(self) -> set[str]:
        """The files opened and the folders listed since the last call, in a `watched` session."""
        if self.watch and self.worker:
            self._opened |= self.watch.take()
            with suppress(LimitReached):
                self._opened |= self.ask("opened")
        opened, self._opened = self._opened, set()
        return opened

    def run(
        self,
        code: str,
        seconds: float,
        theirs: bool = True,
        draw: bool = False,
        silent: bool = False,
    ) -> Ending:
        """Run a cell. `theirs` says that the student wrote it, and `draw` keeps its pictures.
        A `silent` one has no value, and leaves `In` and `Out` alone."""
        self.start()  # outside the `try`: the grader's own trouble must never become a mark
        ending = Ending()
        try:
            with self.step(seconds, interrupt=True):
                reply = self.ask("run", code, theirs, draw, silent)
                with self._distrusting():
                    ending = Ending.from_worker(reply)
        except LimitReached as stopped:
            ending.limit = stopped.args[0]
        except Exception as error:  # the code has broken the worker's own machinery
            ending = Ending.of_error(error)
        if ending.limit not in ("time", "crash") and self.worker:
            self.history.append((code, seconds, theirs, False, silent))
        return ending

    @contextmanager
    def step(self, seconds: float, interrupt: bool = False) -> Iterator[None]:
        """Raises LimitReached if the code was stopped during the block, whatever the block did."""
        assert self.worker, "call start() first"
        self.callbacks, self.raised, self.callback_error = [], [], None
        self.is_opaque = False
        watchdog, self.steps = self.watchdog, self.steps + 1
        try:
            with watchdog.allow(seconds, interrupt):
                yield
        finally:
            self.spent = watchdog.spent
            watchdog.check_sizes()
            if limit := watchdog.limit:
                watchdog.limit = ""
                self.crashes += [self.steps] * (limit == "crash")
                if watchdog.killed:
                    self._end_worker()
                    self.scratch.is_spoilt = True
                raise LimitReached(limit) from None

    def start(self) -> None:
        while self.worker is None:
            self.scratch.renew_if_spoilt()
            self.worker = worker = launch(self.scratch.path, self.limits, self.confined)
            self.wire = Wire(worker.reader, worker.writer, self._export, self._resolve)
            self.standins: dict[int, StandIn] = {}
            try:
                worker.process = psutil.Process(*self.wire.receive())  # not a venv's launcher
            except (EOFError, psutil.Error):
                self.worker = None
                worker.close()
                raise cannot_start() from None
            self.watchdog = Watchdog(worker, self.scratch, self.limits)
            again, self.history = self.history, []
            for cell in again:
                self.run(*cell)
            if self.watched and self.worker and not self.watch:  # those cells were counted before
                self.watch = Watch(self.scratch.path)
                self.ask("watch")

    def call(self, function: StandIn, off_limits: tuple, args: tuple, kwargs: dict) -> Any:
        known = len(self.standins)
        reply = self.ask("call", function, off_limits, args, kwargs, is_checking())
        self.is_opaque |= len(self.standins) > known
        with self._distrusting():
            result, changed, handed_back = reply
            given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
            for key, value in changed.items():
                copy_back(given[key], value)
            return result if handed_back is None else given[handed_back]

    def ask(self, *request: Any) -> Any:
        """Send a request and return its result, running any callbacks on the way."""
        while True:
            message = self.wire.pack(request)
            with self._distrusting():
                self.watchdog.waiting_since = time.monotonic()
                self.wire.write(message)
                kind, *parts = self.wire.receive()
                self.watchdog.waiting_since = None
                if kind != "callback":
                    value, outputs = parts
                    if outputs:
                        sys.stdout.write(Ending(outputs=checked_outputs(outputs)).printed)
                    if kind == "result":
                        return value
                    ending = Ending.from_worker(value)
                    self.raised = [*self.raised[-9:], ending]
                    error = ending.as_exception(self.code)
                    break
                function, args, kwargs = self._resolve(parts[0]), *parts[1:]
            request = self._call_back(function, args, kwargs)
        if ending.limit:
            self.watchdog.stop(ending.limit)
            raise LimitReached(ending.limit)
        if (ours := self.callback_error) and str(ours) == ending.text:
            raise ours  # a test's own exception, which passed through the student's code
        raise error

    def _end_worker(self) -> None:
        if self.watch:
            self._opened |= self.watch.take()
            self.watch.close()
            self.watch = None
        if self.worker:
            self.watchdog.closed.set()
            self.worker.close()
            self.worker = None

    def _call_back(self, function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, ...]:
        try:
            return "result", function(*args, **kwargs)
        except Exception as error:
            self.callback_error = error
            return "raise", type(error).__name__, str(error)

    @contextmanager
    def _distrusting(self) -> Iterator[None]:
        """A worker that is gone, or sends nonsense, has crashed."""
        try:
            yield
        except Exception:
            self.watchdog.stop("crash")
            raise LimitReached("crash") from None

    def _export(self, value: Any) -> int | str:
        if isinstance(value, StandIn):
            if self.standins.get(value._number) is not value:
                raise RuntimeError("this value was lost when your code was stopped earlier")
            return value._number
        if not callable(value):
            raise TypeError(f"a test cannot pass a {type(value).__name__} to the student's code")
        module, name = str(getattr(value, "__module__", "")), getattr(value, "__qualname__", "")
        with suppress(KeyError):
            is_released = f"{module}.py" in self.scratch.given or module.startswith("course_lib.")
            if is_released and vars(sys.modules[module])[name] is value:
                return f"{module}:{name}"  # the worker can call its own copy, with no pipe
        if value not in self.callbacks:
            self.callbacks.append(value)
        return -1 - self.callbacks.index(value)

    def _resolve(self, number: int) -> Any:
        if type(number) is not int:
            raise TypeError("not an object's number")
        if number <= 0:
            return self.callbacks[-1 - number]
        return self.standins.setdefault(number, StandIn(self.call, self.ask, number))
