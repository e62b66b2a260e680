"""The hub's side. Called by deploy/jupyterhub_config.py, as root."""

import os
import pwd
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from traitlets.config import Config

from course_tools.nbgrader_setup import COURSE_ID, EXCHANGE_VARIABLE


def configure_hub(
    c: Config,
    teacher: str,
    course: str | Path,
    exchange: str | Path = "/srv/nbgrader/exchange",
    markers: Collection[str] = (),
) -> None:
    """`teacher` is the account that owns the folder `course`. `markers` may use its server."""
    try:
        account = pwd.getpwnam(teacher)
    except KeyError:
        # The hub would log any other error, and carry on without these settings.
        sys.exit(f"There is no account called {teacher!r}. Correct jupyterhub_config.py.")
    _make_exchange(Path(exchange), account)

    def choose_server(spawner: Any) -> None:
        role = ["--course", str(course)] if spawner.user.name == teacher else []
        spawner.cmd = [sys.executable, "-P", "-m", "course_tools.hub.server", *role]
        spawner.environment = {**spawner.environment, EXCHANGE_VARIABLE: str(exchange)}

    c.Spawner.pre_spawn_hook = choose_server
    c.Spawner.http_timeout = 120  # a whole class starts in the same minute
    scopes = [f"{scope}!user={teacher}" for scope in ("access:servers", "servers")]
    c.JupyterHub.load_roles.append({"name": "marker", "scopes": scopes, "users": list(markers)})


def _make_exchange(root: Path, teacher: pwd.struct_passwd) -> None:
    """nbgrader wants its root open to all. Whoever made the course's folder in it would get
    everyone's work, so that is made here, and cannot be moved away."""
    folder = root / COURSE_ID
    if folder.is_symlink() or (folder.exists() and folder.stat().st_uid != teacher.pw_uid):
        sys.exit(f"{folder} does not belong to {teacher.pw_name}. Move it away.")
    folder.mkdir(0o755, parents=True, exist_ok=True)
    os.chown(folder, teacher.pw_uid, teacher.pw_gid)
    root.chmod(0o1777)
