"""The limits that the kernel does not enforce by itself: time, threads and total disk."""

import ctypes
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from course_tools.sandbox import limits
from course_tools.sandbox.launch import WorkerProcess

TICK = 0.1


def disk_use(folder: Path) -> tuple[int, int]:
    """(bytes, entries) under a folder. Stops counting once past the limit on entries."""
    size, count, folders = 0, 0, [str(folder)]
    while folders and count <= 2 * limits.FILES:
        try:
            for entry in list(os.scandir(folders.pop())):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # made unlistable, or nested too deep to name
            return size, 3 * limits.FILES
    return size, count


@dataclass
class Allowance:
    """Time for one step. It counts computing and sleeping, but not waiting for a free core, so
    a busy machine gives the same marks as an idle one."""

    seconds: float
    thread: int = field(default_factory=threading.get_ident)
    started: float = field(default_factory=time.monotonic)
    spent: float = 0.0
    cpu: float | None = None


class Watchdog:
    """Kills a worker that goes over a limit, and says which in `limit`."""

    def __init__(self, worker: WorkerProcess) -> None:
        self.worker = worker
        self.given = disk_use(worker.scratch)  # the files that it starts with do not count
        self.limit = ""
        self.spent = 0.0  # by the latest step
        self.waiting_since: float | None = None  # set while the judge waits for a reply
        self.allowance: Allowance | None = None
        self.lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def allow(self, seconds: float) -> Iterator[None]:
        self.allowance = allowance = Allowance(seconds)
        try:
            yield
        finally:
            with self.lock:
                self.allowance, self.spent = None, allowance.spent

    def stop(self, limit: str) -> None:
        self.limit = self.limit or limit
        self.worker.kill()

    def check_disk(self) -> None:
        size, count = disk_use(self.worker.scratch)
        if size - self.given[0] > limits.DISK or count - self.given[1] > limits.FILES:
            self.stop("disk")

    def _watch(self) -> None:
        while not self.closed.wait(TICK):
            with self.lock:
                if self.allowance:
                    self._charge(self.allowance)
            self.check_disk()

    def _charge(self, allowance: Allowance) -> None:
        cpu, asleep = time.process_time(), False  # the judge's own time counts: callbacks run here
        try:
            with (process := self.worker.process).oneshot():
                cpu += sum(process.cpu_times()[:2])
                asleep = process.status() != psutil.STATUS_RUNNING
                if process.num_threads() > limits.THREADS:
                    self.stop("threads")
        except psutil.Error:
            allowance.cpu = None
        now, since = time.monotonic(), self.waiting_since
        idle = asleep and since is not None and now - since > TICK
        step = TICK if allowance.cpu is None else cpu - allowance.cpu
        allowance.spent += max(step, TICK if idle else 0)
        allowance.cpu = cpu
        if allowance.spent > allowance.seconds or now - allowance.started > 60 * allowance.seconds:
            self.stop("time")
        if allowance.spent > allowance.seconds + 2:
            # The test itself is looping on what the student's code gave it.
            thread, error = ctypes.c_ulong(allowance.thread), ctypes.py_object(limits.LimitReached)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
            allowance.spent = allowance.seconds
