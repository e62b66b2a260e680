"""Starts JupyterLab for a student."""

import itertools
import os
import re
import sysconfig
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

from course_lib.progress.places import KERNEL_STARTUP, WELCOME
from course_tools.errors import CourseError
from course_tools.workspace.notebooks import newest_copy

# They allow root, hook in stills.py and turn off the instructor's pages.
SETTINGS = Path(__file__).parent / "jupyter_settings"


def folder_and_flags(arguments: tuple[str, ...]) -> tuple[str, list[str]]:
    """Tell the workspace's name from JupyterLab's flags and their values, in any order."""
    switches = {f"--{name}" for name in [*LabApp.flags, *serverapp.flags]}
    folders: list[str] = []
    flags: list[str] = []
    for previous, argument in itertools.pairwise(["", *arguments]):
        is_value = previous.startswith("-") and "=" not in previous and previous not in switches
        (flags if argument.startswith("-") or is_value else folders).append(argument)
    if len(folders) > 1 or any(re.match(r"--\S*(notebook|root)[-_]dir", flag) for flag in flags):
        raise CourseError('Name one folder, with no flag before it, as in `course lab "my work"`.')
    return folders[0] if folders else "workspace", flags


def run_jupyterlab(workspace: Path, flags: list[str]) -> None:
    """Serve the workspace until the user stops JupyterLab."""
    use_settings(SETTINGS)
    os.chdir(workspace)
    welcome = newest_copy(workspace / WELCOME)
    if welcome.is_file() and not any("default_url" in flag for flag in flags):
        page = welcome.relative_to(workspace).as_posix()
        flags = [f"--LabApp.default_url=/lab/tree/{page}", *flags]
    LabApp.launch_instance([f"--ServerApp.root_dir={workspace}", *flags])


def use_settings(*folders: Path) -> None:
    """For a Jupyter that this process starts. The first folder has the last word."""
    _put_first("JUPYTER_CONFIG_PATH", os.pathsep.join(map(str, folders)))
    _put_first("PATH", sysconfig.get_path("scripts"))  # the environment may not be activated
    os.environ["PYTHONSTARTUP"] = str(KERNEL_STARTUP)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not one installed earlier


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
