"""`course new`"""

import click

from course_tools.assignments.starter import write_starter
from course_tools.course import Course


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Write a small working assignment into source/NAME/, for you to change.

    It has one exercise with plain tests, one with the checker's hints and named mistakes, and one
    written question.

    \b
    Example:
      course new ps5_interest
    """
    course = Course.find()
    for path in write_starter(course, name):
        click.echo(f"Wrote {path.relative_to(course.root)}")
    click.echo(f"Edit them in `jupyter lab`, then: course release {name}")
