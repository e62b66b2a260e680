"""A simulated marker, who does in the gradebook what a person would do in Formgrader."""

from course_tools.course import Course
from course_tools.gradebook.by_hand import enter_mark
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.reading import class_results
from course_tools.gradebook.result import Why

LEFT_UNMARKED = 3
COMMENT = "Simulated comment: the cost $J = \\frac{1}{2m} \\sum_i r_i^2$ is in squared units."


def mark_written_answers(course: Course, name: str) -> int:
    """Mark all but a few, so that the report has some to point out. Returns how many."""
    assignment = assignment_of_class(course, name)
    points = {cell.key: cell.points for cell in assignment.cells}
    to_mark = [
        (student, wait.cell)
        for student, result in class_results(course, assignment).items()
        for wait in result.waiting
        if wait.why == Why.UNMARKED
    ][:-LEFT_UNMARKED]
    with course.gradebook() as gradebook:
        for number, (student, cell) in enumerate(to_mark):
            lost = number % 3 == 0
            mark = max(0, points[cell] - lost)
            enter_mark(gradebook, assignment, student, cell, mark, COMMENT if lost else None)
    return len(to_mark)
