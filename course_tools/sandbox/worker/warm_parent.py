"""The warm parent that workers are forked from. Run as a program by launch.py.

It starts with an empty environment and never sees a test, a mark or a submission, so a worker
inherits nothing that it should not have. multiprocessing's forkserver would inherit the
instructor's environment.
"""

# ruff: noqa: E402
import gc

gc.set_threshold(20_000)  # new objects between collections: in the imports, and in the workers

import contextlib
import importlib
import json
import os
import select
import shutil
import signal
import socket
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import course_lib
from course_lib.checker.catalogue import compiled
from course_lib.checker.reference import call_without
from course_tools.sandbox.children import Tracer
from course_tools.sandbox.confine import Confinement
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.worker.outputs import OUTPUTS
from course_tools.sandbox.worker.serve import rehearse, serve
from course_tools.sandbox.worker.shell import Shell, make_shell


def divide(lines: dict[str, int]) -> tuple[Path, socket.socket]:
    """Become one process for each folder, and keep only the line that goes with it."""
    home, *others = lines
    for other in others:
        if not os.fork():
            os.setsid()
            home = other
            break
    control = socket.socket(fileno=lines.pop(home))
    for line in lines.values():
        os.close(line)
    os.chdir(home)
    return Path(home), control


def fork_workers(shell: Shell, home: Path, control: socket.socket, confined: bool) -> None:
    """Serve requests: to import modules, to compile exercises, or to fork a worker."""
    tracer = Tracer(home)
    followed = _can_follow(tracer)
    confinement = Confinement(_prepare_pythons(home), followed) if confined else None
    denied = _ineffective_grant(confinement, str(home)) if confinement else ""
    alarm, bell = socket.socketpair()
    bell.setblocking(False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(bell.fileno(), warn_on_full_buffer=False)

    def be_a_worker(scratch: str, limits: Limits, pipes: list[int]) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for each in (control, alarm, bell):
            each.close()
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        if followed:
            os.setsid()
        if confinement:
            confinement.enter(scratch, limits)
        serve(shell, open(pipes[0], "rb"), open(pipes[1], "wb"), scratch)  # noqa: SIM115

    while True:
        tracer.attend()
        if control not in select.select([control, alarm], [], [])[0]:
            alarm.recv(4096)
            continue
        message, pipes, _, _ = socket.recv_fds(control, 100_000, 2)
        if not message:  # the grader has ended, or was killed
            return tracer.end_all()
        request, pid = json.loads(message), 0
        for name in request.get("import", []):
            with contextlib.suppress(BaseException):  # the worker will meet the same error
                importlib.import_module(name)
        if "compile" in request:
            with contextlib.suppress(Exception):
                compiled(Path(request["compile"]).read_bytes())
        OUTPUTS.take()  # what those printed belongs to no student's cell
        if pipes and not denied:
            limits = Limits(**request["limits"])
            os.sched_setaffinity(0, request["cores"])  # the judge's
            call_without((), int, ())  # its first call looks through every module
            gc.freeze()  # or a worker's first collection would copy every page that it shares
            pid = _fork(be_a_worker, request["scratch"], limits, pipes)
            if followed and not tracer.follow(pid, limits):
                os.kill(pid, signal.SIGKILL)
        for pipe in pipes:
            os.close(pipe)
        control.send(json.dumps(denied or [pid, followed]).encode())


def _fork(function: Callable[..., object], *arguments: object) -> int:
    if pid := os.fork():
        return pid
    try:
        function(*arguments)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _can_follow(tracer: Tracer) -> bool:
    pid = _fork(time.sleep, 60)
    followed = tracer.follow(pid, Limits())
    os.kill(pid, signal.SIGKILL)
    return followed


def _prepare_pythons(home: Path) -> list[Path]:
    """Where a confined child finds course_lib, what it must do first, and the list of fonts."""
    importlib.import_module("course_tools.sandbox.worker.sitecustomize")
    (startup := home / ".startup").mkdir()
    shutil.copy(Path(__file__).with_name("sitecustomize.py"), startup)
    (startup / "course_lib").symlink_to(course_lib.__path__[0])
    os.environ["PYTHONPATH"] = str(startup)
    return [startup, Path(os.environ["MPLCONFIGDIR"])]


def _ineffective_grant(confinement: Confinement, home: str) -> str:
    reader, writer = os.pipe()
    _fork(lambda: os.write(writer, os.fsencode(confinement.ineffective_grant(home))))
    os.close(writer)
    with open(reader, "rb") as pipe:
        return os.fsdecode(pipe.read())


def be_one_worker(scratch: str) -> None:
    """Where there is no safe fork, each worker is a new program on standard input and output."""
    reader, writer = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    serve(make_shell(), reader, writer, scratch)


if __name__ == "__main__":
    mode, where = sys.argv[1:]
    if mode == "single":
        be_one_worker(where)
    else:
        rehearse(shell := make_shell())
        gc.freeze()
        home, control = divide(json.loads(where))
        with contextlib.suppress(ConnectionError):
            fork_workers(shell, home, control, confined=mode == "confined")
        shutil.rmtree(home, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)
