"""Finds the exercises in course_lib/exercises/."""

import importlib
import pkgutil
from functools import cache

import course_lib.exercises
from course_lib.checker.exercise import Exercise


@cache
def all_exercises() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for entry in pkgutil.iter_modules(course_lib.exercises.__path__):
        module = importlib.import_module(f"course_lib.exercises.{entry.name}")
        for exercise in module.EXERCISES:
            if exercise.name in found:
                raise ValueError(f"{module.__name__} has a second exercise called {exercise.name}")
            found[exercise.name] = exercise
    return found
