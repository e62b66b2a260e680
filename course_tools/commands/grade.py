"""`course grade`"""

from contextlib import ExitStack

import click

from course_tools.errors import CourseError
from course_tools.grading.pool import judges


@click.command()
@click.argument("assignment")
@click.option("--student", "students", multiple=True, metavar="ID", help="Only this student.")
@click.option("--force", is_flag=True, help="Grade unchanged submissions again too.")
@click.option(
    "--unconfined",
    is_flag=True,
    help="Let students' code run with your rights, where this system cannot confine it.",
)
@click.option(
    "--cluster",
    "address",
    metavar="ADDRESS",
    help="Grade on the Dask cluster with this scheduler. Its workers must share this folder.",
)
def grade(
    assignment: str, students: tuple[str, ...], force: bool, unconfined: bool, address: str | None
) -> None:
    """Grade submitted/ into the gradebook and autograded/.

    Grades only what changed, on all cores, and keeps the marks that you entered by hand.
    If it is stopped, run it again.

    \b
    Example:
      course grade ps2_gradient_descent
    """
    with ExitStack() as stack:
        if not address:  # the judges warm up while nbgrader is imported, which takes a second
            executor = stack.enter_context(judges(len(students), unconfined))
        from course_tools.course import Course
        from course_tools.grading.batch import grade_class
        from course_tools.grading.cluster import cluster
        from course_tools.pages.table import summary_lines
        from course_tools.plugins.autograde import students_to_grade

        course = Course.find()
        assignment = course.assignment(assignment)
        if unknown := set(students) - set(course.students(assignment)):
            raise CourseError(
                f"Nothing was handed in by {', '.join(sorted(unknown))}. "
                "A student's id is the name of their folder in submitted/."
            )
        if address:
            executor = stack.enter_context(cluster(address, course.root))
        chosen = list(students) or students_to_grade(course, assignment)
        summary = grade_class(
            course, assignment, unconfined, students=chosen, force=force, executor=executor
        )
    click.echo("\n".join(summary_lines(assignment, summary.results, len(summary.graded))))
