"""The shipped configuration on a real hub, with a teacher and two simulated students.

Each has a user id of their own, so the test needs root. nss_wrapper supplies the accounts, which
leaves the machine's own alone.
"""

import contextlib
import glob
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest
import small_assignment as small
from click.testing import CliRunner
from running import CHECKOUT

from course_tools.course import Course
from course_tools.hub.server import serve

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hub runs on Linux")

USERS = {"teacher": 61001, "s01": 61002, "s02": 61003, "marker": 61004}
PATIENCE = 300  # seconds; only a failing test waits this long


class Hub:
    def __init__(self, folder):
        self.folder, self.token = folder, secrets.token_hex(16)
        self.course = folder / "teacher/course"
        with contextlib.ExitStack() as stack:
            taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            self.url, self.api, self.proxy = (
                f"http://127.0.0.1:{s.getsockname()[1]}" for s in taken
            )

    def call(self, path, body=None, method=None, token=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {token or self.token}"}
        request = Request(f"{self.url}/{path}", data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")

    def start_server(self, user):
        self.call(f"hub/api/users/{user}/server", {})
        wait_for(lambda: not self.call(f"hub/api/users/{user}")["pending"])
        assert self.call(f"hub/api/users/{user}")["server"], f"{user}'s server did not start"

    def as_user(self, user, server=None):
        token = self.call(f"hub/api/users/{user}/tokens", {})["token"]
        return lambda path, *rest: self.call(f"user/{server or user}/{path}", *rest, token=token)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        with contextlib.suppress(URLError, ConnectionError):
            if condition():
                return
        assert time.monotonic() < deadline
        time.sleep(0.2)


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def public_python():
    """One of this version that every user may run, which one in root's home is not."""
    for name in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        path = Path(name).resolve()
        if path.exists() and all(each.stat().st_mode & 0o001 for each in [path, *path.parents]):
            return path
    return None


def install(prefix):
    """This environment again, where every user can read it."""
    subprocess.run([public_python(), "-m", "venv", "--without-pip", prefix], check=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    places = {
        sysconfig.get_path("purelib"): packages,
        Path(sys.prefix, "share"): prefix / "share",
        Path(sys.prefix, "etc"): prefix / "etc",
        CHECKOUT / "course_lib": packages / "course_lib",
        CHECKOUT / "course_tools": packages / "course_tools",
        CHECKOUT / "notebooks": packages / "course_tools/material/notebooks",
    }
    unwanted = shutil.ignore_patterns("*.pth")
    for source, target in places.items():
        shutil.copytree(source, target, False, unwanted, link_or_copy, dirs_exist_ok=True)
    alembic = prefix / "bin/alembic"  # the one script that nbgrader runs
    alembic.write_text(f"#!{prefix}/bin/python\nfrom alembic.config import main\nmain()\n")
    alembic.chmod(0o755)


def make_accounts(hub):
    hub.course.mkdir(parents=True)
    shutil.copy(CHECKOUT / "nbgrader_config.py", hub.course)
    (hub.course / "source").mkdir()
    small.write(Course.find(hub.course))
    passwd, groups = ["root:x:0:0::/:/bin/sh"], ["root:x:0:", "students:x:61000:s01,s02"]
    for user, number in USERS.items():
        home = hub.folder / user
        home.mkdir(exist_ok=True)
        for path in [home, *home.rglob("*")]:
            os.chown(path, number, number)
        passwd.append(f"{user}:x:{number}:{number}::{home}:/bin/sh")
        groups.append(f"{user}:x:{number}:")
    for name, lines in [("passwd", passwd), ("group", groups)]:
        (hub.folder / name).write_text("\n".join(lines) + "\n")
    return {f"NSS_WRAPPER_{name.upper()}": str(hub.folder / name) for name in ("passwd", "group")}


def configuration(hub, accounts):
    shipped = (CHECKOUT / "deploy/jupyterhub_config.py").read_text(encoding="utf-8")
    for theirs, ours in {
        "/home/teacher/course": hub.course,
        "/srv/nbgrader/exchange": hub.folder / "exchange",
        "http://127.0.0.1:8000": hub.url,
        "set()": {"marker"},
    }.items():
        assert theirs in shipped
        shipped = shipped.replace(theirs, str(ours))
    scopes = ["admin:users", "admin:servers", "tokens"]
    return f"""{shipped}
c.JupyterHub.hub_bind_url = {hub.api!r}
c.ConfigurableHTTPProxy.api_url = {hub.proxy!r}
c.Spawner.environment = {accounts!r}
c.Spawner.http_timeout = {PATIENCE}
c.Spawner.args = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
c.JupyterHub.services = [{{"name": "test", "api_token": {hub.token!r}}}]
c.JupyterHub.load_roles.append({{"name": "test", "services": ["test"], "scopes": {scopes}}})
"""


@pytest.fixture(scope="module")
def hub():
    wrapper = next(iter(glob.glob("/usr/lib/*/libnss_wrapper.so")), None)
    needs = {
        "root": os.geteuid() == 0,
        "libnss-wrapper": wrapper,
        "configurable-http-proxy": shutil.which("configurable-http-proxy"),
        "a Python that every user may run": public_python(),
        "the hub extra": Path(sys.prefix, "share/jupyterhub").is_dir(),
    }
    if missing := [name for name, found in needs.items() if not found]:
        stop = pytest.fail if os.environ.get("COURSE_REQUIRE_HUB") else pytest.skip
        stop(f"the hub needs {', '.join(missing)}")

    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are private
        hub = Hub(Path(name))
        hub.folder.chmod(0o755)
        install(hub.folder / "env")
        accounts = make_accounts(hub) | {"LD_PRELOAD": wrapper}
        (hub.folder / "jupyterhub_config.py").write_text(configuration(hub, accounts))
        process = psutil.Popen(
            [hub.folder / "env/bin/python", "-m", "jupyterhub"],
            cwd=hub.folder,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **accounts},
            stdin=subprocess.DEVNULL,
        )
        try:
            wait_for(lambda: process.poll() is not None or hub.call("hub/api/users"))
            hub.call("hub/api/users", {"usernames": ["s01", "s02"]})
            yield hub
        finally:
            for each in [process, *process.children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()


def test_from_release_to_fetched_feedback(hub):
    with ThreadPoolExecutor() as threads:
        list(threads.map(hub.start_server, ["teacher", "s01", "s02"]))
    teacher, students = hub.as_user("teacher"), {s: hub.as_user(s) for s in ("s01", "s02")}
    which = {"course_id": "gradient_descent", "assignment_id": "small"}

    def press(*buttons):
        for button in buttons:
            done = teacher(f"formgrader/api/{button}", {})
            assert done["success"], done

    press("assignment/small/assign", "assignment/small/release")
    for (name, student), body in zip(students.items(), ["x + x", "x * x"], strict=True):
        assert student("api/contents/lessons/00_welcome.ipynb")["type"] == "notebook"
        assert student("api/contents/assignments")["content"] == []
        student("assignments/fetch", which)
        path = "api/contents/assignments/small/small.ipynb"
        notebook = student(path)
        assert not any(secret in json.dumps(notebook) for secret in small.SECRETS)
        (answer,) = (cell for cell in notebook["content"]["cells"] if cell["id"] == "double")
        answer["source"] = f"def double(x):\n    return {body}"
        student(path, notebook, "PUT")
        if name == "s02":
            student(path, {"path": "assignments/small/mine.ipynb"}, "PATCH")
        else:
            checked = student("assignments/validate", {"path": "assignments/small/small.ipynb"})
            assert checked["success"] and "Exercise 2" in json.dumps(checked)  # our own report
        assert student("assignments/submit", which)["success"]

    press("assignment/small/collect", *(f"submission/small/{s}/autograde" for s in students))
    rows = hub.as_user("marker", "teacher")("formgrader/api/submissions/small")
    assert {row["last_name"]: row["score"] for row in rows} == {"s01": 3, "s02": 1}
    assert (hub.course / "autograded/s01/small/grading.json").is_file()  # so the grader was ours
    assert "s02" in json.dumps(teacher("mark/small/api/class_list", {}))
    press("assignment/small/generate_feedback", "assignment/small/release_feedback")

    for (name, student), answer in zip(students.items(), ["small", "mine"], strict=True):
        student("assignments/fetch_feedback", which)
        (page,) = (hub.folder / name).glob(f"assignments/small/feedback/*/{answer}.html")
        assert f"Feedback for {name}" in page.read_text(encoding="utf-8")
        assert page.stat().st_uid == USERS[name]
    for private in (hub.course, hub.folder / "s01/assignments"):
        assert private.stat().st_mode & 0o077 == 0
    for server, refusal in [("s01", "404"), ("teacher", "403")]:
        with pytest.raises(HTTPError, match=refusal):
            hub.as_user("s01", server)("formgrader/api/submissions/small")


@pytest.mark.parametrize("settings", [None, "c = get_config()", "c = ("])
def test_the_teachers_server_does_not_start_without_the_courses_settings(course, settings):
    (course.root / "nbgrader_config.py").unlink()
    if settings:
        (course.root / "nbgrader_config.py").write_text(settings)
    done = CliRunner().invoke(serve, ["--course", str(course.root)])
    assert done.exit_code == 1 and "nbgrader_config.py" in done.output
