"""A first visit to the website's lab, on loopback: from the click to a cell's result, and its size.

python benchmarks/first_visit.py SITE    # a folder that `course site --pyodide` wrote
"""

import gzip
import shutil
import statistics
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from course_lib.progress.places import WELCOME
from course_tools.site.lab import address_of

NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
fetched: set[Path] = set()


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        fetched.add(Path(self.translate_path(self.path)))


def first_result(browser: Browser, address: str) -> float:
    """Seconds until the welcome page's set-up cell says that it is ready, with nothing cached."""
    with browser.new_context() as context:
        page, start = context.new_page(), time.perf_counter()
        page.set_default_timeout(300_000)
        page.goto(address)
        page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel", polling=100)
        page.locator(".jp-CodeCell", has_text="start_lesson").locator(".cm-content").click()
        page.keyboard.press("Shift+Enter")
        page.locator(".jp-OutputArea", has_text="Ready.").wait_for()
        return time.perf_counter() - start


def main(site: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/{address_of(WELCOME)}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        seconds = [first_result(browser, address) for _ in range(3)]
    files = [path.read_bytes() for path in fetched if path.is_file()]
    size, packed = sum(map(len, files)), sum(len(gzip.compress(each, 6)) for each in files)
    print(f"First result: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")
    print(f"{len(files)} files, {size / 1e6:.0f} MB, or {packed / 1e6:.0f} MB compressed")


if __name__ == "__main__":
    main(sys.argv[1])
