"""Finds exercises: first those of the assignment in the working folder, then the lessons'."""

import importlib
import os
import pkgutil
import sys
from collections import ChainMap
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, ModuleType

from course_lib.checker.exercise import Exercise
from course_lib.checker.reference import (
    FILE_ENDING,
    LESSONS_PACKAGE,
    guard_exercises_file,
    library_function,
)

Folder = str | os.PathLike[str]


class UnknownExercise(LookupError):
    """A notebook asked for an exercise that cannot be found, or whose file cannot be loaded."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the checker's frames."""
        return str(self).splitlines()


def all_exercises(folder: Folder = ".") -> Mapping[str, Exercise]:
    """What a notebook in `folder` can ask for. Of two with one name, the folder's own wins."""
    return ChainMap(exercises_in(folder), lesson_exercises())


def exercise_called(name: str) -> Exercise | None:
    """As `all_exercises().get`, without loading the lessons' for an assignment's own."""
    return exercises_in(".").get(name) or lesson_exercises().get(name)


def exercises_in(folder: Folder) -> dict[str, Exercise]:
    """The exercises of a folder's `*_exercises.py` files, as they are now. This runs the files."""
    modules = []
    for path in _files_in(folder):
        about = os.stat(path)
        if module := _load(path, (about.st_mtime_ns, about.st_ctime_ns, about.st_size)):
            # A test cell that imports from the file gets this same module, under either name.
            guard_exercises_file(sys.modules.get(module.__name__))
            sys.modules[module.__name__] = module
            sys.modules[f"{LESSONS_PACKAGE}.{os.path.basename(os.path.dirname(path))}"] = module
            modules.append(module)
    return _by_name(modules)


@cache
def lesson_exercises() -> dict[str, Exercise]:
    entries = pkgutil.iter_modules(importlib.import_module(LESSONS_PACKAGE).__path__)
    return _by_name(importlib.import_module(f"{LESSONS_PACKAGE}.{each.name}") for each in entries)


def off_limits(name: str, exercise: Exercise | None) -> tuple[str, ...]:
    """The library functions that an answer called `name` may not call, as paths in course_lib."""
    own = (name,) if library_function(name) else ()
    return (*own, *(exercise.off_limits if exercise else ()))


def missing_file(name: str) -> str:
    """The exercises file that a notebook here needs for `name`, if that file is not here."""
    for notebook in sorted(Path().glob("*.ipynb")):
        start = notebook.stem.partition("_")[0]
        is_here = any(Path(path).name.startswith(start) for path in _files_in("."))
        if not is_here and f'require(\\"{name}\\"'.encode() in notebook.read_bytes():
            return start + FILE_ENDING
    return ""


def _files_in(folder: Folder) -> list[str]:
    try:
        place = os.path.abspath(folder)
        names = os.listdir(place)
    except OSError:  # the working folder was deleted; the lessons' exercises still work
        return []
    wanted = (name for name in names if name.endswith(FILE_ENDING) and not name.startswith("."))
    return [path for name in sorted(wanted) if os.path.isfile(path := os.path.join(place, name))]


@lru_cache(maxsize=32)
def _load(path: str, version: tuple[int, ...]) -> ModuleType | None:
    """From the text, since an import would leave __pycache__ and could miss a quick edit."""
    file = Path(path)
    module = ModuleType(file.stem)
    module.__file__ = path
    try:
        text = file.read_bytes()
        if b"EXERCISES" not in text:  # a student's own file, which only has a name of this form
            return None
        guard_exercises_file(sys.modules.get(file.stem))
        sys.modules[file.stem] = module
        exec(_from_file(compiled(text), path), vars(module))
        if not all(isinstance(each, Exercise) for each in module.EXERCISES):
            raise TypeError("EXERCISES must be a list of Exercise objects")
    except Exception as error:
        sys.modules.pop(file.stem, None)
        raise UnknownExercise(
            f"{file.name} could not be loaded ({type(error).__name__}: {error}).\n"
            "If you changed it by accident, delete it, and get it again from the assignment's "
            "handout or by running `course lab`."
        ) from None
    guard_exercises_file(module)
    return module


@lru_cache(maxsize=32)
def compiled(text: bytes) -> CodeType:
    """An exercises file's code. A grader calls this once, before it forks for each student."""
    return compile(text, "the file", "exec")


def _from_file(code: CodeType, path: str) -> CodeType:
    parts = (_from_file(c, path) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=path, co_consts=tuple(parts))


def _by_name(modules: Iterable[ModuleType]) -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in modules:
        for exercise in module.EXERCISES:
            if exercise.name in found:
                raise UnknownExercise(
                    f"{module.__file__} has a second exercise called {exercise.name}."
                )
            found[exercise.name] = exercise
    return found
