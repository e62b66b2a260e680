"""Confine a process: Landlock for files, seccomp for the rest, rlimits for sizes."""

import ctypes
import os
import signal
import struct
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import course_lib
from course_tools.sandbox.limits import MB, Limits
from course_tools.sandbox.syscalls import build_filter

# From linux/landlock.h and linux/prctl.h. The call numbers are the same on x86-64 and Arm.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 2, 4, 8, 16, 32
MAKE_DIR, MAKE_FILE, MOVE = 128, 256, 8192
SET_PARENT_DEATH_SIGNAL, SET_NO_NEW_PRIVILEGES = 1, 38


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _syscall(*arguments: int | bytes | None) -> int:
    result = _libc().syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    return _syscall(CREATE_RULESET, None, 0, 1)


@cache
def why_not_confinable() -> str:
    """Empty where student code can be confined; elsewhere the reason."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        landlock_version()
    except OSError:
        return "this kernel has no Landlock (Linux 5.13 or later), or it is switched off"
    try:
        build_filter()
    except (ImportError, RuntimeError, OSError):
        return "the system library libseccomp is missing or too old"
    return ""


def readable_paths() -> list[Path]:
    """The Python installation and the libraries, fonts and tables that it loads.

    Not all of sys.path: an editable install puts the course's root there, with source/ under it.
    """
    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    paths += [*course_lib.__path__, f"{sys.base_prefix}/lib", f"{sys.prefix}/lib"]
    paths += ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"]
    paths += ["/usr/share/fonts", "/usr/local/share/fonts", f"{sys.prefix}/fonts"]
    paths += ["/usr/share/zoneinfo", "/etc/localtime", "/etc/mime.types"]
    paths += [f"{sys.prefix}/share/zoneinfo", "/proc/cpuinfo", "/proc/meminfo"]
    return sorted({Path(path).resolve() for path in paths if os.path.exists(path)})


def _to_read(paths: Iterable[Path]) -> dict[str, int]:
    return {str(p): READ_FILE | (READ_DIR if p.is_dir() else 0) for p in paths if p.exists()}


def _readable_file(path: str) -> str:
    inside = (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names)
    files = inside if os.path.isdir(path) else [path]
    return next((f for f in files if os.access(f, os.R_OK) and not os.path.islink(f)), "")


class Confinement:
    """Prepared once in the warm parent; entered by each worker straight after the fork."""

    def __init__(self) -> None:
        self.syscall_filter = build_filter()
        self.rights = 2 * MOVE - 1 if landlock_version() >= 2 else MOVE - 1
        self.grants = _to_read(readable_paths())
        self.grants[os.devnull] = READ_FILE | WRITE_FILE

    def enter(self, scratch: str, limits: Limits) -> None:
        """Confine this process for good. It must have one thread, and no private file open."""
        _libc().prctl(SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)
        _libc().prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        self._limit_sizes(limits)
        self.grants |= _to_read(Path(path) for path in limits.shared_folders)
        self._limit_files(scratch)
        self.syscall_filter.load()

    def ineffective_grant(self, scratch: str) -> str:
        """Confine this process, and return a path that it should be able to use and cannot.

        Landlock accepts a rule on some file systems, such as WSL2's /mnt/c, to no effect.
        """
        samples = {path: _readable_file(path) for path in self.grants}
        self.enter(scratch, Limits())
        for path, sample in {**samples, scratch: f"{scratch}/.tried"}.items():
            try:
                if sample:
                    open(sample, "wb" if path == scratch else "rb").close()
            except PermissionError:
                return path
        return ""

    def _limit_sizes(self, limits: Limits) -> None:
        import resource  # not on Windows

        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        for kind, limit in [
            (resource.RLIMIT_AS, in_use + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.file_mb * MB),
            (resource.RLIMIT_NOFILE, limits.open_files),
            (resource.RLIMIT_CORE, 0),
        ]:
            resource.setrlimit(kind, (limit, limit))

    def _limit_files(self, scratch: str) -> None:
        own = READ_FILE | READ_DIR | WRITE_FILE | MAKE_FILE | MAKE_DIR | REMOVE_FILE | REMOVE_DIR
        ruleset = _syscall(CREATE_RULESET, struct.pack("=Q", self.rights), 8, 0)
        for path, rights in {**self.grants, scratch: (own | MOVE) & self.rights}.items():
            handle = os.open(path, os.O_PATH)
            _syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
        _syscall(RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
