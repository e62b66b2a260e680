"""Builds the site from a copy of the course, and serves it under a sub-path."""

import json
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from running import CHECKOUT


def copy_checkout(folder):
    """Everything but the tools' code and the tests."""
    folder.mkdir(exist_ok=True)
    for name in ["notebooks", "release", "source", "docs", "course_lib"]:
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__*"))
    for path in CHECKOUT.iterdir():
        if path.is_file():
            shutil.copy(path, folder)
    for name in ["tests", "benchmarks", "course_tools", "deploy", ".github"]:  # docs link to these
        (folder / name).symlink_to(CHECKOUT / name)
    return folder


class Host(SimpleHTTPRequestHandler):
    """Has the browser refuse, and report, every request to another host, a worker's included."""

    def end_headers(self):
        allowed = "'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        self.send_header("Content-Security-Policy", f"default-src {allowed}; report-uri /blocked")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def do_POST(self):
        report = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/blocked":
            self.server.blocked.append(json.loads(report)["csp-report"]["blocked-uri"])
        self.send_error(405)

    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """The site's address, two folders deep, and the list of the requests that were blocked."""
    handler = partial(Host, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.blocked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{site.parent.name}/{site.name}/"
        try:
            yield address, server.blocked
        finally:
            server.shutdown()
