"""Keeps count of the processes and threads that workers start, and ends them with their worker.

The warm parent follows them with ptrace. Linux stops each new one, and its parent, before it has
run at all, so the cap is exact and binds root too. Linux also kills them all if the warm parent
dies. seccomp's user notification could count as well, but a signal interrupts its wait, which
makes `fork` fail at random in a shell's pipeline.
"""

import contextlib
import ctypes
import json
import os
import re
import signal
import time
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.sandbox.confine import libc
from course_tools.sandbox.limits import Limits

# From linux/ptrace.h, linux/wait.h and linux/prctl.h.
CONTINUE, GET_EVENT_MESSAGE, SEIZE, LISTEN = 7, 0x4201, 0x4206, 0x4208
FOLLOW_BIRTHS, KILL_ON_EXIT = 2 | 4 | 8, 1 << 20
BIRTHS, STOPPED = (1, 2, 3), 128
THREADS_TOO = 0x40000000
ADOPT_ORPHANS = 36


@dataclass
class Census:
    """What the warm parent tells the judge about one worker's children, in a file."""

    alive: list[int] = field(default_factory=list)
    cpu: float = 0.0  # seconds, used by those that have ended
    limit: str = ""  # for which they were all killed

    @staticmethod
    def path(home: Path, worker: int) -> Path:
        return home / f".census-{worker}"

    @classmethod
    def read(cls, path: Path) -> "Census":
        try:
            return cls(**json.loads(path.read_bytes()))
        except FileNotFoundError:  # it has had no children
            return cls()

    def write(self, path: Path) -> None:
        with contextlib.suppress(OSError):  # a full disk must not stop the counting
            path.with_suffix(".new").write_text(json.dumps(vars(self)))
            path.with_suffix(".new").replace(path)


@dataclass
class Family:
    worker: int
    limits: Limits
    census: Census = field(default_factory=Census)
    processes: set[int] = field(default_factory=set)  # with those that nobody has waited for
    threads: set[int] = field(default_factory=set)
    has_ended: bool = False


class Tracer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.families: dict[int, Family] = {}  # by the id of each process and thread
        self.unclaimed: set[int] = set()  # born and stopped; the parent has yet to report it
        libc().prctl(ADOPT_ORPHANS, 1, 0, 0, 0)

    def follow(self, worker: int, limits: Limits) -> bool:
        """Call this before the worker is given any code. False where ptrace is forbidden."""
        Census.path(self.home, worker).unlink(missing_ok=True)
        if followed := _ptrace(SEIZE, worker, FOLLOW_BIRTHS | KILL_ON_EXIT):
            self.families[worker] = Family(worker, limits)
        return followed

    def attend(self) -> None:
        """Deal with every birth, signal and death that is waiting."""
        while report := _peek(os.P_ALL, 0):
            pid, cpu = report.si_pid, _cpu_time(report.si_pid)  # which is lost once it is reaped
            found, status = os.waitpid(pid, THREADS_TOO | os.WNOHANG | os.WUNTRACED)
            if found and os.WIFSTOPPED(status):
                self._stopped(pid, event=status >> 16, sent=os.WSTOPSIG(status))
            elif found:
                self._died(pid, cpu)
        for pid in self.unclaimed:
            if not _relatives(pid) & self.families.keys():  # its parent was killed in the act
                _kill(pid)

    def end_all(self) -> None:
        for pid in self.families:
            _kill(pid)

    def _stopped(self, pid: int, event: int, sent: int) -> None:
        if pid not in self.families:
            if event == STOPPED:
                self.unclaimed.add(pid)
        elif event == STOPPED and sent != signal.SIGTRAP:
            _ptrace(LISTEN, pid)  # it stays stopped until a SIGCONT
        else:
            born = ctypes.c_ulong()
            if event in BIRTHS and _ptrace(GET_EVENT_MESSAGE, pid, ctypes.addressof(born)):
                self._born(born.value, pid)
            _ptrace(CONTINUE, pid, 0 if event else sent)

    def _born(self, pid: int, parent: int) -> None:
        family = self.families[parent]
        is_thread = os.path.exists(f"/proc/{parent}/task/{pid}")
        kind = family.threads if is_thread else family.processes
        kind -= {each for each in kind if not os.path.exists(f"/proc/{each}")}
        kind.add(pid)
        was_waiting = pid in self.unclaimed
        self.unclaimed.discard(pid)
        if _is_followed(pid):
            self.families[pid] = family
            family.census.alive += [] if is_thread else [pid]
        if len(family.processes) > family.limits.processes:
            family.census.limit = "processes"
        elif len(family.threads) + len(self.unclaimed) >= family.limits.threads:
            family.census.limit = "threads"
        if family.census.limit or not is_thread:
            self._publish(family)
        if family.census.limit or family.has_ended:
            self._end(family)
        elif was_waiting:
            _ptrace(CONTINUE, pid)

    def _died(self, pid: int, cpu: float) -> None:
        self.unclaimed.discard(pid)
        family = self.families.pop(pid, None)
        if family and pid == family.worker:
            self._end(family)
        elif family and pid in family.census.alive:
            family.census.alive.remove(pid)
            family.census.cpu += cpu
            self._publish(family)

    def _publish(self, family: Family) -> None:
        if not family.has_ended:
            family.census.write(Census.path(self.home, family.worker))

    def _end(self, family: Family) -> None:
        family.has_ended = True
        for pid in [family.worker, *family.census.alive]:
            if self.families.get(pid) is family:
                _kill(pid)


def _ptrace(request: int, pid: int, data: int = 0) -> bool:
    """False if it failed, as it does for a process that has just been killed."""
    return libc().ptrace(request, pid, None, ctypes.c_void_p(data)) == 0


def _peek(kind: int, pid: int) -> "os.waitid_result | None":
    with contextlib.suppress(ChildProcessError):
        return os.waitid(kind, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT | THREADS_TOO)
    return None


def _is_followed(pid: int) -> bool:
    """While it is, its id cannot pass to a stranger."""
    try:
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT | THREADS_TOO)
    except ChildProcessError:
        return False
    return True


def _kill(pid: int) -> None:
    if _is_followed(pid):
        os.kill(pid, signal.SIGKILL)


def _relatives(pid: int) -> set[int]:
    """The ids of its process and of that one's parent."""
    with contextlib.suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_bytes()
        return set(map(int, re.findall(rb"^(?:Tgid|PPid):\s+(\d+)", status, re.MULTILINE)))
    return set()


def _cpu_time(pid: int) -> float:
    """By the process's own clock, which does not round a short life down to nothing."""
    with contextlib.suppress(OSError):  # it is a thread
        return time.clock_gettime(~pid << 3 | 2)
    return 0.0
