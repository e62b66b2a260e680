"""A simulated marker, who does in the gradebook what a person would do in Formgrader."""

from course_tools.course import Course

LEFT_UNMARKED = 3
COMMENT = "Simulated comment: the cost $J = \\frac{1}{2m} \\sum_i r_i^2$ is in squared units."


def mark_written_answers(course: Course, assignment: str) -> int:
    """Mark all but a few, so that the report has some to point out. Returns how many."""
    with course.gradebook() as gradebook:
        submissions = sorted(
            gradebook.assignment_submissions(assignment), key=lambda s: s.student_id
        )
        grades = [grade for each in submissions for grade in each.notebooks[0].grades]
        to_mark = [grade for grade in grades if grade.needs_manual_grade][:-LEFT_UNMARKED]
        for number, grade in enumerate(to_mark):
            grade.needs_manual_grade = False
            grade.manual_score = max(0, grade.max_score - (number % 3 == 0))
            for comment in grade.notebook.comments:
                if comment.name == grade.name and grade.manual_score < grade.max_score:
                    comment.manual_comment = COMMENT
        gradebook.db.commit()
    return len(to_mark)
