"""Run by every confined Python: the warm parent, and any that a student's code starts.

Two things that libraries expect cannot be granted. /dev/shm holds other people's files too, and a
child's folder in /proc does not exist when Landlock's rules are made. This does without them.
"""

import _multiprocessing
import contextlib
import ctypes
import mmap
import multiprocessing
import os
from typing import Any

SEMAPHORE_BYTES = 64

_kept: list[object] = []  # another process may still use a semaphore that this one has dropped


def _file_of(name: str) -> str:
    return os.path.join(os.environ["TMPDIR"], f".semaphore-{name.strip('/')}")


def _shared_memory(name: str | None) -> int:
    """Its address. Without a name, only a fork can share it."""
    if name is None:
        memory = mmap.mmap(-1, SEMAPHORE_BYTES)
    else:
        with open(_file_of(name), "a+b") as file:
            file.truncate(SEMAPHORE_BYTES)
            memory = mmap.mmap(file.fileno(), SEMAPHORE_BYTES)
    _kept.append(memory)
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


class SemLock(_multiprocessing.SemLock):
    """The same POSIX semaphore, kept in ordinary shared memory."""

    name: str | None = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        lock = cls._rebuild(0, kind, maxvalue, None if unlink else name)
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(lock.handle), 1, value):
            raise OSError(f"a semaphore cannot start at {value}")
        return lock

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str | None) -> Any:
        lock = super()._rebuild(_shared_memory(name), kind, maxvalue, None)
        lock.name = name
        _kept.append(lock)
        return lock


vars(_multiprocessing).update(SemLock=SemLock, sem_unlink=lambda name: os.remove(_file_of(name)))
import multiprocessing.heap  # noqa: E402

multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
if multiprocessing.get_all_start_methods()[0] == "forkserver":  # which listens on a socket
    multiprocessing.set_start_method("fork")
with contextlib.suppress(ImportError):
    import threadpoolctl

    threadpoolctl._HAS_PROCFS = False  # it then asks the C library which libraries are loaded
