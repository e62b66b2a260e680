"""Confine a process: Landlock for files, seccomp for the rest, rlimits for sizes."""

import contextlib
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
import course_tools
from course_tools.sandbox.limits import MB, Limits
from course_tools.sandbox.syscalls import build_filter

# From linux/landlock.h and linux/prctl.h. The call numbers are the same on x86-64 and Arm.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 1, 2, 4, 8, 16, 32
MAKE_DIR, MAKE_FILE, MOVE = 128, 256, 8192
SET_PARENT_DEATH_SIGNAL, SET_NO_NEW_PRIVILEGES = 1, 38
SET_SECCOMP, AS_FILTER = 22, 2
SCOPE_SIGNALS, SCOPES_SINCE = 2, 6  # that version of Landlock came with Linux 6.12
ABOUT_ITSELF = ("maps", "smaps_rollup", "stat", "statm", "status", "cmdline", "fd", "fdinfo")


class _Program(ctypes.Structure):
    _fields_ = [("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p)]


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _syscall(*arguments: int | bytes | None) -> int:
    result = libc().syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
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
    """The Python installation and the libraries, fonts and tables that it loads, and the
    system's programs.

    Not all of sys.path: an editable install puts the course's root there, with source/ under it.
    """
    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    paths += [*course_lib.__path__, *course_tools.__path__]  # %autoreload reads every module
    paths += [f"{sys.base_prefix}/lib", f"{sys.prefix}/lib"]
    paths += ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"]
    paths += ["/usr/share/fonts", "/usr/local/share/fonts", f"{sys.prefix}/fonts"]
    paths += ["/usr/share/zoneinfo", "/etc/localtime", "/etc/mime.types"]
    paths += [f"{sys.prefix}/share/zoneinfo", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"]
    paths += ["/bin", "/usr/bin", "/usr/libexec", "/usr/include", "/dev/zero", "/dev/random"]
    paths += [sys.executable, os.path.dirname(sys.executable), f"{sys.prefix}/pyvenv.cfg"]
    return sorted({Path(path).resolve() for path in paths if os.path.exists(path)})


def _to_read(paths: Iterable[Path]) -> dict[str, int]:
    return {str(p): EXECUTE | READ_FILE | READ_DIR * p.is_dir() for p in paths if p.exists()}


def _readable_file(path: str) -> str:
    inside = (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names)
    files = inside if os.path.isdir(path) else [path]
    return next((f for f in files if os.access(f, os.R_OK) and not os.path.islink(f)), "")


class Confinement:
    """Prepared once in the warm parent; entered by each worker straight after the fork."""

    def __init__(self, startup: list[Path], followed: bool) -> None:
        """`startup` is read by each new Python. `followed` says that children.py is at work."""
        self.children = followed and landlock_version() >= SCOPES_SINCE
        self.syscall_filter = build_filter(self.children)
        self.rights = 2 * MOVE - 1 if landlock_version() >= 2 else MOVE - 1
        self.grants = _to_read([*readable_paths(), *startup])
        self.grants[os.devnull] = READ_FILE | WRITE_FILE

    def enter(self, scratch: str, limits: Limits) -> None:
        """Confine this process for good. It must have one thread, and no private file open."""
        libc().prctl(SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)
        libc().prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        self._limit_sizes(limits)
        self.grants |= _to_read(Path(path) for path in limits.shared_folders)
        for path in (f"/proc/self/{name}" for name in ABOUT_ITSELF):
            with contextlib.suppress(FileNotFoundError):
                os.open(path, os.O_PATH)  # left open: /proc forgets the rule on an unused entry
                self.grants[path] = READ_FILE | READ_DIR * os.path.isdir(path)
        self._limit_files(scratch)
        program = _Program(len(self.syscall_filter) // 8, self.syscall_filter)
        if libc().prctl(SET_SECCOMP, AS_FILTER, ctypes.byref(program), 0, 0):
            raise OSError(ctypes.get_errno(), "the seccomp filter was refused")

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
            (resource.RLIMIT_SIGPENDING, 1024),  # timers, which come out of the user's allowance
            (resource.RLIMIT_CORE, 0),
        ]:
            resource.setrlimit(kind, (limit, limit))

    def _limit_files(self, scratch: str) -> None:
        own = READ_FILE | READ_DIR | WRITE_FILE | MAKE_FILE | MAKE_DIR | REMOVE_FILE | REMOVE_DIR
        handled = struct.pack("=QQQ", self.rights, 0, SCOPE_SIGNALS * self.children)
        ruleset = _syscall(CREATE_RULESET, handled, len(handled), 0)
        for path, rights in {**self.grants, scratch: (own | EXECUTE | MOVE) & self.rights}.items():
            handle = os.open(path, os.O_PATH)
            _syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
        _syscall(RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
