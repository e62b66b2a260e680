"""Questions that draw fresh numbers each time, for warm-ups, practice and quizzes."""

from course_lib.questions.faults import Line, faulty_line, faulty_step
from course_lib.questions.question import Question, QuestionError, several, the_others

__all__ = [
    "Line",
    "Question",
    "QuestionError",
    "faulty_line",
    "faulty_step",
    "several",
    "the_others",
]
