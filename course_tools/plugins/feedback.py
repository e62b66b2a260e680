"""Gives `nbgrader generate_feedback`, and Formgrader's button for it, our pages and zips."""

from fnmatch import fnmatchcase

from nbgrader.converters import GenerateFeedback

from course_tools.course import Course
from course_tools.grading.explaining import as_explained
from course_tools.lms.returning import zip_feedback
from course_tools.pages.feedback import Feedback
from course_tools.pages.feedback_notebook import as_notebook
from course_tools.plugins.takeover import TakeOver


class FeedbackExporter(TakeOver):
    """nbgrader's own loop would pass over a student who handed in no notebook."""

    def convert(self, converter: GenerateFeedback, course: Course, assignment: str) -> list[str]:
        asked, excluded = course.coursedir.student_id, course.coursedir.student_id_exclude
        with course.lock():
            pages = Feedback(course, assignment)
            students = [each for each in pages.ready if each == asked or fnmatchcase(each, asked)]
            students = [each for each in students if each not in excluded.split(",")]
            for student in as_explained(
                course, pages.assignment, {s: pages.ready[s] for s in students}
            ):
                converter.notebooks = [
                    *map(str, course.autograded(student, assignment).glob("*.ipynb"))
                ]
                converter.run_pre_convert_hook()
                pages.write(student)
                converter.set_permissions(assignment, student)
                converter.run_post_convert_hook()
            zips = zip_feedback(course, assignment, pages.final(), as_notebook, pages.group_page)
        lines = [f"Wrote feedback for {len(students)} students."]
        for archive in zips:
            lines.append(f"The final ones, for {archive.lms.name}: {archive.path}")
            lines += [f"Left out: {each}, as {why}" for each, why in archive.left_out.items()]
        return lines
