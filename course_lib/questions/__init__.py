"""Questions that draw fresh numbers each time, for warm-ups, practice and quizzes."""

from course_lib.questions.question import Question, QuestionError, several, the_others

__all__ = ["Question", "QuestionError", "several", "the_others"]
