"""Finds the student's own line in a traceback."""

import linecache
import sysconfig
import traceback
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from course_lib.checker.reference import FILE_ENDING

_PACKAGES = Path(__file__).parents[2]
_NOT_THE_STUDENTS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(traceback.__file__).parent),  # a zip file, in a browser
    *("<frozen ", "<tripwire>"),
    str(_PACKAGES / "course_lib"),
    str(_PACKAGES / "course_tools"),
)


class StudentLine(NamedTuple):
    function: str  # empty at the top level of a cell
    number: int  # the function's `def` line, or the cell's first, is 1
    text: str

    def __str__(self) -> str:
        return f"line {self.number} of {self.function or 'the cell'}: {self.text}"


def is_students(code: CodeType, names: dict[str, Any]) -> bool:
    """Whether code, which runs with these global names, is the student's own."""
    file = code.co_filename
    is_exercises_file = file.endswith(FILE_ENDING) and "EXERCISES" in names
    return not (is_exercises_file or file.startswith(_NOT_THE_STUDENTS))


def arose_elsewhere(error: BaseException) -> bool:
    """In the course's code, as when it takes a result apart. NumPy only does as it is told."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    frames = [f for f in frames if not f.f_globals.get("__name__", "").startswith("numpy")]
    if getattr(error, "student_line", None) or not frames:
        return False
    return not is_students(frames[-1].f_code, frames[-1].f_globals)


def student_line(error: BaseException) -> StudentLine | None:
    """The last of the student's own lines that the error passed through."""
    if known := getattr(error, "student_line", None):  # the error came from another process
        return known
    found, name, first = None, "", 1
    for frame, number in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if not is_students(code, frame.f_globals):
            continue
        if not code.co_name.startswith("<"):  # a comprehension counts as the function around it
            name, first = code.co_name, code.co_firstlineno
        if text := linecache.getline(code.co_filename, number).strip():
            found = StudentLine(name, number - first + 1, text)
    return found
