"""Remembers which code earned each verdict, and shows a student where they stand."""

from course_lib.progress.page import show_progress

__all__ = ["show_progress"]
