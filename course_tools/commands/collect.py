"""`course collect`"""

from collections import Counter
from pathlib import Path

import click

from course_tools.commands.listing import echo_list
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.lms.importing import OLDER, REPLACED, collect_download


@click.command()
@click.argument("assignment")
@click.argument("download", type=click.Path(path_type=Path))
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    help="Canvas's exported gradebook, or Moodle's grading worksheet for this assignment. "
    "Plain folders can do without.",
)
def collect(assignment: str, download: Path, roster: Path | None) -> None:
    """Put the work in an LMS's DOWNLOAD into submitted/.

    DOWNLOAD is Canvas's or Moodle's zip of all submissions, or a zip or folder that holds one
    folder for each student. Collecting again is safe: the newest work is the one that is graded,
    and other versions are kept under collected/.

    \b
    Example:
      course collect ps1_model_and_cost submissions.zip --roster roster.csv
    """
    course = Course.find()
    assignment = course.assignment(assignment)
    if not download.exists():
        raise CourseError(f"There is no file or folder {download}. Check its name and try again.")
    result = collect_download(course, assignment, download, roster)
    collection, label = result.collection, result.collection.label

    counts = ", ".join(f"{n} {outcome}" for outcome, n in Counter(result.outcomes.values()).items())
    layouts = " and ".join(lms.name for lms in result.systems)
    click.echo(f"Collected {len(result.outcomes)} hand-in(s) from {layouts}: {counts}.")
    versions = f"collected/{assignment}/versions/"
    for heading, outcome in [
        (f"Replaced by newer work; the earlier version is in {versions}", REPLACED),
        (f"Older than the work collected before, so only kept in {versions}", OLDER),
    ]:
        echo_list(
            heading, [(label(s), "") for s, each in result.outcomes.items() if each == outcome]
        )
    echo_list("Late", [(label(student), "") for student in collection.late])
    if collection.late and result.due is None:
        click.echo(
            "  There is no due date, so no penalty. For one, set the date and collect again:\n"
            f'  nbgrader db assignment add {assignment} --duedate "YYYY-MM-DD 23:59 UTC"'
        )
    elif collection.late:
        for advice in filter(None, (lms.late_advice for lms in result.systems)):
            click.echo(f"  {advice}")
    echo_list("Missing", [(label(student), "") for student in collection.missing])
    echo_list("Not placed", collection.unplaced.items())
    echo_list("Worth a look", [(label(student), note) for student, note in result.notes])
    click.echo(f"\nNext: course grade {assignment}")
