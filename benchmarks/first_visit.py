"""A first and a return visit to the lab, on loopback: the time to a result, and the size.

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

from playwright.sync_api import BrowserContext, sync_playwright

from course_lib.progress.places import WELCOME
from course_tools.site.lab import address_of

NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
OPEN_FIVE = """async () => {
    const {content} = await jupyterapp.serviceManager.contents.get("lessons", {content: true});
    for (const {path} of content.filter((file) => /^0[1-5]/.test(file.name))) {
        await jupyterapp.commands.execute("docmanager:open", {path});
    }
}"""
fetched: set[Path] = set()


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        fetched.add(Path(self.translate_path(self.path)))


def first_result(context: BrowserContext, address: str) -> float:
    """Seconds until the welcome page's set-up cell has run, and says that it is ready."""
    with context.new_page() as page:
        start = time.perf_counter()
        page.set_default_timeout(300_000)
        page.goto(address)
        page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel", polling=100)
        cell = page.locator(".jp-CodeCell", has_text="start_lesson").first
        cell.locator(".cm-content").click()
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        cell.locator(".jp-OutputArea", has_text="Ready.").wait_for()
        return time.perf_counter() - start


def two_visits(context: BrowserContext, address: str) -> tuple[float, float]:
    """With nothing cached, and again after five lessons have been opened."""
    with context:
        first = first_result(context, address)
        with context.new_page() as page:
            page.goto(address)
            page.wait_for_function(f"{NOTEBOOK}?.context", polling=100, timeout=300_000)
            page.evaluate(OPEN_FIVE)
        return first, first_result(context, address)


def main(site: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/{address_of(WELCOME)}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [two_visits(browser.new_context(), address) for _ in range(3)]
    files = [path.read_bytes() for path in fetched if path.is_file()]
    size, packed = sum(map(len, files)), sum(len(gzip.compress(each, 6)) for each in files)
    for visit, seconds in zip(["First", "Return"], zip(*runs, strict=True), strict=True):
        middle = statistics.median(seconds)
        print(f"{visit} visit: median {middle:.1f} s, slowest {max(seconds):.1f} s")
    print(f"{len(files)} files, {size / 1e6:.0f} MB, or {packed / 1e6:.0f} MB compressed")


if __name__ == "__main__":
    main(sys.argv[1])
