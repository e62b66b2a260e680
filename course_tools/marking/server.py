"""Serves the marking page from Jupyter's server, behind its token.

`course mark` runs a server with nothing else in it: no kernels, terminals or files. On a hub, this
module is an extension of the instructor's own server.
"""

import asyncio
import contextlib
import gc
import getpass
import inspect
import json
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.marking import (
    by_question,
    by_student,
    history,
    placing,
    queue,
    side_by_side,
    undoing,
)
from course_tools.marking.desk import Desk, Reply
from course_tools.submissions.folder import handed_in

SCRIPTS = {path.name: path for path in (Path(__file__).parent / "static").glob("*.js")}
ACCOUNT = os.environ.get("JUPYTERHUB_USER") or getpass.getuser()  # signs for a nameless marker
LONGEST_NAME = 100
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)

# Marking has a thread of its own, so it never waits behind grading or a search of the class.
QUICK, SLOW = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
ACTIONS: dict[str, tuple[ThreadPoolExecutor, Callable[..., Reply]]] = {
    name: (thread, getattr(module, name))
    for thread, module, names in [
        (QUICK, by_question, "scheme take reopen release save set_points preview whole_notebook"),
        (SLOW, queue, "queue counts show_stale grade_stale show_cause accept"),
        (SLOW, queue, "show_unsound settle_test show_absent settle_absent"),
        (SLOW, by_student, "class_list show_student save_sheet"),
        (SLOW, placing, "show_unplaced give_file dismiss_file choose_file add_file"),
        (SLOW, history, "history_list show_history"),
        (SLOW, undoing, "undo"),
        (SLOW, side_by_side, "findings show_finding look_at"),
    ]
    for name in names.split()
}


class Handler(JupyterHandler):
    content_security_policy = POLICY

    def initialize(self, desks: dict[str, Desk]) -> None:
        self.desks = desks

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")

    async def desk(self, name: str) -> Desk:
        def open_once() -> None:
            if name not in self.desks:
                course = Course.find(Path(self.settings["server_root_dir"]).expanduser())
                self.desks[name] = Desk(course, course.assignment(name))

        if name not in self.desks:
            await asyncio.wrap_future(SLOW.submit(open_once))
        return self.desks[name]

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, CourseError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        _, error, _ = details.get("exc_info", (None, None, None))
        if isinstance(error, CourseError):
            self.set_status(400)
        elif status_code == 403:
            error = "You are logged out. Open the address that `course mark` printed in a new tab."
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error))


class Page(Handler):
    @web.addslash
    @web.authenticated
    async def get(self, name: str) -> None:
        desk = await self.desk(name)
        await asyncio.wrap_future(QUICK.submit(desk.follow_source))
        self.xsrf_token  # noqa: B018  reading it sets the cookie that the page sends back
        self.finish(desk.html("desk.html.j2", account=ACCOUNT))


class Script(Handler):
    @web.authenticated
    def get(self, _: str, script: str) -> None:
        if script not in SCRIPTS:
            raise web.HTTPError(404)
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.finish(SCRIPTS[script].read_bytes())


class FileDownload(Handler):
    @web.authenticated
    async def get(self, name: str) -> None:
        desk, file = await self.desk(name), self.get_argument("name", strip=False)
        if student := self.get_argument("student", ""):
            path = handed_in(desk.folder(student)).get(file)
        else:
            path = placing.unplaced_file(desk, file).path
        if path is None:
            raise web.HTTPError(404)
        self.set_header("Content-Type", "application/octet-stream")  # never run as a page
        self.set_attachment_header(Path(file).name)
        self.finish(path.read_bytes())


class Action(Handler):
    @web.authenticated
    async def post(self, name: str, action: str) -> None:
        desk = await self.desk(name)
        values = self.get_json_body() or {}
        by = " ".join(str(values.pop("by", "")).split())[:LONGEST_NAME] or ACCOUNT
        try:
            thread, function = ACTIONS[action]
            signature = inspect.signature(function)
            values |= {"by": by} if "by" in signature.parameters else {}
            signature.bind(desk, **values)
        except (KeyError, TypeError) as error:
            raise CourseError(f"The page is out of date ({error}). Reload it.") from None

        def answer() -> Reply:
            with desk.marking if thread is QUICK else contextlib.nullcontext():
                desk.follow_source()
                return function(desk, **values)

        reply = await asyncio.wrap_future(thread.submit(answer))
        self.set_header("Content-Type", "application/json")
        self.finish(json.dumps(reply))


def _add_handlers(server: ServerApp, desks: dict[str, Desk]) -> None:
    start = url_path_join(re.escape(server.base_url), "mark/([^/]+)")
    paths = {"/?": Page, r"/(\w+\.js)": Script, "/download": FileDownload, r"/api/(\w+)": Action}
    handlers = [(start + path, handler, {"desks": desks}) for path, handler in paths.items()]
    server.web_app.add_handlers(".*$", handlers)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    _add_handlers(server, {})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


class MarkingServer(ServerApp):
    default_services = ("api", "auth", "security")  # type: ignore[assignment]


def serve(desk: Desk, flags: list[str]) -> None:
    """Until the user stops it. `flags` are Jupyter's, such as --port."""
    sys.setswitchinterval(0.0002)  # or each query of a save waits 5 ms for the other thread
    side_by_side.findings(desk)  # reads and compares the class now, so the first marks do not wait
    gc.freeze()  # a large class is many objects, and to go through them again would pause a save
    server = MarkingServer.instance(
        root_dir=str(desk.course.root),
        default_url=f"/mark/{quote(desk.name)}/",
        open_browser=True,
        allow_root=True,
    )
    server.initialize(flags, find_extensions=False)
    _add_handlers(server, {desk.name: desk})
    server.start()
