"""Gives `nbgrader validate` and the Validate buttons the answer that `course validate` gives.

nbgrader makes its `Validator` by name, with no setting for another, so its methods are replaced.
As a Jupyter server extension, this module replaces them before the first request.
"""

import asyncio
import atexit
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.validate_assignment.handlers import ValidateAssignmentHandler
from nbgrader.validator import Validator
from tornado import web

from course_tools.errors import CourseError


def take_over_validate() -> None:
    Validator.validate = _for_the_dialog
    Validator.validate_and_print = _for_the_terminal
    ValidateAssignmentHandler.post = _answer_the_button


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: object) -> None:
    take_over_validate()


@web.authenticated
async def _answer_the_button(handler: ValidateAssignmentHandler) -> None:
    """nbgrader's own answer holds up the whole server, and so every save, until it is ready."""
    in_toolbar = handler.get_argument("path", None)
    path = in_toolbar or handler.get_json_body()["path"]
    answer = await asyncio.to_thread(handler.validate_notebook, path)
    if answer["success"] and answer["value"].get("is_done") and not in_toolbar:
        answer["value"] = {}  # only for this does a hub's Assignment List turn its button green
    handler.finish(json.dumps(answer))


def _for_the_dialog(validator: Validator, filename: str) -> dict[str, Any]:
    """In a process of its own, since judging changes its process's folder and streams."""
    command = [sys.executable, "-P", "-m", "course_tools.plugins.validate_dialog", filename]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return json.loads(done.stdout.splitlines()[-1])


def _for_the_terminal(validator: Validator, filename: str) -> None:
    from course_tools.grading.validation import validate_notebook  # every command loads this module

    try:
        found = validate_notebook(Path(filename))
        passed, text = found.passed, str(found)
    except CourseError as error:
        passed, text = False, error.message
    print(f"{filename}\n{text}", file=validator.stream)
    if passed:
        print("Success! Your notebook passes all the tests.", file=validator.stream)
    else:
        _fail_at_exit()


@cache
def _fail_at_exit() -> None:
    """nbgrader goes on to its other notebooks, and would then end with status 0."""
    atexit.register(lambda: (sys.stdout.flush(), os._exit(1)))
