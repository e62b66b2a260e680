"""Remembers how each check ended, and shows a student where they are in the course."""

from course_lib.progress.page import show_progress

__all__ = ["show_progress"]
