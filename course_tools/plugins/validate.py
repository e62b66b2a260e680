"""Gives `nbgrader validate` and the Validate buttons the answer that `course validate` gives.

nbgrader makes its `Validator` by name, with no setting for another, so two methods are replaced.
"""

import atexit
import html
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader.validator import Validator

from course_tools.errors import CourseError


def take_over_validate() -> None:
    Validator.validate = _for_the_dialog
    Validator.validate_and_print = _for_the_terminal


def _for_the_dialog(validator: Validator, filename: str) -> dict[str, Any]:
    from course_tools.grading.validation import (
        validate_notebook,  # here, as every command loads this
    )

    try:
        found = validate_notebook(Path(filename))
    except CourseError as error:
        return {"failed": [_entry(Path(filename).name, error.message)]}
    to_do = [each for each in found.exercises if not each.is_done]
    texts = [f"{each.state}.\n{each.message}".strip() for each in to_do]
    done = [f"{each.state}: {each.title}" for each in found.exercises if each.is_done]
    if not to_do:
        return {}
    texts[-1] += "\n\n" + "\n".join([found.summary, *done])
    return {"failed": [_entry(each.title, text) for each, text in zip(to_do, texts, strict=True)]}


def _entry(title: str, text: str) -> dict[str, str]:
    return {"source": title, "error": html.escape(text), "raw_error": text}


def _for_the_terminal(validator: Validator, filename: str) -> None:
    from course_tools.grading.validation import validate_notebook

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
