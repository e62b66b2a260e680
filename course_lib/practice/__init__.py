"""Questions to answer from memory: a few before each lesson, and as many more as you like."""

from course_lib.practice.start import practice, warm_up

__all__ = ["practice", "warm_up"]
