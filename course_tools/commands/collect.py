"""`course collect`"""

from collections import Counter
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import click

from course_tools.commands.listing import echo_list
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.lms.importing import collect_download
from course_tools.lms.replacing import OLDER, REPLACED


@click.command()
@click.argument("assignment")
@click.argument("download", type=click.Path(path_type=Path))
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    help="The LMS's sheet of marks (in Moodle, this assignment's grading worksheet), or a list of "
    "students. Plain folders can do without.",
)
@click.option(
    "--timezone",
    metavar="ZONE",
    help="The zone of the times that Blackboard, Brightspace or Moodle wrote, as Europe/Paris.",
)
def collect(assignment: str, download: Path, roster: Path | None, timezone: str | None) -> None:
    """Put the work in an LMS's DOWNLOAD into submitted/.

    DOWNLOAD is the zip of all submissions from Canvas, Moodle, Blackboard or Brightspace, or a zip
    or folder of files or folders named after the students.
    Collecting again is safe: the newest work is the one that is graded,
    and other versions are kept under collected/.

    \b
    Example:
      course collect ps1_model_and_cost submissions.zip --roster roster.csv
    """
    course = Course.find()
    assignment = course.assignment(assignment)
    if not download.exists():
        raise CourseError(f"There is no file or folder {download}. Check its name and try again.")
    zone = ZoneInfo(timezone) if timezone and timezone in available_timezones() else None
    if timezone and not zone:
        raise CourseError(f"{timezone!r} is not a time zone. Name one as in America/Toronto.")
    result = collect_download(course, assignment, download, roster, zone)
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
    echo_list("Late", [(label(student), "") for student in result.late])
    if result.late and result.due is None:
        click.echo(
            "  There is no due date, so no penalty. For one, set the date and collect again:\n"
            f'  nbgrader db assignment add {assignment} --duedate "YYYY-MM-DD 23:59 UTC"'
        )
    arrivals = [each.present_arrivals for each in collection.hand_ins.values()]
    if result.due and any(each and all(x.most is None for x in each) for each in arrivals):
        click.echo(
            "  The download does not say how late. Where the penalty depends on that, the mark "
            f"waits until you say, in `course mark {assignment}`."
        )
    if result.due and any(x.zone_is_unknown for each in arrivals for x in each):
        click.echo("\nThe download's times have no zone. For lateness, collect with --timezone.")
    missing = collection.missing(course.students(assignment))
    echo_list("Missing", [(label(student), "") for student in missing])
    echo_list("Not placed", collection.unplaced.items())
    if collection.unplaced:
        click.echo(f"  Give each to its students, or dismiss it, in `course mark {assignment}`.")
    echo_list("Worth a look", [(label(student), note) for student, note in result.notes])
    if collection.unfinished:
        heading = "A collection that was stopped had newer work, which this download lacks"
        echo_list(heading, [(label(student), "") for student in collection.unfinished])
        click.echo(
            "\nNext: collect that download again, or a newer one. Until then, all marks wait."
        )
    else:
        click.echo(f"\nNext: course grade {assignment}")
