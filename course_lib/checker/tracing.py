"""Finds the student's own line in a traceback."""

import linecache
import sysconfig
import traceback
from pathlib import Path

_PACKAGES = Path(__file__).parents[2]
_NOT_THE_STUDENTS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(_PACKAGES / "course_lib"),
    str(_PACKAGES / "course_tools"),
)


def student_line(error: BaseException) -> str:
    """Such as "line 3 of compute_cost: total = total / 0"; empty if no line is the student's."""
    if known := getattr(error, "student_line", ""):  # the error came from another process
        return str(known)
    found, name, first = "", "the cell", 1
    for frame, number in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if code.co_filename.startswith(_NOT_THE_STUDENTS):
            continue
        if not code.co_name.startswith("<"):  # a comprehension counts as the function around it
            name, first = code.co_name, code.co_firstlineno
        if text := linecache.getline(code.co_filename, number).strip():
            found = f"line {number - first + 1} of {name}: {text}"
    return found
