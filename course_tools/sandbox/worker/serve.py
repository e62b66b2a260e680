"""A worker's life: answer the judge's requests until it is killed.

Nothing here is trusted, since the student's code can change all of it.
"""

import builtins
import errno
import io
import operator
import os
import pkgutil
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

import matplotlib.pyplot as plt
import numpy as np
import psutil

from course_lib.checker.compare import is_shallow
from course_lib.checker.reference import call_without
from course_lib.checker.running import no_warnings
from course_tools.sandbox import syscalls
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.watching import Watch
from course_tools.sandbox.wire import OverLimit, Wire
from course_tools.sandbox.worker.outputs import OUTPUTS
from course_tools.sandbox.worker.shell import CELL_FILE, Shell, seed_everything


def as_array(value: Any) -> np.ndarray:
    """Also of a number that NumPy does not know, such as one of SymPy's."""
    if not is_shallow(value, depth=8):  # NumPy would unfold it for ever
        raise ValueError("a list holds itself")
    array = np.asarray(value)
    if array.dtype.hasobject and not array.ndim:
        return np.asarray(operator.index(value) if hasattr(value, "__index__") else float(value))
    return array


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (getattr, setattr, len, iter, next)},
    **{each.__name__: each for each in (float, bool, repr, str)},
    "getitem": operator.getitem,
    "array": as_array,
}
MOST_CAUSES = 20
ALWAYS_THE_INSTALLED = {"numpy", "matplotlib", "IPython", "course_lib", "course_tools"}
LIMIT_BY_ERRNO: dict[int | None, str] = {
    syscalls.NO_PROCESSES: "no processes",
    syscalls.NO_NETWORK: "network",
    errno.EFBIG: "file size",
    errno.EMFILE: "open files",
    errno.EACCES: "files",
    errno.ENOSPC: "full disk",
}
# A child process can only print what it met.
DENIAL_BY_WORDS = {
    os.strerror(syscalls.NO_PROCESSES): "no processes",
    os.strerror(syscalls.NO_NETWORK): "network",
    "name resolution": "network",
    "resolve host": "network",
    "No matching distribution": "network",
    os.strerror(errno.EACCES): "files",
}
# So many frames lie under a cell in ipykernel, and not here. They leave a recursion the same room.
KERNELS_FRAMES = 8
CELLS_FRAMES = 7  # and these lie under a cell here, and not under a call from the judge


def under_frames(count: int, function: Callable[..., Any], *arguments: Any) -> Any:
    return under_frames(count - 1, function, *arguments) if count > 1 else function(*arguments)


def describe(error: BaseException) -> Ending:
    """A library often raises an error of its own over the one that says what happened."""
    ending = Ending.of_error(error)
    cause: BaseException | None = error
    for _ in range(MOST_CAUSES):
        if isinstance(cause, ModuleNotFoundError):
            ending.missing = ending.missing or cause.name or ""
        elif isinstance(cause, NameError):
            ending.undefined = ending.undefined or cause.name or ""
        ending.limit = ending.limit or _limit_behind(cause)
        ending.lacks_file |= type(cause) in (FileNotFoundError, OSError)
        if (cause := cause and (cause.__cause__ or cause.__context__)) is None:
            break
    return ending


def _line_of_cell(error: BaseException, code: str) -> int:
    """IPython drops the blank lines at the top of a cell before it counts."""
    blank = len(code.split("\n")) - len(code.lstrip().split("\n"))
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename.startswith(CELL_FILE):
            return blank + (line or 0)
    return 0


def _limit_behind(error: BaseException | None) -> str:
    match error:
        case MemoryError():
            return "memory"
        case OverLimit():
            return "value"
        case psutil.AccessDenied():
            return "files"
        case socket.gaierror():
            return "network"
        case OSError():
            return LIMIT_BY_ERRNO.get(error.errno, "")
        case RuntimeError(args=("can't start new thread",)):
            return "threads"
    return ""


class Worker:
    def __init__(self, shell: Shell, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.shell, self.scratch = shell, os.getcwd()
        self.wire = Wire(reader, writer, self.export, self.resolve)
        self.objects: dict[int, Any] = {}  # ours have positive numbers, the judge's negative
        self.numbers: dict[int, int] = {}
        self.remembered: dict[str, dict[str, Any]] = {}
        self.one_callback_at_a_time = threading.RLock()

    def export(self, value: Any) -> int:
        number = self.numbers.setdefault(id(value), len(self.objects) + 1)
        self.objects[number] = value
        return number

    def resolve(self, number: int | str) -> Any:
        if isinstance(number, str):
            return pkgutil.resolve_name(number)
        if number not in self.objects:

            def function(*args: Any, **kwargs: Any) -> Any:
                with self.one_callback_at_a_time:
                    self.wire.send("callback", number, args, kwargs)
                    return self.serve()

            self.objects[number], self.numbers[id(function)] = function, number
        return self.objects[number]

    def serve(self) -> Any:
        """Answer requests. Returns only with the result of a callback that is waiting."""
        while True:
            request, *arguments = self.wire.receive()
            if request == "result":
                return arguments[0]
            if request == "raise":
                raise vars(builtins).get(arguments[0], RuntimeError)(arguments[1])
            try:
                self.wire.send("result", getattr(self, request)(*arguments), OUTPUTS.take())
            except BaseException as error:
                self.wire.send("raise", vars(describe(error)), OUTPUTS.take())

    def run(self, code: str, theirs: bool, draw: bool, silent: bool) -> dict[str, Any]:
        value, error = self.shell.run_as_kernel(code, theirs, draw, silent)
        ending = describe(error) if error else Ending.of_value(value)
        ending.at = _line_of_cell(error, code) if error else 0
        ending.stderr, ending.complaint = OUTPUTS.stderr, self.shell.complaint
        ending.outputs = OUTPUTS.take()
        said = f"{ending.printed}{ending.stderr}{self.shell.unshown}{getattr(error, 'stderr', '')}"
        ending.denied = next((kind for words, kind in DENIAL_BY_WORDS.items() if words in said), "")
        return vars(ending)

    def get(self, name: str) -> Any:
        if name not in self.shell.user_ns:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self.shell.user_ns[name]

    def remember(self, key: str) -> None:
        """Which object each name stands for. The objects themselves may still change."""
        self.remembered[key] = dict(self.shell.user_ns)

    def recall(self, key: str) -> None:
        names = self.remembered[key]
        self.shell.user_ns.clear()
        self.shell.user_ns.update(names)

    def watch(self) -> None:
        self.opened = Watch(Path(self.scratch), other_processes=False).take

    def modules(self) -> list[str]:
        """The installed modules that have been imported."""
        files = {name: getattr(each, "__file__", "") for name, each in sys.modules.copy().items()}
        return [name for name, file in files.items() if file and not file.startswith(self.scratch)]

    def call(
        self, function: Any, off_limits: tuple, args: tuple, kwargs: dict, afresh: bool
    ) -> tuple[Any, dict, Any]:
        """The result, the arguments that the function changed, and any that it handed back.
        `afresh` is as the checker calls in a kernel: no figure is open, and no warning stops it."""
        given = {**dict(enumerate(args)), **kwargs}
        mutable = {k: v for k, v in given.items() if isinstance(v, list | dict | np.ndarray)}
        before = {key: self._state_of(value) for key, value in mutable.items()}
        if afresh and plt.get_fignums():
            plt.close("all")
        call = partial(call_without, every_thread=True)
        with no_warnings() if afresh else nullcontext():
            result = under_frames(CELLS_FRAMES, call, off_limits, function, args, kwargs)
        changed = {k: v for k, v in mutable.items() if self._state_of(v) != before[k]}
        return result, changed, next((k for k, v in mutable.items() if v is result), None)

    def _state_of(self, value: Any) -> object:
        is_plain = type(value) is np.ndarray and not value.dtype.hasobject
        return (value.shape, value.tobytes()) if is_plain else self.wire.pack(value)

    def apply(self, operation: str, *arguments: Any) -> Any:
        return OPERATIONS[operation](*arguments)


def rehearse(shell: Shell) -> None:
    """Python's first few passes through any code are slow, so the warm parent makes them."""
    worker = Worker(shell, io.BytesIO(), io.BytesIO())
    for _ in range(10):
        cost = worker.resolve("course_lib.model:compute_cost")
        result = worker.call(cost, ("six_flats",), (np.ones(3), np.ones(3), 1.0, 1), {}, True)
        worker.wire.reader = io.BytesIO(worker.wire.pack((result, cost, np.ones(3), [1.0] * 9)))
        worker.wire.receive()
        shell.run_cell("if 1:\n    (lambda x: x + 1)(2)\n")


def _import_from_here_first(scratch: str) -> None:
    """As in a kernel: after the standard library, and before what is installed or preloaded."""
    installed = (i for i, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), scratch)
    here = {name.removesuffix(".py") for name in os.listdir() if name.endswith(".py")}
    here |= {name for name in os.listdir() if os.path.isfile(f"{name}/__init__.py")}
    if here := (here & sys.modules.keys()) - sys.stdlib_module_names - ALWAYS_THE_INSTALLED:
        for name in [name for name in sys.modules if name.partition(".")[0] in here]:
            del sys.modules[name]


def serve(shell: Shell, reader: IO[bytes], writer: IO[bytes], scratch: str) -> None:
    os.chdir(scratch)
    shell.scratch = os.getcwd()
    os.environ.update(HOME=scratch, TMPDIR=scratch, NBGRADER_EXECUTION="autograde")
    tempfile.tempdir = scratch
    _import_from_here_first(scratch)
    OUTPUTS.capture_descriptors(scratch)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: _become_a_child(reader, writer))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    seed_everything()
    worker = Worker(shell, reader, writer)
    worker.wire.send(os.getpid())
    under_frames(KERNELS_FRAMES, worker.serve)


def _become_a_child(*pipes: IO[bytes]) -> None:
    """A fork must not answer the judge in the worker's place."""
    OUTPUTS.in_child = True
    with open(os.devnull, "r+b") as nothing:
        for pipe in pipes:
            os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
