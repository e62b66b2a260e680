"""A simulated marker, who does in the gradebook what a person would do in `course mark`."""

import random

from course_tools.assignments.questions import questions_of
from course_tools.course import Course
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.marking_tables import create_tables
from course_tools.gradebook.result import Why
from course_tools.gradebook.written_answers import Marking, WrittenAnswers

LEFT_UNMARKED = 3
COMMENT = "Simulated comment: the cost $J = \\frac{1}{2m} \\sum_i r_i^2$ is in squared units."


def mark_written_answers(course: Course, name: str) -> int:
    """Tick items at random, and leave a few answers for the reader. Returns how many are marked."""
    assignment, marked = assignment_of_class(course, name), 0
    results = class_results(course, assignment)
    students = [each for each in results if results[each].waits_for(Why.UNMARKED)][:-LEFT_UNMARKED]
    with course.gradebook() as gradebook:
        create_tables(gradebook)
        for question in (each for each in questions_of(assignment) if each.by_hand):
            answers = WrittenAnswers(gradebook, name, question, str, lambda _: [])
            items, after = answers.criteria(), ""
            while answer := answers.take("simulated", after, marked_too=True):
                after, rng = answer.id, random.Random(answer.student)
                if answer.waiting and answer.student in students:
                    met = [item.id for item in items if rng.random() < 0.75]
                    marking = Marking(met, comment=COMMENT * (len(met) < len(items)))
                    answers.save(
                        answer.id,
                        answer.version,
                        marking if items else Marking(typed=answers.out_of),
                    )
                    marked += 1
    return marked
