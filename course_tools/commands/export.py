"""`course export`"""

from pathlib import Path

import click

from course_tools.commands.listing import echo_list
from course_tools.course import Course
from course_tools.lms.exporting import export_marks


@click.command()
@click.argument("assignment")
@click.option(
    "--into",
    "sheet",
    required=True,
    type=click.Path(path_type=Path),
    help="The LMS's sheet of marks, freshly downloaded, or a list of students. It is not changed.",
)
@click.option(
    "--output", required=True, type=click.Path(path_type=Path), help="The sheet to upload."
)
@click.option("--column", help="The title of the column for the marks, if it is not recognised.")
def export(assignment: str, sheet: Path, output: Path, column: str | None) -> None:
    """Fill the marks for ASSIGNMENT into the LMS's own sheet.

    Work that is absent, unreadable or not yet fully marked gets no mark, and is listed.

    \b
    Example:
      course export ps1_model_and_cost --into roster.csv --output marks.csv
    """
    course = Course.find()
    result = export_marks(course, course.assignment(assignment), sheet, output, column)

    click.echo(f"Wrote {len(result.marks)} mark(s) to {output}, column {result.column.title!r}.")
    ours, theirs = result.course_maximum, result.column.maximum
    if theirs is None:
        click.echo(f"The sheet gives no maximum, so the marks are out of {ours:g}.")
    elif ours and theirs != ours:
        click.echo(f"Marks are scaled from a maximum of {ours:g} to the sheet's {theirs:g}.")
    echo_list("Left blank", result.blank.items())
    echo_list("Handed in, but not in the sheet", result.not_in_sheet.items())
    echo_list("Worth a look", result.notes)
