"""`course release`"""

import click

from course_tools.assignments.handout import write_handout, write_release
from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.gradebook.cells import register
from course_tools.gradebook.editions import refuse_other_edition


@click.command()
@click.argument("assignments", nargs=-1)
@click.option(
    "--drop-marks",
    is_flag=True,
    help="Discard the marks and comments entered on cells that source/ no longer has.",
)
def release(assignments: tuple[str, ...], drop_marks: bool) -> None:
    """Make the students' version of ASSIGNMENTS (by default, of all).

    Writes release/ and a zip for each assignment under handouts/, without solutions, hidden tests
    or marking notes. Marks already given are kept: after a correction, `course grade` regrades.

    \b
    Example:
      course release ps1_model_and_cost
    """
    course = Course.find()
    for assignment in [course.assignment(typed) for typed in assignments] or course.assignments():
        with course.lock():
            refuse_other_edition(course, load_assignment(course, assignment))
            register(course, assignment, drop_marks)
        written = [write_release(course, assignment), write_handout(course, assignment)]
        folder, handout = (path.relative_to(course.root) for path in written)
        click.echo(f"Wrote {folder} and {handout}")
