"""Start and stop workers, each with a scratch folder of its own."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

import psutil
from platformdirs import user_cache_path

from course_tools.errors import CourseError

CAN_FORK = sys.platform == "linux"


@dataclass
class WorkerProcess:
    process: psutil.Process
    reader: IO[bytes]
    writer: IO[bytes]
    scratch: Path
    confined: bool

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            children = [] if self.confined else self.process.children(recursive=True)
            for process in [self.process, *children]:
                process.kill()

    def close(self) -> None:
        self.kill()
        for pipe in (self.reader, self.writer):
            with contextlib.suppress(OSError):
                pipe.close()
        try:
            shutil.rmtree(self.scratch, ignore_errors=True)
        except RecursionError:  # folders nested thousands deep
            subprocess.run(["rm", "-rf", "--", self.scratch], check=False)


def _run_warm_parent(mode: str, folder: Path, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    environment = {name: os.environ[name] for name in needed_to_start if name in os.environ}
    environment |= {name: str(folder) for name in ("HOME", "USERPROFILE")}
    environment |= {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
    # Not an assignment's source folder: a worker imports its own copy of the exercises file.
    paths = [path for path in sys.path if not any(Path(path).glob("*_exercises.py"))]
    environment |= {
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in paths),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MALLOC_ARENA_MAX": "1",
        "MPLCONFIGDIR": str(user_cache_path("gradient-descent-course") / "matplotlib"),
    }
    command = [
        sys.executable,
        "-P",
        "-m",
        "course_tools.sandbox.worker.warm_parent",
        mode,
        str(folder),
    ]
    return subprocess.Popen(
        command, stdin=stdin, stdout=stdout, env=environment, cwd=folder, start_new_session=True
    )


class WarmParent:
    """This process's line to its warm parent, which ends when this process does."""

    def __init__(self, confined: bool) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="course-grading-"))
        self.control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            mode = "confined" if confined else "unconfined"
            self.program = _run_warm_parent(mode, self.home, theirs.fileno(), subprocess.DEVNULL)

    def fork(self, scratch: Path) -> tuple[int, IO[bytes], IO[bytes]]:
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        socket.send_fds(self.control, [os.fsencode(scratch)], [their_in, their_out])
        os.close(their_in)
        os.close(their_out)
        return int(self.control.recv(32)), open(our_in, "rb"), open(our_out, "wb")  # noqa: SIM115


warm_parent = cache(WarmParent)


def launch(files: dict[str, Path], confined: bool) -> WorkerProcess:
    """A new worker, whose scratch folder holds copies of `files` under the names given."""
    scratch = Path(tempfile.mkdtemp(dir=warm_parent(confined).home if CAN_FORK else None))
    for name, path in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, scratch / name)
    try:
        if CAN_FORK:
            pid, reader, writer = warm_parent(confined).fork(scratch)
        else:
            assert not confined
            program = _run_warm_parent("single", scratch, subprocess.PIPE, subprocess.PIPE)
            assert program.stdout and program.stdin
            pid, reader, writer = program.pid, program.stdout, program.stdin
        return WorkerProcess(psutil.Process(pid), reader, writer, scratch, confined)
    except (OSError, ValueError, psutil.Error) as error:
        raise cannot_start() from error


def cannot_start() -> CourseError:
    return CourseError(
        "The process that runs students' code did not start; any reason it gave is above. "
        "Reinstall the course's environment and run the command again. Finished work is kept."
    )
