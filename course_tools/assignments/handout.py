"""What students get: release/<assignment>/, and the same files as a zip for an LMS."""

import re
import shutil
import zipfile
from pathlib import Path

import nbformat

from course_tools.assignments.assignment import FileUse
from course_tools.assignments.versions import files_beside, last_release, versions
from course_tools.assignments.withholding import KeptBack, Secrets
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import fill_folder

HANDOUTS = "handouts"
MISSPELT_MARKER = re.compile(r"(?im)^\s*[#=]+ *begin +(hidden|solution|mark scheme).*")


def student_files(
    course: Course, assignment: str, use: FileUse | None = None
) -> tuple[dict[str, bytes], dict[str, KeptBack]]:
    """What is in each file that students get, by its path, and why the others are kept back.
    Without the `use` that a run has shown, it goes by the last release."""
    found, beside = versions(course, assignment), files_beside(course, assignment)
    for cell in (cell for each in found for cell in each.student.cells):
        if marker := MISSPELT_MARKER.search(cell.source):
            raise CourseError(
                f"nbgrader does not know the line {marker[0].strip()!r} in {assignment}, so what "
                "follows it would go out. Write BEGIN SOLUTION, BEGIN HIDDEN TESTS or BEGIN MARK "
                "SCHEME, with an END line to match."
            )
    secrets = Secrets(found)
    withheld = secrets.withheld(beside, use or last_release(course, assignment, beside))
    files = {name: path.read_bytes() for name, path in beside.items() if name not in withheld}
    for name in [name for name, content in files.items() if secrets.are_in(content, in_use=True)]:
        raise CourseError(
            f"Students need {name}, but it holds a solution, a hidden test or a marking note. "
            "Take that out of it, or move it to a file that only hidden tests use."
        )
    files |= {f"{each.name}.ipynb": f"{nbformat.writes(each.student)}\n".encode() for each in found}
    copies = (path.name for path in course.source(assignment).glob("[!.]*.ipynb"))
    withheld |= {name: KeptBack.HOLDS_SECRETS for name in copies if name not in files}
    return dict(sorted(files.items())), withheld


def write_release(course: Course, assignment: str, files: dict[str, bytes]) -> Path:
    folder = course.release(assignment)
    if folder.exists():
        shutil.rmtree(folder)
    fill_folder(folder, files)
    return folder


def write_handout(course: Course, assignment: str, files: dict[str, bytes]) -> Path:
    """Write handouts/<assignment>.zip. The same source always gives the same bytes."""
    path = course.root / HANDOUTS / f"{assignment}.zip"
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{assignment}/{name}")  # dated 1980, not today
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path
