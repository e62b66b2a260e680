"""A worker's life: answer the judge's requests until it is killed.

Nothing here is trusted. The student's code can change all of it, and gains nothing: the judge
believes only the values that it gets back, and compares them itself.
"""

import ast
import builtins
import errno
import io
import operator
import os
import pkgutil
import sys
import tempfile
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from course_lib.checker.reference import UsedReference, call_without
from course_lib.checker.tracing import student_line
from course_tools.sandbox import syscalls
from course_tools.sandbox.wire import TooLarge, Wire
from course_tools.sandbox.worker.shell import OUTPUTS, Shell, seed_everything

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (getattr, setattr, len, iter, next)},
    **{each.__name__: each for each in (float, bool, repr, str)},
    "getitem": operator.getitem,
    "array": np.asarray,
}
LIMIT_BY_ERRNO: dict[int | None, str] = {
    syscalls.NO_PROCESSES: "processes",
    syscalls.NO_NETWORK: "network",
    errno.EFBIG: "file size",
    errno.EMFILE: "open files",
    errno.EACCES: "files",
}


def describe(error: BaseException) -> tuple[str, str, str]:
    """An exception as plain text: its nearest built-in type, its message, the student's line."""
    kind = next(each for each in type(error).__mro__ if vars(builtins).get(each.__name__) is each)
    name, message = kind.__name__, str(error)[:500]
    if isinstance(error, UsedReference):
        name = "UsedReference"
    elif isinstance(error, MemoryError):
        name, message = "limit", "memory"
    elif isinstance(error, TooLarge):
        name, message = "limit", "value"
    elif isinstance(error, RuntimeError) and message == "can't start new thread":
        name, message = "limit", "threads"
    elif isinstance(error, OSError) and error.errno in LIMIT_BY_ERRNO:
        name, message = "limit", LIMIT_BY_ERRNO[error.errno]
    return name, message, str(student_line(error) or "")


class Worker:
    def __init__(self, shell: Shell, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.shell = shell
        self.wire = Wire(reader, writer, self.export, self.resolve)
        self.objects: dict[int, Any] = {}  # ours have positive numbers, the judge's negative
        self.numbers: dict[int, int] = {}
        self.answers: dict[str, Any] = {}
        self.cells: dict[str, tuple[str, list[ast.stmt]]] = {}

    def export(self, value: Any) -> int:
        number = self.numbers.setdefault(id(value), len(self.objects) + 1)
        self.objects[number] = value
        return number

    def resolve(self, number: int | str) -> Any:
        if isinstance(number, str):
            return pkgutil.resolve_name(number)
        if number not in self.objects:

            def function(*args: Any, **kwargs: Any) -> Any:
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
                self.wire.send("raise", describe(error), OUTPUTS.take())

    def run(self, cell: str, index: int, answers: list[str]) -> None:
        """Run one top-level statement of a cell. Hold on to the answers that it defines."""
        if cell not in self.cells:
            name = self.shell.compile.cache(cell, len(self.cells) + 1)
            self.cells[cell] = name, ast.parse(cell, name).body
        name, statements = self.cells[cell]
        module = ast.Module([statements[index]], type_ignores=[])
        exec(self.shell.compile(module, name, "exec"), self.shell.user_ns)
        self.answers |= {answer: self.shell.user_ns[answer] for answer in answers}

    def show(self, cell: str) -> None:
        """Run a cell as a notebook would, for its outputs."""
        self.shell.run_cell(cell, store_history=False)

    def get(self, name: str) -> Any:
        for names in (self.answers, self.shell.user_ns):
            if name in names:
                return names[name]
        raise NameError(f"name {name!r} is not defined")

    def rebind(self, name: str, *value: Any) -> None:
        """Give a name the value, or with none, delete it."""
        for names in (self.answers, self.shell.user_ns):
            names.pop(name, None)
            if value:
                names[name] = value[0]

    def call(
        self, function: Any, off_limits: tuple, args: tuple, kwargs: dict
    ) -> tuple[Any, dict, Any]:
        """The result, the arguments that the function changed, and any that it handed back."""
        given = {**dict(enumerate(args)), **kwargs}
        mutable = {k: v for k, v in given.items() if isinstance(v, list | dict | np.ndarray)}
        before = {key: self.wire.pack(value) for key, value in mutable.items()}
        result = call_without(off_limits, function, args, kwargs, every_thread=True)
        changed = {k: v for k, v in mutable.items() if self.wire.pack(v) != before[k]}
        return result, changed, next((k for k, v in mutable.items() if v is result), None)

    def apply(self, operation: str, *arguments: Any) -> Any:
        return OPERATIONS[operation](*arguments)


def rehearse(shell: Shell) -> None:
    """Do a worker's first-time work once, before the fork, instead of in every worker."""
    seed_everything()
    pipe = io.BytesIO()
    worker = Worker(shell, pipe, pipe)
    for path in ("compute_cost", "Scaler.fit", "plots.plot_model"):
        worker.wire.send(worker.call(np.mean, (path,), (np.ones(2), None), {}))
        pipe.seek(0)
        worker.wire.receive()
        pipe.seek(0)


def serve(shell: Shell, reader: IO[bytes], writer: IO[bytes], scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, NBGRADER_EXECUTION="autograde")
    tempfile.tempdir = scratch
    sys.path.append(scratch)  # last, so that a student's numpy.py shadows nothing
    sys.setrecursionlimit(25_000)  # a loop written as recursion can finish a long run
    seed_everything()
    worker = Worker(shell, reader, writer)
    worker.wire.send("result", None, [])
    worker.serve()
