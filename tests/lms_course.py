"""Runs `course collect` on a simulated download, and shows what came of it."""

from datetime import datetime

from click.testing import CliRunner
from lms_files import CANVAS, write_sheet, zipped

from course_tools.cli import main
from course_tools.files import files_in

PS1, PS2 = "ps1_model_and_cost", "ps2_gradient_descent"
DUE = datetime(2026, 10, 4, 23, 59)


def collect(course, files, roster=CANVAS, assignment=PS1, status=0, options=(), **how):
    path = course.root / "download.zip"
    path.write_bytes(files if isinstance(files, bytes) else zipped(files))
    if roster:
        options = [
            *options,
            "--roster",
            str(write_sheet(course.root / "roster.csv", roster, **how)),
        ]
    arguments = ["collect", assignment, str(path), *options]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def work(course, assignment=PS1):
    return {
        student: {
            name: path.read_text()
            for name, path in files_in(course.submitted(student, assignment)).items()
            if name != "timestamp.txt"
        }
        for student in course.students(assignment)
    }


def versions(course):
    return sorted(path.read_text() for path in course.root.glob("collected/*/versions/**/*.ipynb"))


def handed_in_at(course, student):
    return course.coursedir.get_existing_timestamp(str(course.submitted(student, PS1)))


def set_due_date(course):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(PS1, duedate=DUE)
