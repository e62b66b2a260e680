"""Child processes, tried only against files and processes that the test itself sets up."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from course_tools.sandbox import confine, launch, watchdog
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.session import Session

pytestmark = pytest.mark.skipif(
    bool(confine.why_not_confinable()) or confine.landlock_version() < confine.SCOPES_SINCE,
    reason="confined children need Linux 6.12",
)
DETACHED = "subprocess.Popen(['sleep', '60'], start_new_session=True).pid"


def session_with(**limits):
    session = Session({}, Limits(**limits), True, "")
    session.run("import ctypes, os, subprocess, sys, time", 30)
    return closing(session)


def is_gone(process):
    for _ in range(500):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_a_child_is_confined(tmp_path):
    (private := tmp_path / "key").write_text("secret")
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
        session_with() as session,
    ):
        for command in (f"cat {private}", f"rm {private}", f"cat /proc/{bystander.pid}/cmdline"):
            ending = session.run(f"!{command}", 30)
            assert ending.denied == "files"
            assert "secret" not in ending.printed
        opens_a_socket = "!python -c 'import socket; socket.socket()'"
        assert session.run(opens_a_socket, 30).denied == "network"
        assert "not permitted" in session.run(f"!kill {bystander.pid}", 30).printed
        assert bystander.poll() is None
    assert private.exists()


def test_the_cap_is_exact_and_counts_only_those_at_one_time():
    with session_with(processes=3) as session:
        assert not session.run("for _ in range(20): subprocess.run('true')", 30).failed
        assert not session.run(f"for _ in range(3): {DETACHED}", 30).failed
        assert session.run(DETACHED, 30).limit == "processes"


@pytest.mark.parametrize(
    "code",
    [
        "for _ in range(6): os.fork()\ntime.sleep(20)",  # 64 at most
        "for _ in range(40): os.fork() or os._exit(0)",  # never waited for
        "!for i in $(seq 40); do (setsid sleep 20 &); done",
    ],
)
def test_no_way_round_the_cap(code):
    with session_with(processes=8) as session:
        assert session.run(code, 30).limit == "processes"
        assert session.run("1", 30).number == 1


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="names a system call by its number")
def test_a_child_cannot_be_born_untraced():
    with session_with() as session:
        code = "ctypes.CDLL(None).syscall(56, 0x800011, 0, 0, 0, 0) or os._exit(0)"
        assert session.run(code, 30).number == -1


def test_a_pipeline_never_fails_to_fork():
    with session_with() as session:
        ending = session.run("!for i in $(seq 60); do echo x | true | echo y; done", 30)
        assert ending.printed.split() == ["y"] * 60


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("!while :; do :; done", "time"),
        ("!while :; do /bin/true; done", "time"),
        ("!sleep 60", "time"),
        ("!for i in 1 2 3; do head -c 900000 /dev/zero > $i; done", "disk"),
    ],
)
def test_children_count_against_the_limits(code, limit):
    with session_with(disk_mb=2) as session:
        assert session.run(code, 0.4 if limit == "time" else 30).limit == limit
        assert session.run("time.sleep(0.2)", 30).limit == ""
        assert session.worker.census().alive == []


def test_their_memory_is_added_up():
    code = "for _ in range(4): os.fork() or (b'x' * 90_000_000, time.sleep(20), os._exit(0))"
    with session_with(memory_mb=250) as session:
        assert session.run(f"{code}\ntime.sleep(20)", 30).limit == "memory"


def test_a_child_ends_with_its_run():
    with session_with() as session:
        child = psutil.Process(int(session.run(DETACHED, 30).number))
    assert not child.is_running()


@pytest.mark.parametrize("victim", ["judge", "warm parent"])
def test_a_child_ends_when_the_grader_is_killed(victim, tmp_path):
    script = f"""
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.session import Session
session = Session({{}}, Limits(), True, "")
print(int(session.run({f"import subprocess; {DETACHED}"!r}, 30).number), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with psutil.Popen([sys.executable, "-c", script], env=environment, **pipes) as judge:
        child = psutil.Process(int(judge.stdout.readline()))
        (judge if victim == "judge" else judge.children()[0]).send_signal(signal.SIGKILL)
        assert is_gone(child)
        judge.kill()


def test_an_older_linux_denies_children(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from course_tools.sandbox import confine\nconfine.landlock_version = lambda: 4\n"
    )
    monkeypatch.setattr(launch, "IMPORT_PATH", [str(tmp_path), *launch.IMPORT_PATH])
    (older,) = launch.start_warm_parents(confined=True)
    monkeypatch.setattr(launch, "warm_parent", lambda confined: older)
    with closing(older), session_with() as session:
        assert session.run("subprocess.run('true')", 30).limit == "no processes"
        assert session.run("os.kill(os.getpid(), 0)", 30).error == "PermissionError"
        ending = session.run("!pip install numpy\n7", 30)
        assert (ending.denied, ending.number) == ("no processes", 7)


def test_the_time_limit_on_other_systems(monkeypatch, tmp_path):
    """As on Windows: no fork, a launcher in front of Python, and every process "running"."""
    (launcher := tmp_path / "python").write_text(f'#!/bin/sh\n{sys.executable} "$@"\nexit\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    monkeypatch.setattr(launch, "CAN_FORK", False)
    monkeypatch.setattr(watchdog, "TELLS_SLEEP", False)
    monkeypatch.setattr(psutil, "STATUS_RUNNING", psutil.STATUS_SLEEPING)
    with closing(Session({}, Limits(), False, "")) as session:
        pid = session.run("import os, time; os.getpid()", 30).number
        worker = session.worker.process
        assert worker.pid == pid
        assert session.run("time.sleep(10)", 0.5).limit == "time"
        assert is_gone(worker)
