"""`course report`"""

import click

from course_tools.commands.listing import echo_list
from course_tools.course import Course
from course_tools.grading.explaining import explain_class
from course_tools.pages.report import write_report
from course_tools.term.report import write_term
from course_tools.term.standing import read_term

FEW = 100  # hand-ins whose mistakes the term page stops to name. More wait for `course feedback`


@click.command()
@click.argument("assignment", required=False)
def report(assignment: str | None) -> None:
    """Write one page on the whole class, under reports/. It names students, so it is for staff.

    For an ASSIGNMENT it shows the scores, the pass rate of each exercise, the most common mistakes
    with the lesson section to teach again, and what needs a person. With none, it shows the term:
    each student against each assignment, and who is falling behind. That comes as a CSV file too.

    \b
    Example:
      course report ps1_model_and_cost
      course report
    """
    course = Course.find()
    if assignment is None:
        term = read_term(course)
        if 0 < sum(column.unexplained for column in term.columns) <= FEW:
            for column in [column for column in term.columns if column.unexplained]:
                explain_class(course, column.name)
            term = read_term(course)
        path, sheet = write_term(course, term)
        click.echo(f"{len(term.rows)} students, of whom {len(term.behind)} are falling behind.")
        echo_list("Left out, as the latest roster lacks them", [(each, "") for each in term.left])
        click.echo(f"Wrote {sheet}")
    else:
        assignment = course.assignment(assignment)
        with course.lock():
            explain_class(course, assignment)
            path = write_report(course, assignment)
    click.echo(f"Wrote the report. Open it in a browser: {path.as_uri()}")
