"""Start and stop workers, each with a scratch folder of its own."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil
from platformdirs import user_cache_path

from course_tools.errors import CourseError
from course_tools.files import fill_folder
from course_tools.sandbox.children import Census
from course_tools.sandbox.limits import Limits

CAN_FORK = sys.platform == "linux"
IMPORT_PATH = [os.path.abspath(path) for path in sys.path]  # before any test can add to it


class Scratch:
    """A folder that holds copies of files, or the text given for them."""

    def __init__(self, given: dict[str, Path | str], confined: bool) -> None:
        self.given, self.home = given, warm_parent(confined).home if CAN_FORK else None
        self._fill()

    def renew_if_spoilt(self) -> None:
        if self.is_spoilt:
            self.remove()
            self._fill()

    def _fill(self) -> None:
        self.path = Path(tempfile.mkdtemp(dir=self.home))
        self.is_spoilt = False  # by a worker that was killed
        fill_folder(self.path, self.given)

    def remove(self) -> None:
        try:
            shutil.rmtree(self.path, ignore_errors=True)
        except RecursionError:  # folders nested thousands deep
            subprocess.run(["rm", "-rf", "--", self.path], check=False)


@dataclass
class WorkerProcess:
    process: psutil.Process
    reader: IO[bytes]
    writer: IO[bytes]
    census_file: Path | None = None  # where the warm parent follows its children
    program: subprocess.Popen[bytes] | None = None  # where it was started, not forked

    def census(self) -> Census:
        if self.census_file:
            return Census.read(self.census_file)
        with contextlib.suppress(psutil.Error):
            return Census([child.pid for child in self.process.children(recursive=True)])
        return Census()

    def interrupt(self) -> None:
        """With its children, as Jupyter does."""
        with contextlib.suppress(ProcessLookupError):
            if self.process.is_running():
                (os.killpg if self.census_file else os.kill)(self.process.pid, signal.SIGINT)

    def kill(self) -> None:
        unfollowed = [] if self.census_file else processes(self.census().alive)
        for process in [self.process, *unfollowed]:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self) -> None:
        self.kill()
        if self.census_file and self.census_file.exists():  # no child writes in the folder later
            psutil.wait_procs(processes(self.census().alive), timeout=10)
            self.census_file.unlink()
        for pipe in (self.reader, self.writer):
            with contextlib.suppress(OSError):
                pipe.close()
        if self.program:
            self.program.kill()  # which may be a venv's launcher
            self.program.wait()


def processes(pids: Iterable[int]) -> list[psutil.Process]:
    """Those that still exist."""
    found = []
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            found.append(psutil.Process(pid))
    return found


def _run_warm_parent(arguments: list[str], folder: Path, **pipes: Any) -> subprocess.Popen[bytes]:
    needed_to_start = ("SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    environment = {name: os.environ[name] for name in needed_to_start if name in os.environ}
    environment |= {name: str(folder) for name in ("HOME", "USERPROFILE")}
    environment |= {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
    environment |= {
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PIP_NO_INDEX": "1",  # `!pip install` fails at once, and does not try again and again
        "PYTHONPATH": os.pathsep.join(IMPORT_PATH),
        "GIT_CONFIG_NOSYSTEM": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "USER": "student",  # a worker cannot read the list of accounts
        "JOBLIB_MULTIPROCESSING": "0",  # so `n_jobs=2` runs in the one process
        "MALLOC_ARENA_MAX": "1",
        "MPLCONFIGDIR": str(user_cache_path("gradient-descent-course") / "matplotlib"),
    }
    module = "course_tools.sandbox.worker.warm_parent"
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, env=environment, cwd=folder, start_new_session=True, **pipes)


@dataclass
class WarmParent:
    """A line to a warm parent, which ends when the line is closed or this process ends."""

    home: Path
    control: socket.socket
    program: subprocess.Popen[bytes] | None  # None if it was forked from another warm parent
    imported: set[str] = field(default_factory=set)

    def close(self) -> None:
        """It ends its workers, and removes its folder."""
        with self.control, contextlib.suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)  # even if a fork of ours holds a copy
            while self.control.recv(4096):  # until it has gone
                pass
        if self.program:
            self.program.wait()

    def fork(self, scratch: Path, limits: Limits) -> WorkerProcess:
        for shared in limits.shared_folders:
            folder = Path(shared).resolve()
            if self.home.resolve().is_relative_to(folder) or folder.parts[1] in ("proc", "dev"):
                raise CourseError(
                    f"{shared} cannot be a shared folder: through it, a student's code could read "
                    "the grader's files or other students'. Give the data a folder of its own."
                )
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        cores = [*os.sched_getaffinity(0)]
        request = {"scratch": str(scratch), "limits": vars(limits), "cores": cores}
        with contextlib.ExitStack() as on_failure:
            reader = on_failure.enter_context(open(our_in, "rb"))
            writer = on_failure.enter_context(open(our_out, "wb"))
            pid, is_followed = self._ask(request, [their_in, their_out])
            census = Census.path(self.home, pid) if is_followed else None
            worker = WorkerProcess(psutil.Process(pid), reader, writer, census)
            on_failure.pop_all()
        return worker

    def preload(self, modules: Iterable[str]) -> None:
        """Import installed modules once, rather than in every worker."""
        new = [name for name in modules if name not in self.imported]
        self.imported.update(new)
        for start in range(0, len(new), 500):
            self._ask({"import": new[start : start + 500]}, [])

    def precompile(self, exercises: Path) -> None:
        """Compile an exercises file once, rather than in every worker. It must be a public one."""
        if str(exercises) not in self.imported:
            self.imported.add(str(exercises))
            self._ask({"compile": str(exercises.absolute())}, [])

    def _ask(self, request: dict[str, Any], pipes: list[int]) -> Any:
        try:
            socket.send_fds(self.control, [json.dumps(request).encode()], pipes)
            reply = json.loads(self.control.recv(4096))
        except (OSError, ValueError) as error:
            self.close()
            raise cannot_start() from error
        finally:
            for pipe in pipes:
                os.close(pipe)
        if isinstance(reply, str):
            raise CourseError(
                f"Students' code cannot be confined: Landlock's rules have no effect on {reply}, "
                "so right answers would fail. Put the Python environment and the temporary folder "
                "on a Linux file system, not a shared one such as WSL's /mnt/c or a Docker mount."
            )
        return reply


def start_warm_parents(confined: bool, count: int = 1) -> list[WarmParent]:
    """One program warms up, and then divides into so many."""
    homes = [tempfile.mkdtemp(prefix="course-grading-") for _ in range(count)]
    lines = {home: socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET) for home in homes}
    with contextlib.ExitStack() as stack:
        theirs = {home: stack.enter_context(end).fileno() for home, (_, end) in lines.items()}
        program = _run_warm_parent(
            ["confined" if confined else "unconfined", json.dumps(theirs)],
            Path(homes[0]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[*theirs.values()],
        )
    return [WarmParent(Path(at), lines[at][0], program if at == homes[0] else None) for at in homes]


warm_parents: dict[bool, WarmParent] = {}  # this process's own, by whether they confine


def warm_parent(confined: bool) -> WarmParent:
    """One that has failed is replaced."""
    if confined not in warm_parents or warm_parents[confined].control.fileno() < 0:
        (warm_parents[confined],) = start_warm_parents(confined)
    return warm_parents[confined]


def launch(scratch: Path, limits: Limits, confined: bool) -> WorkerProcess:
    try:
        if CAN_FORK:
            return warm_parent(confined).fork(scratch, limits)
        assert not confined
        program = _run_warm_parent(
            ["single", str(scratch)], scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert program.stdout and program.stdin
        process = psutil.Process(program.pid)
        return WorkerProcess(process, program.stdout, program.stdin, program=program)
    except (OSError, psutil.Error) as error:
        raise cannot_start() from error


def cannot_start() -> CourseError:
    return CourseError(
        "The process that runs students' code did not start; any reason it gave is above. "
        "Reinstall the course's environment and run the command again. Finished work is kept."
    )
