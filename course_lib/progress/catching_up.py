"""Lets a student start at an exercise in a new kernel, as a link in the progress table invites.

If an exercise's cell is run before any cell above it, the saved ones there that define
something are run first, out of sight. kernel_startup.py sets this up in each of the lab's kernels.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from course_lib.progress.bindings import DEFINED, bindings_in
from course_lib.progress.live import caught_up, workspace_here
from course_lib.progress.saved import CHECK

HINT = re.compile(r"""^hint\(\s*["'](\w+)""", re.M)
ON_THE_WAY = {"show_progress", "practice"}  # the welcome page has these above its own exercise


def catch_up(shell: Any, cell: str) -> bool:
    """`cell` is about to run. Returns whether it is an exercise's, after which this is done."""
    asked = {name for name, _ in CHECK.findall(cell)} | set(HINT.findall(cell))
    defined = set(DEFINED.findall(cell))
    if not (asked or defined) or not workspace_here():
        return False
    # The website's kernel is not told its notebook's name.
    own = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    paths = [own] if own.is_file() else sorted(Path().glob("*.ipynb"))
    found = [above for path in paths if (above := _cells_above(path, asked, defined))]
    has_run = shell.user_ns.keys() - ON_THE_WAY
    if not found or any(has_run & bindings_in(source).keys() for source in found[0]):
        return bool(found)
    # Of two copies, it must not run the other's answers.
    shared = [source for source in found[0] if all(source in above for above in found)]
    for source in shared:
        if bindings_in(source):
            caught_up.append(source)
            _run_quietly(shell, source)
    if caught_up:
        print("The kernel was new, so the cells above were run first, as you last saved them.")
    return True


def _cells_above(path: Path, asked: set[str], defined: set[str]) -> list[str]:
    """The code above the exercise's answer or, if that is not the cell to run, above its check."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        cells = json.loads(path.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        for end, source in enumerate(code):
            if (asked | defined) & {name for name, _ in CHECK.findall(source)}:
                return [each for each in code[:end] if not defined & set(DEFINED.findall(each))]
    return []


def _run_quietly(shell: Any, source: str) -> None:
    """A cell that fails is passed over. The student will meet it if the exercise needs it."""
    with capture_output():
        with suppress(Exception, SystemExit):
            python = shell.transform_cell(source)
            exec(compile(python, shell.compile.cache(python), "exec"), shell.user_ns)
        shell.events.trigger("post_execute")  # closes its figures
