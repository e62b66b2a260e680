"""`course report`"""

import click

from course_tools.course import Course
from course_tools.grading.explaining import explain_class
from course_tools.pages.report import write_report


@click.command()
@click.argument("assignment")
def report(assignment: str) -> None:
    """Write one page on the whole class, under reports/.

    It shows the scores, the pass rate of each exercise, the most common mistakes with the lesson
    section to teach again, and what needs a person. It names students, so it is for staff only.

    \b
    Example:
      course report ps1_model_and_cost
    """
    course = Course.find()
    assignment = course.assignment(assignment)
    with course.lock():
        explain_class(course, assignment)
        path = write_report(course, assignment)
    click.echo(f"Wrote the report. Open it in a browser: {path.as_uri()}")
