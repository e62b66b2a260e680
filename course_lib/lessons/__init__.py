"""What a lesson's page needs, besides the maths, the pictures and the checker."""

from course_lib.lessons.fallback import mine_or_library
from course_lib.lessons.page import start_lesson
from course_lib.lessons.program import check_program

__all__ = ["check_program", "mine_or_library", "start_lesson"]
