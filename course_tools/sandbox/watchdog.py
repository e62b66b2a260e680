"""The limits that the kernel does not enforce by itself: time, and totals of memory and disk."""

import contextlib
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from course_tools.sandbox import launch
from course_tools.sandbox.launch import Scratch, WorkerProcess, processes
from course_tools.sandbox.limits import MB, LimitReached, Limits

TICK = 0.1
GRACE = 0.5  # seconds between an interrupt and the kill
# Elsewhere a sleeping process is reported as running too, so the clock on the wall has to do.
TELLS_SLEEP = sys.platform == "linux"


def disk_use(folder: Path, most_entries: float) -> tuple[int, float]:
    """(bytes, entries) under a folder. Stops counting once past `most_entries`."""
    size, count, folders = 0, 0, [str(folder)]
    while folders and count <= most_entries:
        try:
            for entry in list(os.scandir(folders.pop())):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # made unlistable, or nested too deep to name
            return size, most_entries + 1
    return size, count


def descriptors(pid: int) -> list[str]:
    with contextlib.suppress(OSError):
        return os.listdir(f"/proc/{pid}/fd")
    return []


def nameless_files(pids: list[int], passed_over: Container[str] = ()) -> int:
    """The bytes in files that processes hold open and have deleted, as TemporaryFile does."""
    sizes = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            for name in descriptors(pid):
                if (
                    name not in passed_over
                    and not (about := os.stat(f"/proc/{pid}/fd/{name}")).st_nlink
                ):
                    sizes[about.st_ino] = about.st_size
    return sum(sizes.values())


def _each(family: list[psutil.Process], measure: Callable[[psutil.Process], Any]) -> list[Any]:
    """Of those that have not ended meanwhile."""
    found = []
    for process in family:
        with contextlib.suppress(psutil.Error):
            found.append(measure(process))
    return found


@dataclass
class Allowance:
    """Time for one step. It counts computing and sleeping, but not waiting for a free core, so
    a busy machine gives the same marks as an idle one."""

    seconds: float
    interrupt: bool  # try that before the kill, as nbgrader does: the kernel keeps its variables
    thread: int = field(default_factory=threading.get_ident)
    started: float = field(default_factory=time.monotonic)
    spent: float = 0.0
    cpu: float | None = None


class Watchdog:
    """Stops a worker that goes over a limit, and says which in `limit`."""

    def __init__(self, worker: WorkerProcess, scratch: Scratch, limits: Limits) -> None:
        self.worker, self.folder, self.limits = worker, scratch.path, limits
        size, count = disk_use(self.folder, float("inf"))  # what it starts with does not count
        self.most_bytes, self.most_entries = size + limits.disk_mb * MB, count + limits.files
        self.first_files = set(descriptors(worker.process.pid))
        self.limit, self.killed = "", False
        self.spent = 0.0  # by the latest step
        self.waiting_since: float | None = None  # set while the judge waits for a reply
        self.allowance: Allowance | None = None
        self.lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextlib.contextmanager
    def allow(self, seconds: float, interrupt: bool) -> Iterator[None]:
        self.allowance = allowance = Allowance(seconds, interrupt and launch.CAN_FORK)
        try:
            yield
        finally:
            with self.lock:
                self.allowance, self.spent = None, allowance.spent

    def stop(self, limit: str) -> None:
        self.limit, self.killed = self.limit or self.worker.census().limit or limit, True
        self.worker.kill()

    def check_sizes(self, thorough: bool = False) -> None:
        """After each step, and thoroughly at each tick."""
        census = self.worker.census()
        size, count = disk_use(self.folder, self.most_entries)
        size += nameless_files(
            [self.worker.process.pid, *census.alive], () if thorough else self.first_files
        )
        if size > self.most_bytes or count > self.most_entries:
            self.stop("disk")
        if census.alive and self._memory(census.alive) > self.limits.memory_mb * MB:
            self.stop("memory")
        if not self.worker.census_file:  # nobody counts them as they are born
            with contextlib.suppress(psutil.Error):
                if self.worker.process.num_threads() > self.limits.threads:
                    self.stop("threads")
            if len(census.alive) > self.limits.processes:
                self.stop("processes")

    def _memory(self, children: list[int]) -> int:
        """A page that several share counts once. That is slow to find, so only when it matters."""
        family = [self.worker.process, *processes(children)]
        total = sum(_each(family, lambda process: process.memory_info().rss))
        if total > self.limits.memory_mb * MB and sys.platform == "linux":
            return sum(_each(family, lambda process: process.memory_full_info().pss))
        return total

    def _watch(self) -> None:
        while not self.closed.wait(TICK):
            with self.lock:
                if self.allowance:
                    self._charge(self.allowance)
                    self._enforce(self.allowance)
            self.check_sizes(thorough=True)

    def _charge(self, allowance: Allowance) -> None:
        census, now = self.worker.census(), time.monotonic()
        family = [self.worker.process, *processes(census.alive)]
        cpu = census.cpu + sum(_each(family, lambda process: sum(process.cpu_times()[:2])))
        cpu += time.process_time()  # the judge's own time counts: callbacks run here
        asleep = psutil.STATUS_RUNNING not in _each(family, psutil.Process.status)
        idle = asleep and now - (self.waiting_since or now) > TICK
        step = TICK if allowance.cpu is None else cpu - allowance.cpu
        allowance.spent += max(step, TICK if idle or not TELLS_SLEEP else 0)
        allowance.cpu = max(cpu, allowance.cpu or 0)  # a child that is just ending may be missed

    def _enforce(self, allowance: Allowance) -> None:
        if time.monotonic() - allowance.started > 60 * allowance.seconds:
            allowance.spent += TICK
        over = allowance.spent - allowance.seconds
        if over > (GRACE if allowance.interrupt else 0):
            self.stop("time")
        elif over > 0 and not self.limit:
            self.limit = "time"
            self.worker.interrupt()
        if over > 2:  # the test itself is looping on what the student's code gave it
            thread, error = ctypes.c_ulong(allowance.thread), ctypes.py_object(LimitReached)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
            allowance.spent = allowance.seconds
