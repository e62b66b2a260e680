"""Gives the warm parent the work that every run of an assignment's visible tests would repeat."""

import re

from course_lib.checker.reference import FILE_ENDING
from course_tools.assignments.assignment import Assignment
from course_tools.assignments.statements import imports_in, statements
from course_tools.sandbox import launch


def warm_up(assignment: Assignment, confined: bool) -> None:
    """It goes only by what students were given: the handout's imports and its exercises file."""
    if not launch.CAN_FORK:
        return
    parent = launch.warm_parent(confined)
    handout = (cell.released for cell in assignment.cells if cell.type == "code")
    code = [each for source in handout for each in statements(source) if each.kind == "import"]
    beside = {re.split(r"[./]", name)[0] for name in assignment.data | assignment.private}
    parent.preload(name for name, _ in imports_in(code) if name.partition(".")[0] not in beside)
    for name, path in assignment.data.items():
        if name.endswith(FILE_ENDING):
            parent.precompile(path)
