"""Notes a check's verdict, with the code that the kernel ran for it."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from course_lib.progress.bindings import Bindings, bindings_in, code_behind
from course_lib.progress.checks import check_of
from course_lib.progress.places import workspace_around
from course_lib.progress.record import Verdict, add_verdicts
from course_lib.progress.saved import STAMP

caught_up: list[str] = []  # cells that catching_up.py ran, which IPython's history does not have
_bindings_in = lru_cache(maxsize=1024)(bindings_in)


def workspace_here() -> Path | None:
    with suppress(OSError):  # the working folder was deleted
        return workspace_around(Path.cwd())
    return None


def remember(
    name: str,
    parts: Iterable[str],
    outcome: str,
    judged: Iterable[str],
    variables: Mapping[str, Any],
    definitions: Bindings | None = None,
) -> None:
    """Note a verdict, if this is a workspace. `judged` names the `variables` that it is about.

    `definitions` are those that the functions really have: a cell may have stopped above its own.
    """
    if (workspace := workspace_here()) is None:
        return
    bindings: Bindings = {}
    for cell in [*caught_up, *variables.get("In", ())]:
        bindings |= _bindings_in(str(cell))
    code, here = code_behind(judged, bindings | (definitions or {})), Path.cwd()
    verdict = Verdict(name, list(parts), outcome, code, check_of(here, name), here.name)
    add_verdicts(workspace, [verdict])

    # An empty output carries it too, so that it travels with the notebook.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and hasattr(shell, "kernel"):
        shell.display_pub.publish({"text/plain": ""}, {STAMP: list(verdict)})
