"""The system calls that student code may make (a seccomp filter). All others fail.

This covers what Landlock leaves open on some or all kernels: sockets, signals, new processes,
changes to a file's mode, owner or times, and truncation. It binds root and child processes too.
"""

import errno
import os
import tempfile
from typing import Any

NO_PROCESSES = errno.EUSERS  # an error that nothing else gives, so the limit can be named
NO_NETWORK = errno.ENETDOWN

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate
    brk mmap munmap mremap mprotect futex set_robust_list rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep alarm setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getpid gettid getuid geteuid getgid getegid getrandom getrusage getrlimit uname sysinfo umask
    getsockname recvfrom sendfile statfs fstatfs getppid getcpu
    getgroups getresuid getresgid getpgrp getpgid getsid getpriority getitimer pause msync
    rt_sigsuspend rt_sigpending rt_sigtimedwait timer_create timer_settime timer_delete
    creat preadv pwritev fadvise64 close_range
""".split()  # noqa: SIM905
# Only where children.py follows each new process, and Landlock keeps signals among them.
FOR_CHILDREN = """
    fork vfork execve execveat wait4 waitid kill tkill tgkill setsid setpgid
    arch_prctl set_tid_address
""".split()  # noqa: SIM905
# Copying a file, and SQLite, need these to succeed. They do nothing, since no rule on paths holds.
PRETENDED = """
    chmod fchmod fchmodat fchown fchownat utimensat flock listxattr llistxattr flistxattr
""".split()  # noqa: SIM905
# Programs such as `cp`, `sed` and `ls` do without these quietly, when told that there are none.
UNSUPPORTED = """
    getxattr lgetxattr fgetxattr setxattr lsetxattr fsetxattr copy_file_range fallocate
""".split()  # noqa: SIM905
# With the error of a file that is denied, so that it is reported as one.
DENIED = ["symlink", "symlinkat", "link", "linkat", "mknod", "mknodat", "truncate"]
SET_LOCK = [6, 7]
CLONE_THREAD = 0x10000
CLONE_ESCAPES = 0x7E020000 | 0x800000 | 0x8000  # a new namespace; untraced; as its own sibling
HARMLESS_FCNTL = [0, 1, 2, 3, 4, 5, 1030]  # duplicate a descriptor; its flags; look at a lock
HARMLESS_IOCTL = [0x5401, 0x5421, 0x5451]  # TCGETS, FIONBIO, FIOCLEX
HARMLESS_MADVISE = [4, 8, 14]  # DONTNEED, FREE, HUGEPAGE


def build_filter(children: bool = False) -> bytes:
    """The filter, compiled once for every worker. Raises where libseccomp is missing."""
    import pyseccomp as seccomp
    from pyseccomp import EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in ALLOWED:
        allow(name)
    for name, flags in [("open", 1), ("openat", 2)]:
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC | 3, os.O_TRUNC | mode))
    for command in HARMLESS_FCNTL:
        allow("fcntl", Arg(1, EQ, command))
    for name in PRETENDED:
        rules.add_rule(seccomp.ERRNO(0), name)
    for name in DENIED:
        rules.add_rule(seccomp.ERRNO(errno.EACCES), name)
    for name in UNSUPPORTED:
        rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    for command in SET_LOCK:
        rules.add_rule(seccomp.ERRNO(0), "fcntl", Arg(1, EQ, command))
    for command in HARMLESS_IOCTL:
        allow("ioctl", Arg(1, EQ, command))
    for advice in HARMLESS_MADVISE:
        allow("madvise", Arg(2, EQ, advice))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read its own limits, not change them
    allow("socketpair", Arg(0, EQ, 1))  # asyncio talks to itself through one
    allow("sendto", Arg(4, EQ, 0))  # with no address, so only within that pair
    if children:
        for name in FOR_CHILDREN:
            allow(name)
        allow("clone", Arg(0, MASKED_EQ, CLONE_ESCAPES, 0))
    else:
        allow("clone", Arg(0, MASKED_EQ, CLONE_ESCAPES | CLONE_THREAD, CLONE_THREAD))
        refuse_process = seccomp.ERRNO(NO_PROCESSES)
        rules.add_rule(refuse_process, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
        for name in ("fork", "vfork", "execve", "execveat"):
            rules.add_rule(refuse_process, name)
    # A filter cannot see clone3's flags. On this error the C library falls back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ERRNO(NO_NETWORK), "socket")
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
