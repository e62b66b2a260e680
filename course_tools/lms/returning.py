"""Everyone's feedback as one zip, which the LMS hands out to the students."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.lms.interface import Lms
from course_tools.lms.systems import SYSTEMS
from course_tools.submissions.collection import read_collection


@dataclass(frozen=True)
class FeedbackZip:
    lms: Lms
    path: Path
    left_out: list[str]  # students who have feedback, but no place for it in the zip


def zip_feedback(
    course: Course, assignment: str, pages: dict[str, Path], as_notebook: Callable[[str], str]
) -> list[FeedbackZip]:
    """One zip for each LMS that the work came from and that takes one. `pages` is by student id.

    Canvas gives each file the name of the student's own, so it has to be of the same kind.
    """
    collection, made = read_collection(course, assignment), []
    kinds: dict[str, Callable[[Path], str | bytes]] = {
        ".html": Path.read_bytes,
        ".ipynb": lambda page: as_notebook(page.read_text(encoding="utf-8")),
        ".zip": lambda page: _zipped({page.name: page.read_bytes()}),
    }
    for lms in SYSTEMS:
        if names := lms.feedback_names(collection, assignment):
            files, left_out = {}, []
            for student, page in pages.items():
                if convert := kinds.get(PurePath(names.get(student, "")).suffix.lower()):
                    files[names[student]] = convert(page)
                else:
                    left_out.append(student)
            folder = course.root / course.coursedir.feedback_directory
            path = folder / f"{assignment}_for_{lms.name.lower()}.zip"
            write_whole(path, _zipped(files))
            made.append(FeedbackZip(lms, path, left_out))
    return made


def _zipped(files: dict[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
