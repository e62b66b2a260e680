"""`nbgrader export`, with a blank where nbgrader would write 0 for a mark that is not yet known."""

import csv

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.decisions import Absent
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.people import due_date, enrolled
from course_tools.lms.formulas import escape_formula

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
            if assignment.name in course.assignments()
            if not self.assignment or assignment.name in self.assignment
            for row in _rows(course, assignment.name)
            if not self.student or row["student_id"] in [str(each) for each in self.student]
        ]
        destination = self.to or "grades.csv"
        with open(destination, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            for row in rows:
                texts = {
                    key: escape_formula(each) for key, each in row.items() if isinstance(each, str)
                }
                writer.writerow(row | texts)
        self.log.info("Exported grades to %s", destination)


def _rows(course: Course, name: str) -> list[dict[str, object]]:
    people, due = enrolled(course), due_date(course, name)
    try:
        assignment = assignment_of_class(course, name)
        results = class_results(course, assignment, absent_too=True)
    except CourseError as error:  # next week's draft must not hold back this week's marks
        blank = {"assignment": name, "duedate": due, "waiting": error.message}
        return [{**blank, "student_id": student} for student in sorted(people)]
    rows, maximum = [], next((each.max_score for each in results.values()), assignment.points)
    for student in sorted(people.keys() | results.keys()):
        result = results.get(student)
        row: dict[str, object] = {
            "assignment": name,
            "duedate": due,
            "student_id": student,
            "max_score": maximum,
            "waiting": "; ".join(result.why_not_final) if result else "nothing in submitted/",
        }
        if person := people.get(student):
            row |= {key: getattr(person, key) for key in ["last_name", "first_name", "email"]}
        if result and result.marks and (result.final or not result.unreadable):
            row |= {"timestamp": result.handed_in_at, "raw_score": result.total}
        if result and result.absent == Absent.EXCUSED:
            row["waiting"] = "excused"
        elif result and result.final:
            row.setdefault("raw_score", result.total)
            row |= {"late_submission_penalty": result.penalty, "score": result.score}
        rows.append(row)
    return rows
