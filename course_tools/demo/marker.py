"""A simulated marker, who does in the gradebook what a person would do in `course mark`."""

import random
from datetime import timedelta

from course_tools.course import Course
from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Book
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.result import Why

MARKER = "a simulated marker"
LEFT_UNMARKED = 3
COMMENT = "Simulated comment: the cost $J = \\frac{1}{2m} \\sum_i r_i^2$ is in squared units."


def mark_written_answers(course: Course, name: str) -> int:
    """Tick items at random, and leave a few answers for the reader. Returns how many are marked."""
    book, marked = Book(course, assignment_of_class(course, name)), 0
    results = book.results(course.students(name))
    students = [each for each in results if results[each].waits_for(Why.UNMARKED)][:-LEFT_UNMARKED]
    for student in students:
        for cell in [wait.cell for wait in results[student].waiting if wait.why == Why.UNMARKED]:
            with book.step([student], MARKER) as step:
                items, rng = step.terms.criteria[cell].now, random.Random(student)
                met = [item.id for item in items if rng.random() < 0.75]
                typed = None if items else book.asked.points[cell]
                by_hand.give_mark(step, student, cell, by_hand.ticked(step, cell, met, typed))
                if len(met) < len(items):
                    by_hand.give_comment(step, student, cell, COMMENT)
            marked += 1
    return marked


def say_how_late(course: Course, name: str, student: str, late_by: timedelta) -> None:
    with Book(course, assignment_of_class(course, name)).step([student], MARKER) as step:
        by_hand.say_how_late(step, student, late_by)
