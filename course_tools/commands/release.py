"""`course release`"""

import click

from course_tools.course import Course
from course_tools.grading.pool import judges
from course_tools.grading.releasing import release_assignment


@click.command()
@click.argument("assignments", nargs=-1)
@click.option(
    "--drop-marks",
    is_flag=True,
    help="Discard the marks and comments entered on cells that source/ no longer has.",
)
def release(assignments: tuple[str, ...], drop_marks: bool) -> None:
    """Make the students' version of ASSIGNMENTS (by default, of all).

    Runs the model answers, and names any test that they fail. Then writes release/ and a zip for
    each assignment under handouts/, without solutions, hidden tests or marking notes.
    Marks already given are kept: after a correction, `course grade` regrades.

    \b
    Example:
      course release ps1_model_and_cost
    """
    course = Course.find()
    names = [course.assignment(typed) for typed in assignments] or course.assignments()
    with judges(1) as executor:
        for name in names:
            click.echo("\n".join(release_assignment(course, name, executor, drop_marks)))
