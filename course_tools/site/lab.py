"""The lab: a student's workspace in JupyterLite, with Python running in the browser."""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import quote

from jinja2 import Template
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

from course_lib.progress.places import LESSONS
from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.site.wheels import write_wheels
from course_tools.workspace.delivery import of_typing
from course_tools.workspace.jupyter import SETTINGS
from course_tools.workspace.notebooks import FILLED_IN, Notebook, as_text, is_filled_in, source_of

FOLDER = "lab"
FILES = Path(__file__).parent / "lab_files"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "ipyevents"]
KERNEL_WHEELS = ("piplite-", "ipykernel-", "pyodide_kernel-", "comm-")
# The kernel installs these one after another, unless it is told that they are there.
INSTALLED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
AUTOSAVE_SECONDS = 3


def address_of(name: str) -> str:
    """From the top of the site, the address that opens a file of the workspace."""
    return f"{FOLDER}/lab/index.html?path={quote(name)}"


def stamp_notebooks(workspace: Path) -> dict[str, dict[str, str]]:
    """Give each its version. Returns what notebooks.js must know of them, the first page first."""
    about = {}
    for name, path in sorted(files_in(workspace).items(), key=lambda each: LESSONS not in each[0]):
        if path.suffix == ".ipynb":
            notebook = json.loads(content := path.read_bytes())
            about[name] = {"version": of_typing(name, content)}
            notebook["metadata"]["course_site"] = about[name] | {"given": _typed_in(notebook)}
            path.write_text(as_text(notebook), encoding="utf-8")
            for cell in filter(is_filled_in, notebook["cells"]):
                about[name][FILLED_IN] = source_of(cell)
    return about


def _typed_in(notebook: Notebook) -> str:
    """As notebooks.js works it out, to tell whether a student has typed anything."""
    texts = [source_of(cell) for cell in notebook["cells"] if not is_filled_in(cell)]
    listed = json.dumps([t for t in texts if t.strip()], ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(hashlib.sha256(listed.encode()).digest()).decode()


def build_lab(workspace: Path, title: str, pyodide: Path | None, work: Path, site: Path) -> None:
    write_wheels(work / "pypi")
    notebooks = stamp_notebooks(workspace)
    installed = Path(sysconfig.get_path("data")) / "share/jupyter/labextensions"
    for name in EXTENSIONS:  # by name, or nbgrader's would come along
        shutil.copytree(installed / name, work / "chosen" / name)
    settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": _settings(title)}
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
    page, head = site / FOLDER / "lab/index.html", (FILES / "head.html").read_bytes()
    page.write_bytes(page.read_bytes().replace(b"<head>", head, 1))
    _start_python_early(site / FOLDER)


def _start_python_early(lab: Path) -> None:
    """head.html runs kernel.js, which is JupyterLite's worker with our python.js for Pyodide."""
    path, scripts = lab / "jupyter-lite.json", lab / "extensions" / KERNEL / "static"
    settings = json.loads(path.read_bytes())
    kernel = settings["jupyter-config-data"]["litePluginSettings"][f"{KERNEL}:kernel"]
    wheels = sorted([*lab.glob("pypi/*.whl"), *scripts.glob("pypi/*.whl")])
    names = {wheel: wheel.relative_to(lab).as_posix() for wheel in wheels}
    # The library's wheel has the kernel's start-up file.
    first = [wheel for wheel in wheels if wheel.name.startswith((*KERNEL_WHEELS, "course_lib-"))]
    rest = [wheel for wheel in wheels if wheel not in first and wheel.parent == lab / "pypi"]
    python = Template((FILES / "python.js.j2").read_text(encoding="utf-8")).render(
        pyodide=kernel.get("pyodideUrl", f"{PYODIDE_CDN_URL}/pyodide.mjs"),
        for_kernel=[names[wheel] for wheel in first],
        for_lessons=["matplotlib", *(names[wheel] for wheel in rest)],
    )
    (worker,) = scripts.glob("comlink.worker.*.js")
    imports = [worker.relative_to(lab).as_posix(), "python.js"]
    (lab / "python.js").write_text(python, encoding="utf-8")
    (lab / "kernel.js").write_text("".join(f'import "./{name}";\n' for name in imports))
    kernel["pyodideUrl"] = "./python.js"
    path.write_text(json.dumps(settings), encoding="utf-8")


def _settings(title: str) -> dict[str, object]:
    overrides = json.loads((SETTINGS / "labconfig/default_setting_overrides.json").read_bytes())
    documents = overrides.setdefault("@jupyterlab/docmanager-extension:plugin", {})
    documents["autosaveInterval"] = AUTOSAVE_SECONDS
    return {
        "appName": title,
        "exposeAppInBrowser": True,  # to your_work.js
        "showLoadingIndicator": True,
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],  # the layout, and not the files
        "settingsOverrides": overrides,
        "litePluginSettings": {f"{KERNEL}:kernel": {"loadPyodideOptions": {"packages": INSTALLED}}},
    }
