"""`course new`"""

import json

import click

from course_tools.assignments.starter import write_starter
from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.workspace.notebooks import as_text


@click.command()
@click.argument("name")
@click.option(
    "--after",
    metavar="LESSON",
    type=click.IntRange(0),
    help="The number of the lesson that it follows in the syllabus. Without this, it comes last.",
)
def new(name: str, after: int | None) -> None:
    """Write a small working assignment into source/NAME/, for you to change.

    It has one exercise with plain tests, one with the checker's hints and named mistakes, and one
    written question.

    \b
    Example:
      course new hw1_interest --after 3
    """
    course = Course.find()
    for path in write_starter(course, name):
        if path.suffix == ".ipynb" and after is not None:
            notebook = json.loads(path.read_bytes())
            notebook["metadata"].setdefault("course", {})["after_lesson"] = after
            write_whole(path, as_text(notebook))
        click.echo(f"Wrote {path.relative_to(course.root)}")
    click.echo(f"Edit them in `jupyter lab`, then: course release {name}")
