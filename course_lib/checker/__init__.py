"""Checks an exercise's answer, and names the mistake when it is certain what the mistake is."""

from course_lib.checker.exercise import Case, Exercise, Mistake, solved
from course_lib.checker.verdict import CheckFailed, check, hint, require

__all__ = ["Case", "CheckFailed", "Exercise", "Mistake", "check", "hint", "require", "solved"]
