"""`course feedback`"""

from contextlib import ExitStack

import click

from course_tools.grading.pool import judges


@click.command()
@click.argument("assignment")
def feedback(assignment: str) -> None:
    """Write a page of feedback for each student, under feedback/.

    A page shows the student's points, their own code, the mistakes in it and the marker's comments.
    It works offline and holds no solution or hidden test. Run this again after marking.

    \b
    Example:
      course feedback ps1_model_and_cost
    """
    with ExitStack() as stack:
        executor = stack.enter_context(judges())  # they warm up while nbgrader is imported
        from course_tools.commands.listing import echo_list
        from course_tools.course import Course
        from course_tools.grading.explaining import as_explained
        from course_tools.lms.returning import zip_feedback
        from course_tools.pages.feedback import Feedback
        from course_tools.pages.feedback_notebook import as_notebook

        course = Course.find()
        assignment = course.assignment(assignment)
        stack.enter_context(course.lock())
        pages = Feedback(course, assignment)
        ready = pages.ready
        for student in as_explained(course, pages.assignment, ready, executor):
            pages.write(student)
        final = pages.final()
        archives = zip_feedback(course, assignment, final, as_notebook, pages.group_page)
    click.echo(f"Wrote feedback for {len(ready)} students to {course.feedback('*', assignment)}")
    for archive in archives:
        click.echo(f"The final ones, for {archive.lms.name}: {archive.path}")
        click.echo(f"  {archive.lms.feedback_advice}")
        left_out = [(ready[student].label, why) for student, why in archive.left_out.items()]
        echo_list("Not in that zip, or only in part, so send them their pages yourself", left_out)
    if unfinished := len(ready) - len(final):
        click.echo(f"Not final yet: {unfinished}. `course report {assignment}` says who and why.")
    if ungraded := sorted(pages.results.keys() - ready.keys()):
        click.echo(f"No page until `course grade {assignment}` has run: {', '.join(ungraded)}")
