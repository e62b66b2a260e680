"""What students get: release/<assignment>/, and the same files as a zip for an LMS."""

import shutil
import zipfile
from pathlib import Path

import nbformat
from nbgrader.utils import find_all_files

from course_tools.assignments.versions import versions
from course_tools.course import Course

HANDOUTS = "handouts"


def student_files(course: Course, assignment: str) -> dict[str, bytes]:
    """The contents of each file that students get, by its path within the assignment."""
    source = course.source(assignment)
    data = map(Path, find_all_files(str(source), [*course.coursedir.ignore, "*.ipynb"]))
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in data}
    for notebook in versions(course, assignment):
        files[f"{notebook.name}.ipynb"] = f"{nbformat.writes(notebook.student)}\n".encode()
    return dict(sorted(files.items()))


def write_release(course: Course, assignment: str) -> Path:
    """Replace release/<assignment>/. It stays as it was if source/ has a fault."""
    files = student_files(course, assignment)
    folder = course.release(assignment)
    if folder.exists():
        shutil.rmtree(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_handout(course: Course, assignment: str) -> Path:
    """Write handouts/<assignment>.zip. The same source always gives the same bytes."""
    files = student_files(course, assignment)
    path = course.root / HANDOUTS / f"{assignment}.zip"
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{assignment}/{name}")  # dated 1980, not today
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path
