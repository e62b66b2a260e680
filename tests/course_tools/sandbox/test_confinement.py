"""Each guard, tried only against files, sockets and processes that the test itself sets up."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from two_exercises import RIGHT, points

from course_tools.errors import CourseError
from course_tools.grading import batch, confinement
from course_tools.sandbox import launch
from course_tools.sandbox.confine import why_not_confinable
from course_tools.sandbox.limits import Limits

needs_confinement = pytest.mark.skipif(bool(why_not_confinable()), reason=why_not_confinable())
OUTPUT = "compute_model_output"


def attempt(room, code):
    """The message for an otherwise right answer that runs `code`; empty when it got through."""
    head, body = RIGHT[OUTPUT].split("\n")
    lines = ["import os, socket, subprocess, threading, time", *code.splitlines()]
    answer = "\n".join([head, *(f"    {line}" for line in lines), body])
    graded = room.grade(room.notebook(**{OUTPUT: answer}))
    message = graded.record.verdicts["output_visible"].message
    assert points(graded) == (5 if message else 10)
    return message


@needs_confinement
def test_what_is_allowed(room):
    code = """
import asyncio, tempfile, course_lib, sqlite3, decimal
from concurrent.futures import ThreadPoolExecutor
os.makedirs('a/b', exist_ok=True); np.savetxt('a/b/c.txt', x); os.rename('a/b/c.txt', 'a/b/d.txt')
tempfile.TemporaryFile().write(b'x'); course_lib.king_county()
assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [1]
import multiprocessing.pool, shutil, zoneinfo, matplotlib.pyplot as plt
assert multiprocessing.pool.ThreadPool(2).map(abs, [-1]) == [1]
shutil.copy2('a/b/d.txt', 'e.txt')
sqlite3.connect('mine.db').execute('create table if not exists t (a)')
plt.style.use('seaborn-v0_8'); plt.xlabel('面积'); plt.tight_layout(); plt.close()
asyncio.run(asyncio.sleep(0)); np.linalg.inv(np.eye(300)); np.empty(200_000_000)
"""
    assert attempt(room, code) == ""


@needs_confinement
def test_nothing_else_can_be_read(room, tmp_path):
    private = tmp_path / "home" / "key"
    private.parent.mkdir()
    private.write_text("private")
    other = room.hand_in(room.notebook(), "another") / "two.ipynb"
    source = room.course.source("two") / "two.ipynb"
    for path in (private, other, source, __file__, f"/proc/{os.getpid()}/environ"):
        assert "denied" in attempt(room, f"open({str(path)!r}).read()")
    assert "denied" in attempt(room, "os.listdir('..')")  # where the other workers' folders are


@needs_confinement
@pytest.mark.parametrize(
    "code",
    [
        "open(path, 'w')",
        "open(path + '-journal', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "import sqlite3; sqlite3.connect(path).execute('create table t (a)')",
    ],
)
def test_the_gradebook_cannot_be_changed(room, tmp_path, code):
    gradebook = tmp_path / "gradebook.db"
    gradebook.write_text("marks")
    before = gradebook.stat()
    refused = attempt(room, f"path = {str(gradebook)!r}\n{code}")
    assert refused or "chmod" in code or "utime" in code  # these two succeed, and do nothing
    assert gradebook.stat() == before
    assert list(tmp_path.iterdir()) == [gradebook]


@needs_confinement
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_network(room, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else f"\0course-test-{os.getpid()}")
        server.setblocking(False)
        if kind == "SOCK_STREAM":
            server.listen()
        address = server.getsockname()
        code = f"s = socket.socket(socket.{family}, socket.{kind})\n"
        code += f"s.connect({address!r}); s.send(b'x')"
        assert "network" in attempt(room, code)
        if family == "AF_UNIX":
            assert attempt(
                room, f"socket.socketpair(type=socket.{kind})[0].sendto(b'x', {address!r})"
            )
        with pytest.raises(BlockingIOError):
            server.accept() if kind == "SOCK_STREAM" else server.recv(1)


@needs_confinement
def test_no_signals(room):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        for code in [
            f"os.kill({bystander.pid}, 9)",
            # pidfd_open by its number, since conda's Python is built without os.pidfd_open
            "import ctypes; libc = ctypes.CDLL(None, use_errno=True)\n"
            f"if libc.syscall(434, {bystander.pid}, 0) < 0: raise OSError(ctypes.get_errno(), '')",
            f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})",
            f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))",
        ]:
            assert "PermissionError" in attempt(room, code)
        assert bystander.poll() is None
        bystander.communicate(b"\n")


@needs_confinement
def test_warm_parents_that_shared_a_warm_up_share_nothing_else():
    first, second = launch.start_warm_parents(confined=True, count=2)
    for parent in (first, second):  # the second outlives the first
        (scratch := parent.home / "scratch").mkdir()
        with closing(parent), closing(parent.fork(scratch, Limits())) as worker:
            assert worker.reader.read(1)  # it is ready
            assert worker.process.parent().cwd() == str(parent.home.resolve())
            held = Path(f"/proc/{worker.process.pid}/fd").iterdir()
            assert not [each for each in held if each.is_socket()]
        assert not parent.home.exists()


@needs_confinement
def test_none_of_the_instructors_environment(room, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "private")
    (fresh,) = launch.start_warm_parents(confined=True)
    monkeypatch.setattr(launch, "warm_parent", lambda confined: fresh)
    assert attempt(room, "assert 'INSTRUCTOR_TOKEN' not in os.environ") == ""
    assert (
        "INSTRUCTOR_TOKEN" not in psutil.Process(fresh.program.pid).environ()
    )  # nor in its memory
    fresh.close()
    assert not fresh.home.exists()


@needs_confinement
@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("np.empty(2**30)", "memory limit of 4096 MB"),
        ("for _ in range(200): os.fork() or (time.sleep(5), os._exit(0))", "process"),
        ("for _ in range(200): threading.Thread(target=time.sleep, args=[5]).start()", "threads"),
        (
            "open('f', 'wb').truncate(10**9)",
            "file size",
        ),
        ("for i in range(100): open(str(i), 'wb').truncate(10**7)", "disk limit"),
        ("for i in range(1500): os.mkdir('d'); os.chdir('d')", "disk limit"),
        ("kept = [open(str(i), 'w') for i in range(300)]", "open files"),
        (
            "import tempfile\nglobal kept\nkept = [tempfile.TemporaryFile() for _ in range(20)]\n"
            "for file in kept: file.truncate(15_000_000)",
            "disk limit",
        ),
    ],
)
def test_limits_are_named_and_nothing_is_left(room, code, named):
    assert named in attempt(room, code)
    warm_parent = launch.warm_parent(True)
    _, alive = psutil.wait_procs(psutil.Process(warm_parent.program.pid).children(True), timeout=20)
    assert alive == []
    assert [path for path in warm_parent.home.iterdir() if not path.name.startswith(".")] == []


@needs_confinement
def test_limits_cannot_be_raised(room):
    assert attempt(room, "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")


def test_grading_refuses_where_it_cannot_confine(room, monkeypatch):
    monkeypatch.setattr(confinement, "why_not_confinable", lambda: "confinement needs Linux")
    monkeypatch.delenv(confinement.OPT_OUT, raising=False)
    room.hand_in(room.notebook())
    with pytest.raises(CourseError, match="needs Linux.*container.*--unconfined"):
        batch.grade_class(room.course, "two")
    summary = batch.grade_class(room.course, "two", unconfined=True, students=["simulated"])
    assert summary.results[0].score == 10


@needs_confinement
def test_a_grant_that_has_no_effect_stops_the_run(room, monkeypatch, tmp_path):
    """Imitates a file system on which Landlock takes a rule and ignores it."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sysconfig\n"
        "from course_tools.sandbox.confine import Confinement\n"
        "real = Confinement._limit_files\n"
        "def without(self, scratch):\n"
        "    self.grants = {p: r for p, r in self.grants.items() if 'course_lib' not in p}\n"
        "    real(self, scratch)\n"
        "Confinement._limit_files = without\n"
    )
    monkeypatch.setattr(launch, "IMPORT_PATH", [str(tmp_path), *launch.IMPORT_PATH])
    (fresh,) = launch.start_warm_parents(confined=True)
    monkeypatch.setattr(launch, "warm_parent", lambda confined: fresh)
    with pytest.raises(CourseError, match="no effect on .*course_lib"):
        room.grade(room.notebook())
    fresh.close()
