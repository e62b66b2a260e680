"""Checks an exercise's answer, and says what is wrong with it as far as that is certain."""

from course_lib.checker.exercise import Case, Exercise, Mistake, solved
from course_lib.checker.running import marking
from course_lib.checker.verdict import CheckFailed, check, hint, require

__all__ = [
    "Case",
    "CheckFailed",
    "Exercise",
    "Mistake",
    "check",
    "hint",
    "marking",
    "require",
    "solved",
]
