"""`nbgrader export`, with a blank where nbgrader would write 0 for a mark that is not yet known."""

import csv

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from course_tools.course import Course
from course_tools.lms.formulas import as_text
from course_tools.lms.standings import standings_by_student

# nbgrader's own columns, then the reason for a blank score.
COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "waiting"),
]


class GradebookExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        course = Course(self.config)
        rows = [
            row
            for assignment in gradebook.assignments
            if assignment.name in (self.assignment or course.assignments())
            for row in _rows(course, gradebook, assignment)
            if not self.student or row["student_id"] in [str(each) for each in self.student]
        ]
        destination = self.to or "grades.csv"
        with open(destination, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            for row in rows:
                texts = {key: as_text(each) for key, each in row.items() if isinstance(each, str)}
                writer.writerow(row | texts)
        self.log.info("Exported grades to %s", destination)


def _rows(course: Course, gradebook: Gradebook, assignment: Assignment) -> list[dict[str, object]]:
    found = standings_by_student(course, assignment.name)
    submissions = {submission.student_id: submission for submission in assignment.submissions}
    students = {student.id: student for student in gradebook.students}
    rows = []
    for student_id in sorted(students.keys() | found.keys()):
        standing, submission = found.get(student_id), submissions.get(student_id)
        row: dict[str, object] = {
            "assignment": assignment.name,
            "duedate": assignment.duedate,
            "student_id": student_id,
            "max_score": assignment.max_score,
            "waiting": "; ".join(standing.waiting) if standing else "nothing in submitted/",
        }
        if student := students.get(student_id):
            row |= {key: getattr(student, key) for key in ["last_name", "first_name", "email"]}
        unreadable = standing and standing.record and standing.record.unreadable
        if submission and not unreadable:
            row |= {"timestamp": submission.timestamp, "raw_score": submission.score}
            if standing and standing.score is not None:
                penalty = round(submission.score - standing.score, 9)
                row |= {"late_submission_penalty": penalty, "score": standing.score}
        rows.append(row)
    return rows
