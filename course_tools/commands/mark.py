"""`course mark`"""

import click

from course_tools.course import Course
from course_tools.marking.desk import Desk
from course_tools.marking.server import serve


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("assignment")
@click.option(
    "--unconfined",
    is_flag=True,
    help="As for `course grade`, when you choose or place a file on the page.",
)
@click.argument("flags", nargs=-1, type=click.UNPROCESSED, metavar="[JUPYTER FLAGS]")
def mark(assignment: str, unconfined: bool, flags: tuple[str, ...]) -> None:
    """Mark written answers, and settle all that needs a person, in the browser.

    Each mark goes into the gradebook as you go on to the next answer. Several people can mark
    at once. The page works offline.

    \b
    Example:
      course mark ps1_model_and_cost
      course mark ps1_model_and_cost --no-browser --port 8890
    """
    course = Course.find()
    desk = Desk(course, course.assignment(assignment), unconfined)
    click.echo("Starting the marking page. To stop it, press Ctrl+C here twice.")
    serve(desk, list(flags))
