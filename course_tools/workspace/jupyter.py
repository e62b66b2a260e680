"""Starts JupyterLab for a student."""

import os
import sysconfig
from pathlib import Path

# Opens the welcome page, allows root, and turns off nbgrader's pages for instructors.
SETTINGS = Path(__file__).parent / "jupyter_settings"


def run_jupyterlab(workspace: Path, flags: list[str]) -> None:
    """Serve the workspace until the user stops JupyterLab."""
    _put_first("JUPYTER_CONFIG_PATH", str(SETTINGS))
    _put_first("PATH", sysconfig.get_path("scripts"))  # the environment may not be activated
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not one installed earlier
    os.chdir(workspace)

    from jupyterlab.labapp import LabApp  # after the above, as Jupyter reads it on import

    LabApp.launch_instance([f"--ServerApp.root_dir={workspace}", *flags])


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
