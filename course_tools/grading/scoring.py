"""The points for a test's ending: ours, and where stock nbgrader would give others.

nbgrader gives 0 for anything on standard error, and reads a plain number on the last line as the
mark. Neither is always what the test meant, so we go by how the model answers end as well.
"""

import math

from course_tools.assignments.assignment import Cell
from course_tools.gradebook.record import Doubt
from course_tools.sandbox.ending import Ending


def points_for(test: Cell, ending: Ending, model: Ending | None) -> float | None:
    """None if it failed. `model` is how the model answers end, where that is known."""
    if ending.failed or ending.complaint:
        return None
    number = ending.number
    if number is None or not _ends_on_credit(test, model if model and not model.failed else ending):
        return test.points
    if number > test.points or _is_full(test, number):
        return test.points
    return number if number > 0 else None


def scored_otherwise(test: Cell, ending: Ending, model: Ending | None) -> list[Doubt]:
    """If nbgrader would give an ordinary test other points, ours are only a suggestion."""
    ours = points_for(test, ending, model) or 0.0
    if test.is_checked or ending.failed or ending.complaint:
        return []
    if ours and ending.stderr.strip() and not (model and model.stderr.strip()):
        text = f"the test passed, but wrote to standard error: {ending.stderr.strip()[:500]}"
        cause = "A test passed with a warning, for which nbgrader would give 0"
        return [Doubt("stderr", test.key, text, cause=cause)]
    number = ending.number
    stock = number if number is not None and _is_read_as_credit(test, ending) else test.points
    if math.isclose(ours, stock):
        return []
    text = f"the test ends on the number {number:g}, for which nbgrader would give {stock:g}"
    cause = "A test ends on a number, which may or may not be meant as its mark"
    return [Doubt("last value", test.key, text, cause=cause)]


def _ends_on_credit(test: Cell, ending: Ending) -> bool:
    number = ending.number
    return number is not None and (_is_full(test, number) or _is_read_as_credit(test, ending))


def _is_read_as_credit(test: Cell, ending: Ending) -> bool:
    """By nbgrader, which cannot read NumPy's numbers."""
    return ending.number is not None and not ending.is_numpy and 0 <= ending.number <= test.points


def _is_full(test: Cell, number: float) -> bool:
    return math.isclose(number, test.points)  # as ten times 0.1 is
