"""The warm parent that workers are forked from. Run as a program by launch.py.

It starts with an empty environment and never sees a test, a mark or a submission, so a worker
inherits nothing that it should not have. multiprocessing's forkserver would inherit the
instructor's environment.
"""

import contextlib
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import traceback

from course_tools.sandbox.confine import Confinement
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.worker.serve import serve
from course_tools.sandbox.worker.shell import make_shell


def silence_descriptors() -> None:
    """Output that bypasses Python's streams goes nowhere."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def fork_workers(home: str, confined: bool) -> None:
    """Serve requests on standard input: to import modules, or to fork a worker."""
    control = socket.socket(fileno=os.dup(0))
    confinement = Confinement() if confined else None
    denied = _ineffective_grant(confinement, home) if confinement else ""
    shell = make_shell()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the workers
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 100_000, 2)
        if not message:
            break
        request, pid = json.loads(message), 0
        for name in request.get("import", []):
            with contextlib.suppress(BaseException):  # the worker will meet the same error
                importlib.import_module(name)
        if pipes and not denied and (pid := os.fork()) == 0:
            try:
                control.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                if confinement:
                    confinement.enter(request["scratch"], Limits(**request["limits"]))
                silence_descriptors()
                serve(shell, open(pipes[0], "rb"), open(pipes[1], "wb"), request["scratch"])  # noqa: SIM115
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        control.send(json.dumps(denied or pid).encode())
    shutil.rmtree(home, ignore_errors=True)  # the grader has ended, or was killed
    os.killpg(0, signal.SIGKILL)


def _ineffective_grant(confinement: Confinement, home: str) -> str:
    reader, writer = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.write(writer, os.fsencode(confinement.ineffective_grant(home)))
        finally:
            os._exit(0)
    os.close(writer)
    os.waitpid(pid, 0)
    with open(reader, "rb") as pipe:
        return os.fsdecode(pipe.read())


def be_one_worker(scratch: str) -> None:
    """Where there is no safe fork, each worker is a new program on standard input and output."""
    reader, writer = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    shell = make_shell()
    silence_descriptors()
    serve(shell, reader, writer, scratch)


if __name__ == "__main__":
    mode, folder = sys.argv[1:]
    if mode == "single":
        be_one_worker(folder)
    else:
        fork_workers(folder, confined=mode == "confined")
