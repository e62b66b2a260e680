"""Fixtures for tests in a real browser: a Chromium page, and JupyterLab on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import pytest
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import expect, sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
PATIENCE = 90  # seconds; only a failing test waits this long


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = "no Chromium or Chrome on PATH"
        if os.environ.get("COURSE_REQUIRE_BROWSER"):
            pytest.fail(f"{reason}, and COURSE_REQUIRE_BROWSER is set")
        pytest.skip(reason)
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A fresh page with no cookies or storage."""
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(PATIENCE * 1000)
    yield context.new_page()
    context.close()


@dataclass(frozen=True)
class Lab:
    address: str
    token: str

    def url(self, path="lab"):
        """The address of a page, such as "lab/tree/a.ipynb" or "formgrader", with the token."""
        return f"{self.address}{path}?token={self.token}"


def listening_at(runtime):
    """A server writes its address down a little before it takes connections."""
    for server in list_running_servers(runtime):
        with suppress(OSError), socket.create_connection(("127.0.0.1", server["port"])):
            return server["url"]
    return None


@pytest.fixture
def start_lab(browser, tmp_path_factory):
    """`start_lab(folder)` starts JupyterLab in that folder and returns its `Lab`.

    `command` replaces `python -m jupyterlab` with another command that takes JupyterLab's flags;
    `env` adds environment variables. The user's own Jupyter settings are neither read nor written.
    """
    servers = []

    def start(folder, command=(sys.executable, "-m", "jupyterlab"), env=None):
        home = tmp_path_factory.mktemp("jupyter")
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        private = {name: str(home / name) for name in folders}
        # A slow test must not meet a save that it did not ask for.
        saving = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/docmanager-extension"
        saving.mkdir(parents=True)
        (saving / "plugin.jupyterlab-settings").write_text('{"autosave": false}')
        token = secrets.token_hex(16)
        flags = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--IdentityProvider.token={token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
        ]
        log = home / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [*map(str, command), *flags],
                cwd=folder,
                env=os.environ | private | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        servers.append(server)
        deadline = time.monotonic() + PATIENCE
        while not (address := listening_at(private["JUPYTER_RUNTIME_DIR"])):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"JupyterLab did not start:\n{log.read_text()}")
            time.sleep(0.1)
        return Lab(address, token)

    yield start
    for server in servers:
        server.terminate()
        try:
            server.wait(timeout=30)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()
