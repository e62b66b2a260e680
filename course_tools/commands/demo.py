"""`course demo`"""

import contextlib
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import click

from course_tools.cli import main
from course_tools.course import CONFIG_FILE, Course
from course_tools.demo.canvas import CLASS, LATE, canvas_id, write_download, write_roster
from course_tools.demo.marker import mark_written_answers, say_how_late
from course_tools.demo.students import HABITS_FILE, Simulation
from course_tools.errors import CourseError
from course_tools.gradebook.people import set_due_date
from course_tools.pages.report import report_path
from course_tools.sandbox.confine import why_not_confinable

ASSIGNMENT = "ps1_model_and_cost"

# Not a copy of the instructor's own settings, which may point at the real gradebook.
SETTINGS = """\
from pathlib import Path

from course_tools.nbgrader_setup import configure

c = get_config()
configure(c, root=Path(__file__).resolve().parent)
c.LatePenalty.percent_per_day = 10
"""


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """Take a simulated class of 30 from a Canvas download to marks.

    Everything happens in DIR, a new folder, by default a temporary one. Your course is not touched.

    \b
    Example:
      course demo
    """
    course = _scratch_course(Course.find(), folder)
    click.echo(f"A simulated class of {len(CLASS)} has handed in. Working in {course.root}")
    write_download(Simulation(course, ASSIGNMENT), course.root / "submissions.zip")
    write_roster(ASSIGNMENT, course.root / "roster.csv")

    with contextlib.chdir(course.root):
        _run("release", ASSIGNMENT)
        set_due_date(course, ASSIGNMENT, f"{date.today()} 00:00 UTC")
        _run("collect", ASSIGNMENT, "submissions.zip", "--roster", "roster.csv")
        # The simulated students' code is the course's own, so it can be trusted.
        _run("grade", ASSIGNMENT, *(["--unconfined"] if why_not_confinable() else []))
        marked = mark_written_answers(course, ASSIGNMENT)
        click.echo(f"\nA simulated marker has marked {marked} written answers, and left a few.")
        say_how_late(course, ASSIGNMENT, canvas_id(LATE), timedelta(hours=3))  # Canvas does not
        _run("feedback", ASSIGNMENT)
        _run("report", ASSIGNMENT)
        _run("export", ASSIGNMENT, "--into", "roster.csv", "--output", "marks.csv")

    page = course.feedback(canvas_id(LATE), ASSIGNMENT) / f"{ASSIGNMENT}.html"
    click.secho("\nOpen these to see the result:", bold=True)
    click.echo(f"  Class report     {report_path(course, ASSIGNMENT).as_uri()}")
    click.echo(f"  A feedback page  {page.as_uri()}")
    click.echo(f"  Marks to upload  {course.root / 'marks.csv'}")
    click.echo(f"To mark the rest yourself, run `course mark {ASSIGNMENT}` in {course.root}")


def _scratch_course(real: Course, folder: Path | None) -> Course:
    source = real.source(real.assignment(ASSIGNMENT))
    folder = folder or Path(tempfile.mkdtemp(prefix="course-demo-"))
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder, or leave DIR out.")
    shutil.copytree(source, folder / "source" / ASSIGNMENT)
    if (source.parent / HABITS_FILE).is_file():
        shutil.copy(source.parent / HABITS_FILE, folder / "source")
    (folder / CONFIG_FILE).write_text(SETTINGS, encoding="utf-8")
    return Course.find(folder)


def _run(*arguments: str) -> None:
    click.secho(f"\n$ course {' '.join(arguments)}", bold=True)
    main(arguments, prog_name="course", standalone_mode=False)
