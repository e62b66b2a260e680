"""The lab: a student's workspace in JupyterLite, with Python running in the browser."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import quote

from course_lib.progress.places import LESSONS
from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.site.wheels import write_wheels
from course_tools.workspace.delivery import of_typing
from course_tools.workspace.jupyter import SETTINGS
from course_tools.workspace.notebooks import FILLED_IN, as_text, is_filled_in, source_of

FOLDER = "lab"
FILES = Path(__file__).parent / "lab_files"
EXTENSIONS = [
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "ipyevents",
]
# Named at the start, these download side by side. The kernel would fetch them one after another.
PYODIDE_PACKAGES = ["matplotlib", "micropip", "ipython"]
AUTOSAVE_SECONDS = 3
# your_work.js opens what the address asks for, once corrections are in. JupyterLite must not.
HEAD = """<head>
<script>window.askedFor = location.search; history.replaceState(null, "", "?")</script>
<script src="../../_static/untranslated.js"></script>
<script type="module" src="../your_work.js"></script>"""


def address_of(name: str) -> str:
    """From the top of the site, the address that opens a file of the workspace."""
    return f"{FOLDER}/lab/index.html?path={quote(name)}"


def stamp_notebooks(workspace: Path) -> dict[str, dict[str, str]]:
    """Give each its version. Returns what notebooks.js must know of them, the first page first."""
    about = {}
    for name, path in sorted(files_in(workspace).items(), key=lambda each: LESSONS not in each[0]):
        if path.suffix == ".ipynb":
            notebook = json.loads(content := path.read_bytes())
            notebook["metadata"]["course_site"] = {"version": of_typing(name, content)}
            path.write_text(as_text(notebook), encoding="utf-8")
            about[name] = notebook["metadata"]["course_site"]
            for cell in filter(is_filled_in, notebook["cells"]):
                about[name][FILLED_IN] = source_of(cell)
    return about


def build_lab(workspace: Path, title: str, pyodide: Path | None, work: Path, site: Path) -> None:
    wheels, notebooks = write_wheels(work / "pypi"), stamp_notebooks(workspace)
    installed = Path(sysconfig.get_path("data")) / "share/jupyter/labextensions"
    for name in EXTENSIONS:  # by name, or nbgrader's would come along
        shutil.copytree(installed / name, work / "chosen" / name)
    settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": _settings(title, wheels)}
    (work / "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")

    command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps"]
    command += ["--no-unused-shared-packages", "--ignore-sys-prefix", "--no-libarchive"]
    command += [f"--contents={workspace}", f"--output-dir={site / FOLDER}"]
    command += [f"--FederatedExtensionAddon.extra_labextensions_path={work / 'chosen'}"]
    command += [f"--pyodide={pyodide.resolve()}"] if pyodide else []
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CourseError(f"JupyterLite could not build the lab:\n{done.stderr[-2000:]}")

    for script in FILES.glob("*.js"):
        shutil.copy(script, site / FOLDER)
    (site / FOLDER / "notebooks.json").write_text(json.dumps(notebooks), encoding="utf-8")
    page = site / FOLDER / "lab/index.html"
    page.write_text(page.read_text(encoding="utf-8").replace("<head>", HEAD, 1), encoding="utf-8")


def _settings(title: str, wheels: list[Path]) -> dict[str, object]:
    overrides = json.loads((SETTINGS / "labconfig/default_setting_overrides.json").read_bytes())
    documents = overrides.setdefault("@jupyterlab/docmanager-extension:plugin", {})
    documents["autosaveInterval"] = AUTOSAVE_SECONDS
    # The kernel resolves these addresses from its own script, four folders down.
    packages = [*PYODIDE_PACKAGES, *(f"../../../../pypi/{wheel.name}" for wheel in wheels)]
    return {
        "appName": title,
        "exposeAppInBrowser": True,  # to your_work.js
        "showLoadingIndicator": True,
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],  # the layout, and not the files
        "settingsOverrides": overrides,
        "litePluginSettings": {
            "@jupyterlite/pyodide-kernel-extension:kernel": {
                "loadPyodideOptions": {"packages": packages}
            }
        },
    }
